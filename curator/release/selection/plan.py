"""From the clips that passed the gate to what ships in which split. Nothing here reads, writes or changes its input."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from curator.errors import CuratorError
from curator.release.schema import SPLITS
from curator.release.selection import trimming
from curator.release.selection.copies import RefusedSound, ship_copies_once
from curator.release.selection.corpus import Corpus
from curator.release.selection.trimming import LeftOut, Reason, Selection
from curator.release.splits import assignment, settling
from curator.release.splits.similar import held_back, join_similar
from curator.rules.languages import language_name
from curator.rules.records import Clip
from curator.rules.spans import RATE, Span, total_samples
from curator.settings import ReleaseSettings
from curator.text import counted

Pair = tuple[str, str]
SETTLE_PAIRS = "settle the pairs that `curator people similar` lists"


@dataclass(frozen=True)
class Placed:
    clip: Clip
    kept: Sequence[Span]
    group: str
    split: str

    @property
    def seconds(self) -> float:
        return total_samples(self.kept) / RATE


@dataclass(frozen=True)
class Plan:
    placed: list[Placed]
    selections: list[Selection]  # of every accepted clip, placed or not
    settlements: dict[str, str]  # newly settled members, to their split

    @property
    def left_out(self) -> list[LeftOut]:
        return [part for selection in self.selections for part in selection.left_out]


def make_plan(
    corpus: Corpus,
    gated: Sequence[Selection],
    refusals: Mapping[str, RefusedSound],
    similar: Iterable[Pair],
    settings: ReleaseSettings,
    settle: Mapping[str, str],
) -> Plan:
    """Trim the selections and place them. `settle` gives a split to members whose group is in two splits."""
    linked = corpus.groups()
    settlements = settling.settlements_for(linked, settle)
    fixed = settling.fixed_splits([settling.settled(group, settlements) for group in linked])
    group_of: dict[str | None, str] = {person: group.id for group in linked for person in group.people}
    splits_now = {clip.id: fixed.get(group_of[clip.person]) for clip in corpus.clips.values() if clip.person}
    left_behind = {clip for clip, split in corpus.released.items() if splits_now.get(clip, split) != split}

    alike = [(group_of[one], group_of[other]) for one, other in filter(corpus.taking_part().issuperset, similar)]
    joined = join_similar(alike, fixed)
    shipping = {group_of[each.clip.person] for each in gated if each.kept and each.clip.id not in left_behind}
    waiting = dict.fromkeys(joined.ambiguous, Reason.SIMILAR_VOICES)
    waiting |= dict.fromkeys(held_back([*filter(shipping.issuperset, alike)], fixed), Reason.SIMILAR_APART)
    why = {person: waiting[group] for person, group in group_of.items() if group in waiting}
    group_of = {person: joined.leaders.get(group, group) for person, group in group_of.items()}
    fixed = {joined.leaders.get(group, group): split for group, split in fixed.items()}

    selections = [it.emptied(why[it.clip.person], SETTLE_PAIRS) if it.clip.person in why else it for it in gated]
    selections = _capped(ship_copies_once(selections, corpus.overlaps, refusals, left_behind), settings)
    selections = sorted(map(trimming.drop_slivers, selections), key=lambda each: each.clip.id)
    placed = _place([each for each in selections if each.kept], group_of, fixed, settings)
    return Plan(placed, selections, settlements)


def _capped(selections: list[Selection], settings: ReleaseSettings) -> list[Selection]:
    if not settings.max_minutes_a_person:
        return selections
    by_person = defaultdict(list)
    for selection in selections:
        by_person[selection.clip.person].append(selection)
    cap = round(settings.max_minutes_a_person * 60 * RATE)
    return [each for theirs in by_person.values() for each in trimming.cap_person(theirs, cap)]


def _place(
    shipping: Sequence[Selection],
    group_of: Mapping[str | None, str],
    fixed: Mapping[str, str],
    settings: ReleaseSettings,
) -> list[Placed]:
    times: dict[str, Counter[str]] = defaultdict(Counter)
    for each in shipping:
        times[group_of[each.clip.person]][each.clip.language] += each.samples
    shares = [getattr(settings.shares, split) for split in SPLITS]
    splits = assignment.assign(times, fixed, shares, settings.seed) if times else {}
    placed = [Placed(each.clip, each.kept, group := group_of[each.clip.person], splits[group]) for each in shipping]
    return sorted(placed, key=lambda it: (SPLITS.index(it.split), it.clip.language, it.clip.person, it.clip.id))


def refuse_incomplete(plan: Plan) -> None:
    """Name each language that some split would lack, with the number of people that would mend it."""
    if not plan.placed:
        causes = "; ".join(sorted({part.reason for part in plan.left_out}))
        raise CuratorError(f"Every accepted clip is left out ({causes}).", "Mend those causes, and export again.")
    by_language = defaultdict(list)
    for each in plan.placed:
        by_language[each.clip.language].append(each)
    faults = {}
    for language, placed in sorted(by_language.items()):
        if empty := [split for split in SPLITS if all(each.split != split for each in placed)]:
            people, groups = len({each.clip.person for each in placed}), len({each.group for each in placed})
            fault = f"  {language_name(language)} ({language}) has {counted(people, 'person', 'people')}"
            fault += f" and needs {len(empty)} more"
            if groups < people:
                fault += "; people who share a recording, a channel or a name count as one"
                fault += ", as do the unsettled pairs of `curator people similar`"
            if groups + len(empty) > len(SPLITS):
                fault += f"; earlier releases or their other languages keep them out of {' and '.join(empty)}"
            faults[language] = fault + "."
    if faults:
        options = " ".join(f"--without {language}" for language in faults)
        hint = f"Have clips of more people accepted, or export the rest with `{options}`."
        if any(part.detail == SETTLE_PAIRS for part in plan.left_out):
            hint = f"People who sound alike were left out, so first {SETTLE_PAIRS}. {hint}"
        raise CuratorError(
            "\n".join(["Each language needs 3 people, one each for train, dev and test.", *faults.values()]), hint
        )
