"""How the real clients are wired to the stand-in and to Google."""

import socket

import pytest
from yt_dlp import YoutubeDL

from curator.demo.standin import StandIn, Upload
from curator.project import ProjectFolder
from curator.search.queries import Query
from curator.settings import YouTube
from curator.youtube.api import Api
from curator.youtube.downloader import Downloader
from curator.youtube.errors import Refused
from curator.youtube.loopback import LoopbackYoutubeDL
from curator.youtube.tracks import choose_track
from curator.youtube.videos import Video

UPLOAD = Upload("-o9xKq3LmZ0", "ASMR 耳语 Q&A </script>", "Zoé", b"sound", seconds=3723)


@pytest.fixture
def server(monkeypatch):
    """A stand-in, with every other address shut."""
    resolve, others = socket.getaddrinfo, []

    def only_the_stand_in(host, port, *arguments, **options):
        if f"http://{host}:{port}" != running.endpoint:
            others.append(host)
            raise socket.gaierror
        return resolve(host, port, *arguments, **options)

    with StandIn([UPLOAD]) as running:
        monkeypatch.setattr(socket, "getaddrinfo", only_the_stand_in)
        yield running
    assert not others


def test_the_key_goes_to_google_in_a_header_only(root, monkeypatch):
    sent = []
    monkeypatch.setattr(
        "googleapiclient.http.HttpRequest.execute", lambda request: sent.append(request) or {"items": []}
    )
    with Api(ProjectFolder(root), "secret") as api:
        api.search({"q": "a|b &c=d"}, None)
    assert sent[0].uri.startswith("https://youtube.googleapis.com/youtube/v3/search?")
    assert "q=a%7Cb+%26c%3Dd" in sent[0].uri
    assert "secret" not in sent[0].uri
    assert sent[0].headers["X-Goog-Api-Key"] == "secret"


def test_a_good_day_goes_through_the_real_extractors_without_a_warning(server, tmp_path):
    listed = Video.of_id(UPLOAD.id, title=UPLOAD.title, creator="Zoé", channel_id=UPLOAD.channel_id, seconds=3723)
    with Downloader(YouTube(endpoint=server.endpoint, pause_seconds=0)) as downloader:
        for query in Query("page", "zh", "耳语 Q&A"), Query("page", "zh", channel_id=UPLOAD.channel_id):
            assert downloader.listed(query.page_url, 10) == [listed]
        page = downloader.look_up(UPLOAD.url)
        assert downloader.download(page, tmp_path).path.read_bytes() == b"sound"
    assert (page.video.title, page.warnings) == (UPLOAD.title, [])
    # The licence and the original track are found by their English labels.
    assert {asked["hl"] for asked in server.asked("player")} == {"en"}


@pytest.mark.parametrize("client", ["web", "web_embedded", "mweb", "tv", "android", "ios"])
def test_the_stand_in_serves_whichever_client_a_later_yt_dlp_prefers(server, client):
    options = {"quiet": True, "extractor_args": {"youtube": {"player_client": [client]}}}
    with LoopbackYoutubeDL(options, server.endpoint) as ydl:
        info = ydl.extract_info(UPLOAD.url, download=False)
    assert Video.from_page(info).finding.license == "CC-BY-4.0"
    assert choose_track(info["formats"], "zh", youtube=True)["format_id"] == "251"


def test_beside_a_stand_in_no_other_host_is_opened(server, monkeypatch):
    opened = []
    monkeypatch.setattr(YoutubeDL, "urlopen", lambda _, request: opened.append(request))
    with Downloader(YouTube(endpoint=server.endpoint)) as downloader, pytest.raises(Refused, match="stand-in"):
        downloader.look_up("https://site.invalid/recording")
    assert not opened
