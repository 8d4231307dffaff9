"""What has been released, in which split and under which labels."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from sqlalchemy import Connection, delete, select, update
from sqlalchemy.dialects.sqlite import insert

from curator.catalog.people import PERSON
from curator.catalog.schema.corpus import clips, license_evidence, people
from curator.catalog.schema.release import release_clips, release_labels, releases, settlements
from curator.catalog.schema.screening import fingerprints
from curator.rules.licenses import license_terms


class RecordedRelease(NamedTuple):
    version: str
    created_at: str
    manifest_sha256: str
    utterances_sha256: str | None  # None for a release that lists none


class Labels(NamedTuple):
    """What a release's manifest says of a clip."""

    language: str
    person_id: str | None
    license: str


class ReleasedClip(NamedTuple):
    version: str
    clip_id: str
    split: str
    samples: int
    wav_sha256s: Sequence[str]
    person_id: str | None = None  # whose clip it is now, before merges


class LicenseCheck(NamedTuple):
    checked_at: str
    method: str
    basis: str


def recorded_releases(db: Connection) -> dict[str, RecordedRelease]:
    """Return the releases by version, oldest first."""
    return {row.version: RecordedRelease(*row) for row in db.execute(select(releases).order_by(releases.c.created_at))}


def released_clips(db: Connection) -> list[ReleasedClip]:
    return [ReleasedClip(*row) for row in db.execute(select(release_clips, clips.c.person_id).join(clips))]


def labels_in(db: Connection, version: str) -> dict[str, Labels]:
    rows = db.execute(select(release_labels).filter_by(version=version))
    return {row.clip_id: Labels(row.language, row.person_id, row.license) for row in rows}


def settled_splits(db: Connection) -> dict[str, str]:
    return {row.person_id: row.split for row in db.execute(select(settlements))}


def supporting_evidence(db: Connection) -> dict[str, LicenseCheck]:
    """Return, for each accepted clip, the last check that found its licence. A check outranks the user's word."""
    query = select(clips.c.id.label("clip_id"), clips.c.license.label("shipped_under"), license_evidence)
    query = query.join_from(clips, license_evidence, license_evidence.c.source_id == clips.c.source_id)
    query = query.where(clips.c.approved.is_not(None), license_evidence.c.available)
    return {
        row.clip_id: LicenseCheck(row.checked_at, row.method, row.basis)
        for row in db.execute(query.order_by(license_evidence.c.method != "stated", license_evidence.c.id))
        if row.license and row.shipped_under and license_terms(row.license) == license_terms(row.shipped_under)
    }


def record_release(db: Connection, release: RecordedRelease, placed: Iterable[tuple[ReleasedClip, Labels]]) -> None:
    """Keep what the catalog lacks of a release, and tie its people to their splits."""
    db.execute(insert(releases).values(release._asdict()).on_conflict_do_nothing())
    whose = select(clips.c.id, clips.c.person_id, PERSON.label("person")).outerjoin(people)
    owners = {row.id: row for row in db.execute(whose.where(clips.c.sha256.is_not(None)))}
    everyone = set(db.scalars(select(people.c.id)))
    known = set(db.scalars(select(release_clips.c.clip_id).filter_by(version=release.version)))
    labelled = labels_in(db, release.version)
    ties: dict[str | None, str] = {}
    for place, labels in placed:
        ties[labels.person_id] = place.split
        if not (owner := owners.get(place.clip_id)):
            continue
        key = {"version": place.version, "clip_id": place.clip_id}
        if place.clip_id not in known:
            db.execute(insert(release_clips), {column.name: getattr(place, column.name) for column in release_clips.c})
            ties |= dict.fromkeys([owner.person_id, owner.person], place.split)
        if place.clip_id not in labelled:
            person_id = labels.person_id if labels.person_id in everyone else None
            db.execute(insert(release_labels), key | labels._replace(person_id=person_id)._asdict())
    for split in set(ties.values()):
        ids = [person_id for person_id, tied in ties.items() if tied == split]
        db.execute(update(people).where(people.c.id.in_(ids), people.c.split.is_(None)).values(split=split))


def forget_release(db: Connection, version: str) -> list[str]:
    """Delete a release's rows, and return the people whom no other release ties to a split."""
    theirs = _people_in(db, [version])
    db.execute(delete(releases).filter_by(version=version))
    remaining = list(recorded_releases(db))
    tied = set(db.scalars(select(people.c.id).where(people.c.split.is_not(None))))
    freed = sorted((tied & theirs if remaining else tied) - _people_in(db, remaining))
    db.execute(update(people).where(people.c.id.in_(freed)).values(split=None))
    db.execute(delete(settlements).where(settlements.c.person_id.in_(freed)))
    return freed


def _people_in(db: Connection, versions: Collection[str]) -> set[str]:
    """Return whom these releases name, and whose their clips are now."""
    now = select(clips.c.person_id, PERSON).select_from(release_clips.join(clips).join(people))
    then = select(release_labels.c.person_id).where(release_labels.c.version.in_(versions))
    rows = [*db.execute(now.where(release_clips.c.version.in_(versions))), *db.execute(then)]
    return {person for row in rows for person in row if person}


def record_settlements(db: Connection, splits: Mapping[str, str]) -> None:
    for person_id, split in splits.items():
        statement = insert(settlements).values(person_id=person_id, split=split)
        db.execute(statement.on_conflict_do_update(index_elements=["person_id"], set_={"split": split}))


def fingerprint_of(db: Connection, clip_id: str) -> bytes | None:
    return db.scalar(select(fingerprints.c.packed).where(fingerprints.c.clip_id == clip_id))
