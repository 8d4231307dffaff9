"""`export`, `verify` and `rebuild`."""

import shlex
from collections import Counter, defaultdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from curator.cli.context import named_folder, open_project
from curator.cli.output import json_option, print_json, print_json_lines, print_line, print_table
from curator.errors import CuratorError
from curator.progress import next_step, say
from curator.text import clock, counted

if TYPE_CHECKING:
    from curator.release.selection.draft import Draft

release_argument = click.argument("release", type=click.Path(path_type=Path))


def _sides(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    sides = {person.strip(): side.strip().lower() for person, _, side in (each.rpartition("=") for each in given)}
    if "" in sides or not set(sides.values()) <= {"train", "dev", "test"}:
        raise click.BadParameter("write it as PERSON=train, PERSON=dev or PERSON=test.")
    return sides


@click.command()
@click.argument("version")
@click.option("--dry-run", is_flag=True, help="Show what would ship and what would not, and write no release.")
@click.option("--without", multiple=True, metavar="LANGUAGE", help="Leave a language out. Repeat it for several.")
@click.option(
    "--format",
    "formats",
    multiple=True,
    type=click.Choice(["lhotse", "audformat"], case_sensitive=False),
    help="Add manifests for this library, over the same WAVs. Repeat it for both.",
)
@click.option("--no-audio", is_flag=True, help="Write ids, spans and fingerprints only, for `curator rebuild`.")
@click.option(
    "--settle",
    multiple=True,
    metavar="PERSON=SPLIT",
    callback=_sides,
    help="Choose the side that stays for someone whom a merge or a copy has put in two splits.",
)
@click.option("--baseline", "with_scores", is_flag=True, help="Then train and score the paper's table on it.")
def export(
    version: str,
    dry_run: bool,
    without: tuple[str, ...],
    formats: tuple[str, ...],
    no_audio: bool,
    settle: dict[str, str],
    with_scores: bool,
) -> None:
    """Write what both auditors accepted to releases/VERSION, split by person.

    It first screens the accepted clips that are unscreened and rechecks licence evidence over 30 days old.
    It lists what it leaves out, and why. A release is never overwritten, and a person never changes split.
    """
    from curator.release import export as stage
    from curator.release import ledger
    from curator.release.selection.draft import draft_release
    from curator.release.selection.plan import refuse_short_languages
    from curator.rules.languages import language_code

    if with_scores and (no_audio or dry_run):
        raise click.UsageError("--baseline needs a release with audio: leave out --no-audio and --dry-run.")
    project = open_project()
    languages = {language_code(name, project.settings.languages) for each in without for name in each.split(",")}
    folder, draft = project.releases / version, None
    with project.exclusive(ledger.LOCK):
        if version not in ledger.recover(project):
            stage.refuse_version(project, version)
            draft = draft_release(project, languages, settle, dry_run)
            _show(draft, [code for code in project.settings.languages if code not in languages])
            refuse_short_languages(draft.plan)
            if dry_run:
                draft.failures.raise_if_any()
                return next_step("run it again without --dry-run to write this release.")
            stage.write_release(project, version, draft, not no_audio, formats)
        project.back_up()
    say(f"Wrote and verified {folder}.")
    if with_scores:
        from curator.cli.baseline import run_baseline

        say(f"Its scores are in {run_baseline(folder)}.")
    if draft:
        draft.failures.raise_if_any(f"Release {version} holds the rest. Mend those, then export a new version.")
    place = shlex.quote(str(folder))
    if no_audio:
        return next_step(f"share it. Its recipients run `curator rebuild {place} OUT`.")
    return next_step("read its DATASHEET.md" + ("." if with_scores else f", then `curator baseline {place}`."))


def _show(draft: "Draft", languages: list[str]) -> None:
    from curator.release.documents.attribution import lacks_credit
    from curator.release.schema import SPLITS
    from curator.rules.spans import RATE

    clips, plan = draft.snapshot.clips, draft.plan
    if plan.left_out:
        for part in plan.left_out:
            why = ": ".join(filter(None, [part.reason, part.detail]))
            print_line(f"Left out {clock(part.samples / RATE)} of {part.clip} ({clips[part.clip].name}): {why}")
        print_line()
    if not plan.placed:
        raise CuratorError("Every accepted clip is left out, so there is nothing to export.", "Mend the causes above.")
    cells = defaultdict(list)
    for placed in plan.placed:
        cells[placed.cut.language, placed.split].append(placed)

    def cell(language: str, split: str) -> str:
        seconds = sum(placed.cut.kept_samples for placed in cells[language, split]) / RATE
        people = len({placed.person for placed in cells[language, split]})
        return f"{clock(seconds)}, {counted(people, 'person', 'people')}"

    present = sorted({language for language, _ in cells})
    print_table(["language", *SPLITS], [[code, *(cell(code, split) for split in SPLITS)] for code in present])
    if absent := [code for code in languages if code not in present]:
        say(f"Not in this release, having no accepted clip that may ship: {', '.join(absent)}.")
    shipping = [clips[placed.cut.id] for placed in plan.placed]
    if unnamed := [clip.name for clip in shipping if lacks_credit(clip.license, clip.creator)]:
        say(f"CC BY asks you to name the creator, and none is on record for {counted(len(unnamed), 'clip')},")
        say(f"such as {unnamed[0]}. Give it with `curator add --creator`, unless the source names nobody.")


@click.command()
@release_argument
@json_option
def verify(release: Path, as_json: bool) -> None:
    """Check a release's hashes, audio, licences and splits.

    It needs no project, and names every changed, missing or stray file. The scores/ folder is not checked.
    """
    from curator.release.layout import RESTORE
    from curator.release.verify import verify_release

    release = _located(release)
    found = verify_release(release)
    if as_json:
        facts = {"version": found.record.version, "files": len(found.entries), "ok": not found.faults}
        print_json(facts | {"faults": found.faults, "notices": found.notices})
    else:
        for line in [*found.faults, *(f"Notice: {notice}" for notice in found.notices)]:
            print_line(line)
    if found.faults:
        raise CuratorError(f"{release} has {counted(len(found.faults), 'fault')}.", RESTORE)
    if not as_json:
        seconds = sum(entry.seconds for entry in found.entries)
        print_line(f"Release {found.record.version} is sound: {counted(len(found.entries), 'WAV')}, {clock(seconds)}.")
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
@click.option(
    "--cookies",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A cookies.txt file from your browser, for when YouTube asks you to sign in.",
)
@json_option
def rebuild(release: Path, out: Path, places: tuple[Path, ...], cookies: Path | None, as_json: bool) -> None:
    """Make a release's audio again from its sources, in the folder OUT.

    Each WAV is called identical, equivalent (the same sound, other bytes) or different, or its source has vanished.
    OUT is a release that holds the first two kinds. Run again, it tries only what OUT lacks.
    In a project, it also uses the files that were added there.
    """
    from curator.release.rebuild import Match, rebuild_release
    from curator.release.sources import sources_for

    release = _located(release)
    with sources_for(release, named_folder(), places, cookies) as sources:
        results = rebuild_release(release, out, sources)
    rows = [[result.entry.path, result.entry.name, str(result.match), result.cause] for result in results]
    header = ["path", "name", "result", "cause"]
    if as_json:
        print_json_lines(dict(zip(header, row, strict=True)) for row in rows)
    else:
        print_table(header, rows)
    counts = Counter(result.match for result in results)
    say(", ".join(f"{counts[match]:,} {match}" for match in Match if counts[match]) + ".")
    if lacking := sum(not result.usable for result in results):
        rest = f"{out} holds the rest" if lacking < len(results) else "nothing was written"
        hint = "Run it again to retry those, with `--sources FOLDER` for any that you have as files."
        raise CuratorError(f"{counted(lacking, 'WAV')} could not be rebuilt; {rest}.", hint)
    next_step(f"`curator baseline {shlex.quote(str(out))}` scores it.")
