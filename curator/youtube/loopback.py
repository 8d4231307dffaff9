"""A yt-dlp that reads YouTube's links from a stand-in, and opens nothing beyond this computer."""

from collections.abc import Iterator
from typing import Any
from urllib.parse import urlsplit

from yt_dlp import YoutubeDL
from yt_dlp.extractor.common import InfoExtractor
from yt_dlp.extractor.generic import GenericIE
from yt_dlp.extractor.genericembeds import HTML5MediaEmbedIE

from curator.youtube.errors import Refused


class LoopbackYoutubeDL(YoutubeDL):
    def __init__(self, options: dict[str, Any], endpoint: str) -> None:
        super().__init__(options | {"proxy": "", "cachedir": False, "endpoint": endpoint}, auto_init=False)
        for extractor in (YoutubeIE, HTML5MediaEmbedIE, GenericIE):
            self.add_info_extractor(extractor())

    def urlopen(self, req: Any) -> Any:
        if urlsplit(getattr(req, "url", req)).hostname not in ("127.0.0.1", "localhost", "::1"):
            hint = "Remove `endpoint` from curator.toml to use the real sites."
            raise Refused("This project uses a stand-in for YouTube, and so opens no other site.", hint)
        return super().urlopen(req)


class YoutubeIE(InfoExtractor):
    """Named as the real extractor is, since that name tells a YouTube video from any other."""

    _VALID_URL = r"https://www\.youtube\.com/(?P<id>watch|results|channel/|@)"

    def _real_extract(self, url: str) -> dict[str, Any]:
        address = url.replace("https://www.youtube.com", self.get_param("endpoint"), 1)
        page = self._download_json(address, "page")
        if "error" in page:
            self.raise_no_formats(page["error"], expected=True)
        if "entries" in page:
            return self.playlist_result(self._entries(page), page["id"], channel_id=page.get("channel_id"))
        return page

    def _entries(self, page: dict[str, Any]) -> Iterator[dict[str, Any]]:
        yield from page["entries"]
        while page["next"]:
            page = self._download_json(page["next"], "page")
            yield from page["entries"]
