from datetime import UTC, datetime, timedelta

import pytest
import time_machine
from sqlalchemy import select

from curator.catalog.clips import update_clip
from curator.catalog.schema.corpus import clips
from curator.project import ProjectFolder
from curator.rules import names
from curator.search.refresh import recheck_stale
from tests.search.support import reasons, rows, states, upload
from tests.standin import keep_languages
from tests.support import judge


def later(days):
    return time_machine.travel(datetime.now(UTC) + timedelta(days=days))


def clip_of(video):
    return names.clip_id(names.video_key(video.id))


@pytest.fixture
def videos(cli, root, standin):
    """An accepted clip, a candidate, and a video that was set aside."""
    keep_languages(root)
    found = [standin.add(upload(n, f"ASMR {n}", seconds=seconds)) for n, seconds in enumerate([600, 600, 1])]
    cli("search")
    with ProjectFolder(root).writing() as db:
        update_clip(db, clip_of(found[0]), samples=48_000, sha256="0" * 64)
    for auditor in ("a", "b"):
        judge(root, clip_of(found[0]), auditor)
    standin.requests.clear()
    return found


@pytest.fixture
def keyless(videos, monkeypatch):
    monkeypatch.delenv("YOUTUBE_API_KEY")


def test_it_asks_in_batches_of_fifty_and_keeps_dated_evidence(cli, root, standin):
    keep_languages(root)
    for number in range(120):
        standin.add(upload(number))
    cli("search")
    standin.requests.clear()
    with later(3):
        assert cli("refresh", "--json").json()["checked"] == 120
    assert [len(each["id"].split(",")) for each in standin.asked("videos")] == [50, 50, 20]
    assert rows(root, "SELECT count(*), count(DISTINCT date(checked_at)) FROM license_evidence")[0] >= (240, 2)


@pytest.mark.parametrize("with_key", [True, False])
@pytest.mark.parametrize(("name", "changed"), [("license", "youtube"), ("fault", "removed"), ("fault", "private")])
def test_a_changed_or_gone_clip_is_held_with_all_it_had(cli, root, videos, monkeypatch, name, changed, with_key):
    if not with_key:
        monkeypatch.delenv("YOUTUBE_API_KEY")
    kept = "SELECT person_id, license, sha256, title, creator FROM clips JOIN sources ON sources.id = source_id"
    before, usual = rows(root, kept)[0], getattr(videos[0], name)
    setattr(videos[0], name, changed)
    with later(40):
        assert f"{videos[0].id}: held" in cli("refresh").err
    assert states(root)[videos[0].id] == "held"
    assert rows(root, kept)[0] == before
    setattr(videos[0], name, usual)
    assert cli("refresh", "--json").json()["freed"] == 1
    assert states(root)[videos[0].id] == "accepted"


def test_a_candidate_that_is_gone_is_held_and_loses_its_metadata(cli, root, videos):
    videos[1].fault = "removed"
    cli("refresh")
    assert states(root)[videos[1].id] == "held"
    assert b"Channel 1" not in (root / "catalog.db").read_bytes()


def test_metadata_is_renewed_but_a_fetched_clip_keeps_its_credit(cli, root, videos):
    for video in videos:
        video.title, video.channel = "ASMR renamed", "Renamed"
    cli("refresh")
    renewed = rows(root, "SELECT title, creator FROM sources ORDER BY id")
    assert renewed == [("ASMR 0", "Channel 0"), ("ASMR renamed", "Renamed"), ("ASMR renamed", "Renamed")]


def test_a_video_that_was_set_aside_is_judged_again(cli, root, videos):
    videos[2].seconds = 600
    assert cli("refresh", "--json").json()["candidates"] == 1
    assert (states(root)[videos[2].id], reasons(root)[videos[2].id]) == ("candidate", None)


@pytest.mark.parametrize("with_key", [True, False])
def test_without_a_network_nothing_is_gone_but_old_metadata_still_goes(
    cli, root, standin, videos, monkeypatch, with_key
):
    if not with_key:
        monkeypatch.delenv("YOUTUBE_API_KEY")
    before = states(root), reasons(root), rows(root, "SELECT * FROM license_evidence")
    standin.close()
    with later(31):
        assert "can't be reached" in cli("refresh", status=1).err
    assert (states(root), reasons(root), rows(root, "SELECT * FROM license_evidence")) == before
    assert rows(root, "SELECT title FROM sources ORDER BY id") == [("ASMR 0",), (None,), (None,)]
    assert rows(root, "SELECT name FROM people WHERE name IS NOT NULL") == [("Channel 0",)]


@pytest.mark.parametrize("block", ["bot", "throttled", "http-429"])
def test_a_block_marks_nothing_as_gone(cli, root, standin, videos, keyless, block):
    standin.block = block
    cli("refresh", status=1)
    assert states(root)[videos[0].id] == "accepted"


def test_a_refresh_cut_short_by_the_quota_goes_on_with_the_unchecked(cli, root, standin):
    keep_languages(root)
    for number in range(100):
        standin.add(upload(number))
    cli("search")
    standin.api.quota["units"] = 1
    for day in (1, 3):
        standin.api.spent.clear()
        with later(day):
            assert "is spent" in cli("refresh", status=1).err
    assert rows(root, "SELECT DISTINCT count(*) FROM license_evidence GROUP BY source_id") == [(2,)]


def test_search_refreshes_by_itself_when_it_is_due(cli, root, standin, videos):
    videos[0].license, videos[1].title = "youtube", "ASMR renamed"
    with later(29):
        cli("search")
        assert cli("refresh", "--due", "--json").json()["checked"] == 0
    assert not standin.requests
    with later(31):
        cli("search")
        cli("search")
    assert len(standin.requests) == 1
    assert states(root)[videos[0].id] == "held"
    assert rows(root, "SELECT title FROM sources ORDER BY id") == [("ASMR 0",), ("ASMR renamed",), (None,)]


def test_only_the_given_stale_clips_are_rechecked(root, standin, videos):
    videos[0].fault = "removed"
    assert not recheck_stale(ProjectFolder(root), [clip_of(videos[0])]).clip_ids
    assert not standin.requests
    with later(31):
        assert not recheck_stale(ProjectFolder(root), [clip_of(videos[0])]).clip_ids
    assert [each["id"] for each in standin.asked("videos")] == [videos[0].id]
    assert states(root)[videos[0].id] == "held"


@pytest.mark.parametrize(("key", "why"), [("", "not set"), ("wrong", "does not accept"), (None, "can't be reached")])
def test_a_recheck_that_fails_says_why_and_holds_nothing(root, standin, videos, monkeypatch, key, why):
    standin.close() if key is None else monkeypatch.setenv("YOUTUBE_API_KEY", key)
    with later(31):
        unchecked = recheck_stale(ProjectFolder(root), [clip_of(videos[0])])
    assert unchecked.clip_ids == [clip_of(videos[0])]
    assert why in unchecked.why
    with ProjectFolder(root).reading() as db:
        assert not db.scalars(select(clips.c.id).where(clips.c.hold_reason.is_not(None))).all()


def test_without_a_key_stale_clips_pages_are_read_on_request(root, standin, videos, keyless):
    videos[0].license = "youtube"
    both = [clip_of(video) for video in videos[:2]]
    with later(31):
        standin.block = "http-503"
        assert recheck_stale(ProjectFolder(root), both, read_pages=True).clip_ids == both
        assert {each["v"] for each in standin.asked("watch")} == {videos[0].id}
        standin.block = None
        assert not recheck_stale(ProjectFolder(root), both, read_pages=True).clip_ids
    assert states(root) == {videos[0].id: "held", videos[1].id: "candidate"}


def test_the_reports_give_each_keywords_and_citys_yield(cli, root, standin):
    paris = '{ name = "Paris", latitude = 48.86, longitude = 2.35 }'
    keep_languages(root, f'[languages.fr]\nkeywords = ["un", "deux"]\ncities = [{paris}]\n')
    both = standin.add(upload(1, "un deux", location=(48.86, 2.35)))
    for video in (upload(2, "deux"), upload(3, "deux", channel="Channel 2"), upload(4, "deux", seconds=1)):
        standin.add(video)
    cli("search")
    with ProjectFolder(root).writing() as db:
        update_clip(db, clip_of(both), samples=48_000, sha256="0" * 64)
    for auditor in ("a", "b"):
        judge(root, clip_of(both), auditor)

    def report(name):
        return [line.split() for line in cli("query", name).out.splitlines()[1:]]

    keywords = ["fr keyword deux 1 4 3 1 1", "fr keyword un 1 1 1 1 1", "fr keyword un|deux 1 1 1 0 1"]
    cities = ["fr city (no location) 2 4 3 2 1", "fr city Paris 1 1 1 0 1"]
    assert report("search-yield") == [row.split() for row in keywords + cities]
    assert report("filtered-reasons") == [["too", "short", "1", "1"]]
    assert report("filtered-videos")[0][:3] == ["v0000000004", "too", "short"]
