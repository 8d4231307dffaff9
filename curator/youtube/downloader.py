"""Read pages and download audio through yt-dlp, at a polite pace."""

import random
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, Self

from yt_dlp import YoutubeDL

from curator.errors import CuratorError
from curator.rules import names
from curator.settings import YouTube
from curator.text import clock
from curator.youtube import failures
from curator.youtube.cookies import copy_of_cookies
from curator.youtube.errors import Blocked, Gone, Inconclusive, Refused, Unreachable
from curator.youtube.key import KEY_VARIABLE
from curator.youtube.tracks import ORIGINAL, MediaFormat, choose_track, is_one_of_several
from curator.youtube.transfer import transfer
from curator.youtube.videos import LASTING_VIDEO, Video, results_url

REQUEST_PAUSE_SECONDS = 0.75  # yt-dlp's own `sleep` preset
LENGTH_TOLERANCE_SECONDS = 2  # a page's duration is rounded, and may be a second off besides
CONTROL_PAGES = 3  # pages read to see whether any shows a licence; a listing can be out of date


@dataclass(frozen=True)
class VideoPage:
    video: Video
    formats: list[MediaFormat]  # worst first
    warnings: list[str]  # yt-dlp's, which say why formats are missing


@dataclass(frozen=True)
class Download:
    path: Path
    track: dict[str, str | None]  # format_id, format_note and language
    declared_seconds: float | None
    has_listed_size: bool  # if so, these are the site's bytes, and not a part of them or a network's sign-in page

    def check_length(self, decoded_seconds: float) -> None:
        """Catch a short file whose own header can't, as with a stream of MP3 frames."""
        if self.declared_seconds and decoded_seconds < self.declared_seconds - LENGTH_TOLERANCE_SECONDS:
            lengths = f"{clock(decoded_seconds)} of the {clock(self.declared_seconds)} that its page declares"
            raise CuratorError(f"The download holds only {lengths}.", "Try again later.")


class _Log:
    """Keep yt-dlp's warnings. Its errors reach us as exceptions, and the rest is chatter."""

    def __init__(self) -> None:
        self.warnings: list[str] = []

    def warning(self, message: str) -> None:
        self.warnings.append(message)

    def debug(self, message: str) -> None: ...

    info = error = debug


class Downloader:
    """One session with yt-dlp, for one thread at a time."""

    def __init__(self, settings: YouTube, cookies: Path | None = None) -> None:
        self._pause = settings.pause_seconds
        self._next_turn = 0.0
        self._log = _Log()
        self._last_read = LASTING_VIDEO
        self._pages_show_licenses: bool | None = None
        # The extractor's `lang` stays unset: it finds the licence and the original track by their English labels.
        options = {
            "logger": self._log,
            "color": "never",
            "noprogress": True,
            "noplaylist": True,
            "extract_flat": "in_playlist",
            "playlist_items": "1:2",  # enough to tell one recording from a list
            "format": lambda context: context["formats"][-1:],  # `choose_track` decides, later
            "geo_bypass": False,
            "socket_timeout": 30,
            "extractor_retries": 1,
            "extractor_args": {"youtube": {"raise_incomplete_data": ["true"]}},  # or it passes for an empty listing
            "retries": 3,
            "fragment_retries": 3,
            "skip_unavailable_fragments": False,
            "sleep_interval_requests": min(REQUEST_PAUSE_SECONDS, self._pause),
            "cookiefile": cookies and copy_of_cookies(cookies),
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

    @property
    def pause_left(self) -> float:
        """The seconds until the next page may be asked for."""
        return max(0.0, self._next_turn - time.monotonic())

    def look_up(self, url: str) -> VideoPage:
        """Read one recording's page. Nothing is downloaded, so the licence can be checked first.

        A YouTube page is returned only if it loaded whole.
        """
        video_id = names.video_id_in(url)
        try:
            return self._read_page(names.video_url(video_id) if video_id else url)
        except failures.Unavailable as unavailable:  # another video's page tells whether it is said of all
            try:
                self._read_page(names.video_url(LASTING_VIDEO if self._last_read == video_id else self._last_read))
            except (Gone, Refused, failures.Unavailable):
                raise unavailable from None
        raise Gone("The video is unavailable, while others load.")

    def confirm_no_license(self, video: Video) -> None:
        """Raise if the pages of Creative Commons videos show no licence either: then this one's says nothing."""
        if self._pages_show_licenses is None:
            self._read_controls(video)
        if self._pages_show_licenses is False:
            cause = "No page shows a licence now, even of videos that YouTube lists as Creative Commons."
            raise Inconclusive(cause, f"Set {KEY_VARIABLE}, so that the API is asked. {failures.UPGRADE}")

    def _read_controls(self, video: Video) -> None:
        others = [other for other in self.listed(results_url("ASMR"), CONTROL_PAGES + 1) if other.name != video.name]
        for other in others[:CONTROL_PAGES]:
            try:
                self._pages_show_licenses = bool(self._read_page(other.url).video.finding)
            except (Gone, Refused, Inconclusive) as error:
                if isinstance(error, Blocked | Unreachable):
                    raise
            if self._pages_show_licenses:
                return

    def download(
        self, page: VideoPage, folder: Path, language: str | None = None, format_id: str | None = None
    ) -> Download:
        """Put the whole original track in the folder. A failure leaves nothing there; a kill, a part to resume."""
        if page.video.live:
            raise Refused("It is a live stream that has not ended.", "Try again a day after it ends.")
        try:
            return self._download(page, folder, language, format_id)
        except Inconclusive as error:
            if "HTTP Error 403" not in str(error.__cause__):
                raise
        # The addresses of YouTube's media expire, and its page gives fresh ones.
        return self._download(self.look_up(page.video.url), folder, language, format_id)

    def listed(self, url: str, limit: int) -> list[Video]:
        """Return the first videos on a page of search results or a channel's page, with their licences unknown."""
        time.sleep(self.pause_left)
        with self._turn(youtube=True) as warnings:
            listing = self._ydl.extract_info(url, download=False, process=False)
            entries = list(islice(listing.get("entries") or (), limit))
        if warnings and not entries:
            raise failures.inferred("The listing is empty", warnings)
        channel = {"channel_id": listing.get("channel_id"), "channel": listing.get("channel")}
        known = ({name: value for name, value in entry.items() if value is not None} for entry in entries)
        return [Video.from_page(channel | entry) for entry in known if entry.get("ie_key") == "Youtube"]

    def _read_page(self, url: str) -> VideoPage:
        video_id = names.video_id_in(url)
        time.sleep(self.pause_left)
        with self._turn(youtube=bool(video_id)) as warnings:
            info = _only_recording(self._ydl.extract_info(url, download=False))
        video = Video.from_page(info)
        if video.on_youtube:
            if video_id not in (None, video.name):
                raise Refused("YouTube plays another video, such as a trailer, in its place.")
            if info.get("license") and not video.finding:
                raise failures.inferred(f"Its page gives the licence in unknown words: {info['license']}", warnings)
            if not video.creator and not video.finding:  # the owner and the licence come in one part of the page
                raise failures.inferred("The part of its page that shows the licence did not load", warnings)
            self._last_read = video.name
            if video.finding:
                self._pages_show_licenses = True
        return VideoPage(video, info.get("formats") or [info], warnings)

    def _download(self, page: VideoPage, folder: Path, language: str | None, format_id: str | None) -> Download:
        video, chosen = page.video, _track(page, language, format_id)
        folder.mkdir(parents=True, exist_ok=True)
        # The name ties a part to one format, so that a resumed download can't join two.
        stem = names.digest(f"{video.key} {chosen['format_id']} {chosen.get('filesize')}")[:16]
        path = folder.absolute() / f"{stem}.{chosen['ext'] if chosen['ext'].isalnum() else 'media'}"
        with self._turn(youtube=video.on_youtube):
            transfer(self._ydl, {"id": video.name, **chosen}, path)
        track = {name: chosen.get(name) for name in ("format_id", "format_note", "language")}
        return Download(path, track, video.seconds, path.stat().st_size == chosen.get("filesize"))

    @contextmanager
    def _turn(self, *, youtube: bool) -> Iterator[list[str]]:
        """Give the warnings of one call to yt-dlp, explain its failure, and start the next pause."""
        warnings = self._log.warnings = []
        try:
            yield warnings
        except (CuratorError, OSError, MemoryError):
            raise
        except Exception as error:  # a site that has changed can make its extractor raise anything
            raise failures.explained(error, warnings, youtube=youtube) from error
        finally:
            self._next_turn = time.monotonic() + self._pause * random.uniform(1, 2)


def _only_recording(info: dict[str, Any]) -> dict[str, Any]:
    entries = info.get("entries", [info])
    if len(entries) != 1 or entries[0].get("_type", "video") != "video":
        raise Refused("The link is to a list, not to one recording.", "Give each recording's own link.")
    return entries[0]


def _track(page: VideoPage, language: str | None, format_id: str | None) -> MediaFormat:
    """Choose a format. Where yt-dlp had to drop some, what is missing says nothing about the video."""
    withheld = page.video.on_youtube and failures.formats_were_withheld(page.warnings)
    try:
        chosen = choose_track(page.formats, language, youtube=page.video.on_youtube, wanted=format_id)
    except (Inconclusive, Refused) as error:
        if withheld or isinstance(error, Inconclusive):
            raise failures.inferred(error.message, page.warnings) from None
        raise
    if withheld and is_one_of_several(chosen) and chosen.get("language_preference") != ORIGINAL:
        raise failures.inferred("The original track may be among those that are not offered", page.warnings)
    if withheld and format_id not in (None, chosen["format_id"]):  # other audio would void the clip's verdicts
        raise failures.inferred("The format that was taken before is not offered", page.warnings)
    return chosen
