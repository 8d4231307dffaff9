"""What an import of verdicts came to, the list of past ones, and retracting one."""

from dataclasses import dataclass
from pathlib import Path

from curator import timestamps
from curator.catalog import imports, verdicts
from curator.errors import CuratorError
from curator.files import sha256_of
from curator.project import ProjectFolder
from curator.reporting import Failure


@dataclass(frozen=True)
class Imported:
    auditor: str
    id: int | None = None  # by which to retract it; None when nothing was new
    new: int = 0
    signatures: int = 0
    known: int = 0
    outdated: int = 0  # rows that are older than the criteria, the audio or another answer
    blank: int = 0
    withdrawn: int = 0
    older_criteria: bool = False  # a packet was made before the criteria changed
    also_imported_as: tuple[str, ...] = ()  # other auditors under whose names this very file is on record
    failures: tuple[Failure, ...] = ()


@dataclass(frozen=True)
class ImportedFile:
    sha256: str | None
    saved_at: str

    @classmethod
    def at(cls, path: Path) -> "ImportedFile":
        now = timestamps.now()
        if not path.is_file():
            return cls(None, now)
        return cls(sha256_of(path), min(now, timestamps.of_epoch(path.stat().st_mtime)))

    def is_that_of(self, earlier: imports.Import) -> bool:
        return self.sha256 is not None and earlier.file_sha256 == self.sha256 and not earlier.retracted_at


def list_imports(project: ProjectFolder) -> list[imports.Import]:
    with project.reading() as db:
        return imports.read_imports(db)


def retract_import(project: ProjectFolder, import_id: int) -> set[str]:
    """Delete the verdicts and signatures that one import recorded, and return the clips that lose one."""
    if import_id not in (each.id for each in list_imports(project)):
        raise CuratorError(f"There is no import {import_id}.", "`curator verdicts imports` lists them.")
    with project.changing() as db:
        imports.mark_retracted(db, import_id)
        return verdicts.delete_import(db, import_id)
