"""Find, name and merge people. A channel is not a person, so several rows can stand for one."""

from sqlalchemy import Connection, func, or_, select, update
from sqlalchemy.dialects.sqlite import insert

from curator.catalog.schema.corpus import people
from curator.catalog.tombstones import is_withdrawn, person_keys
from curator.errors import CuratorError
from curator.rules import names
from curator.rules.records import Person

# The id that users and manifests see, for a query that joins `people`.
PERSON = func.coalesce(people.c.merged_into, people.c.id)


def read_people(db: Connection) -> list[Person]:
    """Return everyone, merged or not, in order of id."""
    return [Person(**row) for row in db.execute(select(people).order_by(people.c.id)).mappings()]


def person_named(db: Connection, name: str) -> str:
    """Return the person with this id or given name, who is created if new."""
    folded = names.folded(name)
    known = db.scalar(select(people.c.id).where(or_(people.c.id == folded, people.c.folded_name == folded)))
    if known:
        return known
    person_id = names.person_id(names.name_key(name))
    db.execute(insert(people).values(id=person_id, name=name.strip(), folded_name=folded).on_conflict_do_nothing())
    return person_id


def person_of_channel(db: Connection, channel_id: str, title: str | None) -> str:
    """Return the channel's person, who is created if new."""
    person_id = names.person_id(names.channel_key(channel_id))
    db.execute(insert(people).values(id=person_id, name=title, channel_id=channel_id).on_conflict_do_nothing())
    return person_id


def _matching(db: Connection, typed: str) -> str | None:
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
    if person_id := _matching(db, typed):
        return person_id
    raise CuratorError(f"Nobody is called `{typed}`.", "`curator people list` shows the ids and names.")


def known_or_new_person(db: Connection, typed: str) -> str:
    if not names.folded(typed):
        raise CuratorError("The name is empty.", "Give a name.")
    if is_withdrawn(db, *person_keys(typed)):
        raise CuratorError("That person was withdrawn from this project.", "Their recordings can't be used.")
    return _matching(db, typed) or person_named(db, typed)


def merged_id(db: Connection, person_id: str) -> str:
    return db.execute(select(PERSON).where(people.c.id == person_id)).scalar_one()


def members(db: Connection, person_id: str) -> list[str]:
    """Return every row that stands for the same person as this one."""
    return list(db.scalars(select(people.c.id).where(PERSON.is_(merged_id(db, person_id))).order_by(people.c.id)))


def splits_of(db: Connection, person_id: str) -> list[str]:
    return sorted(set(db.scalars(select(people.c.split).where(PERSON.is_(person_id), people.c.split.is_not(None)))))


def rename(db: Connection, person_id: str, name: str) -> None:
    folded = names.folded(name)
    if not folded:
        raise CuratorError("The name is empty.", "Give a name.")
    other = db.scalar(select(people.c.id).where(people.c.folded_name == folded, people.c.id != person_id))
    if other:
        hint = f"If they are one person, run `curator people merge {other} {person_id}`."
        raise CuratorError(f"{other} is already called `{name}`.", hint)
    db.execute(update(people).where(people.c.id == person_id).values(name=name.strip(), folded_name=folded))


def merge(db: Connection, kept_id: str, other_id: str) -> str:
    """Make two people one and return that id. Each row keeps its own split, so that export can see a clash."""
    kept = merged_id(db, kept_id)
    absorbed = people.c.id.in_(members(db, other_id)) & (people.c.id != kept)
    db.execute(update(people).where(absorbed).values(merged_into=kept))
    return kept


def unmerge(db: Connection, person_id: str) -> list[str]:
    """Free one merged row, or all that were merged into this one; return the ids set free."""
    merged = or_(people.c.id == person_id, people.c.merged_into == person_id) & people.c.merged_into.is_not(None)
    freed = list(db.scalars(select(people.c.id).where(merged).order_by(people.c.id)))
    db.execute(update(people).where(merged).values(merged_into=None))
    return freed
