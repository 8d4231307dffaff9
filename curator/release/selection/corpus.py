"""The clips with audio, their people and all that links them, as the catalog has them at one moment."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

from curator.catalog import Transaction, releases
from curator.catalog.clips import clips_with_audio
from curator.catalog.people import read_people
from curator.release.splits.groups import Group, Member, form_groups
from curator.rules.copies import Overlap
from curator.rules.names import folded
from curator.rules.records import Clip, Person
from curator.screening.copies import read_overlaps


@dataclass(frozen=True)
class Corpus:
    clips: Mapping[str, Clip]
    members: Sequence[Member]
    overlaps: Sequence[Overlap]
    released: Mapping[str, str]  # each clip that was ever released, to its split
    namesakes: Sequence[tuple[str, str]] = ()  # people who, by a channel or a name, are probably one

    @property
    def accepted(self) -> list[Clip]:
        return [clip for clip in self.clips.values() if clip.approved]

    def taking_part(self) -> set[str]:
        """Return the people who are in a release, or who may be in the next."""
        accepted = {clip.person for clip in self.accepted if clip.person}
        return accepted | {member.person for member in self.members if member.splits}

    def groups(self) -> list[Group]:
        """Join people who share a recording, and namesakes. A compiler with no accepted clip joins nobody."""
        taking_part = self.taking_part()
        people = {clip.id: clip.person for clip in self.clips.values() if clip.person}
        pairs = [(people.get(each.clip, ""), people.get(each.other, "")) for each in self.overlaps]
        return form_groups(self.members, [pair for pair in (*pairs, *self.namesakes) if taking_part.issuperset(pair)])


def read_corpus(db: Transaction) -> Corpus:
    clips = {clip.id: clip for clip in clips_with_audio(db)}
    everyone, released, settled = read_people(db), releases.released_clips(db), releases.settled_splits(db)
    splits: dict[str | None, set[str]] = defaultdict(set, {each.id: {each.split} for each in everyone if each.split})
    for place in released:
        splits[place.person_id].add(place.split)
    return Corpus(
        clips,
        [Member(each.id, each.merged_id, frozenset(splits[each.id]), settled.get(each.id)) for each in everyone],
        overlaps=[*read_overlaps(db), *_twins(clips.values())],
        released={place.clip_id: place.split for place in released},
        namesakes=list(_namesakes(clips.values(), everyone)),
    )


def _namesakes(clips: Collection[Clip], everyone: Sequence[Person]) -> Iterator[tuple[str, str]]:
    """Link a channel's own person to whoever was named on that channel, or is called as the channel is."""
    heard = {clip.person_id for clip in clips}
    channels = {each.channel_id: each for each in everyone if each.channel_id and each.id in heard}
    for clip in clips:
        if clip.person and clip.channel_id in channels:
            yield clip.person, channels[clip.channel_id].merged_id
    named = {each.folded_name: each.merged_id for each in everyone if each.folded_name}
    for channel_id, channel in channels.items():
        for name in {folded(channel.name or ""), folded(channel_id)} & named.keys():
            yield named[name], channel.merged_id


def _twins(clips: Iterable[Clip]) -> Iterator[Overlap]:
    """Link clips with the very same samples, which need no fingerprint and may be too plain to have one."""
    by_hash = defaultdict(list)
    for clip in clips:
        by_hash[clip.sha256].append(clip)
    for twins in by_hash.values():
        yield from (Overlap(first.id, second.id, 0, first.samples, 0) for first, second in combinations(twins, 2))
