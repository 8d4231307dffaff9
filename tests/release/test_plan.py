import itertools
import random
from collections import defaultdict

import pytest
from hypothesis import given
from hypothesis import strategies as st

from curator.errors import CuratorError
from curator.release.schema import SPLITS
from curator.release.selection import trimming
from curator.release.selection.copies import refusal_in
from curator.release.selection.corpus import Corpus
from curator.release.selection.plan import make_plan
from curator.release.selection.trimming import Selection
from curator.release.splits import assignment
from curator.release.splits.groups import Member
from curator.rules import spans
from curator.rules.copies import Overlap
from curator.rules.spans import RATE
from curator.settings import ReleaseSettings
from tests.release.corpora import bare_clip

SHARES = (60, 20, 20)


def plan_of(corpus, settings, settle, similar=()):
    refusals = {clip.id: refusal_in(clip, []) for clip in corpus.accepted}
    return make_plan(corpus, [*map(Selection.of, corpus.accepted)], refusals, similar, settings, settle)


class World:
    """Clips are windows on recordings, so the truth about copies is known without the planner's help."""

    def __init__(self, rng):
        self.rng, self.clips, self.merged = rng, {}, {}
        self.splits, self.released, self.settled = defaultdict(set), {}, {}

    def grow(self):
        rng = self.rng
        for _ in range(rng.randint(1, 9)):
            member = f"p{rng.randrange(16):02}"
            self.merged.setdefault(member, member)
            tape = rng.choice([*self.clips.values()])["tape"] if self.clips and rng.random() < 0.15 else object()
            length = int(rng.lognormvariate(4.5, 1.2) * RATE) + 3 * RATE
            holes = [(at, at + rng.randrange(RATE)) for at in rng.sample(range(length), rng.randrange(3))]
            self.clips[f"c{len(self.clips):03}"] = {
                "member": member,
                "language": rng.choice(["en", "en", "fr", "ko"]),
                "tape": tape,
                "at": rng.randrange(60 * RATE),
                "length": length,
                "approved": spans.complement(holes, length),
            }
        if rng.random() < 0.5:
            kept, absorbed = (self.merged[rng.choice([*self.merged])] for _ in range(2))
            self.merged = {member: kept if person == absorbed else person for member, person in self.merged.items()}

    def corpus(self):
        clips = {
            name: bare_clip(
                name, it["length"], it["approved"], language=it["language"], person=self.merged[it["member"]]
            )
            for name, it in self.clips.items()
        }
        overlaps = []
        for (first, a), (second, b) in itertools.combinations(self.clips.items(), 2):
            start, end = max(a["at"], b["at"]), min(a["at"] + a["length"], b["at"] + b["length"])
            if a["tape"] is b["tape"] and start < end:
                overlaps.append(Overlap(first, second, start - a["at"], end - a["at"], a["at"] - b["at"]))
        members = [
            Member(member, person, frozenset(self.splits[member]), self.settled.get(member))
            for member, person in self.merged.items()
        ]
        return Corpus(clips, members, overlaps, dict(self.released))

    def on_tape(self, name, stretches):
        return [(self.clips[name]["at"] + start, self.clips[name]["at"] + end) for start, end in stretches]


@given(st.integers(0, 10**6), st.sampled_from([None, None, 1.5]))
def test_a_corpus_that_grows_and_merges_never_leaks_moves_or_loses_anything(seed, cap):
    world, settings = World(random.Random(seed)), ReleaseSettings(seed=seed, max_minutes_a_person=cap)
    shipped_before = []
    for _ in range(5):
        world.grow()
        groups = world.corpus().groups()
        settle = {group.members[0].id: min(group.splits) for group in groups if len(group.splits) > 1}
        if settle:
            with pytest.raises(CuratorError, match="more than one split"):
                plan_of(world.corpus(), settings, {})
        corpus = world.corpus()
        people = sorted({clip.person for clip in corpus.accepted})
        similar = [tuple(world.rng.choices(people, k=2)) for _ in range(world.rng.randrange(3))]
        plan = plan_of(corpus, settings, settle, similar)
        assert plan == plan_of(corpus, settings, settle, similar)
        world.settled |= plan.settlements

        splits, heard = defaultdict(set), defaultdict(list)
        for placed in plan.placed:
            name, member = placed.clip.id, world.clips[placed.clip.id]["member"]
            tape, stretches = world.clips[name]["tape"], world.on_tape(name, placed.kept)
            splits[placed.clip.person].add(placed.split)
            assert not spans.intersect(heard[tape], stretches), "a copy shipped twice"
            heard[tape] += stretches
            assert world.released.get(name, placed.split) == placed.split, "a clip moved"
            if member not in world.settled:
                assert world.splits[member] <= {placed.split}, "a person moved"
            for old_tape, old, split in shipped_before:
                assert old_tape is not tape or split == placed.split or not spans.intersect(old, stretches)
        for overlap in corpus.overlaps:
            assert len(splits[corpus.clips[overlap.clip].person] | splits[corpus.clips[overlap.other].person]) <= 1
        for pair in similar:
            assert len(splits[pair[0]] | splits[pair[1]]) <= 1, "a voice was put across from its like"
        assert all(len(each) <= 1 for each in splits.values())
        for cut in corpus.accepted:
            listed = sum(part.samples for part in plan.left_out if part.clip == cut.id)
            shipped = sum(spans.total_samples(placed.kept) for placed in plan.placed if placed.clip is cut)
            assert listed + shipped == spans.total_samples(cut.approved)
            excluded = world.on_tape(cut.id, spans.complement(cut.approved, cut.samples))
            assert not spans.intersect(excluded, heard[world.clips[cut.id]["tape"]])

        for placed in plan.placed:
            world.released[placed.clip.id] = placed.split
            world.splits[world.clips[placed.clip.id]["member"]].add(placed.split)
            world.splits[placed.clip.person] = world.splits[placed.clip.person] or {placed.split}
            tape = world.clips[placed.clip.id]["tape"]
            shipped_before.append((tape, world.on_tape(placed.clip.id, placed.kept), placed.split))


def cost(times, splits):
    """Return the empty cells and the squared distance from the shares."""
    empty = distance = 0
    for language in {language for spoken in times.values() for language in spoken}:
        total = sum(spoken.get(language, 0) for spoken in times.values())
        for split, share in zip(SPLITS, SHARES, strict=True):
            part = sum(spoken.get(language, 0) for group, spoken in times.items() if splits[group] == split)
            empty += not part
            distance += (part / total - share / 100) ** 2
    return empty, distance


spoken = st.dictionaries(st.sampled_from(["en", "fr", "ko"]), st.integers(1, 10_000), min_size=1)


@given(st.lists(st.tuples(spoken, st.sampled_from([None, None, None, *SPLITS])), min_size=1, max_size=6))
def test_no_placement_is_better_than_the_one_chosen(groups):
    times = {f"g{number}": spoken for number, (spoken, _) in enumerate(groups)}
    fixed = {f"g{number}": split for number, (_, split) in enumerate(groups) if split}
    chosen = assignment.assign(times, fixed, SHARES, 0)
    options = itertools.product(*([fixed[group]] if group in fixed else SPLITS for group in times))
    best = min(cost(times, dict(zip(times, option, strict=True))) for option in options)
    assert fixed.items() <= chosen.items()
    assert cost(times, chosen) == pytest.approx(best, abs=1e-7)


def test_every_language_reaches_every_split_when_its_three_people_also_speak_others():
    rng = random.Random(1)
    times = defaultdict(dict)
    for language in range(16):
        for split in range(3):  # a hidden placement that works
            times[f"g{split}-{rng.randrange(6)}"][f"l{language}"] = rng.randrange(1, 1000)
    assert cost(times, assignment.assign(times, {}, SHARES, 0))[0] == 0


def test_many_uneven_people_meet_the_shares_and_the_seed_decides_who_goes_where():
    rng = random.Random(0)
    times = {f"g{number}": {"en": int(rng.lognormvariate(6, 1))} for number in range(60)}
    first, again, other = (assignment.assign(times, {}, SHARES, seed) for seed in (0, 0, 1))
    assert cost(times, first)[1] < 0.001**2
    assert first == again != other


def test_a_cap_is_spread_from_the_start_of_a_persons_audio_to_its_end():
    cuts = trimming.cap_person([Selection.of(bare_clip(name, 1800 * RATE)) for name in "ab"], 600 * RATE)
    assert [cut.samples for cut in cuts] == [300 * RATE] * 2
    assert [start // RATE for start, _ in cuts[0].kept] == list(range(75, 1800, 180))
