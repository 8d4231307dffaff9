"""`export`, `verify`, `rebuild` and `discard`."""

import shlex
import sys
from collections import Counter, defaultdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from curator.cli.context import named_folder, open_project
from curator.cli.options import cookies_option
from curator.cli.output import json_option, print_json, print_json_lines, print_line, print_table
from curator.cli.terminal import TerminalReporter, fail_if_any, next_step, say
from curator.errors import CuratorError
from curator.text import clock, counted

if TYPE_CHECKING:
    from curator.release.selection.draft import Draft

release_argument = click.argument("release", type=click.Path(path_type=Path))


def _settlements(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    splits = {person.strip(): split.strip().lower() for person, _, split in (each.rpartition("=") for each in given)}
    if "" in splits or not set(splits.values()) <= {"train", "dev", "test"}:
        raise click.BadParameter("write it as PERSON=train, PERSON=dev or PERSON=test.")
    return splits


@click.command()
@click.argument("version")
@click.option("--dry-run", is_flag=True, help="Show what would ship and what would not, and write no release.")
@click.option("--without", multiple=True, metavar="LANGUAGE", help="Leave a language out. Repeat it for several.")
@click.option(
    "--format",
    "formats",
    multiple=True,
    type=click.Choice(["datasets", "lhotse", "kaldi", "textgrid", "audformat"], case_sensitive=False),
    help="Add files for this tool. Only `datasets` copies audio: a file for each utterance. Repeat it for several.",
)
@click.option("--transcripts", is_flag=True, help="First transcribe the utterances that have no transcript yet.")
@click.option("--no-audio", is_flag=True, help="Write ids, spans and fingerprints only, for `curator rebuild`.")
@click.option(
    "--settle",
    multiple=True,
    metavar="PERSON=SPLIT",
    callback=_settlements,
    help="Choose the split that stays for someone whom a merge or a copy has put in two splits.",
)
@click.option("--baseline", "with_scores", is_flag=True, help="Then train and score the paper's table on it.")
def export(
    version: str,
    dry_run: bool,
    without: tuple[str, ...],
    formats: tuple[str, ...],
    transcripts: bool,
    no_audio: bool,
    settle: dict[str, str],
    with_scores: bool,
) -> None:
    """Write what both auditors accepted to releases/VERSION, split by person.

    It first screens the accepted clips that are unscreened and rechecks licence evidence over 30 days old.
    It lists what it leaves out and why, and how pure the rest is.
    A release is never overwritten, and a person never changes split.
    """
    from curator.release import export as use_case

    if with_scores and (no_audio or dry_run):
        raise click.UsageError("--baseline needs a release with audio: leave out --no-audio and --dry-run.")
    done = use_case.export(
        open_project(),
        version,
        without=without,
        formats=formats,
        audio=not no_audio,
        transcripts=transcripts,
        settle=settle,
        dry_run=dry_run,
        on_draft=_show,
        reporter=TerminalReporter(),
    )
    if done.release is None:
        fail_if_any(done.failures)
        return next_step("run it again without --dry-run to write this release.")
    folder = done.release.path
    say(f"Wrote and verified {folder}.")
    if with_scores:
        from curator.cli.baseline import run_baseline

        say(f"Its scores are in {run_baseline(folder)}.")
    fail_if_any(done.failures, f"Release {version} holds the rest. Mend those, then export a new version.")
    place = shlex.quote(str(folder))
    if no_audio:
        return next_step(f"share it. Its recipients run `curator rebuild {place} OUT`.")
    return next_step("read its DATASHEET.md" + ("." if with_scores else f", then `curator baseline {place}`."))


def _show(draft: "Draft") -> None:
    from curator.release.schema import SPLITS
    from curator.rules.spans import RATE

    plan = draft.plan
    for part in plan.left_out:
        why = ": ".join(filter(None, [part.reason, part.detail]))
        length = clock(part.samples / RATE) if part.samples >= RATE else f"{part.samples / RATE:.2f} s"
        print_line(f"Left out {length} of {part.clip} ({draft.corpus.clips[part.clip].name}): {why}")
    if not plan.placed:
        return
    if plan.left_out:
        print_line()
    cells = defaultdict(list)
    for placed in plan.placed:
        cells[placed.clip.language, placed.split].append(placed)

    def cell(language: str, split: str) -> str:
        seconds = sum(placed.seconds for placed in cells[language, split])
        people = len({placed.clip.person for placed in cells[language, split]})
        return f"{clock(seconds)}, {counted(people, 'person', 'people')}"

    present = sorted({language for language, _ in cells})
    print_table(["language", *SPLITS], [[code, *(cell(code, split) for split in SPLITS)] for code in present])
    _show_purity(draft)


def _show_purity(draft: "Draft") -> None:
    from curator.release.purity.summary import Summary

    summary = Summary(draft.purity)
    tables = {
        "Seconds cut, by reason:": summary.cuts(),
        "Seconds that ship, though the machine takes them for something other than whisper:": summary.suspect(),
    }
    if summary.estimate:
        tables["What the auditors had to cut from the random excerpts that both heard:"] = summary.excerpts()
    for title, table in tables.items():
        if table.rows:
            print_line()
            print_line(title)
            print_table([name.lower() for name in table.header], table.rows)
    print_line()
    if not summary.estimate:
        print_line("Purity is not measured: no random excerpt is on record as heard by two auditors.")
    if seconds := summary.seconds_cut_for_language:
        print_line(f"{clock(seconds)} was cut by Whisper's idea of the language, which can flatter a Whisper baseline.")
    lacking = [f"{name} (not on {counted(count, 'clip')})" for name, count in summary.missing_checks.items()]
    print_line(f"Checks that did not run: {', '.join(lacking)}." if lacking else "Every check ran on every clip.")


@click.command()
@release_argument
@json_option
def verify(release: Path, as_json: bool) -> None:
    """Check a release's hashes, audio, licences and splits.

    It needs no project, and names every changed, missing or stray file.
    A release also fails once a merge or a copy has shown that one voice is in two of its splits.
    """
    from curator.release import verify as use_case
    from curator.release.layout import RESTORE

    release = _located(release)
    found = use_case.verify(release, named_folder(), reporter=TerminalReporter())
    faults = [*found.faults, *found.leaks]
    if as_json:
        facts = {"version": found.record.version, "files": len(found.wavs), "ok": found.ok}
        print_json(facts | {"faults": faults, "notices": found.notices})
    else:
        for line in [*faults, *(f"Notice: {notice}" for notice in found.notices)]:
            print_line(line)
    if not found.ok:
        hint = RESTORE if found.faults else "Use a later version: `curator export` says how to settle the leak."
        raise CuratorError(f"{release} has {counted(len(faults), 'fault')}.", hint)
    if not as_json:
        seconds = sum(entry.seconds for entry in found.wavs)
        print_line(f"Release {found.record.version} is sound: {counted(len(found.wavs), 'WAV')}, {clock(seconds)}.")
    place = shlex.quote(str(release))
    next_step(f"`curator baseline {place}` scores it." if found.record.audio else f"`curator rebuild {place} OUT`.")


def _located(release: Path) -> Path:
    """Take a version, or a path within the project, where no such path is here."""
    root = named_folder() or Path()
    return next((path for path in (release, root / release, root / "releases" / release) if path.exists()), release)


@click.command()
@release_argument
@click.argument("out", type=click.Path(file_okay=False, path_type=Path))
@click.option(
    "--sources",
    "places",
    multiple=True,
    metavar="FOLDER",
    type=click.Path(path_type=Path),
    help="Where you keep source recordings; they are used before any download. Repeat it for several.",
)
@cookies_option
@json_option
def rebuild(release: Path, out: Path, places: tuple[Path, ...], cookies: Path | None, as_json: bool) -> None:
    """Make a release's audio again from its sources, in the folder OUT.

    Each WAV is called identical, equivalent (the same sound, other bytes) or different, or its source has vanished.
    OUT is a release that holds the first two kinds. Run again, it tries only what OUT lacks.
    In a project, it also uses the files that were added there.
    """
    from curator.release import rebuild as use_case
    from curator.release.rebuild import Comparison

    results = use_case.rebuild(
        _located(release), out, places=places, cookies=cookies, folder=named_folder(), reporter=TerminalReporter()
    )
    rows = [[result.entry.path, result.entry.name, str(result.match), result.cause] for result in results]
    header = ["path", "name", "result", "cause"]
    if as_json:
        print_json_lines(dict(zip(header, row, strict=True)) for row in rows)
    else:
        print_table(header, rows)
    counts = Counter(result.match for result in results)
    say(", ".join(f"{counts[match]:,} {match}" for match in Comparison if counts[match]) + ".")
    if lacking := sum(not result.usable for result in results):
        rest = f"{out} holds the rest" if lacking < len(results) else "nothing was written"
        hint = "Run it again to retry those, with `--sources FOLDER` for any that you have as files."
        raise CuratorError(f"{counted(lacking, 'WAV')} could not be rebuilt; {rest}.", hint)
    next_step(f"`curator baseline {shlex.quote(str(out))}` scores it.")


@click.command()
@click.argument("version")
@click.option("--yes", is_flag=True, help="State that it was never shared, and delete it without asking.")
def discard(version: str, yes: bool) -> None:
    """Delete a release that was never shared, and free its people's splits.

    Its scores go with it, and its version can be used again. If anyone has a copy, keep it:
    a later release could test on people whom their models have learned.
    """
    from curator.release import discard as use_case

    def confirm(folder: Path | None) -> bool:
        say(f"This deletes {folder}, with its scores." if folder else f"Release {version} is no longer in releases/.")
        say("Its people may then change split, so discard it only if nobody has a copy or has trained on it.")
        return yes or (sys.stdin.isatty() and click.confirm("Was it never shared", err=True))

    done = use_case.discard(open_project(), version, confirm=confirm, reporter=TerminalReporter())
    if done is None:
        say("Nothing was deleted.")
        return next_step(f"`curator discard {version} --yes` discards it.")
    say(f"Discarded release {version}, which frees the splits of {counted(len(done.freed), 'person', 'people')}.")
    return next_step(f"`curator export {version} --dry-run` shows the new splits.")
