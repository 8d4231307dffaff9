"""Keep which clips are out in packets, and take over the lists that were in cache/packets/."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    table = op.create_table(
        "packed_clips",
        sa.Column("auditor", sa.Text(), nullable=False),
        sa.Column("packet", sa.Text(), nullable=False),
        sa.Column("clip_id", sa.Text(), nullable=False),
        sa.Column("question", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["clip_id"], ["clips.id"], name=op.f("fk_packed_clips_clip_id"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("auditor", "packet", "clip_id", name=op.f("pk_packed_clips")),
    )
    op.create_index(op.f("ix_packed_clips_clip_id"), "packed_clips", ["clip_id"])
    db = op.get_bind()
    catalog = Path(db.exec_driver_sql("PRAGMA database_list").all()[0].file)
    clips = {_digest(clip): clip for clip in db.scalars(sa.text("SELECT id FROM clips"))}
    auditors = {_digest(name)[:16]: name for name in db.scalars(sa.text("SELECT DISTINCT auditor FROM verdicts"))}
    for log in catalog.parent.glob("cache/packets/*.json"):
        with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):  # a damaged list costs a repeat
            op.bulk_insert(table, list(_rows(log, auditors.get(log.stem, f"SHA256:{log.stem}"), clips)))


def _rows(log: Path, auditor: str, clips: dict[str, str]) -> Iterator[dict[str, str]]:
    for packet, sent in json.loads(log.read_bytes())["packets"].items():
        question = json.dumps(sent["rubric"], sort_keys=True)
        for hashed in clips.keys() & sent["clips"]:
            yield {"auditor": auditor, "packet": packet, "clip_id": clips[hashed], "question": question}


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
