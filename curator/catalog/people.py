"""Find, name and merge people. A channel is not a person, so several rows can stand for one."""

import shlex
from itertools import count

from sqlalchemy import Connection, delete, func, or_, select, update
from sqlalchemy.dialects.sqlite import insert

from curator.catalog.schema.corpus import merges, people
from curator.catalog.tombstones import is_withdrawn, person_keys
from curator.errors import CuratorError, WithdrawnError
from curator.rules import names
from curator.rules.records import Person

# The id that users and manifests see, for a query that joins `people`.
PERSON = func.coalesce(people.c.merged_into, people.c.id)


def read_people(db: Connection) -> list[Person]:
    """Return everyone, merged or not, in order of id."""
    return [Person(**row) for row in db.execute(select(people).order_by(people.c.id)).mappings()]


def person_named(db: Connection, name: str) -> str:
    """Return the person with this id or given name, who is created if new."""
    return _named(db, name) or create_person(db, name)


def _named(db: Connection, name: str) -> str | None:
    folded = names.folded(name)
    return db.scalar(select(people.c.id).where(or_(people.c.id == folded, people.c.folded_name == folded)))


def create_person(db: Connection, name: str) -> str:
    """Make a new person. An earlier bearer of the name, renamed or withdrawn since, keeps the id that it gave."""
    folded = _free_name(db, name)
    candidates = (names.person_id(names.name_key(name) + f"\n{number}" * (number > 1)) for number in count(1))
    taken = select(people.c.id)
    person_id = next(each for each in candidates if not (db.scalar(taken.filter_by(id=each)) or is_withdrawn(db, each)))
    db.execute(insert(people).values(id=person_id, name=name.strip(), folded_name=folded))
    return person_id


def _free_name(db: Connection, name: str, bearer: str | None = None) -> str:
    folded = names.folded(name)
    if not folded:
        raise CuratorError("The name is empty.", "Give a name.")
    if (other := _named(db, name)) not in (None, bearer):
        hint = (
            f"If they are one person, run `curator people merge {other} {bearer}`." if bearer else "Use another name."
        )
        raise CuratorError(f"{other} is already called `{name}`.", hint)
    return folded


def refuse_withdrawn_name(db: Connection, typed: str) -> None:
    """A withdrawn person's name bars recordings until someone states that it now means another person."""
    bearer = _named(db, typed)
    if is_withdrawn(db, *([bearer] if bearer else person_keys(typed))):
        namesake = f"If this is someone else of that name, run `curator people add {shlex.quote(typed.strip())}` first."
        raise WithdrawnError("A person of that name was withdrawn.", f"Their recordings can't be used. {namesake}")


def person_of_channel(db: Connection, channel_id: str, title: str | None) -> str:
    """Return the channel's person, who is created if new."""
    person_id = names.person_id(names.channel_key(channel_id))
    db.execute(insert(people).values(id=person_id, name=title, channel_id=channel_id).on_conflict_do_nothing())
    return person_id


def matching_person(db: Connection, typed: str) -> str | None:
    folded = names.folded(typed)
    exact = or_(people.c.id == folded, people.c.folded_name == folded, people.c.channel_id == typed.strip())
    found = db.scalars(select(people.c.id).where(exact)).all()
    if not found:
        found = [row.id for row in db.execute(select(people)) if row.name and names.folded(row.name) == folded]
    if len(found) > 1:
        raise CuratorError(f"`{typed}` could be any of {', '.join(found)}.", "Use the id.")
    return found[0] if found else None


def find_person(db: Connection, typed: str) -> str:
    """Return the row, merged or not, that an id, a given name, a channel id or a channel title names."""
    if person_id := matching_person(db, typed):
        return person_id
    raise CuratorError(f"Nobody is called `{typed}`.", "`curator people list` shows the ids and names.")


def known_or_new_person(db: Connection, typed: str) -> str:
    refuse_withdrawn_name(db, typed)
    return matching_person(db, typed) or create_person(db, typed)


def merged_id(db: Connection, person_id: str) -> str:
    return db.execute(select(PERSON).where(people.c.id == person_id)).scalar_one()


def members(db: Connection, person_id: str) -> list[str]:
    """Return every row that stands for the same person as this one."""
    return list(db.scalars(select(people.c.id).where(PERSON.is_(merged_id(db, person_id))).order_by(people.c.id)))


def splits_of(db: Connection, person_id: str) -> list[str]:
    return sorted(set(db.scalars(select(people.c.split).where(PERSON.is_(person_id), people.c.split.is_not(None)))))


def rename(db: Connection, person_id: str, name: str) -> None:
    folded = _free_name(db, name, person_id)
    db.execute(update(people).where(people.c.id == person_id).values(name=name.strip(), folded_name=folded))


def merge(db: Connection, kept_id: str, *other_ids: str) -> str:
    """Make these people one and return that id. Each row keeps its own split, so that export can see a clash."""
    kept = merged_id(db, kept_id)
    for other in {merged_id(db, other_id) for other_id in other_ids} - {kept}:
        db.execute(insert(merges).values(person_id=other, kept_id=kept_id))
        db.execute(update(people).where(PERSON.is_(other)).values(merged_into=kept))
    return kept


def unmerge(db: Connection, person_id: str) -> list[str]:
    """Free one merged person, or else all who were merged into them, and return the ids set free.

    Those who were merged into a freed person stay with them.
    """
    parents = dict(db.execute(select(merges.c.person_id, merges.c.kept_id)).all())
    freed = [person_id] if person_id in parents else sorted(each for each in parents if parents[each] == person_id)
    db.execute(delete(merges).where(merges.c.person_id.in_(freed)))
    for member in members(db, person_id):
        root = member
        while root in parents and root not in freed:
            root = parents[root]
        db.execute(update(people).filter_by(id=member).values(merged_into=None if root == member else root))
    return freed
