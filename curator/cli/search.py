"""`search` and `refresh`."""

import shlex
from typing import TYPE_CHECKING

import click

from curator.cli.context import language_codes, open_project
from curator.cli.output import json_option, print_json, print_line, print_table
from curator.progress import next_step, say
from curator.text import counted

if TYPE_CHECKING:
    from curator.project import ProjectFolder
    from curator.search.plan import Search
    from curator.search.stage import Run

KEYLESS = (
    "YOUTUBE_API_KEY is not set, so the search goes through yt-dlp and cities are ignored. "
    "Each licence is confirmed when its video is fetched, before any download."
)


@click.command()
@click.option("--language", "languages", multiple=True, help="Search for this language only. May be repeated.")
@click.option("--channel", help="List more from one channel: its id, @handle or link, or a person's id or name.")
@click.option("--limit", type=click.IntRange(min=1), metavar="N", help="Make at most this many search calls.")
@click.option("--again", is_flag=True, help="Start finished queries from the top, to find newer uploads.")
@click.option("--dry-run", is_flag=True, help="Show the plan and its cost in days of quota, and search nothing.")
@json_option
def search(
    languages: tuple[str, ...], channel: str | None, limit: int | None, again: bool, dry_run: bool, as_json: bool
) -> None:
    """Fill the catalog with Creative Commons candidates from YouTube.

    Each call goes to the language with the fewest people. When the day's quota is spent, the plan keeps its
    place for the next run. The API key comes from YOUTUBE_API_KEY; without one, the search goes through yt-dlp.
    """
    from curator.search.channels import channel_queries
    from curator.search.plan import load_searches
    from curator.search.queries import queries_for
    from curator.search.stage import Run
    from curator.youtube.key import api_key

    project, key = open_project(), api_key()
    known = project.settings.languages
    codes = list(language_codes(project, languages))
    if channel is None:
        queries = [
            query for code in codes or known for query in queries_for(code, known[code], "api" if key else "page")
        ]
    else:
        queries = channel_queries(project, channel, codes, key)
    options = [part for code in codes for part in ("--language", code)] + (["--channel", channel] if channel else [])
    command = shlex.join(["search", *options])
    if not key:
        say(KEYLESS)
    if dry_run:
        with project.reading() as db:
            planned = load_searches(db, queries, again=again)
        return _show_plan(project, planned, bool(key), command + " --again" * again, as_json)
    with project.exclusive("search"):
        run = Run(project, queries, limit, again=again)
        run.through_api(key) if key else run.through_pages()
    return _show_outcome(run, command, as_json)


def _show_plan(project: "ProjectFolder", planned: "list[Search]", keyed: bool, command: str, as_json: bool) -> None:
    from curator.search.plan import calls_needed, days_needed
    from curator.youtube.quota import Meter

    header = ["language", "keywords", "city", "pages", "state"]
    rows = [
        [
            query.language,
            query.keywords or query.channel_id,
            query.city and query.city.name,
            each.pages,
            each.ended or "open",
        ]
        for each in planned
        for query in [each.query]
    ]
    meter = Meter(project)
    left, a_day = meter.left("search"), meter.limits["search"]
    calls = calls_needed(planned) if keyed else (0, 0)
    days = [days_needed(each, left, a_day) for each in calls]
    if as_json:
        cost = {"min_calls": calls[0], "max_calls": calls[1], "min_days": days[0], "max_days": days[1]}
        print_json({"queries": [dict(zip(header, row, strict=True)) for row in rows], **cost, "calls_left_today": left})
    else:
        print_table(header, rows)
        print_line()
        print_line(f"{sum(each.is_open for each in planned)} of {counted(len(planned), 'query', 'queries')} to go.")
        if not keyed:
            print_line("Without a key they use no quota, and take 0 days of it.")
        elif None in days:
            print_line("They can't run while `search_calls_a_day` is 0 in curator.toml.")
        else:
            print_line(
                f"They take {calls[0]} to {calls[1]} calls: {days[0]} to {days[1]} days of quota at {a_day} a day."
            )
            print_line(f"Left today: {counted(left, 'call')}.")
    next_step(f"`curator {command}` carries out the plan.")


def _show_outcome(run: "Run", command: str, as_json: bool) -> None:
    from curator.catalog.quota import next_reset

    outcome, found = run.outcome, run.outcome.found
    waiting = sum(each.is_open for each in run.planned)
    if as_json:
        counts = {"calls": outcome.calls, "candidates": found.candidates, "people": found.people}
        resets_at = next_reset().isoformat() if outcome.spent else None
        print_json(counts | {"filtered": found.filtered, "queries_left": waiting, "quota_resets_at": resets_at})
    else:
        news = f"{counted(found.candidates, 'new candidate')} and {counted(found.people, 'new person', 'new people')}"
        print_line(f"{counted(outcome.calls, 'search call')} found {news}.")
        if found.filtered:
            print_line(f"Set aside: {', '.join(f'{count} {why}' for why, count in found.filtered.most_common())}.")
        print_line(f"{counted(waiting, 'query', 'queries')} to go." if waiting else "The plan is finished.")
    if outcome.spent:
        say(str(outcome.spent))
    outcome.failures.raise_if_any("Check their keywords, cities and `relevance_language` in curator.toml.")
    if waiting:
        next_step(f"`curator fetch` downloads the candidates, and `curator {command}` goes on from here.")
    elif found.candidates:
        next_step("`curator fetch` downloads the candidates.")
    else:
        next_step(
            "`curator fetch`, or for more candidates add keywords to curator.toml or run `curator search --again`."
        )


@click.command()
@click.option("--due", "due_only", is_flag=True, help="Recheck only the clips not checked in the last 30 days.")
@json_option
def refresh(due_only: bool, as_json: bool) -> None:
    """Recheck licences and availability on YouTube, and keep dated evidence.

    A clip whose licence changed, or whose video is gone, is held. The API's metadata is renewed, or after 30 days
    deleted from videos that were never fetched. Without YOUTUBE_API_KEY, the pages of fetched clips are read.
    """
    from curator.search import refresh as stage
    from curator.youtube.key import api_key

    project, key = open_project(), api_key()
    if not key:
        say("YOUTUBE_API_KEY is not set, so only fetched clips are rechecked, one page at a time.")
    with project.exclusive("search"):
        done = stage.refresh(project, key, due_only=due_only)
    if as_json:
        print_json({name: getattr(done, name) for name in ("checked", "held", "freed", "candidates", "deleted")})
    else:
        print_line(f"Rechecked {counted(done.checked, 'video')}: {done.held} newly held, {done.freed} no longer held.")
        if done.candidates:
            print_line(f"{counted(done.candidates, 'video')} that had been set aside can now be fetched.")
        if done.deleted:
            print_line(f"Deleted the expired metadata of {counted(done.deleted, 'unfetched video')}.")
    done.failures.raise_if_any("Their licences are unknown, not changed. Run this again later.")
    next_step(
        "`curator list` shows the held clips, and `curator admit` lets one in." if done.held else "`curator status`."
    )
