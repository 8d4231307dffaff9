"""The Python API: one class over the use cases that the command line calls too."""

import inspect
import logging
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import wraps
from os import PathLike, fspath
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, cast

from curator import overview
from curator.catalog import clips, people, states
from curator.errors import CuratorError
from curator.project import ProjectFolder, find_root
from curator.release.leak_cache import renew_if_stale
from curator.reporting import Failure, Reporter
from curator.review import auditors
from curator.rules.permissions import Permission
from curator.rules.records import Auditor, Clip, Person, Transcript
from curator.rules.verdicts import Verdict, latest
from curator.text import counted

if TYPE_CHECKING:
    from curator.release.reader import Release
    from curator.review.agreement import Agreement
    from curator.review.imports import Imported
    from curator.review.packets.packing import Packed
    from curator.screening.results import Screening
    from curator.screening.similar import SimilarPair
    from curator.screening.stage import Screened
    from curator.withdrawal.records import Withdrawn

StrPath = str | PathLike[str]
Several = str | Iterable[str]

_log = logging.getLogger("curator")
_log.addHandler(logging.NullHandler())


class BatchError(CuratorError):
    """Some items of a batch failed. The rest were done, and are kept."""

    def __init__(self, failures: Sequence[Failure]) -> None:
        shown = "".join(f"\n{name}: {cause}" for name, cause in failures[:10])
        super().__init__(f"{counted(len(failures), 'item')} failed:{shown}")
        self.failures = tuple(failures)


class _LoggingReporter(Reporter):
    def note(self, message: str) -> None:
        _log.warning("%s", message)


def _marking_leaks(cls: "type[Project]") -> "type[Project]":
    """End each public call as a command ends: by marking the releases that it has shown to leak."""

    def wrapped(method: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(method)
        def call(self: "Project", *arguments: Any, **keywords: Any) -> Any:
            try:
                return method(self, *arguments, **keywords)
            finally:
                renew_if_stale(self.path, self._reporter)

        return call

    for name, method in inspect.getmembers(cls, inspect.isfunction):
        if not name.startswith("_"):
            setattr(cls, name, wrapped(method))
    return cls


@_marking_leaks
class Project:
    """A corpus project on disk. Each call reads the settings and the catalog afresh, as a command does."""

    def __init__(self, path: StrPath, *, reporter: Reporter | None = None) -> None:
        self.path = find_root(Path(path)).resolve()
        self._reporter = reporter or _LoggingReporter()
        self._open()

    @classmethod
    def create(cls, path: StrPath, *, reporter: Reporter | None = None) -> Self:
        """Make a project with the paper's languages and criteria."""
        ProjectFolder.create(Path(path).absolute(), reporter or _LoggingReporter())
        return cls(path, reporter=reporter)

    def __repr__(self) -> str:
        return f"Project({str(self.path)!r})"

    def _open(self) -> ProjectFolder:
        return ProjectFolder(self.path, self._reporter)

    def _clips_with_ids(self, clip_ids: Iterable[str]) -> list[Clip]:
        with self._open().reading() as db:
            return sorted(clips.clips_with_ids(db, clip_ids), key=lambda clip: (clip.language, clip.name, clip.id))

    def add(
        self,
        *sources: StrPath,
        language: str = "",
        license: str = "",
        person: str = "",
        creator: str = "",
        title: str = "",
        url: str = "",
        permission: Permission | None = None,
        correct: bool = False,
        partial: bool = False,
        encoding: str | None = None,
    ) -> list[Clip]:
        """Add files, folders, tables of files and links, and return their clips."""
        from curator.intake.add import add

        report = add(
            self._open(),
            *sources,
            language=language,
            license=license,
            person=person,
            creator=creator,
            title=title,
            url=url,
            permission=permission,
            correct=correct,
            partial=partial,
            encoding=encoding,
            reporter=self._reporter,
        )
        _raise_for(report.failures, report.stopped_by)
        return self._clips_with_ids(report.clip_ids)

    def permit(self, clips: Several, permission: Permission | None) -> list[Clip]:
        """Record that a creator agreed to the release of these clips, or with None revoke that."""
        from curator.intake.permissions import set_permission

        return set_permission(self._open(), _several(clips), permission, self._reporter)

    def search(self, language: Several = (), *, limit: int | None = None) -> None:
        """Find candidates on YouTube, with at most `limit` search calls."""
        from curator.search.stage import search

        _raise_for((), search(self._open(), _several(language), limit=limit, reporter=self._reporter).stopped_by)

    def fetch(self, language: Several = (), *, limit: int | None = None) -> list[Clip]:
        """Download and convert candidates, and return their clips."""
        from curator.intake.fetch import fetch

        report = fetch(self._open(), languages=_several(language), limit=limit, reporter=self._reporter)
        _raise_for(report.failures, report.stopped_by)
        return self._clips_with_ids(report.clip_ids)

    def screen(self, *, scheduler: str | None = None) -> "Screened":
        """Run the analyses that are due. The result's `skipped` names those that had no model."""
        from curator.screening.stage import screen

        screened = screen(self._open(), scheduler=scheduler, reporter=self._reporter)
        _raise_for(screened.failures)
        return screened

    def clips(self, *, language: Several = (), state: Several = (), person: str | None = None) -> list[Clip]:
        """Return the clips, in order of language and name."""
        return overview.list_clips(self._open(), _several(language), _several(state), person)

    def clip(self, name: str) -> Clip:
        """Return the clip with this id, video id, link or file name."""
        with self._open().reading() as db:
            return clips.get_clip(db, clips.find_clip(db, name))

    def screening(self, clip: Clip | str) -> "Screening | None":
        """Return what the machine heard in a clip and proposes to keep, once it has been screened."""
        from curator.screening.stored import read_screening

        folder = self._open()
        with folder.reading() as db:
            return read_screening(db, clips.find_clip(db, _name(clip)), folder.settings.review.propose_cuts)

    def verdicts(self, clip: Clip | str) -> list[Verdict]:
        """Return each auditor's present decision on a clip. Until two have decided, there are none to see."""
        with self._open().reading() as db:
            clip_id = clips.find_clip(db, _name(clip))
            decided = latest(states.standing_verdicts(db, clip_id).get(clip_id, {}))
        return [decided[auditor] for auditor in sorted(decided)] if len(decided) > 1 else []

    def packet(
        self, path: StrPath, *, auditor: str, language: Several = (), limit: int | None = None, disputes: bool = False
    ) -> "Packed":
        """Write a zip file with a page, in which an auditor judges their clips and signs their disputes."""
        from curator.review.packets.packing import pack
        from curator.rules.languages import language_codes

        folder = self._open()
        codes = language_codes(_several(language), folder.settings.languages)
        packed = pack(
            folder, Path(path), auditor, languages=codes, limit=limit, only_disputes=disputes, reporter=self._reporter
        )
        _raise_for(packed.failures)
        return packed

    def import_verdicts(
        self,
        path: StrPath,
        *,
        auditor: str,
        scripted: bool = False,
        rejudged: bool = False,
        encoding: str | None = None,
    ) -> "Imported":
        """Record a table of verdicts, or the file that came back from a packet."""
        from curator.review.importing import import_verdicts

        imported = import_verdicts(
            self._open(),
            Path(path),
            auditor,
            scripted=scripted,
            rejudged=rejudged,
            encoding=encoding,
            reporter=self._reporter,
        )
        _raise_for(imported.failures)
        return imported

    def retract(self, import_id: int) -> None:
        """Take back all that one import recorded."""
        from curator.review.imports import retract_import

        retract_import(self._open(), import_id)

    def auditors(self) -> list[Auditor]:
        return auditors.list_auditors(self._open())

    def add_auditor(self, name: str) -> None:
        """Let someone besides the first two auditors judge clips and settle disputes."""
        auditors.add_auditor(self._open(), name)

    def adjudicate(
        self, clip: Clip | str, *, auditor: str, accept: bool, reason: str, language: str | None = None
    ) -> Clip:
        """Sign a decision on a disputed clip, and return the clip as it then stands."""
        from curator.review.adjudication import find_dispute, sign
        from curator.rules.languages import language_code

        folder = self._open()
        code = language_code(language, folder.settings.languages) if language else None
        sign(folder, find_dispute(folder, _name(clip)), auditors.admit_auditor(folder, auditor), accept, reason, code)
        return self.clip(_name(clip))

    def agreement(self) -> "Agreement":
        from curator.review.agreement import agreement_of

        return agreement_of(self._open())

    def people(self) -> list[Person]:
        """Return every name and channel on record. Those who are one person share a `merged_id`."""
        with self._open().reading() as db:
            return people.read_people(db)

    def similar_people(self) -> "list[SimilarPair]":
        """Return the pairs who sound alike, and whom nobody has merged or told apart yet."""
        from curator.screening.similar import find_similar

        return find_similar(self._open()).pairs

    def merge(self, person: str, *others: str) -> None:
        """Record that the others are this same person."""
        from curator.people.changes import merge_people

        merge_people(self._open(), person, others)

    def unmerge(self, person: str) -> None:
        """Free this person, or else everyone who was merged into them."""
        from curator.people.changes import unmerge_person

        unmerge_person(self._open(), person)

    def tell_apart(self, person: str, other: str) -> None:
        """Record that two who sound alike are different people."""
        from curator.screening.similar import tell_apart

        tell_apart(self._open(), person, other)

    def transcribe(self, *, model: str | None = None) -> Mapping[str, Sequence[Transcript]]:
        """Write the machine transcripts that accepted clips lack, and return all of them by clip id."""
        from curator.screening.transcripts.stage import transcribe

        transcribed = transcribe(self._open(), model=model, reporter=self._reporter)
        _raise_for(transcribed.failures)
        return transcribed.transcripts

    def export(
        self,
        version: str,
        *,
        without: Several = (),
        formats: Several = (),
        audio: bool = True,
        transcripts: bool = False,
        settle: Mapping[str, str] | None = None,
    ) -> "Release":
        """Write what the auditors accepted to releases/VERSION. The keywords are the options of `curator export`."""
        from curator.release.export import export

        exported = export(
            self._open(),
            version,
            without=_several(without),
            formats=_several(formats),
            audio=audio,
            transcripts=transcripts,
            settle=settle,
            reporter=self._reporter,
        )
        _raise_for(exported.failures)
        return cast("Release", exported.release)

    def discard(self, version: str) -> None:
        """Delete a release that was never shared, with its scores, and free its people's splits."""
        from curator.release.discard import discard

        discard(self._open(), version, reporter=self._reporter)

    def withdraw(self, person: str, *, keep: Several = ()) -> "Withdrawn":
        """Delete a person for good, without asking. `keep` spares other people's clips that share their recording."""
        from curator.withdrawal.stage import withdraw

        withdrawn = withdraw(self._open(), person, keep=_several(keep), reporter=self._reporter)
        _raise_for(withdrawn.failures)
        return withdrawn

    def backup(self, destination: StrPath | None = None) -> Path:
        """Copy the catalog to a file or into a folder, by default the project's backups/."""
        return self._open().copy_catalog(fspath(destination) if destination else None)


def _several(given: Several) -> list[str]:
    return [given] if isinstance(given, str) else list(given)


def _name(clip: Clip | str) -> str:
    return clip if isinstance(clip, str) else clip.id


def _raise_for(failures: Sequence[Failure], stopped_by: CuratorError | None = None) -> None:
    """A script has nobody to read a note, so a failed item must not pass in silence."""
    if stopped_by:
        raise stopped_by
    if failures:
        raise BatchError(failures)
