"""Append verdicts and signatures."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import asdict

from sqlalchemy import Connection
from sqlalchemy.dialects.sqlite import insert

from curator import timestamps
from curator.catalog.schema.review import signatures, verdicts
from curator.catalog.states import restate, standing_verdicts
from curator.rules.consensus import Signature
from curator.rules.verdicts import Verdict, would_revise


def record_verdicts(db: Connection, given: Iterable[Verdict]) -> int:
    """Append the verdicts whose uid is new, restate their clips, and return how many were new.

    Verdicts that arrive together were given without sight of the catalog, so none revises another.
    """
    by_clip: dict[str, list[Verdict]] = defaultdict(list)
    for verdict in given:
        by_clip[verdict.clip_id].append(verdict)
    added = 0
    for clip_id, arrived in by_clip.items():
        before = standing_verdicts(db, clip_id).get(clip_id, {})
        rows = [asdict(verdict) | {"revised": would_revise(before, verdict.auditor)} for verdict in arrived]
        added += db.execute(insert(verdicts).on_conflict_do_nothing(index_elements=["uid"]), rows).rowcount
    restate(db, by_clip)
    return added


def record_signature(db: Connection, clip_id: str, signature: Signature) -> None:
    db.execute(insert(signatures).values(clip_id=clip_id, signed_at=timestamps.now(), **asdict(signature)))
    restate(db, [clip_id])
