"""Who must stay on one side: merged people, and people who share a recording, a channel or a name."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Member:
    """One row of the catalog's people."""

    id: str
    person: str  # after merges
    splits: frozenset[str] = frozenset()  # in which it, or a clip that is now its own, was released
    settled: str | None = None


@dataclass
class Group:
    members: list[Member] = field(default_factory=list)

    @property
    def id(self) -> str:
        return "g" + min(member.person for member in self.members)[1:]

    @property
    def people(self) -> list[str]:
        return sorted({member.person for member in self.members})

    @property
    def released_in(self) -> set[str]:
        return {split for member in self.members for split in member.splits}

    @property
    def sides(self) -> set[str]:
        """The splits that have a claim on it: none when it is new, several when the user must settle it."""
        if len(self.released_in) < 2:
            return self.released_in
        return {split for member in self.members for split in ([member.settled] if member.settled else member.splits)}


def form_groups(members: Iterable[Member], links: Iterable[tuple[str, str]]) -> dict[str, Group]:
    """Return each member's group by its id. A link joins two people, by their ids after merges."""
    leaders: dict[str, str] = {}
    for first, second in links:
        low, high = sorted([_leader(leaders, first), _leader(leaders, second)])
        if low != high:
            leaders[high] = low
    by_leader: dict[str, Group] = defaultdict(Group)
    groups = {}
    for member in members:
        groups[member.id] = by_leader[_leader(leaders, member.person)]
        groups[member.id].members.append(member)
    return groups


def distinct(groups: Mapping[str, Group]) -> list[Group]:
    return [group for member, group in groups.items() if member == group.members[0].id]


def _leader(leaders: Mapping[str, str], person: str) -> str:
    while person in leaders:
        person = leaders[person]
    return person
