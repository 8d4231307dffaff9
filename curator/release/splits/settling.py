"""When people who were released in different splits turn out to be one, the user chooses the split that stays."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from curator.errors import CuratorError
from curator.release.schema import SPLITS
from curator.release.splits.groups import Group, by_member


def settlements_for(groups: Iterable[Group], chosen: Mapping[str, str]) -> dict[str, str]:
    """Extend the split that was chosen for a member to their whole group."""
    group_of = by_member(groups)
    settlements: dict[str, str] = {}
    for member_id, split in chosen.items():
        group = settled(group_of[member_id], settlements)
        if split not in group.splits or len(group.released_in) < 2:
            where = " and ".join(sorted(group.splits)) or "no release yet"
            hint = "--settle only chooses between the splits that a merge or a copy has joined."
            raise CuratorError(f"{member_id} is in {where}, and can't be settled in {split}.", hint)
        settlements |= {member.id: split for member in group.members}
    return settlements


def settled(group: Group, settlements: Mapping[str, str]) -> Group:
    return Group(tuple(replace(each, settled=settlements.get(each.id, each.settled)) for each in group.members))


def fixed_splits(groups: Sequence[Group]) -> dict[str, str]:
    """Return the split of each group that was released, or refuse if one is in several."""
    if not (clashing := [group for group in groups if len(group.splits) > 1]):
        return {group.id: split for group in groups for split in group.splits}
    lines = ["One voice was released in more than one split:"]
    for group in clashing:
        cause = "were merged" if len(group.people) == 1 else "share a recording, a channel or a name"
        placed = [f"{each.id} ({', '.join(sorted(each.splits))})" for each in group.members if each.splits]
        lines.append(f"  {' and '.join(placed)} {cause if len(placed) > 1 else 'has clips in each'}.")
    options = " ".join(f"--settle {group.people[0]}={min(group.splits, key=SPLITS.index)}" for group in clashing)
    hint = (
        f"Choose the split that stays, as in `{options}`: clips released in the other split are then left out. "
        "If a merge was a mistake, run `curator people unmerge PERSON`. "
        "If that release was never shared, `curator discard VERSION` frees its people."
    )
    raise CuratorError("\n".join(lines), hint)
