"""Bring the user's own files, folders, tables and links into a project."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from curator.catalog import intake
from curator.intake.additions import Details, gather
from curator.intake.local import add_files
from curator.intake.report import Report
from curator.progress import say
from curator.project import ProjectFolder
from curator.reporting import SILENT, Reporter
from curator.rules.licenses import may_ship
from curator.text import counted


def add(
    project: ProjectFolder,
    arguments: Iterable[str],
    stated: Details,
    correct: bool = False,
    cookies: Path | None = None,
    encoding: str | None = None,
    reporter: Reporter = SILENT,
) -> Report:
    additions = gather(project, arguments, stated, encoding)
    report = Report()
    if any(addition.path for addition in additions):
        add_files(project, additions, correct, report)
    if links := [addition for addition in additions if addition.path is None]:
        from curator.intake.downloads import add_links  # yt-dlp is slow to load

        add_links(project, links, correct, cookies, report, reporter)
    _point_out_obstacles(project, report.clip_ids)
    return report


def _point_out_obstacles(project: ProjectFolder, clip_ids: set[str]) -> None:
    """Say now, before anyone spends time listening, what would keep these clips out of a release."""
    with project.reading() as db:
        added = intake.clips_with_ids(db, clip_ids)
        for channel_id in {clip.channel_id for clip in added if clip.channel_id}:
            if len(people := intake.people_of_channel(db, channel_id)) > 1:
                merge = f"`curator people merge {' '.join(people[:2])}`"
                say(f"The channel {channel_id} has {len(people)} people. If two are one voice, run {merge}.")
    allowed, floor = project.settings.release.extra_licenses, project.settings.review.min_seconds
    for license, count in Counter(clip.license for clip in added if not may_ship(clip.license, allowed)).items():
        if license is None:
            say(f"{counted(count, 'clip')} with no licence will be kept but can't ship. Add again with --license.")
        else:
            remedy = "Add again with another --license and --correct, or allow it in curator.toml."
            say(f"{counted(count, 'clip')} under `{license}` will be kept but can't ship. {remedy}")
    for clip in added:
        if clip.language != clip.claimed_language:
            say(f"{clip.name} ships as {clip.language}, which its auditors named. Only they can change that.")
    if count := sum(clip.person is None for clip in added):
        say(f"{counted(count, 'clip')} with no person can't ship. Add again with --person.")
    if count := sum((clip.seconds or 0) < floor for clip in added):
        say(f"{counted(count, 'clip')} under {floor:g} s can't be accepted; min_seconds in curator.toml sets that.")
