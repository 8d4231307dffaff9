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
from urllib.parse import parse_qs, unquote, urlsplit

from curator.demo.standin import faults, pages
from curator.demo.standin.api import Parameters, StandInApi
from curator.demo.standin.faults import Fault
from curator.demo.standin.player import Json, player_answer
from curator.demo.standin.uploads import Upload
from curator.youtube.videos import LASTING_VIDEO

KEY = "stand-in-key-0123456789"
CREATIVE_COMMONS_FILTER = "EgIwAQ=="  # not imported, so that a wrong one in the client fails a test

# The first match names a request. yt-dlp also loads the pages of its clients, which change between its versions.
_KINDS = {
    "/youtube/v3/search": "search",
    "/youtube/v3/videos": "videos",
    "/youtube/v3/channels": "channels",
    "/youtubei/v1/player": "player",
    "/youtubei/v1/next": "next",
    "/youtubei/v1/search": "results",
    "/youtubei/v1/browse": "channel",
    "/channel/": "channel",
    "/watch": "watch",
    "/media": "media",
    "/": "other",
}


@dataclass(frozen=True)
class Request:
    kind: str  # the API's search, videos or channels; watch, player, next, results, channel, media or other
    parameters: Parameters
    headers: dict[str, str]


class StandIn:
    """Serves while its `with` block runs. Its uploads and faults may be changed at any time."""

    def __init__(self, uploads: Iterable[Upload] = ()) -> None:
        self.uploads = {upload.id: upload for upload in uploads}
        self.api = StandInApi(self.uploads, KEY)
        self.requests: list[Request] = []
        self.block: Fault = None  # for every upload and listing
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
        asked = {name: ",".join(values) for name, values in parse_qs(urlsplit(self.path).query).items()}
        self._answer(asked)

    def do_POST(self) -> None:
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"] or 0)) or "{}")
        asked = {name: value for name, value in body.items() if isinstance(value, str)}
        asked |= json.loads(asked.pop("continuation", "{}"))
        self._answer(asked | {"hl": body.get("context", {}).get("client", {}).get("hl", "")})

    def _answer(self, asked: Parameters) -> None:
        path = unquote(urlsplit(self.path).path)
        kind = next(kind for start, kind in _KINDS.items() if path.startswith(start))
        request = Request(kind, asked, {name.lower(): value for name, value in self.headers.items()})
        self.standin.requests.append(request)
        self.standin.on_request(request)
        with suppress(ConnectionError):  # the client was killed
            if kind in ("search", "videos", "channels"):
                status, reply = self.standin.api.reply(kind, asked, self.headers["X-Goog-Api-Key"])
                self._send(reply, status)
            elif kind == "media":
                self._send_media(self.standin.uploads[asked["v"]], int(asked["track"]))
            else:
                self._send_page(kind, path, asked)

    def _send_page(self, kind: str, path: str, asked: Parameters) -> None:
        upload = self._upload(asked.get("v") or asked.get("videoId"))
        fault = self.standin.block or (self._own_fault(upload) if upload else None)
        if status := faults.http_status(fault):
            self.send_error(status)
        elif fault == "page-data-429" and kind == "next":
            self.send_error(429)
        elif fault == "portal":
            self._send(faults.PORTAL)
        elif upload:
            player = player_answer(upload, fault, self.standin.endpoint)
            data = pages.watch_data(upload, fault)
            whole = pages.html_page(ytInitialPlayerResponse=player, ytInitialData=data)
            self._send(player if kind == "player" else data if kind == "next" else whole)
        elif kind in ("results", "channel"):
            data = pages.EMPTY if fault == "no-page-data" else self._listing(kind, path, asked)
            self._send(data if self.command == "POST" else pages.html_page(ytInitialData=data))
        elif path.endswith("/resolve_url"):
            self._send({"endpoint": {"browseEndpoint": {"browseId": asked["url"].split("/")[4]}}})
        elif self.command == "POST":
            self._send(pages.EMPTY)
        else:
            self._send(pages.PLAYER_SCRIPT if path.endswith(".js") else pages.html_page())

    def _upload(self, video_id: str | None) -> Upload | None:
        if video_id is None:
            return None
        return self.standin.uploads.get(video_id) or Upload(
            video_id, fault=None if video_id == LASTING_VIDEO else "deleted"
        )

    def _own_fault(self, upload: Upload) -> Fault:
        if upload.fault == "age" and self.headers["Cookie"]:
            return None
        return "upcoming" if upload.live == "upcoming" else upload.fault

    def _listing(self, kind: str, path: str, asked: Parameters) -> Json:
        only_open = asked.get("params") == CREATIVE_COMMONS_FILTER
        listed = [each for each in self.standin.uploads.values() if each.listed(only_open)]
        start = int(asked.get("start", 0))
        if kind == "results":
            found = [each for each in listed if each.matches(asked["query"])]
            return pages.search_results(found, start, lambda end: json.dumps({"start": str(end)}))
        channel_id = asked.get("browseId") or path.split("/")[2]
        found = [each for each in listed if each.channel_id == channel_id]
        return pages.channel_videos(found, start, lambda end: json.dumps({"browseId": channel_id, "start": str(end)}))

    def _send_media(self, upload: Upload, track: int) -> None:
        fault = self.standin.block or upload.fault
        if fault == "media-portal":
            return self._send(faults.PORTAL)
        audio = upload.offered_tracks()[track].audio
        whole = audio.read_bytes() if isinstance(audio, Path) else audio
        wanted = re.fullmatch(r"bytes=(\d+)-(\d*)", self.headers["Range"] or "") if upload.ranges else None
        start, end = (int(wanted[1]), min(int(wanted[2] or len(whole)) + 1, len(whole))) if wanted else (0, len(whole))
        if upload.forbidden or fault == "media-403":
            upload.forbidden = max(0, upload.forbidden - 1)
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

    def _send(self, content: str | Json, status: int = 200) -> None:
        kind, text = ("text/html", content) if isinstance(content, str) else ("application/json", json.dumps(content))
        body = text.encode()
        self.send_response(status)
        self.send_header("Content-Type", f"{kind}; charset=UTF-8")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)
