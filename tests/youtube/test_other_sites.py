import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from curator.settings import YouTube
from curator.youtube.downloader import Downloader
from curator.youtube.errors import Inconclusive, Refused
from curator.youtube.tracks import choose_track
from tests.standin import wav_bytes

PLAYLIST = "#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXTINF:2,\none.ts\n#EXTINF:2,\n{}.ts\n#EXT-X-ENDLIST\n"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    (folder / "voice.wav").write_bytes(wav_bytes())
    (folder / "one.html").write_text('<title>Talk</title><audio src="voice.wav"></audio>')
    (folder / "two.html").write_text('<audio src="voice.wav"></audio><audio src="other.wav"></audio>')
    (folder / "none.html").write_text("<p>Words only</p>")
    (folder / "one.ts").write_bytes(b"fragment")
    (folder / "whole.m3u8").write_text(PLAYLIST.format("one"))
    (folder / "holed.m3u8").write_text(PLAYLIST.format("missing"))
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture(scope="module")
def downloader(site):
    with Downloader(YouTube(pause_seconds=0)) as session:
        yield session


@pytest.mark.parametrize("name", ["voice.wav", "one.html"])
def test_a_file_or_a_page_with_one_recording_is_taken(site, downloader, tmp_path, name):
    page = downloader.look_up(f"{site}/{name}")
    assert (page.video.key, page.video.on_youtube, page.video.finding) == (f"url:{site}/{name}", False, None)
    assert downloader.download(page, tmp_path, "zh").path.read_bytes() == wav_bytes()


@pytest.mark.parametrize(
    ("name", "cause"), [("two.html", "a list"), ("none.html", "finds no recording"), ("removed.wav", "nothing at")]
)
def test_a_link_to_anything_else_is_refused(site, downloader, name, cause):
    with pytest.raises(Refused, match=cause):
        downloader.look_up(f"{site}/{name}")


def test_a_missing_fragment_is_not_skipped(site, downloader, tmp_path):
    whole = downloader.download(downloader.look_up(f"{site}/whole.m3u8"), tmp_path).path
    assert whole.read_bytes() == b"fragment" * 2
    with pytest.raises((Refused, Inconclusive)):
        downloader.download(downloader.look_up(f"{site}/holed.m3u8"), tmp_path)
    assert list(tmp_path.iterdir()) == [whole]


def test_among_several_languages_the_clips_own_is_taken():
    formats = [{"format_id": tag, "language": tag, "vcodec": "none"} for tag in ("zho", "en-US")]
    assert choose_track(formats, "zh", youtube=False)["format_id"] == "zho"
    with pytest.raises(Refused, match="en-US, zho"):
        choose_track(formats, "fr", youtube=False)


def test_without_a_separate_audio_format_a_modest_picture_is_taken():
    formats = [{"format_id": str(height), "height": height} for height in (144, 360, 1080)]
    assert choose_track(formats, "zh", youtube=False)["height"] == 360
