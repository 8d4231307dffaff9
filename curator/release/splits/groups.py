"""Who must stay in one split: merged people, and people who share a recording, a channel or a name."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property


@dataclass(frozen=True)
class Member:
    """A person as first recorded, with the splits that have a claim on them."""

    id: str
    person: str  # after merges
    splits: frozenset[str] = frozenset()  # in which it, or a clip that is now its own, was released
    settled: str | None = None


@dataclass(frozen=True)
class Group:
    members: tuple[Member, ...]

    @cached_property
    def id(self) -> str:
        return "g" + self.people[0][1:]

    @cached_property
    def people(self) -> list[str]:
        return sorted({member.person for member in self.members})

    @property
    def released_in(self) -> set[str]:
        return {split for member in self.members for split in member.splits}

    @property
    def splits(self) -> set[str]:
        """The splits that have a claim on it: none when it is new, several when the user must settle it."""
        if len(self.released_in) < 2:
            return self.released_in
        return {split for member in self.members for split in ([member.settled] if member.settled else member.splits)}


def form_groups(members: Iterable[Member], links: Iterable[tuple[str, str]]) -> list[Group]:
    """Group the members. A link joins two people, by their ids after merges."""
    leaders = join(links)
    by_leader = defaultdict(list)
    for member in members:
        by_leader[leaders.get(member.person, member.person)].append(member)
    return [Group(tuple(group)) for group in by_leader.values()]


def by_member(groups: Iterable[Group]) -> dict[str, Group]:
    return {member.id: group for group in groups for member in group.members}


def join(links: Iterable[tuple[str, str]]) -> dict[str, str]:
    """Map each linked id to the lowest one that it is connected with. That one is left out."""
    leaders: dict[str, str] = {}

    def leader(name: str) -> str:
        while name in leaders:
            name = leaders[name]
        return name

    for link in links:
        low, high = sorted(map(leader, link))
        if low != high:
            leaders[high] = low
    return {name: leader(name) for name in leaders}
