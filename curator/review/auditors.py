"""The project's auditors: who they are, and adding or removing one."""

from curator.catalog import auditors, verdicts
from curator.errors import CuratorError
from curator.project import ProjectFolder
from curator.rules.names import auditor_name
from curator.rules.records import Auditor


def list_auditors(project: ProjectFolder) -> list[Auditor]:
    with project.reading() as db:
        return auditors.read_auditors(db)


def admit_auditor(project: ProjectFolder, typed: str) -> str:
    """Return the name under which this auditor's work is kept, or refuse one who has no place in the project."""
    name = auditor_name(typed)
    with project.reading() as db:
        auditors.refuse_stranger(db, name)
    return name


def add_auditor(project: ProjectFolder, typed: str) -> str:
    name = auditor_name(typed)
    with project.changing() as db:
        auditors.save_auditor(db, name)
    return name


def remove_auditor(project: ProjectFolder, typed: str) -> set[str]:
    """Delete an auditor with their verdicts and signatures, and return the clips that lose one."""
    name = auditor_name(typed)
    if name not in (auditor.name for auditor in list_auditors(project)):
        raise CuratorError(f"`{name}` is not an auditor here.", "`curator auditors` lists them.")
    with project.changing() as db:
        auditors.delete_auditor(db, name)
        return verdicts.delete_work_of(db, name)
