from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import accuracy_score, balanced_accuracy_score, recall_score

from baseline.errors import BaselineError
from baseline.evidence import assess
from baseline.examples import positions_in
from baseline.folds import folds_of, shuffled
from baseline.metrics import uar_interval
from baseline.release import Release, Wav
from tests.baseline.releases import RATE


def release_of(*people):
    """Each is (language, person, seconds), then optionally a group."""
    wavs = [
        Wav(f"test/{n}.wav", f"c{n}", language, person, (*group, person)[0], "test", "", seconds * RATE, None)
        for n, (language, person, seconds, *group) in enumerate(people)
    ]
    return Release(None, "1.0", "", tuple(wavs))


def everything_in(release):
    positions = positions_in(release, range(len(release.wavs)), 2 * RATE, False)
    return positions, release.labels[positions.wavs]


UNEVEN = release_of(("en", "a", 40), ("en", "b", 9), ("fr", "c", 17), ("fr", "d", 5), ("ko", "e", 20), ("ko", "f", 4))


@pytest.mark.parametrize("seed", range(5))
def test_the_metrics_equal_scikit_learns(seed):
    positions, labels = everything_in(UNEVEN)
    probabilities = np.random.default_rng(seed).dirichlet([1, 2, 0.2], len(labels))
    scores, answers = assess(UNEVEN, positions, [probabilities]), probabilities.argmax(1)
    assert scores["uar"] == pytest.approx(balanced_accuracy_score(labels, answers))
    assert scores["accuracy"] == pytest.approx(accuracy_score(labels, answers))
    assert list(scores["recall"].values()) == pytest.approx(recall_score(labels, answers, average=None))


def test_people_recordings_durations_and_seeds_are_each_scored():
    positions, labels = everything_in(UNEVEN)
    slips = np.where(np.arange(len(labels)) % 4 == 3, (labels + 1) % 3, labels)
    slips[positions.wavs == 1] = 2
    scores = assess(UNEVEN, positions, [np.eye(3)[slips]])
    assert scores["people"][1] == {"person": "b", "language": "en", "chunks": 8, "recall": 0}
    assert scores["recordings"]["recall"] == {"en": 0.5, "fr": 1, "ko": 1}
    assert [(step["seconds"], step["recall"]["fr"]) for step in scores["durations"]] == [
        (2, 0.75),
        (4, 1),
        (8, 1),
        (16, 1),
    ]
    both = assess(UNEVEN, positions, [np.eye(3)[slips], np.eye(3)[labels]])
    assert both["uar"] == pytest.approx((scores["uar"] + 1) / 2)
    assert both["uar_sd"] == pytest.approx((1 - scores["uar"]) / 2**0.5)


def test_the_interval_is_withheld_where_linked_people_leave_a_language_one_voice():
    release = release_of(("en", "a", 9), ("en", "b", 9), ("fr", "c", 9, "g"), ("fr", "d", 9, "g"))
    positions, labels = everything_in(release)
    scores = assess(release, positions, [np.eye(2)[labels]])
    assert scores["interval"] is None
    assert "only one for fr" in scores["interval_withheld"]


@pytest.mark.parametrize("people", [2, 6])
def test_the_interval_covers_the_truth_about_95_times_in_100(people):
    random = np.random.default_rng(people)
    total = np.repeat(np.eye(7), people, 0) * 1000
    intervals = [uar_interval(total * random.beta(3, 2, (len(total), 1)), total) for _ in range(200)]
    assert 0.9 <= np.mean([low <= 0.6 <= high for low, high in intervals]) <= 0.99


def crowd(sizes):
    people = [(f"l{place}", f"p{place}-{n}", 5) for place, size in enumerate(sizes) for n in range(size)]
    return release_of(*people, ("l0", "p0-0", 5), ("l0", "copier", 5, "p0-1"), ("l1", "p0-2", 5))


@given(st.lists(st.integers(4, 9), min_size=2, max_size=5), st.integers(2, 8))
def test_folds_test_everyone_once_and_keep_each_group_on_one_side(sizes, count):
    release = crowd(sizes)
    folds, groups = folds_of(release, count), release.column("group")
    assert sorted(wav for fold in folds for wav in fold.test) == list(range(len(release.wavs)))
    for fold in folds:
        sides = [set(groups[list(side)]) for side in (fold.train, fold.dev, fold.test)]
        assert all(sides)
        assert sum(map(len, sides)) == len(set(groups))
        assert set(release.labels[list(fold.train)]) == set(range(len(sizes)))


def test_folds_name_the_languages_with_too_few_people():
    with pytest.raises(BaselineError, match="fewer: l2"):
        folds_of(crowd([4, 4, 2]), 5)


def test_shuffling_moves_labels_between_people_not_between_a_persons_recordings():
    release = crowd([8, 8, 8])
    mixed = shuffled(release, 0, within_splits=False)
    moves = {(old.group, old.language, new.language) for old, new in zip(release.wavs, mixed.wavs, strict=True)}
    assert len(moves) == 25
    assert Counter(new for _, _, new in moves) == Counter(old for _, old, _ in moves)
    assert sum(old != new for _, old, new in moves) > 10
