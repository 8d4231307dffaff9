"""Say who is who: add, name, merge and unmerge people, and assign clips to them."""

from collections.abc import Sequence
from dataclasses import dataclass

from curator.catalog import clips, people
from curator.errors import CuratorError
from curator.project import ProjectFolder


@dataclass(frozen=True)
class Merged:
    person: str  # the id that they all have now
    changed: bool
    splits: list[str]  # those that earlier releases have them in; more than one is a leak


def add_person(project: ProjectFolder, name: str) -> str:
    with project.changing() as db:
        return people.create_person(db, name)


def rename_person(project: ProjectFolder, person: str, name: str) -> str:
    with project.changing() as db:
        person_id = people.find_person(db, person)
        people.rename(db, person_id, name)
    return person_id


def merge_people(project: ProjectFolder, person: str, others: Sequence[str]) -> Merged:
    with project.changing() as db:
        ids = [people.find_person(db, each) for each in (person, *others)]
        changed = len({people.merged_id(db, each) for each in ids}) > 1
        kept = people.merge(db, *ids)
        return Merged(kept, changed, people.splits_of(db, kept))


def unmerge_person(project: ProjectFolder, person: str) -> list[str]:
    """Free this person, or else all who were merged into them, and return the ids that are in use again."""
    with project.changing() as db:
        if freed := people.unmerge(db, people.find_person(db, person)):
            return freed
        raise CuratorError(f"`{person}` is not merged with anyone.", "`curator people list` shows everyone.")


def assign_clips(project: ProjectFolder, person: str, typed_clips: Sequence[str]) -> str:
    """Say who speaks in these clips, and return their id. A new name makes a new person."""
    with project.changing() as db:
        person_id = people.known_or_new_person(db, person)
        for typed in typed_clips:
            clips.update_clip(db, clips.find_clip(db, typed), person_id=person_id)
    return person_id
