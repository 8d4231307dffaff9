"""Record the file that came back from a packet."""

import re
from collections import defaultdict
from pathlib import Path

from curator.catalog import clips, imports, tombstones, verdicts
from curator.errors import CuratorError
from curator.project import ProjectFolder
from curator.reporting import Failure, Reporter
from curator.review.imports import Imported, ImportedFile
from curator.review.packets.returned import read_returned
from curator.rules.languages import LANGUAGE_CODE
from curator.rules.records import Clip
from curator.rules.verdicts import Verdict


def import_returned(project: ProjectFolder, path: Path, auditor: str, reporter: Reporter) -> Imported:
    """Each verdict has its own id and date, so neither a second import nor their order changes anything."""
    returned, file = read_returned(path), ImportedFile.at(path)
    if returned.project != project.id:
        raise CuratorError(f"{path} answers a packet of another project.", "Import it there.")
    if strangers := {returned.auditor, *(verdict.auditor for verdict in returned.verdicts)} - {auditor}:
        hint = "Import it under the name that its packet was made for."
        raise CuratorError(f"{path} holds the verdicts of {min(strangers)[:100]}, not of {auditor}.", hint)
    by_clip: dict[str, list[Verdict]] = defaultdict(list)
    for verdict in returned.verdicts:
        by_clip[verdict.clip_id].append(verdict)
    fitting: list[Verdict] = []
    failures, withdrawn = [], 0
    with project.changing() as db:
        for clip_id, given in by_clip.items():
            if tombstones.is_withdrawn(db, clip_id):
                withdrawn += len(given)
            elif misfit := _misfit(clips.clip_with_audio(db, clip_id), given):
                failures.append(Failure(clip_id[:40], misfit))
            else:
                fitting += given
        known = verdicts.known_uids(db, auditor)
        new = [verdict for verdict in fitting if verdict.uid not in known]
        import_id = imports.begin_import(db, auditor, file.sha256, file.saved_at) if new else None
        recorded = verdicts.record_verdicts(db, new, import_id)
    for failure in failures:
        reporter.failure(*failure)
    return Imported(
        auditor,
        import_id,
        new=recorded,
        known=len(fitting) - recorded,
        withdrawn=withdrawn,
        older_criteria=any(verdict.rubric != project.settings.rubric for verdict in fitting),
        failures=tuple(failures),
    )


def _misfit(clip: Clip | None, given: list[Verdict]) -> str | None:
    for verdict in given:
        if clip is None or clip.sha256 != verdict.audio_sha256:
            return "Its verdict is for other audio than this project holds. Send a new packet."
        if not re.fullmatch(LANGUAGE_CODE, verdict.language):
            return f"Its verdict names `{verdict.language[:20]}`, which is no language. Ask for the file again."
        marked = *verdict.excluded, *verdict.heard, *verdict.sampled, *(verdict.proposed or ())
        if not all(0 <= start < end <= clip.samples for start, end in marked):
            return "Its verdict marks a span outside the audio. Ask for the file to be sent again."
    return None
