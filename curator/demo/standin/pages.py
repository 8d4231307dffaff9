"""The stand-in's pages: the fields, format order and wording of yt-dlp's YouTube extractor."""

from pathlib import Path
from typing import Any

from curator.demo.standin.uploads import Track, Upload

RESULTS_A_PAGE = 20
REFUSALS = {
    "private": "Private video. Sign in if you've been granted access to this video",
    "removed": "Video unavailable. This video has been removed by the uploader",
    "age": "Sign in to confirm your age. This video may be inappropriate for some users",
    "members": "Join this channel to get access to members-only content like this video, and other exclusive perks.",
    "geo": "Video unavailable. The uploader has not made this video available in your country",
    "upcoming": "This live event will begin in 3 hours.",
    "bot": "Sign in to confirm you’re not a bot. Use --cookies-from-browser or --cookies for the authentication.",
    "throttled": "Video unavailable. This content isn't available, try again later. "
    "The current session has been rate-limited by YouTube for up to an hour.",
}
# Quality comes before language, which is why a dub can outrank the original.
SORT_FIELDS = ["quality", "res", "fps", "hdr:12", "source", "vcodec", "channels", "acodec", "lang", "proto"]
_PREFERENCES = {"only": -1, "original": 10, "default": 5, "dub": -1, "descriptive": -10}
_NAMES = {"original": "original", "default": "(default)", "dub": "", "descriptive": "descriptive"}
_LIVE_STATUS = {"none": "not_live", "live": "is_live", "upcoming": "is_upcoming"}


def watch_page(upload: Upload, endpoint: str) -> dict[str, Any]:
    picture = {"format_id": "137", "ext": "mp4", "vcodec": "avc1.640028", "acodec": "none", "height": 1080}
    formats = [picture | {"url": f"{endpoint}/picture", "quality": 9}]
    for index, track in enumerate(upload.offered_tracks()):
        size = track.audio.stat().st_size if isinstance(track.audio, Path) else len(track.audio)
        address = f"{endpoint}/media?v={upload.id}&track={index}"
        formats.append(_format(track) | {"url": address, "filesize": size if upload.lists_size else None})
    page = _common(upload) | {
        "webpage_url": upload.url,
        "upload_date": upload.published[:10].replace("-", ""),
        "live_status": _LIVE_STATUS[upload.live],
        "formats": formats,
        "_format_sort_fields": SORT_FIELDS,
    }
    if upload.license == "creativeCommon" and upload.license_row:
        page["license"] = "Creative Commons Attribution license (reuse allowed)"
    return page


def list_entry(upload: Upload) -> dict[str, Any]:
    """A result has no licence, date or language."""
    live_status = None if upload.live == "none" else _LIVE_STATUS[upload.live]
    return _common(upload) | {"_type": "url", "ie_key": "Youtube", "url": upload.url, "live_status": live_status}


def _common(upload: Upload) -> dict[str, Any]:
    return {
        "id": upload.id,
        "title": upload.title,
        "channel": upload.channel,
        "uploader": upload.channel,
        "channel_id": upload.channel_id,
        "duration": round(upload.seconds) if upload.live == "none" else None,
    }


def _format(track: Track) -> dict[str, Any]:
    name = "" if track.role == "only" else f"{track.language} {_NAMES[track.role]}".strip()
    itag, rank, bitrate = ("251", 3, 130) if track.quality == "medium" else ("249", 2, 50)
    return {
        "format_id": f"{itag}-drc" if track.drc else itag,
        "format_note": ", ".join(filter(None, [name, track.quality, "DRC" if track.drc else ""])),
        "ext": "webm",
        "vcodec": "none",
        "acodec": "opus",
        "audio_channels": 2,
        "tbr": bitrate,
        "quality": rank - track.drc / 2,
        "source_preference": -1,
        "language": f"{track.language}-desc" if track.role == "descriptive" else track.language,
        "language_preference": _PREFERENCES[track.role],
        "downloader_options": {"http_chunk_size": 10 << 20},
    }
