import pytest

from curator.catalog.candidates import unfetched
from curator.catalog.tombstones import add_tombstone
from curator.project import ProjectFolder
from curator.rules import names
from tests.search.support import reasons, rows, states, upload
from tests.standin import keep_languages
from tests.support import edit_settings

FRENCH_AND_ENGLISH = """
[languages.fr]
keywords = ["ASMR chuchotement", "ASMR lecture"]
exclude = ["sans parole", "no talking"]
cities = [{ name = "Paris", latitude = 48.86, longitude = 2.35 }]
[languages.en]
keywords = ["ASMR whisper"]
"""


@pytest.fixture(autouse=True)
def one_keyword(root, standin):
    keep_languages(root, '[languages.en]\nkeywords = ["ASMR"]\nexclude = ["no talking"]\n')


def test_a_hit_becomes_a_candidate_with_its_person_and_evidence(cli, root, standin):
    video = standin.add(upload(1, "ASMR Q&A <3 [/b]", channel="Zoé & Co"))
    standin.add(upload(2, "Cooking"))
    standin.add(upload(3, license="youtube"))
    run = cli("search")
    assert "1 new candidate and 1 new person" in run.out
    assert "fetch`" in run.err
    stored = rows(root, "SELECT title, creator, url, declared_seconds FROM sources")
    assert stored == [("ASMR Q&A <3 [/b]", "Zoé & Co", f"https://www.youtube.com/watch?v={video.id}", 600)]
    assert rows(root, "SELECT state, language, name FROM clips JOIN people ON people.id = person_id") == [
        ("candidate", "en", "Zoé & Co")
    ]
    assert rows(root, "SELECT method, available, license FROM license_evidence") == [("api", 1, "CC-BY-4.0")]


def test_a_title_that_really_holds_an_entity_keeps_it(cli, root, standin):
    standin.add(upload(1, "ASMR: why &amp; breaks"))
    cli("search")
    assert rows(root, "SELECT title FROM sources") == [("ASMR: why &amp; breaks",)]


def test_what_is_filtered_out_is_kept_with_its_reason(cli, root, standin):
    expected = {
        "unavailable": {"fault": "private", "stale": True},
        "not Creative Commons": {"license": "youtube", "stale": True},
        "live": {"live": "live"},
        "upcoming": {"live": "upcoming"},
        "no duration": {"duration": ""},
        "too long": {"duration": "P1DT2H"},
        "too short": {"duration": "PT1S"},
        "excluded: no talking": {"title": "ASMR tapping (No-Talking)"},
        "other language: de": {"language": "de"},
        None: {"title": "ASMR piano talking", "duration": "PT2S", "language": "und"},
    }
    added = {standin.add(upload(n, **fields)).id: why for n, (why, fields) in enumerate(expected.items())}
    added[standin.add(upload(20, duration="P0D")).id] = "no duration"
    summary = cli("search", "--json").json()
    assert reasons(root) == added
    assert list(states(root).values()) == ["candidate"]
    assert summary["filtered"]["no duration"] == 2


@pytest.mark.parametrize(
    ("published", "license", "basis"),
    [("2025-07-31T23:59:59Z", "CC-BY-3.0", "2025-07-31, before"), ("2025-08-01T00:00:00Z", "CC-BY-4.0", "on or after")],
)
def test_the_licence_version_is_recorded_with_its_basis(cli, root, standin, published, license, basis):
    standin.add(upload(1, published=published))
    cli("search")
    assert rows(root, "SELECT license FROM clips") == [(license,)]
    assert basis in rows(root, "SELECT basis FROM license_evidence")[0][0]


@pytest.mark.parametrize(
    ("paging", "videos", "calls"),
    [
        (None, 6, 2),
        ("repeats", 4, 2),
        ("endless", 6, 4),
        ("same-token", 6, 2),
        ("blank-token", 6, 2),
        ("empty-first", 6, 3),
    ],
)
def test_odd_pages_give_no_duplicates_and_no_endless_loop(cli, root, standin, paging, videos, calls):
    standin.api.paging, standin.api.page_size = paging, 3
    for number in range(6):
        standin.add(upload(number))
    assert cli("search", "--json").json()["queries_left"] == 0
    assert rows(root, "SELECT count(*) FROM clips") == rows(root, "SELECT count(*) FROM search_hits") == [(videos,)]
    assert len(standin.asked("search")) == calls


@pytest.mark.parametrize(("channels", "calls", "why"), [(1, 3, "no new channels"), (30, 10, "page limit")])
def test_a_query_is_dropped_when_it_stops_yielding(cli, root, standin, channels, calls, why):
    standin.api.page_size = 2
    for number in range(30):
        standin.add(upload(number, channel=f"Channel {number % channels}"))
    cli("search")
    assert rows(root, "SELECT calls, ended FROM searches") == [(calls, why)]


def test_one_video_is_one_clip_in_its_declared_language_else_its_first_hits(cli, root, standin):
    keep_languages(root, FRENCH_AND_ENGLISH)
    standin.add(upload(1, "ASMR chuchotement whisper"))
    standin.add(upload(2, "ASMR chuchotement", language="en-GB"))
    cli("search")
    assert rows(root, "SELECT claimed_language FROM clips ORDER BY source_id") == [("fr",), ("en",)]
    assert rows(root, "SELECT count(*) FROM search_hits") == [(3,)]


def test_hits_near_a_city_rank_first(cli, root, standin):
    keep_languages(root, FRENCH_AND_ENGLISH)
    for number, location in enumerate([None, (45.76, 4.84), (48.80, 2.13)]):
        standin.add(upload(number, "ASMR lecture", location=location))
    cli("search", "--language", "French")
    asked = [(each["q"], "location" in each) for each in standin.asked("search")]
    assert asked == [("ASMR chuchotement", False), ("ASMR lecture", False), ("ASMR chuchotement|lecture", True)]
    with ProjectFolder(root).reading() as db:
        assert [clip.name[-1] for clip in unfetched(db, "candidate")] == ["2", "0", "1"]


def test_a_finished_plan_costs_nothing_until_it_is_edited_or_restarted(cli, root, standin):
    standin.add(upload(1))
    cli("search")
    standin.add(upload(2))
    assert cli("search", "--json").json()["calls"] == 0
    assert cli("search", "--again", "--json").json()["candidates"] == 1
    edit_settings(root, '["ASMR"]', '["ASMR", "whisper"]')
    cli("search")
    assert [each["q"] for each in standin.asked("search")] == ["ASMR", "ASMR", "whisper"]


def test_a_language_needs_no_settings_of_its_own(cli, root, standin):
    keep_languages(root, "[languages.de]\n[languages.yue]\n")
    cli("search")
    asked = [(each["q"], each.get("relevanceLanguage")) for each in standin.asked("search")]
    assert asked == [("ASMR German", "de"), ("ASMR Cantonese", None)]


@pytest.mark.parametrize("keyless", [False, True])
def test_what_was_withdrawn_leaves_no_trace_when_it_is_found_again(cli, root, standin, monkeypatch, keyless):
    if keyless:
        monkeypatch.delenv("YOUTUBE_API_KEY")
    video = standin.add(upload(1, "ASMR Secret one", channel="Secret A"))
    channel = standin.add(upload(2, "ASMR Secret two", channel="Secret B", seconds=1))
    kept = standin.add(upload(4, channel="A namesake"))
    with ProjectFolder(root).writing() as db:
        for key in (names.video_key(video.id), names.channel_key(channel.channel_id), names.name_key("a namesake")):
            add_tombstone(db, key)
    run = cli("search")
    assert list(reasons(root)) == [kept.id]
    assert b"Secret" not in (root / "catalog.db").read_bytes() + run.err.encode()
    assert "withdrawn" in cli("search", "--channel", channel.channel_id, status=1).err


@pytest.mark.parametrize(
    "form", ["{id}", "https://www.youtube.com/channel/{id}/videos", "youtube.com/@Ana", "ana", "{url}"]
)
def test_a_channel_lists_more_however_it_is_named(cli, root, standin, form):
    standin.api.page_size = 1
    known = standin.add(upload(0, channel="Ana"))
    for number in range(1, 5):
        standin.add(upload(number, "Reading", channel="Ana"))
    standin.add(upload(9, "Reading"))
    cli("search")
    summary = cli("search", "--channel", form.format(id=known.channel_id, url=known.url), "--json").json()
    assert (summary["candidates"], summary["people"]) == (4, 0)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--channel", "nobody"], "Nobody is called"),
        (["--channel", "@nobody"], "no channel called"),
        (["--channel", "UC" + "x" * 22], "--language"),
        (["--language", "Klingon"], "not one of this project's languages"),
    ],
)
def test_a_bad_option_is_explained_and_spends_no_search_call(cli, standin, arguments, cause):
    assert cause in cli("search", *arguments, status=1).err
    assert not standin.asked("search")


def test_without_a_key_it_reads_the_filtered_results(cli, root, standin, monkeypatch):
    monkeypatch.delenv("YOUTUBE_API_KEY")
    keep_languages(root, FRENCH_AND_ENGLISH)
    for number in range(25):
        standin.add(upload(number, "ASMR lecture"))
    standin.add(upload(30, "ASMR lecture", license="youtube"))
    live = standin.add(upload(31, live="live"))
    assert "cities are ignored" in cli("search").err
    assert rows(root, "SELECT count(*), max(license), max(language) FROM clips") == [(25, None, "fr")]
    assert reasons(root)[live.id] == "live"
    assert {request.kind for request in standin.requests} == {"results", "other"}
    assert rows(root, "SELECT * FROM quota_ledger") == rows(root, "SELECT * FROM license_evidence") == []
    assert cli("search", "--json").json()["calls"] == 0


def test_without_a_key_a_channel_is_listed_and_a_key_later_confirms_its_licences(cli, root, standin, monkeypatch):
    free = standin.add(upload(1, "Reading", channel="Ana"))
    closed = standin.add(upload(2, "Reading", channel="Ana", license="youtube"))
    with monkeypatch.context() as keyless:
        keyless.delenv("YOUTUBE_API_KEY")
        cli("search", "--channel", free.channel_id, "--language", "en")
    cli("search")
    assert states(root) == {free.id: "candidate", closed.id: "held"}
    assert rows(root, "SELECT license FROM clips ORDER BY source_id") == [("CC-BY-4.0",), (None,)]


def test_without_a_key_throttling_stops_the_search_and_keeps_its_place(cli, root, standin, monkeypatch):
    monkeypatch.delenv("YOUTUBE_API_KEY")
    keep_languages(root, FRENCH_AND_ENGLISH)
    standin.block = "http-429"
    assert "throttling" in cli("search", status=1).err
    assert len(standin.asked("results")) == 1
    standin.block = None
    assert cli("search", "--json").json()["calls"] == 3
