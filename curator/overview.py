"""Say where a project stands: its clips, its people and each language's progress."""

import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from curator.catalog import Transaction, people, reports
from curator.catalog.reports import ClipFilter, ClipLine, QueryResult, Speaker
from curator.errors import CuratorError
from curator.project import ProjectFolder
from curator.rules.consensus import State
from curator.rules.languages import language_codes
from curator.rules.records import Clip


@dataclass(frozen=True)
class Status:
    languages: dict[str, dict[str, float]]  # clips by state, and the `people` and `seconds` that may ship
    people_goal: int
    unscreened: int
    disk_bytes: dict[str, int]

    def total(self, state: State) -> int:
        return round(sum(counts[state] for counts in self.languages.values()))


def status(project: ProjectFolder) -> Status:
    settings = project.settings
    with project.reading() as db:
        languages = reports.progress_by_language(db, list(settings.languages), settings.release.extra_licenses)
        unscreened = reports.unscreened_count(db)
    parts = project.audio, project.releases, project.cache, project.backups, project.catalog.path
    return Status(languages, settings.review.people_goal, unscreened, {part.stem: _bytes_in(part) for part in parts})


def _bytes_in(path: Path) -> int:
    total = path.stat().st_size if path.is_file() else 0
    for folder, _, names in os.walk(path):
        for name in names:
            with suppress(FileNotFoundError):  # another command's scratch file
                total += os.lstat(f"{folder}/{name}").st_size
    return total


def list_clips(
    project: ProjectFolder, languages: Iterable[str] = (), states: Iterable[str] = (), person: str | None = None
) -> list[Clip]:
    with project.reading() as db:
        return reports.matching_clips(db, _filter(db, project, languages, states, person))


def clip_lines(
    project: ProjectFolder, languages: Iterable[str] = (), states: Iterable[str] = (), person: str | None = None
) -> list[ClipLine]:
    """Return only what `list` prints, which is several times quicker for a long list."""
    with project.reading() as db:
        return reports.clip_lines(db, _filter(db, project, languages, states, person))


def _filter(
    db: Transaction, project: ProjectFolder, languages: Iterable[str], states: Iterable[str], person: str | None
) -> ClipFilter:
    wanted = [state.lower() for state in states]
    if unknown := sorted(set(wanted) - set(State)):
        raise CuratorError(f"There is no state `{unknown[0]}`.", f"The states are {', '.join(State)}.")
    typed = list(languages)
    known = dict.fromkeys([*project.settings.languages, *reports.clip_languages(db)]) if typed else ()
    whose = people.merged_id(db, people.find_person(db, person)) if person else None
    return ClipFilter(language_codes(typed, known), wanted, whose)


def list_speakers(project: ProjectFolder) -> list[Speaker]:
    with project.reading() as db:
        return reports.speakers(db)


def run_report(project: ProjectFolder, name: str) -> QueryResult:
    with project.reading() as db:
        return reports.run_query(db, name)
