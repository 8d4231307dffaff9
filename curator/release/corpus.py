"""Read from the catalog, at one moment, everything that a release is made of."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from sqlalchemy import Connection, Row

from curator.catalog import releases
from curator.catalog.clips import select_clips
from curator.catalog.copies import all_copies
from curator.catalog.schema.corpus import clips
from curator.release.groups import Member
from curator.release.plan import Corpus
from curator.release.trimming import Cut, Overlap


@dataclass(frozen=True)
class Snapshot:
    corpus: Corpus
    clips: dict[str, Row[Any]]  # those with audio
    evidence: dict[str, Row[Any]]


def take_snapshot(db: Connection) -> Snapshot:
    rows = {row.id: row for row in db.execute(select_clips().where(clips.c.sha256.is_not(None)).order_by(clips.c.id))}
    cuts = [
        Cut(row.id, row.language, row.person_id, row.person, row.samples, [*map(tuple, row.approved)], row.published_at)
        for row in rows.values()
        if row.approved
    ]
    released = releases.released_clips(db)
    held: dict[str, set[str]] = {}
    for place in released:
        held.setdefault(place.person_id, set()).add(place.split)
    members = [
        Member(row.id, row.person, frozenset(held.get(row.id, set()) | {row.split} - {None}), row.settled)
        for row in releases.people_with_sides(db)
    ]
    corpus = Corpus(
        cuts,
        members,
        overlaps=[*(Overlap(*copy) for copy in all_copies(db)), *_twins(rows.values())],
        people={row.id: row.person for row in rows.values() if row.person},
        released={place.clip_id: place.split for place in released},
    )
    return Snapshot(corpus, rows, releases.supporting_evidence(db))


def _twins(rows: Iterable[Row[Any]]) -> Iterator[Overlap]:
    """Link clips with the very same samples, which need no fingerprint and may be too plain to have one."""
    by_hash: dict[str, list[Row[Any]]] = {}
    for row in rows:
        by_hash.setdefault(row.sha256, []).append(row)
    for twins in by_hash.values():
        yield from (Overlap(first.id, second.id, 0, first.samples, 0) for first, second in combinations(twins, 2))
