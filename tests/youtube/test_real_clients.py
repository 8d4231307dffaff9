"""What the stand-in can't show: that the real clients understand us. Nothing here opens a connection."""

import inspect

import pytest
from yt_dlp import YoutubeDL
from yt_dlp.extractor.youtube import YoutubeIE, YoutubeSearchURLIE, YoutubeTabIE

from curator.demo.standin.pages import SORT_FIELDS
from curator.project import ProjectFolder
from curator.search.queries import Query
from curator.youtube.api import Api
from curator.youtube.errors import Refused
from curator.youtube.loopback import LoopbackYoutubeDL
from curator.youtube.videos import Video

CHANNEL = "UC" + "a" * 22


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


def test_yt_dlp_knows_our_search_and_channel_addresses():
    assert YoutubeSearchURLIE.suitable(Query("page", "zh", "ASMR 耳语 #1 &").page_url)
    assert YoutubeTabIE.suitable(Query("page", "zh", channel_id=CHANNEL).page_url)


def test_a_result_as_the_real_extractor_gives_it():
    byline = {"runs": [{"text": "Zoé", "navigationEndpoint": {"browseEndpoint": {"browseId": CHANNEL}}}]}
    renderer = {
        "videoId": "-o9xKq3LmZ0",
        "title": {"runs": [{"text": "Q&A"}]},
        "lengthText": {"simpleText": "1:02:03"},
        "shortBylineText": byline,
    }
    with YoutubeDL({"quiet": True}, auto_init=False) as ydl:
        entry = YoutubeSearchURLIE(ydl)._extract_video(renderer)
    expected = Video.of_id("-o9xKq3LmZ0", title="Q&A", creator="Zoé", channel_id=CHANNEL, seconds=3723)
    assert Video.from_page(entry) == expected


def test_the_stand_in_sorts_formats_by_the_real_extractors_fields():
    source = inspect.getsource(YoutubeIE._real_extract).partition("'_format_sort_fields'")[2]
    places = [source.index(f"'{name}'") for name in SORT_FIELDS]
    assert places == sorted(places)


def test_beside_a_stand_in_no_other_host_is_opened(monkeypatch):
    opened = []
    monkeypatch.setattr(YoutubeDL, "urlopen", lambda _, request: opened.append(request))
    with LoopbackYoutubeDL({"quiet": True}, "http://127.0.0.1:1") as ydl, pytest.raises(Refused, match="stand-in"):
        ydl.extract_info("https://site.invalid/recording")
    assert not opened
