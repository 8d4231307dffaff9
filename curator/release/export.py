"""Export a release: plan it, build it beside its place, verify it, record it, and then rename it in."""

import re
import shutil
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from curator.catalog import releases
from curator.errors import CuratorError
from curator.project import ProjectFolder
from curator.release import ledger
from curator.release.leaks import leaks_among, mark_leaks
from curator.release.reader import Release
from curator.release.rows import Contents
from curator.release.schema import FORMATS
from curator.release.selection.corpus import read_corpus
from curator.release.selection.draft import Draft, draft_release
from curator.release.selection.notices import notices
from curator.release.selection.plan import refuse_incomplete
from curator.release.verify import check_files
from curator.release.writing import ExportOptions, write_release
from curator.reporting import SILENT, Failure, Reporter
from curator.rules.languages import language_codes
from curator.text import counted

VERSION = re.compile(r"[A-Za-z0-9]([A-Za-z0-9._+-]{0,62}[A-Za-z0-9])?")


@dataclass(frozen=True)
class Exported:
    release: Release | None  # None after a dry run
    failures: tuple[Failure, ...] = ()  # the release holds all but these


def export(
    project: ProjectFolder,
    version: str,
    *,
    without: Iterable[str] = (),
    formats: Iterable[str] = (),
    audio: bool = True,
    transcripts: bool = False,
    settle: Mapping[str, str] | None = None,
    dry_run: bool = False,
    on_draft: Callable[[Draft], None] = lambda draft: None,
    reporter: Reporter = SILENT,
) -> Exported:
    """Write what the auditors accepted to releases/VERSION. `on_draft` sees the plan before it is carried out."""
    languages = language_codes(without, project.settings.languages)
    options = ExportOptions(version, audio, _known_formats(formats), transcripts)
    folder = project.releases / version
    with project.exclusive(ledger.LOCK):
        if version in ledger.recover(project, reporter):
            mark_leaks(project)
            project.back_up()
            return Exported(Release(folder))
        _refuse_version(project, version)
        draft = draft_release(project, languages, settle or {}, dry_run, reporter)
        on_draft(draft)
        for notice in notices(draft, project.settings):
            reporter.note(notice)
        refuse_incomplete(draft.plan)
        if dry_run:
            return Exported(None, tuple(draft.failures))
        # It is recorded first, so that no release is ever seen whose people could still move.
        _build(project, draft, options, reporter).rename(folder)
        mark_leaks(project)
    return Exported(Release(folder), tuple(draft.failures))


def _known_formats(formats: Iterable[str]) -> list[str]:
    names = sorted({name.lower() for name in formats})
    if unknown := [name for name in names if name not in FORMATS]:
        raise CuratorError(f"There is no format `{unknown[0]}`.", f"The formats are {', '.join(FORMATS)}.")
    return names


def _refuse_version(project: ProjectFolder, version: str) -> None:
    if not VERSION.fullmatch(version):
        raise CuratorError(f"`{version}` can't name a release.", "Use letters, digits, dots and dashes, as in 1.0.")
    project.releases.mkdir(exist_ok=True)
    if any(folder.name.lower() == version.lower() for folder in project.releases.iterdir()):
        hint = f"Choose a new version or, if it was never shared, run `curator discard {version}`."
        raise CuratorError(f"Release {version} already exists, and a release never changes.", hint)


def _build(project: ProjectFolder, draft: Draft, options: ExportOptions, reporter: Reporter) -> Path:
    staging = ledger.staging_for(project, options.version)
    try:
        contents = write_release(project, draft, options, staging, reporter)
        if faults := check_files(staging, reporter=reporter).faults:
            hint = "Run this again. If two clips hold the very same sound, have an auditor exclude it from one."
            raise CuratorError("\n".join(["The new release failed its checks:", *faults]), hint)
        _record(project, contents, draft)
        reporter.note(_on_utterances(contents, options))
    except BaseException:
        if not ledger.is_recorded(project, staging):
            shutil.rmtree(staging, ignore_errors=True)
        raise
    return staging


def _on_utterances(contents: Contents, options: ExportOptions) -> str:
    listed, texts = counted(len(contents.utterances), "utterance"), contents.transcript_count
    note = f"The release lists {listed}, {texts:,} with a machine-made transcript"
    note += f" by {' and '.join(contents.models)}." if texts else "."
    may_lack = not options.transcripts and texts < len(contents.utterances)
    return note + " Export with --transcripts to add them." * may_lack


def _record(project: ProjectFolder, contents: Contents, draft: Draft) -> None:
    """Record the release, unless its version or its people are no longer as it was planned for."""
    new = ledger.as_recorded(contents.record)
    with project.changing() as db:
        # A release that was moved away or deleted may be made again, but only as it was.
        earlier = releases.recorded_releases(db).get(new.version, new)
        same_utterances = earlier.utterances_sha256 in (None, new.utterances_sha256)
        if earlier.manifest_sha256 != new.manifest_sha256 or not same_utterances:
            message = f"Release {new.version} was exported on {earlier.created_at[:10]} with other contents."
            hint = f"Someone may hold that copy, so choose a new version. If not, run `curator discard {new.version}`."
            raise CuratorError(message, hint)
        ledger.record_release(db, contents.record, contents.wavs)
        releases.record_settlements(db, draft.plan.settlements)
        now = read_corpus(db)
        clashes = [group for group in now.groups() if len(group.splits) > 1]
        if leaks_among(now, contents.wavs) or clashes:
            message = "People were merged or linked during the export, so it would have put one voice in two splits."
            raise CuratorError(message, "Nothing was released. Run this again.")
