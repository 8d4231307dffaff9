"""A project folder: its settings, its catalog and where its files go."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self
from uuid import uuid4

from sqlalchemy import insert, select

from curator import settings
from curator.catalog import migrate, states, tombstones
from curator.catalog.engine import Catalog
from curator.catalog.schema.corpus import project
from curator.errors import CuratorError
from curator.files import replacing
from curator.progress import say
from curator.text import counted

CATALOG_NAME = "catalog.db"


class NoProject(CuratorError):
    """The folder is not a project, nor inside one."""


class ProjectFolder:
    def __init__(self, root: Path) -> None:
        """Open the project, bringing its catalog in line with this version and with its criteria."""
        self.root = root.resolve()
        self.audio = self.root / "audio"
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
        rules = self.settings.rubric, self.settings.review.min_seconds
        with self.reading() as db:
            self.id: str = db.execute(select(project.c.id)).scalar_one()
            outdated = states.rules_differ(db, *rules)
            forgotten = tombstones.only_in_copy(db, self.withdrawn)
        if forgotten:
            with self.writing() as db:
                tombstones.bury_digests(db, forgotten)
            say("This catalog is older than a withdrawal. They stay barred; `curator withdraw` deletes them again.")
        if outdated:
            with self.writing() as db:
                reopened = states.adopt_rules(db, *rules)
            if reopened > 0:
                clips = counted(reopened, "decided clip is", "decided clips are")
                say(f"The criteria changed: {clips} pending again. Taking the edit back restores the verdicts.")

    @classmethod
    def create(cls, root: Path) -> Self:
        """Make a project in the folder. Settings that are already there are kept."""
        if (root / CATALOG_NAME).exists() and (root / settings.FILE_NAME).exists():
            raise CuratorError(f"{root} is already a project.", "Use it as it is, or name another folder.")
        (root / "audio").mkdir(parents=True, exist_ok=True)
        (root / "releases").mkdir(exist_ok=True)
        if not (root / settings.FILE_NAME).exists():
            with replacing(root / settings.FILE_NAME) as scratch:
                shutil.copyfile(settings.TEMPLATE, scratch)
        if not (root / CATALOG_NAME).exists():
            with replacing(root / CATALOG_NAME) as scratch:
                catalog = Catalog(scratch)
                migrate.upgrade(catalog)
                with catalog.writing() as db:
                    db.execute(insert(project).values(id=uuid4().hex, rubric={}, min_seconds=0))
        return cls(root)

    def audio_path(self, clip_id: str) -> Path:
        return self.audio / f"{clip_id}.wav"

    def back_up(self) -> None:
        """Renew the automatic backup. The id in its name keeps a fresh catalog from overwriting a lost one's."""
        from filelock import FileLock

        with FileLock(self.locks / "backup"):
            self.catalog.copy_to(self.backups / f"automatic-{self.id[:8]}.db")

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


def find_root(folder: Path | None) -> Path:
    """Return the named project folder, or else the nearest one from the current folder upward."""
    for candidate in [folder] if folder else [Path.cwd(), *Path.cwd().parents]:
        if (candidate / settings.FILE_NAME).is_file():
            return candidate
    place = folder or "this folder or above it"
    raise NoProject(f"There is no {settings.FILE_NAME} in {place}.", "Run `curator init DIR`, or pass `-C DIR`.")
