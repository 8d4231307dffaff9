"""Append verdicts and signatures, and take back those that were recorded by mistake."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import asdict, replace
from functools import cache
from itertools import groupby
from operator import itemgetter

from sqlalchemy import ColumnElement, Connection, delete, select
from sqlalchemy.dialects.sqlite import insert

from curator import timestamps
from curator.catalog.auditors import refuse_stranger
from curator.catalog.schema.corpus import project
from curator.catalog.schema.review import drafts, signatures, verdicts
from curator.catalog.states import Arrival, read_arrivals, restate
from curator.rules.consensus import Signature
from curator.rules.verdicts import Rubric, Verdict, standing, would_revise


def record_verdicts(db: Connection, given: Iterable[Verdict], import_id: int | None = None) -> int:
    """Append the verdicts whose uid is new, restate their clips, and return how many were new."""
    by_clip: dict[str, list[Verdict]] = defaultdict(list)
    for verdict in given:
        by_clip[verdict.clip_id].append(verdict)
    for auditor in {verdict.auditor for arrived in by_clip.values() for verdict in arrived}:
        refuse_stranger(db, auditor)
    added, now = 0, timestamps.now()
    rubric = db.execute(select(project.c.rubric)).scalar_one()
    for clip_id, arrived in by_clip.items():
        revisions = _revisions(arrived, read_arrivals(db, clip_id=clip_id), rubric)
        rows = [
            asdict(verdict) | {"revised": verdict.uid in revisions, "recorded_at": now, "import_id": import_id}
            for verdict in arrived
        ]
        added += db.execute(insert(verdicts).on_conflict_do_nothing(index_elements=["uid"]), rows).rowcount
    restate(db, by_clip)
    return added


def _revisions(arrived: Iterable[Verdict], before: Sequence[Arrival], rubric: Rubric) -> set[str]:
    """Return the uids of those that revise a verdict which their author could by then compare with another's.

    A packet's verdict goes by when it was given, so that a file that comes late is no revision.
    """

    @cache
    def revises(auditor: str, audio_sha256: str, seen: int) -> bool:
        return would_revise(standing((each.verdict for each in before[:seen]), audio_sha256, rubric), auditor)

    def seen_by(verdict: Verdict) -> int:
        return bisect_left(before, verdict.given_at, key=itemgetter(0)) if verdict.from_packet else len(before)

    return {verdict.uid for verdict in arrived if revises(verdict.auditor, verdict.audio_sha256, seen_by(verdict))}


def known_uids(db: Connection, auditor: str) -> set[str]:
    """Return the uids of the auditor's verdicts and signatures."""
    of_verdicts = select(verdicts.c.uid).filter_by(auditor=auditor)
    return set(db.scalars(of_verdicts.union(select(signatures.c.uid).filter_by(signer=auditor))))


def record_signatures(db: Connection, given: Sequence[tuple[str, Signature]], import_id: int | None = None) -> None:
    """Append each signature whose uid is new to its clip, and restate the clips."""
    for signer in {signature.signer for _, signature in given}:
        refuse_stranger(db, signer)
    for clip_id, signature in given:
        row = {"clip_id": clip_id, "import_id": import_id, **asdict(signature)}
        db.execute(insert(signatures).on_conflict_do_nothing(index_elements=["uid"]), row)
    restate(db, {clip_id for clip_id, _ in given})


def delete_import(db: Connection, import_id: int) -> set[str]:
    """Delete what one import recorded, and return the clips concerned."""
    return _delete(db, verdicts.c.import_id == import_id, signatures.c.import_id == import_id)


def delete_work_of(db: Connection, auditor: str) -> set[str]:
    """Delete all that was recorded under a name, and return the clips concerned."""
    db.execute(delete(drafts).filter_by(auditor=auditor))
    return _delete(db, verdicts.c.auditor == auditor, signatures.c.signer == auditor)


def _delete(db: Connection, of_verdicts: ColumnElement[bool], of_signatures: ColumnElement[bool]) -> set[str]:
    concerned = select(verdicts.c.clip_id).where(of_verdicts).union(select(signatures.c.clip_id).where(of_signatures))
    clip_ids = set(db.scalars(concerned))
    db.execute(delete(verdicts).where(of_verdicts))
    db.execute(delete(signatures).where(of_signatures))
    _clear_false_revisions(db, clip_ids)
    restate(db, clip_ids)
    return clip_ids


def _clear_false_revisions(db: Connection, clip_ids: Collection[str]) -> None:
    """A verdict is no revision if only deleted ones made it so."""
    rubric = db.execute(select(project.c.rubric)).scalar_one()
    for clip_id in clip_ids:
        before: list[Arrival] = []
        arrivals = read_arrivals(db, clip_id=clip_id)
        for _, group in groupby(arrivals, lambda each: each.recorded_at or each.verdict.uid):
            together = list(group)
            recorded_at, arrived = together[0].recorded_at, [arrival.verdict for arrival in together]
            marked = {verdict.uid for verdict in arrived if verdict.revised}
            false = marked - _revisions(arrived, before, rubric) if marked else set()
            for uid in false:
                row = db.execute(select(verdicts).filter_by(uid=uid)).mappings().one()
                # A trigger forbids updates, so that nothing else rewrites a verdict.
                db.execute(insert(verdicts).prefix_with("OR REPLACE"), {**row, "revised": False})
            before += (
                Arrival(recorded_at, replace(each, revised=False) if each.uid in false else each) for each in arrived
            )
