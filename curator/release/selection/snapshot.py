"""Read from the catalog, at one moment, everything that a release is made of."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from sqlalchemy import Connection, Row

from curator.catalog import releases
from curator.catalog.clips import select_clips
from curator.catalog.copies import all_copies
from curator.catalog.schema.corpus import clips
from curator.release.selection.plan import Corpus
from curator.release.selection.trimming import Cut, Overlap
from curator.release.splits.groups import Member
from curator.rules.names import folded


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
    everyone = releases.people_with_sides(db)
    members = [
        Member(row.id, row.person, frozenset(held.get(row.id, set()) | {row.split} - {None}), row.settled)
        for row in everyone
    ]
    corpus = Corpus(
        cuts,
        members,
        overlaps=[*(Overlap(*copy) for copy in all_copies(db)), *_twins(rows.values())],
        people={row.id: row.person for row in rows.values() if row.person},
        released={place.clip_id: place.split for place in released},
        namesakes=list(_namesakes(list(rows.values()), everyone)),
    )
    return Snapshot(corpus, rows, releases.supporting_evidence(db))


def _namesakes(rows: Sequence[Row[Any]], everyone: Sequence[Row[Any]]) -> Iterator[tuple[str, str]]:
    """Link a channel's own person to whoever was named on that channel, or is called as the channel is."""
    heard = {row.person_id for row in rows}
    channels = {each.channel_id: each for each in everyone if each.channel_id and each.id in heard}
    yield from ((row.person, channels[row.channel_id].person) for row in rows if row.channel_id in channels)
    named = {each.folded_name: each.person for each in everyone if each.folded_name}
    for channel in channels.values():
        for name in {folded(channel.name or ""), folded(channel.channel_id)} & named.keys():
            yield named[name], channel.person


def _twins(rows: Iterable[Row[Any]]) -> Iterator[Overlap]:
    """Link clips with the very same samples, which need no fingerprint and may be too plain to have one."""
    by_hash: dict[str, list[Row[Any]]] = {}
    for row in rows:
        by_hash.setdefault(row.sha256, []).append(row)
    for twins in by_hash.values():
        yield from (Overlap(first.id, second.id, 0, first.samples, 0) for first, second in combinations(twins, 2))
