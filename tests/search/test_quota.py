import json
from datetime import UTC, datetime

import pytest
import time_machine

from curator.demo.standin.api import StandInApi
from curator.project import ProjectFolder
from curator.youtube.checks import check_key
from curator.youtube.errors import KeyRefused
from tests.search.support import overlapping_world, rows, states, upload
from tests.standin import keep_languages
from tests.support import edit_settings


@pytest.fixture(autouse=True)
def no_waiting(monkeypatch):
    monkeypatch.setattr("curator.youtube.api.RETRY_SECONDS", (0, 0, 0))


@pytest.fixture
def three_pages(root, standin):
    keep_languages(root)
    standin.api.page_size = 1
    for number in range(3):
        standin.add(upload(number))


def on(day, hour=20, minute=0):
    return time_machine.travel(datetime(2027, 3, day, hour, minute, tzinfo=UTC), tick=False)


def tokens(standin):
    return [each.get("pageToken") for each in standin.asked("search")]


def test_the_first_day_searches_every_language_and_later_days_finish_without_repeating_a_call(cli, root, standin):
    standin.api.page_size = 10
    languages = ProjectFolder(root).settings.languages
    for video in overlapping_world(languages, 40):
        standin.add(video)
    plan = cli("search", "--dry-run", "--json").json()
    with on(1):
        first = cli("search", "--json").json()
    assert (first["calls"], len(standin.asked("search"))) == (100, 100)
    assert first["queries_left"]
    assert {each["relevanceLanguage"][:2] for each in standin.asked("search")[:7]} == set(languages)
    assert {language for (language,) in rows(root, "SELECT language FROM clips")} == set(languages)
    for day in range(2, 1 + plan["max_days"]):
        standin.api.spent.clear()
        with on(day):
            if not (left := cli("search", "--json").json()["queries_left"]):
                break
    calls = [json.dumps(each, sort_keys=True) for each in standin.asked("search")]
    assert left == 0
    assert plan["min_calls"] <= len(set(calls)) == len(calls) <= plan["max_calls"]
    assert rows(root, "SELECT count(*) FROM searches") == [(len(plan["queries"]),)]


def test_the_next_call_goes_to_the_language_with_the_fewest_people(cli, root, standin):
    keep_languages(root, '[languages.en]\nkeywords = ["many"]\n[languages.fr]\nkeywords = ["few"]\n')
    standin.api.page_size = 3
    for number in range(12):
        standin.add(upload(number, "many"))
        standin.add(upload(100 + number, "few", channel=f"Une {number // 3}"))
    cli("search", "--limit", 5)
    assert [each["q"] for each in standin.asked("search")] == ["many", "few", "few", "few", "many"]


def test_a_dry_run_shows_the_cost_and_changes_nothing(cli, root, standin):
    before = ProjectFolder(root).catalog.path.read_bytes()
    out = cli("search", "--dry-run").out
    assert "ASMR chuchotement|chuchoté" in out
    assert "92 to 920 calls: 1 to 10 days of quota" in out
    assert not standin.requests
    assert (root / "catalog.db").read_bytes() == before


def test_a_spent_search_quota_stops_without_retrying_and_resumes_there(cli, root, standin, three_pages):
    standin.api.quota["search"] = 2
    with on(1):
        run = cli("search")
        assert "search quota is spent" in run.err
        assert "midnight Pacific" in run.err and "in 12 h 0 min" in run.err
        assert len(states(root)) == 2
        cli("search")
    standin.api.spent.clear()
    with on(2):
        cli("search")
    assert tokens(standin) == [None, "PAGE1", "PAGE2", "PAGE2"]
    assert len(states(root)) == 3


@pytest.mark.parametrize(("day", "hour"), [(2, 8), (15, 7)], ids=["standard time", "daylight time"])
def test_the_ledger_resets_at_midnight_pacific(cli, root, standin, three_pages, day, hour):
    edit_settings(root, "search_calls_a_day = 100", "search_calls_a_day = 1")
    with on(day - 1):
        resets_at = cli("search", "--json").json()["quota_resets_at"]
    assert datetime.fromisoformat(resets_at) == datetime(2027, 3, day, hour, tzinfo=UTC)
    with on(day, hour - 1, 59):
        assert cli("search", "--json").json()["calls"] == 0
    with on(day, hour):
        assert cli("search", "--json").json()["calls"] == 1
    assert rows(root, "SELECT bucket, sum(spent) FROM quota_ledger GROUP BY 1") == [("search", 2), ("units", 2)]


def test_a_spent_general_quota_does_not_waste_the_page(cli, root, standin, three_pages):
    standin.api.quota["units"] = 1
    with on(1):
        assert "looking up videos is spent" in cli("search").err
    standin.api.quota["units"] = 100
    with on(2):
        cli("search")
    assert tokens(standin) == [None, "PAGE1", "PAGE2"]
    assert len(states(root)) == 3


def test_passing_faults_are_retried_and_counted(cli, root, standin, three_pages):
    standin.api.faults = ["throttle", "user-throttle", None, "backend"]
    cli("search")
    assert len(states(root)) == 3
    assert rows(root, "SELECT bucket, sum(spent) FROM quota_ledger GROUP BY 1") == [("search", 5), ("units", 4)]


@pytest.mark.parametrize(
    ("fault", "cause", "calls"),
    [
        ("bad-key", "does not accept the API key", 1),
        ("disabled", "API is disabled", 1),
        ("suspended", "has been suspended", 1),
        ("backend", "failing for now", 4),
        ("location", "refused the request", 1),
    ],
)
def test_each_fault_has_its_message_and_none_shows_the_key(
    cli, root, standin, three_pages, caplog, fault, cause, calls
):
    caplog.set_level("DEBUG")
    standin.api.faults = [fault] * calls
    run = cli("search", status=1)
    assert cause in run.err
    assert len(standin.requests) == calls
    cli("search")
    assert len(states(root)) == 3
    seen = [run.out, run.err, caplog.text, *(str(request.parameters) for request in standin.requests)]
    seen += [path.read_text("latin-1") for path in root.rglob("*") if path.is_file()]
    assert not any(standin.api.key in text for text in seen)


def test_a_refused_query_does_not_end_the_others(cli, root, standin):
    keep_languages(root, '[languages.fr]\nrelevance_language = "French"\n[languages.en]\nkeywords = ["ASMR"]\n')
    standin.add(upload(1))
    assert "fr: ASMR French: YouTube refused" in cli("search", status=1).err
    assert len(states(root)) == 1


def test_an_expired_page_token_starts_its_query_over_and_catches_up(cli, root, standin, three_pages):
    cli("search", "--limit", 2)
    standin.api.faults = ["token"]
    cli("search")
    assert tokens(standin) == [None, "PAGE1", "PAGE2", None, "PAGE1", "PAGE2"]
    assert len(states(root)) == 3


def test_no_network_costs_no_quota(cli, root, standin):
    standin.close()
    assert "can't be reached" in cli("search", status=1).err
    assert rows(root, "SELECT sum(spent) FROM quota_ledger") == [(0,)]


@pytest.mark.parametrize("answer", ["<html>Sign in</html>", {}, []])
def test_an_answer_from_something_else_is_not_taken_for_no_results(cli, root, standin, monkeypatch, answer):
    monkeypatch.setattr(StandInApi, "reply", lambda *_: (200, answer))
    assert "Something other than YouTube" in cli("search", status=1).err
    assert not rows(root, "SELECT * FROM searches")


@pytest.mark.parametrize(("pasted", "status"), [(" {}\r\n", 0), ('"{}"', 0), ("{}\nmore", 1), ("“{}”", 1)])
def test_a_key_as_people_paste_it(cli, standin, three_pages, monkeypatch, pasted, status):
    monkeypatch.setenv("YOUTUBE_API_KEY", pasted.format(standin.api.key))
    assert standin.api.key not in cli("search", "--limit", 1, status=status).err


def test_checking_the_key_spends_no_search_call(root, standin, monkeypatch):
    assert check_key(ProjectFolder(root))
    assert [request.kind for request in standin.requests] == ["videos"]
    monkeypatch.setenv("YOUTUBE_API_KEY", "wrong")
    with pytest.raises(KeyRefused):
        check_key(ProjectFolder(root))
