"""From the clips that passed the gate to what ships in which split. Nothing here reads or writes."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from curator.errors import CuratorError
from curator.release.schema import SPLITS
from curator.release.selection import trimming
from curator.release.selection.trimming import Cut, LeftOut, Overlap
from curator.release.splits import assignment
from curator.release.splits.groups import Group, Member, distinct, form_groups
from curator.rules.languages import language_name
from curator.rules.spans import RATE
from curator.settings import Release
from curator.text import counted


@dataclass(frozen=True)
class Corpus:
    cuts: Sequence[Cut]  # every clip that the auditors accepted
    members: Sequence[Member]
    overlaps: Sequence[Overlap]
    people: Mapping[str, str]  # of each clip with audio, after merges
    released: Mapping[str, str]  # each clip that was ever released, to its split
    namesakes: Sequence[tuple[str, str]] = ()  # people who, by a channel or a name, are probably one

    def taking_part(self) -> set[str]:
        """Return the people who are in a release, or who may be in this one."""
        accepted = {cut.person for cut in self.cuts if cut.person}
        return accepted | {member.person for member in self.members if member.splits}

    def groups(self) -> dict[str, Group]:
        """Join people who share a recording, and namesakes. A compiler with no accepted clip joins nobody."""
        taking_part = self.taking_part()
        pairs = [(self.people.get(each.clip, ""), self.people.get(each.other, "")) for each in self.overlaps]
        return form_groups(self.members, [pair for pair in (*pairs, *self.namesakes) if taking_part.issuperset(pair)])


@dataclass(frozen=True)
class Placed:
    cut: Cut
    person: str
    group: str
    split: str


@dataclass(frozen=True)
class Plan:
    placed: list[Placed]
    left_out: list[LeftOut]
    settlements: dict[str, str]  # newly settled members, to their side


def make_plan(corpus: Corpus, settings: Release, settle: Mapping[str, str]) -> Plan:
    """Trim the corpus's cuts and place them. `settle` gives a side to members whose group is in two splits."""
    groups = corpus.groups()
    settlements = _settle(groups, settle)
    _refuse_clashes(distinct(groups))
    fixed = {group.id: side for group in distinct(groups) for side in group.sides}
    group_of = {cut.id: groups[cut.member].id for cut in corpus.cuts if cut.member}

    sides_now = {clip: fixed.get(groups[person].id) for clip, person in corpus.people.items()}
    stranded = {clip for clip, split in corpus.released.items() if sides_now.get(clip, split) != split}
    trimming.ship_copies_once(corpus.cuts, corpus.overlaps, stranded)
    by_person = defaultdict(list)
    for cut in corpus.cuts:
        by_person[cut.person].append(cut)
    for cuts in by_person.values() if settings.max_minutes_a_person else ():
        trimming.cap_person(cuts, round((settings.max_minutes_a_person or 0) * 60 * RATE))
    times: dict[str, Counter[str]] = defaultdict(Counter)
    for cut in corpus.cuts:
        trimming.drop_slivers(cut)
        if cut.kept:
            times[group_of[cut.id]][cut.language] += cut.kept_samples

    shares = [getattr(settings.shares, split) for split in SPLITS]
    sides = assignment.assign(times, fixed, shares, settings.seed) if times else {}
    shipping = [cut for cut in corpus.cuts if cut.kept]
    placed = [Placed(cut, str(cut.person), group_of[cut.id], sides[group_of[cut.id]]) for cut in shipping]
    placed.sort(key=lambda clip: (SPLITS.index(clip.split), clip.cut.language, clip.person, clip.cut.id))
    return Plan(placed, [part for cut in corpus.cuts for part in cut.left_out], settlements)


def refuse_short_languages(plan: Plan) -> None:
    """Name each language that some split would lack, with the number of people that would mend it."""
    by_language = defaultdict(list)
    for clip in plan.placed:
        by_language[clip.cut.language].append(clip)
    faults = {}
    for language, clips in sorted(by_language.items()):
        if empty := [split for split in SPLITS if all(clip.split != split for clip in clips)]:
            people, groups = len({clip.person for clip in clips}), len({clip.group for clip in clips})
            fault = f"  {language_name(language)} ({language}) has {counted(people, 'person', 'people')}"
            fault += f" and needs {len(empty)} more"
            if groups < people:
                fault += "; people who share a recording, a channel or a name count as one"
            if groups + len(empty) > len(SPLITS):
                fault += f"; earlier releases or their other languages keep them out of {' and '.join(empty)}"
            faults[language] = fault + "."
    if faults:
        options = " ".join(f"--without {language}" for language in faults)
        raise CuratorError(
            "\n".join(["Each language needs 3 people, one each for train, dev and test.", *faults.values()]),
            f"Have clips of more people accepted, or export the rest with `{options}`.",
        )


def _settle(groups: Mapping[str, Group], settle: Mapping[str, str]) -> dict[str, str]:
    settlements: dict[str, str] = {}
    for member_id, side in settle.items():
        group = groups[member_id]
        if side not in group.sides or len(group.released_in) < 2:
            where = " and ".join(sorted(group.sides)) or "no release yet"
            hint = "--settle only chooses between the splits that a merge or a copy has joined."
            raise CuratorError(f"{member_id} is in {where}, and can't be settled in {side}.", hint)
        group.members[:] = [replace(member, settled=side) for member in group.members]
        settlements |= {member.id: side for member in group.members}
    return settlements


def _refuse_clashes(groups: Iterable[Group]) -> None:
    if not (clashing := [group for group in groups if len(group.sides) > 1]):
        return
    lines = ["One voice was released in more than one split:"]
    for group in clashing:
        cause = "were merged" if len(group.people) == 1 else "share a recording, a channel or a name"
        placed = [f"{each.id} ({', '.join(sorted(each.splits))})" for each in group.members if each.splits]
        lines.append(f"  {' and '.join(placed)} {cause if len(placed) > 1 else 'has clips in each'}.")
    options = " ".join(f"--settle {group.people[0]}={min(group.sides, key=SPLITS.index)}" for group in clashing)
    hint = f"Choose the side that stays, as in `{options}`: clips released on the other side are then left out. "
    raise CuratorError("\n".join(lines), hint + "If a merge was a mistake, run `curator people unmerge PERSON`.")
