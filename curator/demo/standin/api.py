"""The stand-in's Data API: its filters, quotas and error bodies."""

import html
import re
from collections import Counter
from typing import Any

from curator.demo.standin.uploads import Upload

Reply = tuple[int, dict[str, Any]]
Parameters = dict[str, str]

MAX_RESULTS = 500
_RADIUS_KM = {"m": 0.001, "km": 1, "ft": 0.0003048, "mi": 1.609344}
_SPENT = "Quota exceeded for quota metric 'Search Queries' and limit 'Search Queries per day' of service 'youtube'."
_DISABLED = "YouTube Data API v3 has not been used in project 1 before or it is disabled."
# HTTP status, reason, message, and the reason in `details`.
ERRORS = {
    "search-quota": (429, "rateLimitExceeded", _SPENT, "RATE_LIMIT_EXCEEDED"),
    "quota": (403, "quotaExceeded", "The request cannot be completed because you have exceeded your quota.", None),
    "throttle": (429, "rateLimitExceeded", "Quota exceeded for limit 'Queries per minute'.", "RATE_LIMIT_EXCEEDED"),
    "user-throttle": (403, "userRateLimitExceeded", "User Rate Limit Exceeded", None),
    "bad-key": (400, "badRequest", "API key not valid. Please pass a valid API key.", "API_KEY_INVALID"),
    "suspended": (403, "forbidden", "Permission denied: Consumer 'api_key:{key}' has been suspended.", "SUSPENDED"),
    "disabled": (403, "accessNotConfigured", _DISABLED, "SERVICE_DISABLED"),
    "backend": (503, "backendError", "The service is currently unavailable.", None),
    "filter": (400, "invalidSearchFilter", "The request contains an invalid combination of search filters.", None),
    "location": (400, "invalidLocation", "The location or locationRadius is formatted incorrectly.", None),
    "language": (400, "invalidRelevanceLanguage", "The relevanceLanguage is formatted incorrectly.", None),
    "token": (400, "invalidPageToken", "The request specifies an invalid page token.", None),
}
_STATUS = {400: "INVALID_ARGUMENT", 403: "PERMISSION_DENIED", 429: "RESOURCE_EXHAUSTED", 503: "UNAVAILABLE"}


class StandInApi:
    def __init__(self, uploads: dict[str, Upload], key: str) -> None:
        self.uploads = uploads
        self.key = key
        self.quota = {"search": 100, "units": 10_000}
        self.spent: Counter[str] = Counter()  # clear it for a new day
        self.faults: list[str | None] = []  # keys of ERRORS, one for each coming call; None lets a call through
        self.paging: str | None = None  # "repeats", "endless", "same-token", "blank-token" or "empty-first"
        self.page_size = 50

    def reply(self, method: str, parameters: Parameters, key: str | None) -> Reply:
        if key != self.key:
            return self._error("bad-key")
        if self.faults and (fault := self.faults.pop(0)):
            return self._error(fault)
        bucket = "search" if method == "search" else "units"
        if self.spent[bucket] >= self.quota[bucket]:
            return self._error("search-quota" if bucket == "search" else "quota")
        self.spent[bucket] += 1
        return {"search": self._search, "videos": self._videos, "channels": self._channels}[method](parameters)

    def _error(self, name: str) -> Reply:
        code, reason, message, detail = ERRORS[name]
        message = message.format(key=self.key)
        errors = [{"message": message, "domain": "youtube.quota" if name == "quota" else "global", "reason": reason}]
        error: dict[str, Any] = {"code": code, "message": message, "errors": errors, "status": _STATUS[code]}
        if detail:
            error["details"] = [{"@type": "type.googleapis.com/google.rpc.ErrorInfo", "reason": detail, "metadata": {}}]
        return code, {"error": error}

    def _search(self, asked: Parameters) -> Reply:
        size = int(asked.get("maxResults", 5))
        if size > 50 or (asked.keys() & {"videoLicense", "location"} and asked.get("type") != "video"):
            return self._error("filter")
        if not re.fullmatch(r"[a-z]{2}|zh-Han[st]", asked.get("relevanceLanguage", "en")):
            return self._error("language")
        if not (token := re.fullmatch(r"PAGE(\d+)", asked.get("pageToken", "PAGE0"))):
            return self._error("token")
        only_open = asked.get("videoLicense") == "creativeCommon"
        found = [each for each in self.uploads.values() if each.listed(only_open) and each.matches(asked.get("q", ""))]
        if "channelId" in asked:
            found = [each for each in found if each.channel_id == asked["channelId"]]
        if "location" in asked:
            radius = re.fullmatch(r"([\d.]+)(m|km|ft|mi)", asked.get("locationRadius", ""))
            if not radius or (kilometres := float(radius[1]) * _RADIUS_KM[radius[2]]) > 1000:
                return self._error("location")
            latitude, longitude = map(float, asked["location"].split(","))
            found = [each for each in found if each.within(latitude, longitude, kilometres)]
        relevant = asked.get("relevanceLanguage", "")[:2]
        found.sort(key=lambda each: (each.language or relevant)[:2] != relevant)
        return 200, self._page(found[:MAX_RESULTS], int(token[1]), min(size, self.page_size))

    def _page(self, found: list[Upload], number: int, size: int) -> dict[str, Any]:
        start = (number - (self.paging == "empty-first")) * size
        shown = found[start : start + size] if start >= 0 else []
        if self.paging == "repeats":
            shown = (shown[:1] + shown[:-1] if number == 0 else found[:1] + shown[1:]) if shown else []
        page = {"kind": "youtube#searchListResponse", "regionCode": "US", "items": [*map(_result, shown)]}
        token = f"PAGE{1 if self.paging == 'same-token' else number + 1}"
        if start + size < len(found) or self.paging in ("endless", "same-token"):
            page["nextPageToken"] = token
        elif self.paging == "blank-token":
            page["nextPageToken"] = ""
        return page | {"pageInfo": {"totalResults": 1_000_000, "resultsPerPage": size}}

    def _videos(self, asked: Parameters) -> Reply:
        ids = asked.get("id", "").split(",")
        if len(ids) > 50:
            return self._error("filter")
        parts = {"kind", "id", *asked["part"].split(",")}
        found = [_video(self.uploads[each]) for each in ids if each in self.uploads and not self.uploads[each].gone]
        items = [{name: part for name, part in video.items() if name in parts} for video in found]
        return 200, {"kind": "youtube#videoListResponse", "items": items}

    def _channels(self, asked: Parameters) -> Reply:
        ids = {each.channel_id for each in self.uploads.values() if each.handle == asked["forHandle"].casefold()}
        return 200, {"kind": "youtube#channelListResponse"} | ({"items": [{"id": ids.pop()}]} if ids else {})


def _snippet(upload: Upload) -> dict[str, Any]:
    return {
        "publishedAt": upload.published,
        "channelId": upload.channel_id,
        "title": upload.title,
        "channelTitle": upload.channel,
        "liveBroadcastContent": upload.live,
    }


def _result(upload: Upload) -> dict[str, Any]:
    snippet = _snippet(upload) | {"title": html.escape(upload.title)}
    return {"kind": "youtube#searchResult", "id": {"kind": "youtube#video", "videoId": upload.id}, "snippet": snippet}


def _video(upload: Upload) -> dict[str, Any]:
    minutes, seconds = divmod(round(upload.seconds), 60)
    usual = {"none": f"PT{minutes // 60}H{minutes % 60}M{seconds}S", "live": "P0D", "upcoming": ""}[upload.live]
    duration = usual if upload.duration is None else upload.duration
    return {
        "kind": "youtube#video",
        "id": upload.id,
        "snippet": _snippet(upload) | ({"defaultAudioLanguage": upload.language} if upload.language else {}),
        "contentDetails": {"licensedContent": False} | ({"duration": duration} if duration else {}),
        "status": {"uploadStatus": "processed", "privacyStatus": "public", "license": upload.license},
    }
