"""Withdraw a person: find them, ask, and erase them."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from functools import partial

from curator.catalog import tombstones
from curator.errors import CuratorError
from curator.project import BACKUP_LOCK, ProjectFolder
from curator.release import ledger
from curator.release.caches import no_baseline_running
from curator.release.leaks import mark_leaks
from curator.reporting import SILENT, Reporter
from curator.review.packets.packing import PACKET_LOCK
from curator.screening.stage import screen
from curator.withdrawal.erase import erase
from curator.withdrawal.find import find_in_catalog, person_meant, spared_before
from curator.withdrawal.folder import find_on_disk, mentions
from curator.withdrawal.records import Preview, Withdrawn


class DeclinedError(CuratorError):
    """The answer was no."""

    def __init__(self, person: str) -> None:
        super().__init__("Nothing was deleted.")
        self.person = person


def withdraw(
    project: ProjectFolder,
    person: str,
    *,
    keep: Collection[str] = (),
    show: Callable[[Preview], None] = lambda _: None,
    ask: Callable[[], bool] | None = None,
    reporter: Reporter = SILENT,
) -> Withdrawn:
    """Remove a person from the project, its backups and its releases, and bar them.

    `show` is given what will go, and then `ask`, if there is one, may decline. `keep` spares other people's copies.
    For someone who is gone already, it clears what has turned up in the project since.
    """
    with project.exclusive(ledger.LOCK):
        with project.reading() as db:
            person_id = person_meant(db, person)
            begun = person_id and tombstones.is_withdrawn(db, person_id)
        ledger.recover(project, reporter)
        spared = spared_before(project, person_id) if person_id and begun else set()
        if person_id and not begun:  # later, their audio may be gone already
            screen(project, checks=["copies", "voice"], reporter=reporter)
        find = partial(_find, project, person_id, keep, spared)
        agreed = find() if ask else None
        if ask and agreed and not agreed.is_empty:
            show(agreed)
            if not ask():
                raise DeclinedError(agreed.catalog.person or person)
        with _nothing_being_copied(project):
            found = find()
            if agreed:
                _refuse_if_wider(found, agreed)
            elif not found.is_empty:
                show(found)
            failures = erase(project, found, reporter)
        project.back_up()
        mark_leaks(project)
    for failure in failures:
        reporter.failure(*failure)
    return Withdrawn(
        found.catalog.person,
        tuple(sorted(found.catalog.clip_ids | found.disk.released_clips)),
        tuple(found.disk.releases),
        tuple(found.catalog.sound_alike),
        tuple(found.out_of_reach),
        tuple(mentions(project, found.catalog.names | found.catalog.credits)),
        tuple(failures),
    )


def _find(project: ProjectFolder, person_id: str | None, keep: Collection[str], spared: set[str]) -> Preview:
    with project.reading() as db:
        catalog = find_in_catalog(db, person_id, keep, spared)
    return Preview(catalog, find_on_disk(project, catalog))


@contextmanager
def _nothing_being_copied(project: ProjectFolder) -> Iterator[None]:
    """Hold back all that could copy them from behind the search. Nobody is held back while a question is open."""
    with project.in_turn(PACKET_LOCK), project.in_turn(BACKUP_LOCK), no_baseline_running(project):
        yield


def _refuse_if_wider(found: Preview, agreed: Preview) -> None:
    """New backups and packets go without a second question. Other people and more audio do not."""
    recorded = {clip.id for clip in found.catalog.clips if clip.sha256}
    same_people = found.catalog.person_ids == agreed.catalog.person_ids and found.is_empty == agreed.is_empty
    if not same_people or not recorded <= agreed.catalog.clip_ids:
        raise CuratorError(
            "What would be deleted has changed while you were asked.", "Nothing was deleted. Run this again."
        )
