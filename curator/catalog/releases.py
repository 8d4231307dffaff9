"""What has been released, and on which side."""

from collections.abc import Iterable, Mapping
from typing import Any

from sqlalchemy import Connection, Row, select, update
from sqlalchemy.dialects.sqlite import insert

from curator.catalog.people import PERSON
from curator.catalog.schema.corpus import clips, license_evidence, people
from curator.catalog.schema.release import release_clips, releases, settlements
from curator.catalog.schema.screening import fingerprints
from curator.rules.licenses import license_terms


def recorded_releases(db: Connection) -> dict[str, Row[Any]]:
    """Return the releases by version, oldest first."""
    return {row.version: row for row in db.execute(select(releases).order_by(releases.c.created_at))}


def released_clips(db: Connection) -> list[Row[Any]]:
    """Return each clip's place in each release, with the `person_id` that it has now."""
    return list(db.execute(select(release_clips, clips.c.person_id).join(clips)))


def people_with_sides(db: Connection) -> list[Row[Any]]:
    """Return each row with its `person` after merges and the side on which it was `settled`."""
    columns = people, PERSON.label("person"), settlements.c.split.label("settled")
    return list(db.execute(select(*columns).select_from(people.outerjoin(settlements))))


def supporting_evidence(db: Connection) -> dict[str, Row[Any]]:
    """Return, for each accepted clip, the last check that found its licence. A check outranks the user's word."""
    query = select(clips.c.id.label("clip_id"), clips.c.license.label("shipped_under"), license_evidence)
    query = query.join_from(clips, license_evidence, license_evidence.c.source_id == clips.c.source_id)
    query = query.where(clips.c.approved.is_not(None), license_evidence.c.available)
    rows = db.execute(query.order_by(license_evidence.c.method != "stated", license_evidence.c.id))
    return {row.clip_id: row for row in rows if _same_terms(row.license, row.shipped_under)}


def _same_terms(first: str | None, second: str | None) -> bool:
    return first is not None and second is not None and license_terms(first) == license_terms(second)


def record_release(
    db: Connection, version: str, created_at: str, manifest_sha256: str, placed: Iterable[Mapping[str, Any]]
) -> None:
    """Keep a release with its rows of `release_clips`, and tie their people to those splits."""
    row = {"version": version, "created_at": created_at, "manifest_sha256": manifest_sha256}
    db.execute(insert(releases).values(row).on_conflict_do_nothing())
    whose = select(clips.c.id, clips.c.person_id, PERSON.label("person")).outerjoin(people)
    owners = {row.id: row for row in db.execute(whose.where(clips.c.sha256.is_not(None)))}
    known = set(db.scalars(select(release_clips.c.clip_id).filter_by(version=version)))
    for place in placed:
        if place["clip_id"] not in known and (owner := owners.get(place["clip_id"])):
            db.execute(insert(release_clips), {"version": version, **place})
            tie_people(db, dict.fromkeys([owner.person_id, owner.person], place["split"]))


def tie_people(db: Connection, sides: Mapping[str, str]) -> None:
    """Give a split to those of these people who are in the catalog and have none."""
    for split in set(sides.values()):
        ids = [person_id for person_id, side in sides.items() if side == split]
        db.execute(update(people).where(people.c.id.in_(ids), people.c.split.is_(None)).values(split=split))


def record_settlements(db: Connection, sides: Mapping[str, str]) -> None:
    for person_id, split in sides.items():
        statement = insert(settlements).values(person_id=person_id, split=split)
        db.execute(statement.on_conflict_do_update(index_elements=["person_id"], set_={"split": split}))


def fingerprint_of(db: Connection, clip_id: str) -> bytes | None:
    return db.scalar(select(fingerprints.c.packed).where(fingerprints.c.clip_id == clip_id))
