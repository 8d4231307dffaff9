"""Bring verdicts into the catalog from whichever kind of file holds them."""

from collections import defaultdict
from pathlib import Path

from sqlalchemy import Connection

from curator.catalog import review, tombstones
from curator.catalog.verdicts import record_verdicts
from curator.errors import CuratorError
from curator.progress import Failures
from curator.project import ProjectFolder
from curator.review.packets.packet import is_tar
from curator.review.packets.returned import is_json, read_returned, returned_path
from curator.review.verdict_table import Imported, import_table
from curator.rules.verdicts import Verdict


def import_verdicts(project: ProjectFolder, path: Path, auditor: str, failures: Failures) -> Imported:
    if not path.is_file():  # a pipe can be read only once
        return import_table(project, path, auditor)
    if is_tar(path):
        hint = f"Import the file that reviewing it leaves beside it, {returned_path(path).name}."
        raise CuratorError(f"{path} is a packet, which holds no verdicts.", hint)
    return _import_returned(project, path, auditor, failures) if is_json(path) else import_table(project, path, auditor)


def _import_returned(project: ProjectFolder, path: Path, auditor: str, failures: Failures) -> Imported:
    """Each verdict has its own id and date, so neither a second import nor their order changes anything."""
    returned = read_returned(path)
    if returned.project != project.id:
        raise CuratorError(f"{path} answers a packet of another project.", "Import it there.")
    if strangers := {returned.auditor, *(verdict.auditor for verdict in returned.verdicts)} - {auditor}:
        hint = "Import it under the name that its packet was made for."
        raise CuratorError(f"{path} holds the verdicts of {min(strangers)[:100]}, not of {auditor}.", hint)
    by_clip: dict[str, list[Verdict]] = defaultdict(list)
    for verdict in returned.verdicts:
        by_clip[verdict.clip_id].append(verdict)
    imported, fitting = Imported(), []
    with project.writing() as db:
        for clip_id, verdicts in by_clip.items():
            if tombstones.is_withdrawn(db, clip_id):
                imported.withdrawn += len(verdicts)
            elif misfit := _misfit(db, project, verdicts):
                failures.add(clip_id[:40], misfit)
            else:
                fitting += verdicts
        imported.new = record_verdicts(db, fitting)
    imported.known = len(fitting) - imported.new
    imported.older_criteria = any(verdict.rubric != project.settings.rubric for verdict in fitting)
    return imported


def _misfit(db: Connection, project: ProjectFolder, verdicts: list[Verdict]) -> str | None:
    clip = review.measured_clip(db, verdicts[0].clip_id)
    for verdict in verdicts:
        if clip is None or clip.sha256 != verdict.audio_sha256:
            return "Its verdict is for other audio than this project holds. Send a new packet."
        if verdict.language not in (*project.settings.languages, clip.claimed_language):
            return f"Its verdict names `{verdict.language[:20]}`. Add that language to curator.toml and import again."
        if not all(0 <= start < end <= clip.samples for start, end in (*verdict.excluded, *verdict.heard)):
            return "Its verdict marks a span outside the audio. Ask for the file to be sent again."
    return None
