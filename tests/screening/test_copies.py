"""Many copies of one recording, and copies at other speeds."""

import sqlite3
from contextlib import closing
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from curator.catalog import copies, withdrawal
from curator.catalog.withdrawal import Erasure
from curator.project import ProjectFolder
from curator.rules import spans
from curator.rules.copies import Overlap, Speech, are_copies, implied
from curator.rules.spans import RATE
from curator.screening import linking
from curator.screening.stage import screen
from tests.screening.sounds import faster, pcm, tune, whisper
from tests.screening.test_screen import links, stored
from tests.support import put_clip


@pytest.fixture
def comparisons(root, monkeypatch):
    """Count them, and check that a verdict could be saved during each without any wait."""
    made, compare = [], linking.matches

    def counted(*sides):
        with closing(sqlite3.connect(root / "catalog.db", timeout=0)) as db:
            made.append(db.execute("BEGIN EXCLUSIVE"))
        return compare(*sides)

    monkeypatch.setattr(linking, "matches", counted)
    return made


def test_many_copies_are_all_linked_and_each_is_compared_with_only_a_few(root, comparisons):
    starts = {put_clip(root, f"{n}.wav", samples=pcm(whisper(25)[n * 733 :])): n * 733 for n in range(12)}
    screen(ProjectFolder(root))
    assert len(comparisons) <= 3 * 12
    assert [link[:2] for link in links(root)] == list(combinations(sorted(starts), 2))
    for link in links(root):
        assert link.offset == pytest.approx(starts[link.clip] - starts[link.other], abs=RATE // 20)

    before = links(root)
    stored(root, "DELETE FROM analyses WHERE name = 'copies'")
    screen(ProjectFolder(root))
    assert links(root) == before


def test_copies_stay_linked_when_the_first_of_them_are_deleted(root):
    project = ProjectFolder(root)
    ids = [put_clip(root, f"{n}.wav", samples=pcm(whisper(22)[n * 733 :])) for n in range(5)]
    screen(project, ids[:3])
    screen(project)
    with project.writing() as db:
        assert frozenset(ids[3:]) not in {frozenset(link[:2]) for link in copies.stored_overlaps(db)}
        withdrawal.erase(db, Erasure((), (), ids[:3], (), {"a key": None}))
    screen(project)
    assert [set(link[:2]) for link in links(root)] == [set(ids[3:])]


def test_a_jingle_in_every_clip_links_none_and_is_compared_only_a_few_times(root, comparisons):
    for n in range(9):
        put_clip(root, f"{n}.wav", samples=pcm(np.r_[tune(30)[: 12 * RATE], whisper(60)[n * 6 * RATE :][: 6 * RATE]]))
    screen(ProjectFolder(root))
    assert not links(root)
    assert 0 < len(comparisons) <= 3 * 9


def test_a_faster_and_a_slower_copy_are_linked_through_their_original(root):
    put_clip(root, "original.wav", samples=pcm(whisper(30)))
    screen(ProjectFolder(root))
    slow, fast = (put_clip(root, f"{speed}.wav", samples=pcm(faster(whisper(30), speed))) for speed in (0.95, 1.05))
    screen(ProjectFolder(root))
    (link,) = (link if link.clip == fast else link.reversed() for link in links(root) if {*link[:2]} == {slow, fast})
    assert link.place(round(20 / 1.05 * RATE)) / RATE == pytest.approx(20 / 0.95, abs=0.06)


def test_two_who_use_one_piece_of_music_are_not_linked_through_it():
    speech = {"music": Speech(40 * RATE)} | dict.fromkeys("ab", Speech(99 * RATE, [(40 * RATE, 99 * RATE)]))
    assert not list(implied([Overlap(clip, "music", 0, 40 * RATE, 0) for clip in "ab"], speech.get))


@pytest.mark.parametrize(("shared", "whispered", "linked"), [(25, True, False), (100, True, True), (25, False, True)])
def test_a_shared_voice_links_whispered_clips_only_when_it_is_long(shared, whispered, linked):
    voice, rest = [(0, shared * RATE)], [(shared * RATE, 300 * RATE)]
    speech = Speech(300 * RATE, rest, voice) if whispered else Speech(300 * RATE, [], voice + rest)
    assert are_copies([Overlap("a", "b", *voice[0], 0)], speech, speech) == linked


stretches = st.lists(st.tuples(st.integers(0, 60), st.integers(0, 60)))


@given(stretches, stretches)
def test_the_speech_within_stretches_is_their_intersection(spoken, asked):
    assert Speech(60, spoken).within(asked) == spans.total_samples(spans.intersect(spoken, asked))
