"""A yt-dlp whose requests to YouTube go to a stand-in, and which opens nothing beyond this computer."""

import re
from typing import Any
from urllib.parse import urlsplit

from yt_dlp import YoutubeDL
from yt_dlp.networking import Request
from yt_dlp.networking.exceptions import TransportError

_YOUTUBE_HOST = re.compile(r"(.+\.)?(youtube\.com|youtube-nocookie\.com|youtu\.be)|youtubei\.googleapis\.com")
_THIS_COMPUTER = ("127.0.0.1", "localhost", "::1")
# A stand-in asks for no proof of origin, whichever clients a later yt-dlp prefers. Both are in yt-dlp's README.
_NO_TOKENS = {"fetch_pot": ["never"], "formats": ["missing_pot"]}


class LoopbackYoutubeDL(YoutubeDL):
    """Only the public `urlopen` is replaced, so that every extractor runs as it does for the real site."""

    def __init__(self, options: dict[str, Any], endpoint: str) -> None:
        self._stand_in = urlsplit(endpoint)
        arguments = {"youtube": options.get("extractor_args", {}).get("youtube", {}) | _NO_TOKENS}
        super().__init__(options | {"proxy": "", "cachedir": False, "extractor_args": arguments})

    def urlopen(self, req: Any) -> Any:
        request = Request(req) if isinstance(req, str) else req.copy()
        address = urlsplit(request.url)
        if _YOUTUBE_HOST.fullmatch(address.hostname or ""):
            request.url = address._replace(scheme=self._stand_in.scheme, netloc=self._stand_in.netloc).geturl()
        elif address.hostname not in _THIS_COMPUTER:
            # yt-dlp's own kind of error, which an extractor can pass over where the request was optional.
            raise TransportError("a project with a stand-in opens no other site")
        return super().urlopen(request)
