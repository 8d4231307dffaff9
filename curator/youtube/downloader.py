"""Read pages and download audio through yt-dlp, at a polite pace."""

import io
import random
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, Self

from yt_dlp import YoutubeDL
from yt_dlp.utils import YoutubeDLError

from curator.errors import CuratorError
from curator.rules import names
from curator.settings import YouTube
from curator.text import clock
from curator.youtube.errors import Refused, Unreachable
from curator.youtube.failures import NETWORK, explained
from curator.youtube.tracks import Format, choose_track
from curator.youtube.transfer import transfer
from curator.youtube.videos import Video

MAX_COOKIE_BYTES = 20_000_000
REQUEST_PAUSE = 0.75  # yt-dlp's own `sleep` preset
LENGTH_TOLERANCE = 2  # a page's duration is rounded, and may be a second off besides


@dataclass(frozen=True)
class Page:
    video: Video
    formats: list[Format]  # worst first


@dataclass(frozen=True)
class Download:
    path: Path
    track: dict[str, str | None]  # format_id, format_note and language
    declared_seconds: float | None

    def check_length(self, decoded_seconds: float) -> None:
        """Catch a short file whose own header can't, as with a stream of MP3 frames."""
        if self.declared_seconds and decoded_seconds < self.declared_seconds - LENGTH_TOLERANCE:
            lengths = f"{clock(decoded_seconds)} of the {clock(self.declared_seconds)} that its page declares"
            raise Unreachable(f"The download holds only {lengths}.", NETWORK)


class _Silent:
    """yt-dlp's errors reach us as exceptions, and the rest is chatter."""

    def debug(self, message: str) -> None: ...

    info = warning = error = debug


class Downloader:
    """One session with yt-dlp, for one thread at a time."""

    def __init__(self, settings: YouTube, cookies: Path | None = None) -> None:
        self._pause = settings.pause_seconds
        self._busy_at: float | None = None
        options = {
            "logger": _Silent(),
            "color": "never",
            "noprogress": True,
            "noplaylist": True,
            "extract_flat": "in_playlist",
            "playlist_items": "1:2",  # enough to tell one recording from a list
            "format": lambda context: context["formats"][-1:],  # `choose_track` decides, later
            "geo_bypass": False,
            "socket_timeout": 30,
            "retries": 3,
            "fragment_retries": 3,
            "skip_unavailable_fragments": False,
            "sleep_interval_requests": min(REQUEST_PAUSE, self._pause),
            "cookiefile": cookies and _copy_of(cookies),
        }
        if settings.endpoint:
            from curator.youtube.loopback import LoopbackYoutubeDL

            self._ydl: YoutubeDL = LoopbackYoutubeDL(options, settings.endpoint)
        else:
            self._ydl = YoutubeDL(options)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._ydl.close()

    def look_up(self, url: str) -> Page:
        """Read one recording's page. Nothing is downloaded, so the licence can be checked first."""
        video_id = names.video_id_in(url)
        with self._turn():
            info = self._ydl.extract_info(names.video_url(video_id) if video_id else url, download=False)
        if "entries" in info:
            entries = info["entries"]
            if len(entries) != 1 or entries[0].get("_type", "video") != "video":
                raise Refused("The link is to a list, not to one recording.", "Give each recording's own link.")
            info = entries[0]
        return Page(Video.from_page(info), info.get("formats") or [info])

    def download(self, page: Page, folder: Path, language: str | None = None, format_id: str | None = None) -> Download:
        """Put the whole original track in the folder. A failure leaves nothing there; a kill, a part to resume."""
        if page.video.live:
            raise Refused("It is a live stream that has not ended.", "Try again a day after it ends.")
        try:
            return self._download(page, folder, language, format_id)
        except Refused as error:
            if "HTTP Error 403" not in error.message:
                raise
        # The addresses of YouTube's media expire, and its page gives fresh ones.
        return self._download(self.look_up(page.video.url), folder, language, format_id)

    def listed(self, url: str, limit: int) -> list[Video]:
        """Return the first videos on a page of search results or a channel's page, with their licences unknown."""
        with self._turn():
            listing = self._ydl.extract_info(url, download=False, process=False)
            entries = list(islice(listing.get("entries") or (), limit))
        channel = {"channel_id": listing.get("channel_id"), "channel": listing.get("channel")}
        known = ({name: value for name, value in entry.items() if value is not None} for entry in entries)
        return [Video.from_page(channel | entry) for entry in known if entry.get("ie_key") == "Youtube"]

    def _download(self, page: Page, folder: Path, language: str | None, format_id: str | None) -> Download:
        video = page.video
        chosen = choose_track(page.formats, language, youtube=video.on_youtube, wanted=format_id)
        folder.mkdir(parents=True, exist_ok=True)
        # The name ties a part to one format, so that a resumed download can't join two.
        stem = names.digest(f"{video.key} {chosen['format_id']} {chosen.get('filesize')}")[:16]
        path = folder.absolute() / f"{stem}.{chosen['ext'] if chosen['ext'].isalnum() else 'media'}"
        with self._turn(pause=False):
            transfer(self._ydl, {"id": video.name, **chosen}, path)
        track = {name: chosen.get(name) for name in ("format_id", "format_note", "language")}
        return Download(path, track, video.seconds)

    @contextmanager
    def _turn(self, pause: bool = True) -> Iterator[None]:
        if pause and self._busy_at is not None:
            time.sleep(max(0.0, self._busy_at + self._pause * random.uniform(1, 2) - time.monotonic()))
        try:
            yield
        except (CuratorError, OSError, MemoryError):
            raise
        except Exception as error:  # a site that has changed can make its extractor raise anything
            raise explained(error) from error
        finally:
            self._busy_at = time.monotonic()


def _copy_of(cookies: Path) -> Any:
    """yt-dlp writes its cookies back when it closes, so it gets a copy of the user's file."""
    from yt_dlp.cookies import YoutubeDLCookieJar

    hint = "Export your browser's cookies in the Netscape format (cookies.txt), not as JSON."
    if cookies.stat().st_size > MAX_COOKIE_BYTES:
        raise CuratorError(f"{cookies} is over 20 MB, too large for a cookies file.", hint)
    # yt-dlp would print a malformed line, secret and all.
    lines = [line for line in cookies.read_text("utf-8-sig", "replace").splitlines() if line.count("\t") == 6]
    text = "\n".join(["# Netscape HTTP Cookie File", *lines, ""])
    jar = YoutubeDLCookieJar(io.StringIO(text))
    try:
        jar.load()
    except (OSError, YoutubeDLError):
        jar.clear()
    if not len(jar):
        raise CuratorError(f"{cookies} holds no cookies that yt-dlp can read.", hint)
    return io.StringIO(text)
