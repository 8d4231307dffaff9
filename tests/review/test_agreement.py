import numpy as np
import pytest

from curator.review.coefficients import cohen_kappa, gwet_ac1, krippendorff_alpha
from tests.support import judge, put_clip


def items_of(both, first_only, second_only, neither):
    return [(1, 1)] * both + [(1, 0)] * first_only + [(0, 1)] * second_only + [(0, 0)] * neither


def test_kappa_is_scikit_learns():
    from sklearn.metrics import cohen_kappa_score

    rng = np.random.default_rng(0)
    first = rng.integers(3, size=80)
    second = np.where(rng.random(80) < 0.6, first, rng.integers(2, size=80))
    kappa, low, high = cohen_kappa(list(zip(first.tolist(), second.tolist(), strict=True)))
    assert low < kappa == pytest.approx(cohen_kappa_score(first, second))
    assert kappa < high


def test_the_interval_covers_the_true_kappa_and_never_shrinks_to_a_point():
    rng, shares = np.random.default_rng(0), [0.75, 0.05, 0.05, 0.15]
    true = (0.9 - 0.68) / (1 - 0.68)
    intervals = [cohen_kappa(items_of(*rng.multinomial(50, shares)))[1:] for _ in range(200)]
    assert 0.9 <= np.mean([low <= true <= high for low, high in intervals]) <= 0.99
    assert cohen_kappa(items_of(4, 0, 0, 1))[1] < 0.6


def test_ac1_stays_high_where_kappa_collapses():
    items = items_of(118, 5, 2, 0)
    assert cohen_kappa(items)[0] == pytest.approx(-0.0234, abs=1e-4)
    assert gwet_ac1(items, 2) == pytest.approx((0.944 - 2 * 0.972 * 0.028) / (1 - 2 * 0.972 * 0.028))


def test_alpha_with_missing_ratings():
    # Worked by hand: of 40 ratings, the coincidences disagree in 8; the categories hold 9, 13, 10, 5 and 3.
    units = ["111", "2232", "3333", "3333", "2222", "1234", "4444", "1121", "2222", "555", "11"]
    expected = (40 * 40 - sum(count**2 for count in (9, 13, 10, 5, 3))) / 39
    assert krippendorff_alpha(units) == pytest.approx(1 - 8 / expected)


@pytest.fixture
def clips(root):
    return [put_clip(root, f"{number}.wav", "fr" if number > 1 else "en") for number in range(4)]


def test_when_all_are_valid_kappa_is_undefined_beside_raw_agreement(root, cli, clips):
    for clip in clips:
        judge(root, clip, "ana")
        judge(root, clip, "ben")
    overall = cli("agreement", "--json").json()["overall"]
    assert (overall["clips"], overall["raw"], overall["kappa"], overall["ac1"]) == (4, 1, None, 1)
    assert cli("agreement").out.splitlines()[2].split()[:4] == ["overall", "4", "100.0%", "undefined"]


def test_figures_by_criterion_and_language_ignore_revisions(root, cli, clips):
    for clip, failed in zip(clips, [None, ("clean",), ("clean",), ()], strict=True):
        judge(root, clip, "ana", "valid" if failed is None else "invalid", failed=failed or ())
    for clip, failed in zip(clips, [None, None, ("clean", "single"), ("clean",)], strict=True):
        judge(root, clip, "ben", "valid" if failed is None else "invalid", failed=failed or ())
    before = cli("agreement", "--json").json()
    assert (before["overall"]["raw"], before["overall"]["kappa"]) == (0.75, 0.5)
    assert {code: figures["raw"] for code, figures in before["by_language"].items()} == {"en": 0.5, "fr": 1}
    assert [round(figures["raw"] * 3) for figures in before["by_criterion"].values()] == [3, 2, 2, 3]
    assert cli("agreement", "--json", "--language", "French").json()["overall"]["clips"] == 2
    judge(root, clips[1], "ana")
    assert cli("agreement", "--json").json() == before


def test_three_auditors_get_alpha_and_a_kappa_for_each_pair(root, cli, clips):
    for clip, second, decision in zip(clips, ["ben", "ben", "cy", "cy"], ["valid", "invalid"] * 2, strict=True):
        judge(root, clip, "ana", decision)
        judge(root, clip, second, decision)
    found = cli("agreement", "--json").json()
    assert (found["overall"]["kappa"], found["overall"]["alpha"]) == (None, 1)
    assert {pair: figures["kappa"] for pair, figures in found["by_pair"].items()} == {"ana & ben": 1, "ana & cy": 1}
    assert "alpha" in cli("agreement").out
