"""Append verdicts and signatures, and take back those that were recorded by mistake."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any

from sqlalchemy import ColumnElement, Connection, delete, select
from sqlalchemy.dialects.sqlite import insert

from curator import timestamps
from curator.catalog.auditors import refuse_stranger
from curator.catalog.schema.corpus import project
from curator.catalog.schema.review import drafts, signatures, verdicts
from curator.catalog.states import restate, verdict_of_row
from curator.rules.consensus import Signature
from curator.rules.verdicts import Verdict, standing, would_revise

Arrival = tuple[str, Verdict]  # when it reached the catalog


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
        before = [(row.recorded_at or "", verdict_of_row(row)) for row in _stored(db, clip_id)]
        rows = [
            asdict(verdict) | {"revised": _revises(verdict, before, rubric), "recorded_at": now, "import_id": import_id}
            for verdict in arrived
        ]
        added += db.execute(insert(verdicts).on_conflict_do_nothing(index_elements=["uid"]), rows).rowcount
    restate(db, by_clip)
    return added


def _stored(db: Connection, clip_id: str) -> Sequence[Any]:
    return db.execute(select(verdicts).filter_by(clip_id=clip_id).order_by(verdicts.c.id)).all()


def _revises(verdict: Verdict, before: Iterable[Arrival], rubric: Mapping[str, int]) -> bool:
    """A packet's verdict goes by when it was given, so that a file that comes late is no revision."""
    seen = (other for arrived, other in before if verdict.origin != "packet" or arrived < verdict.given_at)
    return would_revise(standing(seen, verdict.audio_sha256, rubric), verdict.auditor)


def known_uids(db: Connection, auditor: str) -> set[str]:
    """Return the uids of the auditor's verdicts and signatures."""
    of_verdicts = select(verdicts.c.uid).filter_by(auditor=auditor)
    return set(db.scalars(of_verdicts.union(select(signatures.c.uid).filter_by(signer=auditor))))


def record_signature(db: Connection, clip_id: str, signature: Signature, import_id: int | None = None) -> None:
    refuse_stranger(db, signature.signer)
    row = {"clip_id": clip_id, "import_id": import_id, **asdict(signature)}
    db.execute(insert(signatures).values(row).on_conflict_do_nothing(index_elements=["uid"]))
    restate(db, [clip_id])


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
        for row in _stored(db, clip_id):
            verdict = verdict_of_row(row)
            if verdict.revised and not _revises(verdict, before, rubric):
                verdict = replace(verdict, revised=False)
                # A trigger forbids updates, so that nothing else rewrites a verdict.
                db.execute(insert(verdicts).prefix_with("OR REPLACE"), {**row._mapping, "revised": False})
            before.append((row.recorded_at or "", verdict))
