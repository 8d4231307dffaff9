"""The record of each import of verdicts, by which it can be retracted."""

from dataclasses import dataclass

from sqlalchemy import Connection, func, insert, select, true, update

from curator import timestamps
from curator.catalog.schema.review import imports, signatures, verdicts
from curator.rules.verdicts import DRAFT


@dataclass(frozen=True)
class Import:
    id: int
    auditor: str
    file_sha256: str | None
    saved_at: str
    imported_at: str
    retracted_at: str | None
    verdicts: int  # those of it that are on record
    signatures: int


def begin_import(db: Connection, auditor: str, file_sha256: str | None, saved_at: str) -> int:
    row = {"auditor": auditor, "file_sha256": file_sha256, "saved_at": saved_at, "imported_at": timestamps.now()}
    return db.execute(insert(imports), row).lastrowid


def read_imports(db: Connection) -> list[Import]:
    """Return them oldest first."""
    verdict_counts, signature_counts = (
        dict(db.execute(select(table.c.import_id, func.count()).where(counted).group_by(table.c.import_id)).all())
        for table, counted in ((verdicts, verdicts.c.origin != DRAFT), (signatures, true()))
    )
    return [
        Import(**row, verdicts=verdict_counts.get(row["id"], 0), signatures=signature_counts.get(row["id"], 0))
        for row in db.execute(select(imports).order_by(imports.c.id)).mappings()
    ]


def file_dates(db: Connection, auditor: str) -> dict[str, str]:
    """Map the uid of each of the auditor's imported verdicts to when its file was saved."""
    query = select(verdicts.c.uid, imports.c.saved_at).join(imports, imports.c.id == verdicts.c.import_id)
    return dict(db.execute(query.where(verdicts.c.auditor == auditor)).all())


def mark_retracted(db: Connection, import_id: int) -> None:
    db.execute(update(imports).filter_by(id=import_id).values(retracted_at=timestamps.now()))
