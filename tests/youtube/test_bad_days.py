"""YouTube's bad days, through yt-dlp's real extractor: nothing is marked, the batch stops, and the cause is named."""

import pytest

from curator.demo.standin import Refusal, Track, Upload
from curator.project import ProjectFolder
from curator.youtube.batch import MAX_IN_A_ROW
from tests.search.support import reasons, rows, states
from tests.standin import keep_languages, wav_bytes

UPGRADE = 'pip install -U "yt-dlp[default,deno]"'
UNSEEN = Refusal("UNPLAYABLE", "Video unavailable", "Guest viewing was removed from your area for a while.")
# The fault, what the message quotes from yt-dlp, the remedy, and how many videos are tried.
PAGE_FAULTS = [
    ("http-429", "HTTP Error 429", "Wait some hours", 1),
    ("http-403", "HTTP Error 403", "another network", 3),
    ("http-404", "HTTP Error 404", UPGRADE, 3),
    ("portal", "nitial data", "Sign in to the network", 3),
    ("wrong-video", "IP is likely being blocked", "Wait some hours", 1),
    ("no-page-data", "Incomplete data", "Wait some hours", 3),
    ("page-data-429", "HTTP Error 429", "Wait some hours", 1),
    ("no-owner", "the licence did not load", UPGRADE, 3),
    ("restricted-mode", "This video is restricted", "ask its administrator", 3),
    ("no-embedding", "Playback on other websites", UPGRADE, 3),
    ("deleted", "Video unavailable", "Wait some hours", 3),
    (UNSEEN, "Guest viewing was removed", UPGRADE, 3),
]
MEDIA_FAULTS = [
    ("media-403", "HTTP Error 403", UPGRADE, 3),
    ("media-portal", "may not be YouTube's file", "Check the connection", 4),  # one more comes during a conversion
    ("sabr", "missing a URL", UPGRADE, 3),
    ("js-challenge", "challenge solving failed", UPGRADE, 3),
    ("only-18", "missing a URL", UPGRADE, 3),
]


@pytest.fixture
def found(cli, root, standin, monkeypatch):
    """Put videos on the stand-in, and find them without a key. Each is a change to the usual one."""
    monkeypatch.delenv("YOUTUBE_API_KEY")
    keep_languages(root)

    def found(*changes):
        for number, change in enumerate(changes):
            fields = {"channel": f"Channel {number}", "audio": wav_bytes(3, number), "seconds": 3} | change
            standin.add(Upload(f"video{number:06}", stale=True, **fields))
        cli("search")
        standin.requests.clear()
        return list(standin.uploads.values())

    return found


def catalog(root):
    return [rows(root, f"SELECT * FROM {table}") for table in ("clips", "sources", "license_evidence", "searches")]


def tried(standin):
    return list(dict.fromkeys(asked["v"] for asked in standin.asked("watch") if asked["v"] in standin.uploads))


def as_if_fetched(root):
    with ProjectFolder(root).writing() as db:
        db.exec_driver_sql("UPDATE clips SET sha256 = id, samples = 48000, state = 'pending', license = 'CC-BY-4.0'")


@pytest.mark.parametrize(("fault", "quoted", "remedy", "most"), PAGE_FAULTS + MEDIA_FAULTS, ids=str)
def test_fetch_stops_and_marks_nothing(cli, root, standin, found, fault, quoted, remedy, most):
    found(*[{}] * 40)
    before, standin.block = catalog(root), fault
    error = cli("fetch", "--limit", 2, status=1).err.partition("Error: ")[2]
    assert quoted in error and remedy in error
    assert catalog(root) == before
    assert 1 <= len(tried(standin)) <= most
    assert len(standin.requests) <= 12 * most


@pytest.mark.parametrize(("fault", "quoted", "remedy", "most"), PAGE_FAULTS, ids=str)
def test_refresh_stops_and_holds_nothing(cli, root, standin, found, fault, quoted, remedy, most):
    found(*[{}] * 5)
    as_if_fetched(root)
    before, standin.block = catalog(root), fault
    error = cli("refresh", status=1).err.partition("Error: ")[2]
    assert quoted in error and remedy in error
    assert (catalog(root), len(tried(standin))) == (before, most)


@pytest.mark.parametrize("channel", [False, True])
@pytest.mark.parametrize("fault", ["http-429", "http-403", "portal", "no-page-data"])
def test_a_listing_that_fails_is_not_taken_as_finished(cli, root, standin, monkeypatch, fault, channel):
    monkeypatch.delenv("YOUTUBE_API_KEY")
    keep_languages(root, '[languages.en]\nkeywords = ["ASMR", "b", "c", "d", "e"]\n')
    video = standin.add(Upload("video000000"))
    command = ["search", "--json", *(["--channel", video.channel_id, "--language", "en"] if channel else [])]
    standin.block = fault
    stopped = cli(*command, status=1)
    assert "yt-dlp: " in stopped.err
    assert stopped.json()["calls"] <= MAX_IN_A_ROW
    assert stopped.json()["queries_left"] == (1 if channel else 5)
    standin.block = None
    assert cli(*command).json()["candidates"] == 1


def test_add_stops_and_the_next_run_goes_on_past_odd_links(cli, root, standin, found):
    videos = found(*[{"fault": UNSEEN}] * MAX_IN_A_ROW, {})
    command = ["add", *(video.url for video in videos), "--language", "en"]
    assert "the rest were not tried" in cli(*command, status=1).err
    assert set(states(root).values()) == {"candidate"}
    assert "1 new" in cli(*command, status=1).out


@pytest.mark.parametrize("fault", [UNSEEN, "throttled"], ids=str)
def test_odd_videos_at_the_head_of_the_queue_do_not_block_later_runs(cli, root, standin, found, fault):
    count = 1 if fault == "throttled" else MAX_IN_A_ROW
    videos = found(*[{"fault": fault}] * count, {}, {})
    assert "0 new" in cli("fetch", "--limit", 1, status=1).out
    assert "1 new" in cli("fetch", "--limit", 1).out
    for video in videos:
        video.fault = None
    assert f"{count} new" in cli("fetch", "--retry").out
    assert list(states(root).values()) == ["pending"] * (count + 1) + ["candidate"]


def test_a_video_postponed_on_a_bad_day_gets_its_turn_among_odd_ones(cli, root, standin, found):
    *_, good = found(*[{"fault": UNSEEN}] * MAX_IN_A_ROW, {})
    standin.block = "portal"
    for _ in range(2):
        cli("fetch", status=1)
    standin.block = None
    for _ in range(2):
        cli("fetch", status=1)
    assert states(root)[good.id] == "pending"


def test_odd_videos_and_queries_do_not_block_refresh_or_search(cli, root, standin, found):
    *_, relicensed = found(*[{"fault": UNSEEN}] * MAX_IN_A_ROW, {})
    as_if_fetched(root)
    relicensed.license = "youtube"
    assert [cli("refresh", "--json", status=1).json()["held"] for _ in range(2)] == [0, 1]

    keep_languages(root, '[languages.en]\nkeywords = ["odd 1", "odd 2", "odd 3", "whisper"]\n')
    standin.on_request = lambda request: setattr(
        standin, "block", "http-403" if "odd" in request.parameters.get("query", "") else None
    )
    assert [cli("search", "--json", status=1).json()["queries_left"] for _ in range(2)] == [4, 3]


def test_scattered_odd_videos_and_runs_of_dead_ones_do_not_stop_the_batch(cli, root, found):
    odd = {"fault": UNSEEN}
    found(odd, odd, {}, odd, odd, *({"fault": fault} for fault in ("deleted", "private", "removed", "geo")), {})
    assert "not tried" not in cli("fetch", status=1).err
    assert list(states(root).values()) == [
        *["candidate"] * 2,
        "pending",
        *["candidate"] * 2,
        *["failed"] * 4,
        "pending",
    ]


@pytest.mark.parametrize("command", ["fetch", "refresh"])
def test_a_licence_row_that_every_page_lacks_is_no_evidence(cli, root, standin, found, command):
    videos = found(*[{"license_row": ""}] * 8)
    if command == "refresh":
        as_if_fetched(root)
    before = catalog(root)
    assert "Set YOUTUBE_API_KEY" in cli(command, status=1).err.partition("Error: ")[2]
    assert catalog(root) == before and len(standin.asked("watch")) <= 2 * MAX_IN_A_ROW

    for video in videos[1:]:
        video.license_row = Upload.license_row
    cli(command, status=int(command == "fetch"))
    assert list(states(root).values()) == ["failed" if command == "fetch" else "held", *["pending"] * 7]


def test_a_licence_in_unknown_words_is_no_evidence(cli, root, found):
    found({"license_row": "Open licence, version 5"})
    as_if_fetched(root)
    before = catalog(root)
    assert "Open licence, version 5" in cli("refresh", status=1).err
    assert catalog(root) == before


@pytest.mark.parametrize("fault", ["only-18", "only-dubs"])
def test_a_dubbed_video_waits_until_its_original_is_offered(cli, root, standin, found, fault):
    own = wav_bytes(3, "own")
    dubs = [Track(wav_bytes(3, "dub"), "default", "en")]
    (video,) = found({"tracks": [*dubs, Track(own, "original", "de")], "language": "en", "fault": fault})
    cli("fetch", status=1)
    assert (states(root), standin.asked("media")) == ({video.id: "candidate"}, [])
    video.fault = None
    cli("fetch")
    assert [path.read_bytes() for path in root.glob("audio/*.wav")] == [own]


def test_a_lost_copy_is_not_made_again_from_what_is_left_on_a_bad_day(cli, root, standin, found):
    best = wav_bytes(3, "best")
    (video,) = found({"tracks": [Track(wav_bytes(3, "low"), quality="low"), Track(best)]})
    cli("fetch")
    (copy,), before = root.glob("audio/*.wav"), catalog(root)
    copy.unlink()
    video.fault = "only-low"
    assert UPGRADE in cli("fetch", status=1).err
    assert catalog(root) == before
    video.fault = None
    assert "1 restored" in cli("fetch", "--limit", 0).out
    assert copy.read_bytes() == best


def test_credit_comes_from_the_watch_page_and_not_from_a_translated_listing(cli, root, found):
    found({"title": "ASMR 耳语", "channel": "小雨", "translated": True})
    credit = "SELECT title, creator, people.name FROM sources JOIN people USING (channel_id)"
    assert rows(root, credit) == [("ASMR 耳语 (in English)", "小雨 (in English)", "小雨 (in English)")]
    cli("fetch")
    assert rows(root, credit) == [("ASMR 耳语", "小雨", "小雨")]


@pytest.mark.parametrize(("others", "claimed"), [("", None), ("[languages.yue]\n", "yue")])
def test_chinese_of_hong_kong_is_not_taken_for_mandarin(cli, root, standin, others, claimed):
    keep_languages(root, f'[languages.zh]\nkeywords = ["ASMR"]\n{others}')
    standin.add(Upload("hongkong___", language="zh-HK")), standin.add(Upload("taiwan_____", language="zh-TW"))
    cli("search")
    claims = dict(rows(root, "SELECT name, claimed_language FROM sources LEFT JOIN clips ON source_id = sources.id"))
    assert claims == {"hongkong___": claimed, "taiwan_____": "zh"}
    assert reasons(root)["hongkong___"] == (None if claimed else "other language: zh-HK")
