"""Record the file that came back from a packet."""

import re
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from curator import timestamps
from curator.catalog import Transaction, clips, imports, tombstones, verdicts
from curator.catalog.states import standing_verdicts
from curator.errors import CuratorError
from curator.project import ProjectFolder
from curator.reporting import Failure, Reporter
from curator.review.imports import Imported, ImportedFile
from curator.review.packets.returned import MAX_SECONDS_TAKEN, Returned, ReturnedSignature, read_returned
from curator.rules.consensus import dispute_id
from curator.rules.languages import LANGUAGE_CODE
from curator.rules.names import digest
from curator.rules.records import Clip
from curator.rules.verdicts import DRAFT, Decision, Verdict

MAX_ANSWERS_ON_A_CLIP = 1000  # each change to a judged clip gives its verdict again

ReturnedItem = Verdict | ReturnedSignature


def import_returned(project: ProjectFolder, path: Path, auditor: str, reporter: Reporter) -> Imported:
    """Each answer has its own id and date, so neither a second import nor their order changes anything."""
    returned, file = read_returned(path), ImportedFile.at(path)
    if returned.project != project.id:
        raise CuratorError(f"{path} answers a packet of another project.", "Import it there.")
    authors = {*(each.auditor for each in returned.verdicts), *(each.signer for each in returned.signatures)}
    if strangers := {returned.auditor, *authors} - {auditor}:
        hint = "Import it under the name that its packet was made for."
        raise CuratorError(f"{path} holds the verdicts of {min(strangers)[:100]}, not of {auditor}.", hint)
    with project.changing() as db:
        known = verdicts.known_uids(db, auditor)
        answers: list[ReturnedItem] = [
            *_chained(returned.verdicts, known),
            *returned.signatures,
            *_drafted_cuts(db, returned),
        ]
        fitting, withdrawn, failures = _partition(db, {each.uid: each for each in answers}.values())
        new = [each for each in fitting if each.uid not in known]
        import_id = imports.begin_import(db, auditor, file.sha256, file.saved_at) if new else None
        verdicts.record_verdicts(db, [each for each in new if isinstance(each, Verdict)], import_id)
        signed = [each for each in new if isinstance(each, ReturnedSignature)]
        verdicts.record_signatures(db, [(each.clip_id, each.signature) for each in signed], import_id)
        lapsed = _lapsed(db, signed)
    for failure in failures:
        reporter.failure(*failure)
    for clip_id in lapsed:
        reporter.note(f"{clip_id}: a verdict has changed since the packet was made, so this signature does not count.")
    given = [each for each in fitting if isinstance(each, Verdict) and each.origin != DRAFT]
    return Imported(
        auditor,
        import_id,
        new=sum(each.uid not in known for each in given),
        signatures=len(signed),
        known=len(fitting) - len(new),
        withdrawn=withdrawn,
        older_criteria=any(each.rubric != project.settings.rubric for each in given),
        failures=tuple(failures),
    )


def _chained(given: Sequence[Verdict], known: Container[str]) -> Iterator[Verdict]:
    """A file holds all that its browser knows, so each verdict was made in sight of the file's earlier ones alone.

    A new one stands for all before it. One that is known may have come in a file that held fewer.
    """
    held: dict[str, list[str]] = defaultdict(list)
    for each in sorted({each.uid: each for each in given}.values(), key=lambda each: each.given_at):
        if each.uid in known:
            yield each
        else:
            yield replace(each, follows=tuple(held.pop(each.audio_sha256, ())))
        held[each.audio_sha256].append(each.uid)


def _drafted_cuts(db: Transaction, returned: Returned) -> Iterator[Verdict]:
    """Yield what the auditor cut of clips that they left undecided, since their verdict may come in a table.

    These are dated before every verdict, and among themselves by the time that had been spent on the clip.
    """
    for clip in clips.clips_with_audio(db) if returned.drafts else ():
        marks = returned.drafts.get(clip.sha256 or "")
        if marks and (own := tuple(marks.changes(clip.samples)[0])):
            yield Verdict(
                clip_id=clip.id,
                auditor=returned.auditor,
                decision=Decision.UNSURE,
                language=marks.language,
                audio_sha256=clip.sha256 or "",
                rubric={},
                excluded=own,
                origin=DRAFT,
                uid=digest(f"{returned.auditor} {clip.id} {clip.sha256} {own}"),
                given_at=timestamps.of_epoch(min(marks.seconds_taken, MAX_SECONDS_TAKEN)),
            )


def _partition(db: Transaction, answers: Iterable[ReturnedItem]) -> tuple[list[ReturnedItem], int, list[Failure]]:
    """Return the answers that fit the project, how many are on withdrawn clips, and the clips of the rest."""
    by_clip: dict[str, list[ReturnedItem]] = defaultdict(list)
    for answer in answers:
        by_clip[answer.clip_id].append(answer)
    fitting: list[ReturnedItem] = []
    failures, withdrawn = [], 0
    for clip_id, given in by_clip.items():
        if tombstones.is_withdrawn(db, clip_id):
            withdrawn += len(given)
        elif mismatch := _mismatch(clips.clip_with_audio(db, clip_id), given):
            failures.append(Failure(clip_id[:40], mismatch))
        else:
            fitting += given
    return fitting, withdrawn, failures


def _mismatch(clip: Clip | None, given: list[ReturnedItem]) -> str | None:
    if len(given) > MAX_ANSWERS_ON_A_CLIP:
        return f"The file has over {MAX_ANSWERS_ON_A_CLIP:,} answers on it, which is the limit. Ask for a table."
    for answer in given:
        if clip is None or clip.sha256 != answer.audio_sha256:
            return "Its verdict is for other audio than this project holds. Send a new packet."
        if not re.fullmatch(LANGUAGE_CODE, answer.language):
            return f"Its verdict names `{answer.language[:20]}`, which is no language. Ask for the file again."
        listening = (*answer.heard, *answer.sampled, *(answer.proposed or ())) if isinstance(answer, Verdict) else ()
        if not all(0 <= start < end <= clip.samples for start, end in (*answer.excluded, *listening)):
            return "Its verdict marks a span outside the audio. Ask for the file to be sent again."
    return None


def _lapsed(db: Transaction, signed: list[ReturnedSignature]) -> list[str]:
    """Return the clips whose last signature is on other verdicts than stand now."""
    last = {each.clip_id: each.dispute for each in sorted(signed, key=lambda each: each.signed_at)}
    return [clip for clip, seen in last.items() if seen != dispute_id(standing_verdicts(db, clip).get(clip, {}))]
