"""Remember which clips each packet took, so that an auditor's next packet holds others."""

import json
from collections.abc import Mapping
from typing import NamedTuple

from sqlalchemy import ColumnElement, delete, insert, select

from curator.catalog import Transaction
from curator.catalog.schema.packets import packed_clips
from curator.rules.names import digest
from curator.rules.verdicts import Rubric

UNNAMED = "SHA256:"  # the first format kept only a hash of the auditor's name; a folded name has no capitals


class SentPacket(NamedTuple):
    name: str
    auditor: str | None  # None for some packets of the first format


def rubric_question(rubric: Rubric) -> str:
    return json.dumps(dict(rubric), sort_keys=True)


def packets_of(db: Transaction, auditor: str) -> dict[tuple[str, str], str]:
    """Map each clip that is out with this auditor, with the question asked of it, to the packet's name."""
    rows = db.execute(select(packed_clips).where(_of(auditor)))
    return {(row.clip_id, row.question): row.packet for row in rows}


def packets_holding(db: Transaction, clip_id: str) -> list[SentPacket]:
    """Name the packets that took this clip, so that their auditors can be asked to delete them."""
    rows = db.execute(select(*packed_clips.c["packet", "auditor"]).filter_by(clip_id=clip_id).order_by("packet"))
    return [SentPacket(name, None if auditor.startswith(UNNAMED) else auditor) for name, auditor in rows]


def record_packet(db: Transaction, auditor: str, name: str, questions: Mapping[str, str]) -> None:
    """Note each clip's question. The packet replaces the auditor's earlier one of this name."""
    db.execute(delete(packed_clips).where(_of(auditor)).filter_by(packet=name))
    rows = [{"clip_id": clip_id, "question": question} for clip_id, question in questions.items()]
    db.execute(insert(packed_clips).values(auditor=auditor, packet=name), rows)


def _of(auditor: str) -> ColumnElement[bool]:
    return packed_clips.c.auditor.in_([auditor, UNNAMED + digest(auditor)[:16]])
