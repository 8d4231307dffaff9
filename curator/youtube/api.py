"""The YouTube Data API, through Google's client."""

import errno
import json
import socket
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from http.client import HTTPException
from typing import Any, Self

import httplib2
from googleapiclient.discovery import build
from googleapiclient.errors import HttpError

from curator.catalog.quota import Bucket
from curator.errors import CuratorError
from curator.project import ProjectFolder
from curator.youtube.errors import KeyRefused, Refused, Unreachable
from curator.youtube.key import KEY_VARIABLE
from curator.youtube.quota import Meter
from curator.youtube.videos import Video

IDS_A_CALL = 50  # the most ids in a look-up, and results on a page
RETRY_SECONDS = (1, 4, 16)
TIMEOUT_SECONDS, HASTY_TIMEOUT_SECONDS = 30, 5
CONSOLE = "https://console.cloud.google.com/apis"
LATER = "Everything so far is kept; run this again later."
_NO_SUCH_HOST = (socket.gaierror, httplib2.ServerNotFoundError)
_NEVER_CONNECTED = (errno.ECONNREFUSED, errno.ENETUNREACH, errno.EHOSTUNREACH, errno.ENETDOWN)


class _TransientFault(Unreachable):
    """Worth trying again in a moment."""


@dataclass(frozen=True)
class SearchPage:
    channels: dict[str, str | None]  # by video id, best first
    next_token: str | None


class Api:
    """One connection, for one thread. A hasty one gives up on a fault at once."""

    def __init__(self, project: ProjectFolder, key: str, *, hasty: bool = False) -> None:
        endpoint = project.settings.youtube.endpoint
        self._key = key
        self._meter = Meter(project)
        self._waits = () if hasty else RETRY_SECONDS
        direct = {"proxy_info": None} if endpoint else {}
        self._http = httplib2.Http(timeout=HASTY_TIMEOUT_SECONDS if hasty else TIMEOUT_SECONDS, **direct)
        self._http.follow_redirects = False  # the key's header would follow them
        # With `developerKey`, the key would be in the URL, and so in every error.
        options = {"api_endpoint": endpoint and f"{endpoint}/"}
        service = build("youtube", "v3", http=self._http, static_discovery=True, client_options=options)
        self._search, self._videos, self._channels = service.search(), service.videos(), service.channels()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._http.close()

    def search(self, parameters: dict[str, str], token: str | None) -> SearchPage:
        """Return one page of Creative Commons videos. Its titles are HTML-escaped, so only ids are taken from it."""
        fixed = {"part": "snippet", "type": "video", "videoLicense": "creativeCommon", "maxResults": IDS_A_CALL}
        page = self._call(self._search.list(**fixed, **parameters, pageToken=token), "search")
        items = [item for item in page.get("items", ()) if item.get("id", {}).get("videoId")]
        channels = {item["id"]["videoId"]: item.get("snippet", {}).get("channelId") for item in items}
        return SearchPage(channels, (page.get("nextPageToken") or "").strip() or None)

    def videos(self, video_ids: Sequence[str]) -> dict[str, Video]:
        """Look up at most 50 videos. A private or removed one is simply left out."""
        if not video_ids:
            return {}
        page = self._call(self._videos.list(part="snippet,contentDetails,status", id=",".join(video_ids)), "units")
        return {item["id"]: Video.from_api(item) for item in page.get("items", ())}

    def channel_of_handle(self, handle: str) -> str | None:
        page = self._call(self._channels.list(part="id", forHandle=handle), "units")
        return next((item["id"] for item in page.get("items", ())), None)

    def _call(self, request: Any, bucket: Bucket) -> dict[str, Any]:
        """The client's own `num_retries` would also repeat a call whose daily quota is spent."""
        request.headers["X-Goog-Api-Key"] = self._key
        for wait in self._waits:
            with suppress(_TransientFault):
                return self._attempt(request, bucket)
            time.sleep(wait)
        return self._attempt(request, bucket)

    def _attempt(self, request: Any, bucket: Bucket) -> dict[str, Any]:
        self._meter.charge(bucket)
        try:
            page = request.execute()
        except HttpError as error:
            raise self._explained(error, bucket) from None
        except (OSError, HTTPException, httplib2.HttpLib2Error) as error:
            self._http.close()
            if isinstance(error, _NO_SUCH_HOST) or getattr(error, "errno", None) in _NEVER_CONNECTED:
                self._meter.refund(bucket)
                raise Unreachable("YouTube's API can't be reached.", f"Check the connection. {LATER}") from None
            raise _TransientFault(f"The connection to YouTube's API failed ({type(error).__name__}).", LATER) from None
        except ValueError:
            page = None
        # Taken for an empty answer, a network's sign-in page would mark every video as gone.
        if not isinstance(page, dict) or not ("items" in page or str(page.get("kind")).startswith("youtube#")):
            raise Unreachable("Something other than YouTube's API answered.", "Sign in to the network, if it asks.")
        return page

    def _explained(self, error: HttpError, bucket: Bucket) -> CuratorError:
        try:
            body = json.loads(error.content)["error"]
            reasons = {each.get("reason") for each in (*body.get("errors", ()), *body.get("details", ()))}
            message = body["message"].replace(self._key, "[the key]").rstrip(".")[:300]
        except (ValueError, KeyError, TypeError, AttributeError):
            return _TransientFault(f"YouTube's API, or a proxy on the way, answered HTTP {error.status_code}.", LATER)
        throttled = error.status_code == 429 or reasons & {"rateLimitExceeded", "userRateLimitExceeded"}
        if reasons & {"quotaExceeded", "dailyLimitExceeded"} or (throttled and "per day" in message.lower()):
            return self._meter.exhausted(bucket)
        if throttled or error.status_code >= 500:
            return _TransientFault(f"YouTube's API is busy or failing for now ({message}).", LATER)
        if reasons & {"API_KEY_INVALID", "keyInvalid", "keyExpired"}:
            cause = f"YouTube does not accept the API key in {KEY_VARIABLE}."
            remedy = f"Copy it again from {CONSOLE}/credentials, or unset it to work without a key."
        elif reasons & {"SERVICE_DISABLED", "accessNotConfigured"}:
            cause = "The YouTube Data API is disabled in the key's Google Cloud project."
            remedy = f"Enable it at {CONSOLE}/library/youtube.googleapis.com, and wait a few minutes."
        elif error.status_code in (401, 403):
            cause = f"YouTube refuses calls with this API key ({message})."
            remedy = f"Check the key and its restrictions at {CONSOLE}/credentials."
        else:
            return Refused(f"YouTube refused the request ({message}).")
        self._meter.refund(bucket)
        return KeyRefused(cause, remedy)
