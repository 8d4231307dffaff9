"""What the API or a page says of a video, in one shape for both."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Self
from urllib.parse import urlencode

import isodate

from curator.catalog.videos import Finding
from curator.rules import names
from curator.rules.licenses import YOUTUBE_STANDARD, youtube_cc_license

LASTING_VIDEO = "jNQXAC9IVRw"  # YouTube's first upload, for a question whose answer is known
CREATIVE_COMMONS_FILTER = "EgIwAQ=="

_LIVE = {"live": "live", "is_live": "live", "post_live": "live", "upcoming": "upcoming", "is_upcoming": "upcoming"}


@dataclass(frozen=True)
class Video:
    key: str
    name: str
    url: str
    title: str | None = None
    creator: str | None = None
    channel_id: str | None = None  # YouTube's only
    published_at: str | None = None
    seconds: float | None = None
    language: str | None = None  # a tag such as fr-CA
    live: str | None = None  # "live" or "upcoming"
    finding: Finding | None = None  # None means unknown

    @property
    def on_youtube(self) -> bool:
        return self.key == names.video_key(self.name)

    def source_columns(self) -> dict[str, Any]:
        """Return what is known, as `save_source` takes it."""
        known = {name: getattr(self, name) for name in ("url", "title", "creator", "channel_id", "published_at")}
        known["declared_seconds"] = self.seconds
        return {name: value for name, value in known.items() if value is not None}

    @classmethod
    def of_id(cls, video_id: str, **known: Any) -> Self:
        return cls(names.video_key(video_id), video_id, names.video_url(video_id), **known)

    @classmethod
    def from_api(cls, item: dict[str, Any]) -> Self:
        """Read an item of `videos.list`, whose text, unlike that of `search.list`, is not HTML-escaped."""
        snippet = item.get("snippet", {})
        published = _moment(snippet.get("publishedAt"))
        reported = item.get("status", {}).get("license")
        return cls.of_id(
            item["id"],
            title=snippet.get("title"),
            creator=snippet.get("channelTitle"),
            channel_id=snippet.get("channelId"),
            published_at=published and published.isoformat(),
            seconds=_seconds(item.get("contentDetails", {}).get("duration")),
            language=snippet.get("defaultAudioLanguage"),
            live=_LIVE.get(snippet.get("liveBroadcastContent")),
            finding=_finding("api", reported == "creativeCommon", published) if reported else None,
        )

    @classmethod
    def from_page(cls, info: dict[str, Any]) -> Self:
        """Read yt-dlp's account of a page, or of one entry in a list of results."""
        published = _moment(info.get("upload_date"))
        known: dict[str, Any] = {
            "title": info.get("title"),
            "creator": info.get("channel") or info.get("uploader"),
            "published_at": published and published.isoformat(),
            "seconds": info.get("duration"),
            "live": _LIVE.get(info.get("live_status", "")),
        }
        if (info.get("extractor_key") or info.get("ie_key")) != "Youtube":
            url = info.get("webpage_url") or info["url"]
            return cls(f"url:{url}", str(info.get("id") or url), url, **known)
        # The page has a licence row for Creative Commons only.
        row = (info.get("license") or "").lower()
        named = row.startswith(("creative commons attribution", "standard youtube"))
        finding = _finding("page", row.startswith("creative"), published) if named else None
        return cls.of_id(info["id"], channel_id=info.get("channel_id"), finding=finding, **known)


def results_url(keywords: str) -> str:
    """Return the page that lists Creative Commons videos with these words."""
    return f"https://www.youtube.com/results?{urlencode({'search_query': keywords, 'sp': CREATIVE_COMMONS_FILTER})}"


def _finding(method: str, creative_commons: bool, published: datetime | None) -> Finding:
    if not creative_commons:
        return Finding(method, YOUTUBE_STANDARD, "YouTube reports its standard licence")
    return Finding(method, *youtube_cc_license(published.date() if published else None))


def _moment(text: str | None) -> datetime | None:
    try:
        moment = datetime.fromisoformat(text or "")
    except ValueError:
        return None
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)


def _seconds(duration: str | None) -> float | None:
    try:
        return isodate.parse_duration(duration or "").total_seconds()
    except (ValueError, OverflowError):
        return None
