"""Serve the stand-in's API, pages and media from a thread."""

import json
import re
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, Self
from urllib.parse import parse_qs, unquote, urlencode, urlsplit

from curator.demo.standin import pages
from curator.demo.standin.api import Api, Parameters
from curator.demo.standin.uploads import Upload

CREATIVE_COMMONS_FILTER = "EgIwAQ=="


@dataclass(frozen=True)
class Request:
    kind: str  # search, videos, channels, watch, results, channel or media
    parameters: Parameters
    headers: dict[str, str]


class StandIn:
    """Serves while its `with` block runs. Its uploads and faults may be changed at any time."""

    def __init__(self, uploads: Iterable[Upload] = (), key: str = "stand-in-key-0123456789") -> None:
        self.uploads = {upload.id: upload for upload in uploads}
        self.api = Api(self.uploads, key)
        self.requests: list[Request] = []
        self.block: str | None = None  # a fault, as on an upload, for every page
        self.on_request: Callable[[Request], object] = lambda request: None
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), type("Handler", (_Handler,), {"standin": self}))
        self.endpoint = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self) -> Self:
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Stop, so that connections are refused as they are without a network."""
        self._server.shutdown()
        self._server.server_close()

    def add(self, upload: Upload) -> Upload:
        self.uploads[upload.id] = upload
        return upload

    def asked(self, kind: str) -> list[Parameters]:
        return [request.parameters for request in self.requests if request.kind == kind]


class _Handler(BaseHTTPRequestHandler):
    standin: StandIn

    def log_message(self, format: str, *args: Any) -> None: ...

    def do_GET(self) -> None:
        address = urlsplit(self.path)
        path = unquote(address.path)
        asked = {name: ",".join(values) for name, values in parse_qs(address.query).items()}
        kind = "channel" if path.startswith("/@") else path.removeprefix("/youtube/v3").split("/")[1]
        request = Request(kind, asked, {name.lower(): value for name, value in self.headers.items()})
        self.standin.requests.append(request)
        self.standin.on_request(request)
        with suppress(ConnectionError):  # the client was killed
            if kind in ("search", "videos", "channels"):
                self._send_json(*self.standin.api.reply(kind, asked, self.headers["X-Goog-Api-Key"]))
            elif kind == "media":
                self._send_media(self.standin.uploads[asked["v"]], int(asked["track"]))
            elif kind in ("watch", "results", "channel"):
                self._send_page(kind, path, asked)
            else:
                self.send_error(404)

    def _send_page(self, kind: str, path: str, asked: Parameters) -> None:
        upload = self.standin.uploads.get(asked.get("v", ""))
        fault = self.standin.block
        if kind == "watch" and not fault:
            fault = "removed" if upload is None else "upcoming" if upload.live == "upcoming" else upload.fault
            fault = None if fault == "age" and self.headers["Cookie"] else fault
        if fault and fault.startswith("http-"):
            self.send_error(int(fault.removeprefix("http-")))
        elif fault:
            self._send_json(200, {"error": pages.REFUSALS[fault]})
        elif upload:
            self._send_json(200, pages.watch_page(upload, self.standin.endpoint))
        else:
            self._send_json(200, self._listing(kind, path, asked))

    def _listing(self, kind: str, path: str, asked: Parameters) -> dict[str, Any]:
        only_open = asked.get("sp") == CREATIVE_COMMONS_FILTER
        found = [each for each in self.standin.uploads.values() if each.listed(only_open)]
        if kind == "results":
            found = [each for each in found if each.matches(asked["search_query"])]
        else:
            found = [each for each in found if {each.channel_id, each.handle} & set(path.split("/"))]
        start = int(asked.get("start", 0))
        end = start + pages.RESULTS_A_PAGE
        following = f"{self.standin.endpoint}{path}?{urlencode(asked | {'start': end})}" if end < len(found) else None
        return {"id": kind, "entries": [*map(pages.list_entry, found[start:end])], "next": following}

    def _send_media(self, upload: Upload, track: int) -> None:
        audio = upload.offered_tracks()[track].audio
        whole = audio.read_bytes() if isinstance(audio, Path) else audio
        wanted = re.fullmatch(r"bytes=(\d+)-(\d*)", self.headers["Range"] or "") if upload.ranges else None
        start, end = (int(wanted[1]), min(int(wanted[2] or len(whole)) + 1, len(whole))) if wanted else (0, len(whole))
        if upload.forbidden:
            upload.forbidden -= 1
            return self.send_error(403)
        if start >= len(whole):
            return self.send_error(416)
        partial = bool(wanted) and (upload.content_length or start > 0)
        self.send_response(206 if partial else 200)
        self.send_header("Content-Type", "audio/webm")
        if partial:
            self.send_header("Content-Range", f"bytes {start}-{end - 1}/{len(whole)}")
        else:
            end = len(whole)
        if upload.content_length:
            self.send_header("Content-Length", str(end - start))
        self.end_headers()
        if upload.cuts:
            upload.cuts -= 1
            end = (start + end + 1) // 2
        self.wfile.write(whole[start:end])
        return None

    def _send_json(self, status: int, value: object) -> None:
        body = json.dumps(value).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json; charset=UTF-8")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)
