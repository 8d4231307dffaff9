"""A project folder: its settings, its catalog and where its files go."""

import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import Self

from curator import settings
from curator.audio.store import AudioStore
from curator.backups import Backups
from curator.catalog import Transaction, migrate, tombstones
from curator.catalog.engine import Catalog
from curator.catalog.project import ProjectRow, adopt_rules, create_project, keep_settings, read_project
from curator.errors import CuratorError
from curator.files import replacing
from curator.reporting import SILENT, Reporter
from curator.rules.consensus import State
from curator.text import counted

CATALOG_NAME = "catalog.db"
BACKUP_LOCK = "backup"
INTERIM_BACKUP_SECONDS = 5.0


class NoProject(CuratorError):
    """The folder is not a project, nor inside one."""


class ProjectFolder:
    def __init__(self, root: Path, reporter: Reporter = SILENT) -> None:
        """Open the project, bringing its catalog in line with this version and with its criteria."""
        self.root = root.resolve()
        self.audio = self.root / "audio"
        self.store = AudioStore(self.audio)
        self.releases = self.root / "releases"
        self.backups = self.root / "backups"
        self.cache = self.root / "cache"  # anything here can be made again
        self.locks = self.root / ".locks"
        self.withdrawn = self.root / "withdrawn.json"
        self.settings = settings.load_settings(self.root / settings.FILE_NAME)
        self.catalog = Catalog(self.root / CATALOG_NAME)
        self.reading, self.writing = self.catalog.reading, self.catalog.writing
        if not self.catalog.path.exists():
            hint = "Copy the newest file in backups/ to its place, or run `curator init` here to start an empty one."
            raise CuratorError(f"The catalog {self.catalog.path} is missing.", hint)
        migrate.bring_up_to_date(self.catalog, self.backups)
        with self.reading() as db:
            stored = read_project(db)
            forgotten = tombstones.only_in_copy(db, self.withdrawn)
        self.id = stored.id
        if forgotten:
            with self.writing() as db:
                tombstones.add_digests(db, forgotten)
            reporter.note(
                "This catalog is older than a withdrawal. They stay barred; `curator withdraw` deletes them again."
            )
        self._follow_settings(stored, reporter)

    def _follow_settings(self, stored: ProjectRow, reporter: Reporter) -> None:
        text = (self.root / settings.FILE_NAME).read_text("utf-8-sig")
        rules = self.settings.rubric, self.settings.review.min_seconds
        new_rules = rules != (stored.rubric, stored.min_seconds)
        if not new_rules and (text == stored.settings or not os.access(self.root, os.W_OK)):
            return
        with self.writing() as db:
            keep_settings(db, text)
            moved = adopt_rules(db, *rules) if new_rules else {}
        for state, count in moved.items():
            cause = "The criteria" if rules[0] != stored.rubric else "`min_seconds`"
            outcome = "pending again" if state is State.PENDING else f"now {state}"
            clips = counted(count, "decided clip is", "decided clips are")
            reporter.note(f"{cause} changed: {clips} {outcome}. Taking the edit back restores the verdicts.")

    @classmethod
    def create(cls, root: Path, reporter: Reporter = SILENT) -> Self:
        """Make a project in the folder, or the part of one that is lost. Whatever is already there is kept."""
        catalog_path, settings_path = root / CATALOG_NAME, root / settings.FILE_NAME
        if catalog_path.exists() and settings_path.exists():
            raise CuratorError(f"{root} is already a project.", "Use it as it is, or name another folder.")
        (root / "audio").mkdir(parents=True, exist_ok=True)
        (root / "releases").mkdir(exist_ok=True)
        if not settings_path.exists():
            text = _lost_settings(root, reporter) if catalog_path.exists() else settings.TEMPLATE.read_text("utf-8")
            with replacing(settings_path) as scratch:
                scratch.write_text(text, "utf-8")
        if not catalog_path.exists():
            with replacing(catalog_path) as scratch:
                catalog = Catalog(scratch)
                migrate.upgrade(catalog)
                with catalog.writing() as db:
                    create_project(db)
        return cls(root, reporter)

    @contextmanager
    def changing(self) -> Iterator[Transaction]:
        """Give a write transaction for a change that a person made, with a backup before it and one after."""
        self.back_up(changed=False)
        with self.writing() as db:
            yield db
        self.back_up()

    def back_up(self, *, changed: bool = True) -> None:
        """Make an automatic backup. Before a change, say that nothing has `changed`: there may be one already."""
        with self.in_turn(BACKUP_LOCK):
            Backups(self.catalog, self.backups, self.id).automatic(changed=changed)

    @contextmanager
    def backing_up(self, has_changed: Callable[[], bool]) -> Iterator[None]:
        """Keep a recent backup behind a long job, which may be killed, and make a lasting one at its end."""
        ended, interim = threading.Event(), None

        def keep_up() -> None:
            nonlocal interim
            took = 0.0
            # A copy holds up writers, so a large catalog is copied for no more than a hundredth of the time.
            while not ended.wait(max(INTERIM_BACKUP_SECONDS, 100 * took)):
                if has_changed():
                    with suppress(CuratorError, OSError), self.in_turn(BACKUP_LOCK):  # the last backup reports it
                        began = time.monotonic()
                        interim = Backups(self.catalog, self.backups, self.id).interim(interim)
                        took = time.monotonic() - began

        keeper = threading.Thread(target=keep_up, daemon=True)
        keeper.start()
        try:
            yield
        finally:
            ended.set()
            keeper.join()
            if has_changed():
                self.back_up()
            if interim:
                with self.in_turn(BACKUP_LOCK):  # a withdrawal may be cleaning it
                    interim.unlink(missing_ok=True)

    def copy_catalog(self, destination: str | Path | None = None) -> Path:
        """Write a backup that is kept for good: a file, or a dated one in a folder."""
        is_folder = not destination or str(destination).endswith(("/", os.sep))
        with self.in_turn(BACKUP_LOCK):
            backups = Backups(self.catalog, self.backups, self.id)
            return backups.copy(Path(destination or self.backups), is_folder=is_folder)

    def in_turn(self, job: str) -> AbstractContextManager[object]:
        """Wait until no other command is doing this short job."""
        from filelock import FileLock

        return FileLock(self.locks / job)

    @contextmanager
    def exclusive(self, job: str) -> Iterator[None]:
        """Refuse to do the same job twice at once. The system frees the lock of a killed process."""
        from filelock import FileLock, Timeout

        lock = FileLock(self.locks / job)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            raise CuratorError(f"Another command is doing this project's {job}.", "Wait for it to end.") from None
        try:
            yield
        finally:
            lock.release()


def _lost_settings(root: Path, reporter: Reporter) -> str:
    """Return the catalog's copy of the settings. The defaults would let in clips that its own criteria keep out."""
    catalog = Catalog(root / CATALOG_NAME)
    migrate.bring_up_to_date(catalog, root / "backups")
    with catalog.reading() as db:
        stored = read_project(db)
    if stored.settings:
        reporter.note(f"{settings.FILE_NAME} was lost. It is back as the catalog last saw it.")
        return stored.settings
    reporter.note(f"{settings.FILE_NAME} was lost. The criteria are back, but check their wording and all the rest.")
    return settings.template_with(stored.rubric, stored.min_seconds)


def find_root(folder: Path | None) -> Path:
    """Return the named project folder, or else the nearest one from the current folder upward."""
    for candidate in [folder] if folder else [Path.cwd(), *Path.cwd().parents]:
        if (candidate / settings.FILE_NAME).is_file():
            return candidate
    place = folder or "this folder or above it"
    raise NoProject(f"There is no {settings.FILE_NAME} in {place}.", "Run `curator init DIR`, or pass `-C DIR`.")
