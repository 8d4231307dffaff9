"""What the review stage reads."""

from typing import Any

from sqlalchemy import Connection, Row, select

from curator.catalog.schema.review import verdicts
from curator.catalog.states import _verdict, standing_verdicts
from curator.rules.verdicts import Verdict


def last_verdict(db: Connection, clip_id: str, auditor: str) -> Verdict | None:
    chain = standing_verdicts(db, clip_id).get(clip_id, {}).get(auditor)
    return chain[-1] if chain else None


def last_from_table(db: Connection, clip_id: str, auditor: str) -> Verdict | None:
    own = (verdicts.c.clip_id == clip_id) & (verdicts.c.auditor == auditor) & (verdicts.c.origin == "table")
    row: Row[Any] | None = db.execute(select(verdicts).where(own).order_by(verdicts.c.id.desc())).first()
    return _verdict(row) if row else None
