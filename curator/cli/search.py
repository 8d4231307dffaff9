"""`search` and `refresh`."""

import shlex
from typing import TYPE_CHECKING

import click

from curator.cli.context import language_codes, open_project
from curator.cli.output import json_option, print_json, print_line, print_table
from curator.cli.terminal import TerminalReporter, fail_if_any, next_step, say
from curator.text import counted

if TYPE_CHECKING:
    from curator.search.run import SearchResult
    from curator.search.stage import SearchPreview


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
    from curator.search import stage

    project = open_project()
    codes = language_codes(project, languages)
    options = [part for code in codes for part in ("--language", code)] + (["--channel", channel] if channel else [])
    command = shlex.join(["search", *options])
    if dry_run:
        preview = stage.preview_search(project, codes, channel, again=again, reporter=TerminalReporter())
        _show_preview(preview, command + " --again" * again, as_json)
    else:
        result = stage.search(project, codes, channel, limit=limit, again=again, reporter=TerminalReporter())
        _show_result(result, command, as_json)


def _show_preview(preview: "SearchPreview", command: str, as_json: bool) -> None:
    planned, calls, days, left = preview.searches, preview.calls, preview.days, preview.calls_left_today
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
    if as_json:
        cost = {"min_calls": calls[0], "max_calls": calls[1], "min_days": days[0], "max_days": days[1]}
        print_json({"queries": [dict(zip(header, row, strict=True)) for row in rows], **cost, "calls_left_today": left})
    else:
        print_table(header, rows)
        print_line()
        print_line(f"{sum(each.is_open for each in planned)} of {counted(len(planned), 'query', 'queries')} to go.")
        if not preview.uses_quota:
            print_line("Without a key they use no quota, and take 0 days of it.")
        elif None in days:
            print_line("They can't run while `search_calls_a_day` is 0 in curator.toml.")
        else:
            quota = f"{days[0]} to {days[1]} days of quota at {preview.calls_a_day} a day"
            print_line(f"They take {calls[0]} to {calls[1]} calls: {quota}.")
            print_line(f"Left today: {counted(left, 'call')}.")
    next_step(f"`curator {command}` carries out the plan.")


def _show_result(result: "SearchResult", command: str, as_json: bool) -> None:
    from curator.catalog.quota import next_reset

    waiting = result.queries_left
    if as_json:
        counts = {"calls": result.calls, "candidates": result.candidates, "people": result.people}
        resets_at = next_reset().isoformat() if result.quota_spent else None
        print_json(counts | {"filtered": result.filtered, "queries_left": waiting, "quota_resets_at": resets_at})
    else:
        news = f"{counted(result.candidates, 'new candidate')} and {counted(result.people, 'new person', 'new people')}"
        print_line(f"{counted(result.calls, 'search call')} found {news}.")
        if result.filtered:
            print_line(f"Set aside: {', '.join(f'{count} {why}' for why, count in result.filtered.most_common())}.")
        print_line(f"{counted(waiting, 'query', 'queries')} to go." if waiting else "The plan is finished.")
    if result.quota_spent:
        say(str(result.quota_spent))
    if result.stopped_by:
        raise result.stopped_by
    fail_if_any(result.failures, "Run this again. If they fail again, check those queries in curator.toml.")
    if waiting:
        next_step(f"`curator fetch` downloads the candidates, and `curator {command}` goes on from here.")
    elif result.candidates:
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

    done = stage.refresh(open_project(), due_only=due_only, reporter=TerminalReporter())
    if as_json:
        print_json({name: getattr(done, name) for name in ("checked", "held", "freed", "candidates", "deleted")})
    else:
        print_line(f"Rechecked {counted(done.checked, 'video')}: {done.held} newly held, {done.freed} no longer held.")
        if done.candidates:
            print_line(f"{counted(done.candidates, 'video')} that had been set aside can now be fetched.")
        if done.deleted:
            print_line(f"Deleted the expired metadata of {counted(done.deleted, 'unfetched video')}.")
    if done.stopped_by:
        raise done.stopped_by
    fail_if_any(done.failures, "Their licences are unknown, not changed. Run this again later.")
    next_step(
        "`curator list` shows the held clips, and `curator admit` lets one in." if done.held else "`curator status`."
    )
