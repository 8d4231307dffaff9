"""Keep people who sound alike in one split, until someone says that they differ."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from curator.release.schema import SPLITS
from curator.release.splits.groups import join


@dataclass(frozen=True)
class Joined:
    leaders: dict[str, str]  # each group that joins another, to the lowest id among those it joins
    ambiguous: set[str]  # new groups that sound like people in two splits, so that neither is safe


def join_similar(pairs: Collection[tuple[str, str]], fixed: Mapping[str, str]) -> Joined:
    """Join these pairs of groups, except where that would move one from the split that it is `fixed` in."""
    clusters = join(pair for pair in pairs if fixed.keys().isdisjoint(pair))
    claims: dict[str, set[str]] = defaultdict(set)
    for pair in pairs:
        for new, old in (pair, pair[::-1]):
            if new not in fixed and old in fixed:
                claims[clusters.get(new, new)].add(fixed[old])

    def splits(group: str) -> set[str]:
        return {fixed[group]} if group in fixed else claims[clusters.get(group, group)]

    leaders = join(pair for pair in pairs if len(splits(pair[0]) | splits(pair[1])) < 2)
    return Joined(leaders, {group for pair in pairs for group in pair if len(splits(group)) > 1})


def held_back(pairs: Collection[tuple[str, str]], fixed: Mapping[str, str]) -> set[str]:
    """Of each pair that earlier releases have parted, name the group that is scored, or else the one in `test`.

    Leaving that one out also protects the scores of models that learned from an earlier release.
    """
    parted = (pair for pair in pairs if fixed.keys() >= set(pair) and fixed[pair[0]] != fixed[pair[1]])
    order: dict[str, int] = {split: place for place, split in enumerate(SPLITS)}
    return {max(pair, key=lambda group: order[fixed[group]]) for pair in parted}
