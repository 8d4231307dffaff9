"""Bring the user's own files, folders, tables and links into a project."""

import os
from collections import Counter
from pathlib import Path

from curator.catalog import intake
from curator.catalog.clips import clips_with_ids
from curator.intake.additions import Details, Gatherer
from curator.intake.local import add_files
from curator.intake.report import IntakeReport, IntakeResult
from curator.project import ProjectFolder
from curator.reporting import SILENT, Reporter
from curator.rules.licenses import may_ship, mentions_permission
from curator.rules.permissions import Permission
from curator.text import counted


def add(
    project: ProjectFolder,
    *sources: str | os.PathLike[str],
    language: str = "",
    license: str = "",
    person: str = "",
    creator: str = "",
    title: str = "",
    url: str = "",
    permission: Permission | None = None,
    correct: bool = False,
    partial: bool = False,
    encoding: str | None = None,
    cookies: Path | None = None,
    reporter: Reporter = SILENT,
) -> IntakeReport:
    """Add recordings. A bad table or option raises before anything is added; a bad recording is among the failures.

    `correct` replaces what is on record where it differs, and `partial` takes what is there of a damaged file.
    """
    stated = Details(language, license, person, creator, title, url, permission)
    additions = Gatherer(project, stated, encoding, reporter).gather(os.fspath(source) for source in sources)
    report = IntakeReport()
    if correct:
        project.back_up(changed=False)
    try:
        if any(addition.path for addition in additions):
            add_files(project, additions, report, reporter, correct=correct, partial=partial)
        if links := [addition for addition in additions if addition.path is None]:
            from curator.intake.downloads import add_links  # yt-dlp is slow to load

            add_links(project, links, correct, cookies, report, reporter)
    finally:
        if report.results[IntakeResult.UPDATED]:
            project.back_up()
    _warn_of_obstacles(project, report.clip_ids, reporter)
    return report


def _warn_of_obstacles(project: ProjectFolder, clip_ids: set[str], reporter: Reporter) -> None:
    """Say now, before anyone spends time listening, what would keep these clips out of a release."""
    note = reporter.note
    with project.reading() as db:
        added = clips_with_ids(db, clip_ids)
        for channel_id in {clip.channel_id for clip in added if clip.channel_id}:
            if len(people := intake.people_of_channel(db, channel_id)) > 1:
                merge = f"`curator people merge {' '.join(people[:2])}`"
                note(f"The channel {channel_id} has {len(people)} people. If two are one voice, run {merge}.")
    allowed, floor = project.settings.release.extra_licenses, project.settings.review.min_seconds
    for license, count in Counter(clip.license for clip in added if not may_ship(clip.license, allowed)).items():
        if license is None:
            note(f"{counted(count, 'clip')} with no licence will be kept but can't ship. Add again with --license.")
            continue
        if mentions_permission(license):
            remedy = (
                "If the creator said yes, give the day: `curator permit CLIP --granted DATE`, "
                "or a table's permission_granted column."
            )
        else:
            remedy = "Add again with another --license and --correct, or allow it in curator.toml."
        note(f"{counted(count, 'clip')} under `{license}` will be kept but can't ship. {remedy}")
    for clip in added:
        if clip.language != clip.claimed_language:
            note(f"{clip.name} ships as {clip.language}, which its auditors named. Only they can change that.")
    if count := sum(clip.person is None for clip in added):
        note(f"{counted(count, 'clip')} with no person can't ship. Add again with --person.")
    if count := sum((clip.seconds or 0) < floor for clip in added):
        note(f"{counted(count, 'clip')} under {floor:g} s can't be accepted; min_seconds in curator.toml sets that.")
