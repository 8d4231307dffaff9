import pytest

from curator.demo.standin import StandIn, Track, Upload
from curator.errors import CuratorError
from curator.settings import YouTube
from curator.youtube.downloader import Downloader
from curator.youtube.errors import Blocked, Gone, Inconclusive, Refused, Unreachable

ID = "-o9xKq3LmZ0"
AUDIO = bytes(range(256)) * 400


@pytest.fixture(scope="module")
def server():
    with StandIn() as running:
        yield running


@pytest.fixture(scope="module")
def downloader(server):
    with Downloader(YouTube(endpoint=server.endpoint, pause_seconds=0)) as session:
        yield session


@pytest.fixture
def download(server, downloader, tmp_path):
    def run(expected="fr", format_id=None, **upload):
        page = downloader.look_up(server.add(Upload(ID, **{"audio": AUDIO} | upload)).url)
        return downloader.download(page, tmp_path / "100% [new]", expected, format_id)

    return run


def test_any_form_of_link_gives_the_canonical_one(server, downloader):
    upload = server.add(Upload(ID, "Q&A", "Zoé", published="2025-07-31T23:00:00Z"))
    video = downloader.look_up(f"youtu.be/{ID}?t=4").video
    assert (video.key, video.url, video.title, video.creator) == (f"youtube:{ID}", upload.url, "Q&A", "Zoé")
    assert (video.finding.method, video.finding.license) == ("page", "CC-BY-3.0")


@pytest.mark.parametrize("upload", [{"license": "youtube"}, {"license_row": ""}])
def test_a_page_without_a_licence_row_gives_no_finding(server, downloader, upload):
    assert downloader.look_up(server.add(Upload(ID, **upload)).url).video.finding is None


@pytest.mark.parametrize(
    "rivals",
    [[Track(b"dub", "dub", "en")], [Track(b"drc", "original", "fr", drc=True)], [Track(b"dub", "default", "en")]],
)
def test_the_original_beats_what_yt_dlp_ranks_higher(server, downloader, download, rivals):
    got = download(tracks=[Track(AUDIO, "original", "fr", "low"), *rivals])
    ranked = [each for each in downloader.look_up(server.uploads[ID].url).formats if each["vcodec"] == "none"]
    assert ranked[-1]["format_id"] != got.track["format_id"]
    assert got.path.read_bytes() == AUDIO
    assert got.track == {"format_id": "249", "format_note": "French original, low", "language": "fr"}


@pytest.mark.parametrize(
    ("tracks", "cause"),
    [
        ([Track(b"1", "default", "fr"), Track(b"2", "dub", "en")], r"could be a dub \(en, fr\)"),
        ([Track(b"1", "dub", "fr")], "could be a dub"),
        ([Track(b"1", "default", "en")], "could be a dub"),
        ([Track(b"1", "descriptive", "fr")], "could be a dub"),
        ([Track(b"1", "original", "fr", drc=True), Track(b"2", "dub", "en")], "DRC"),
    ],
)
def test_an_ambiguous_track_is_refused(download, tracks, cause):
    with pytest.raises(Refused, match=cause):
        download(tracks=tracks)


@pytest.mark.parametrize("track", [Track(AUDIO, "default", "fr-FR"), Track(AUDIO, "only", "ko"), Track(AUDIO)])
def test_a_video_without_dubs_is_taken_whatever_its_captions_guess(download, track):
    assert download(tracks=[track], language=track.language).track["language"] == track.language


def test_a_lone_track_from_hong_kong_does_not_pass_for_mandarin(download):
    with pytest.raises(Refused, match="could be a dub"):
        download("zh", tracks=[Track(AUDIO, "default", "zh-HK")])


def test_a_wanted_format_is_taken_only_if_it_is_still_the_original(download):
    tracks = [Track(b"low", quality="low"), Track(b"medium"), Track(b"drc", drc=True)]
    assert download(tracks=tracks, format_id="249").path.read_bytes() == b"low"
    assert download(tracks=tracks, format_id="251-drc").path.read_bytes() == b"medium"


def test_a_picture_with_unlabelled_sound_is_taken_only_to_make_a_clip_again(download):
    with pytest.raises(Inconclusive):
        download(fault="only-18", language="fr")
    assert download(format_id="18").track["format_id"] == "18"


@pytest.mark.parametrize("ranges", [True, False])
@pytest.mark.parametrize("lists_size", [True, False])
@pytest.mark.parametrize("content_length", [True, False])
@pytest.mark.parametrize("cuts", [0, 1])
def test_a_cut_transfer_is_finished(download, tmp_path, cuts, content_length, lists_size, ranges):
    got = download(cuts=cuts, content_length=content_length, lists_size=lists_size, ranges=ranges)
    assert got.path.read_bytes() == AUDIO
    assert list(got.path.parent.iterdir()) == [got.path]


@pytest.mark.parametrize(("content_length", "ranges"), [(True, True), (True, False), (False, False)])
def test_a_transfer_that_is_always_cut_fails_and_leaves_nothing(download, tmp_path, content_length, ranges):
    with pytest.raises(Unreachable, match="cut"):
        download(cuts=99, content_length=content_length, ranges=ranges)
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]


def test_a_file_shorter_than_its_page_declares_is_refused(download):
    got = download(seconds=600)
    got.check_length(598.6)
    with pytest.raises(CuratorError, match="5:00 of the 10:00"):
        got.check_length(300)


def test_refused_media_is_looked_up_once_more(download):
    with pytest.raises(Inconclusive, match="403"):
        download(forbidden=2)
    assert download(forbidden=1).path.read_bytes() == AUDIO


@pytest.mark.parametrize(
    ("upload", "kind", "cause"),
    [
        ({"fault": "private"}, Gone, "private"),
        ({"fault": "removed"}, Gone, "removed"),
        ({"fault": "deleted"}, Gone, "while others load"),
        ({"fault": "age"}, Refused, "age-restricted"),
        ({"fault": "members"}, Refused, "members"),
        ({"fault": "geo"}, Refused, "your country"),
        ({"fault": "bot"}, Blocked, "not a bot"),
        ({"fault": "throttled"}, Blocked, "throttling"),
        ({"fault": "http-429"}, Blocked, "throttling"),
        ({"fault": "http-503"}, Unreachable, "503"),
        ({"live": "upcoming"}, Refused, "not been shown"),
        ({"live": "live"}, Refused, "live stream"),
    ],
)
def test_each_failure_has_its_class(download, upload, kind, cause):
    with pytest.raises(kind, match=cause):
        download(**upload)


def test_no_network_is_not_gone():
    with StandIn() as closed:
        settings = YouTube(endpoint=closed.endpoint, pause_seconds=0)
    with Downloader(settings) as offline, pytest.raises(Unreachable):
        offline.look_up("https://www.youtube.com/watch?v=removed_bot")


def test_cookies_are_sent_and_their_file_is_left_alone(server, tmp_path):
    cookies = tmp_path / "cookies.txt"
    saved = "\ufeff# Netscape HTTP Cookie File\r\n127.0.0.1\tFALSE\t/\tFALSE\t0\tSID\tsecret\r\n".encode()
    cookies.write_bytes(saved)
    with Downloader(YouTube(endpoint=server.endpoint, pause_seconds=0), cookies) as signed_in:
        assert signed_in.look_up(server.add(Upload(ID, fault="age")).url).video.name == ID
    assert cookies.read_bytes() == saved


def test_cookies_as_json_are_refused_without_being_shown(server, tmp_path, capsys):
    cookies = tmp_path / "cookies.json"
    cookies.write_text('[{"name": "SID", "value": "secret"}]')
    with pytest.raises(CuratorError, match="Netscape") as refusal:
        Downloader(YouTube(endpoint=server.endpoint), cookies)
    assert "secret" not in str(refusal.value) + capsys.readouterr().err


def test_it_pauses_between_videos_but_not_before_the_first(server, monkeypatch):
    pauses = []
    monkeypatch.setattr("time.sleep", pauses.append)
    monkeypatch.setattr("time.monotonic", lambda: 0)
    with Downloader(YouTube(endpoint=server.endpoint)) as polite:
        for _ in range(3):
            polite.look_up(server.add(Upload(ID)).url)
    assert [10 <= pause <= 20 for pause in pauses if pause > 1] == [True, True]
