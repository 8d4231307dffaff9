"""The scoring protocol: everything that is reported about one system's predictions, ours or anyone's."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from baseline import metrics
from baseline.chunks import RATE
from baseline.examples import Floats, Indexes, Positions
from baseline.release import Release

SCORES_FORMAT = 1

JsonObject = dict[str, Any]


def describe(release: Release) -> JsonObject:
    return {
        "format": SCORES_FORMAT,
        "release": release.version,
        "manifest_sha256": release.manifest_sha256,
        "tainted": release.taints(),
        "languages": list(release.languages),
    }


def assess(release: Release, positions: Positions, runs: Sequence[Floats]) -> JsonObject:
    """Score the probabilities that each run (one a seed) gave the same chunks. Scores are means over the runs."""
    labels = release.labels[positions.wavs]
    confusions = [metrics.confusion_of(labels, run) for run in runs]
    confusion = np.sum(confusions, axis=0)
    right = np.mean([run.argmax(1) == labels for run in runs], axis=0)
    uars = [metrics.uar(each) for each in confusions]
    clips = _members(release.column("clip"), release, positions)
    whole = _pooled(clips, labels, runs)
    return {
        "uar": metrics.uar(confusion),
        "accuracy": metrics.accuracy(confusion),
        **_interval(release, positions, right),
        "uar_by_seed": uars,
        "uar_sd": float(np.std(uars, ddof=1)) if len(uars) > 1 else None,
        "chunks": len(labels),
        "recall": _recall(release, confusion),
        "confusion": confusion.tolist(),
        "people": _people(release, positions, right),
        "recordings": {
            "count": len(clips),
            "accuracy": metrics.accuracy(whole),
            "uar": metrics.uar(whole),
            "recall": _recall(release, whole),
        },
        "durations": _durations(release, positions, clips, runs),
    }


def _recall(release: Release, confusion: Indexes) -> dict[str, float]:
    return dict(zip(release.languages, metrics.recalls(confusion).tolist(), strict=True))


def _members(owners: np.ndarray, release: Release, positions: Positions) -> list[Indexes]:
    """Return, in order, the chunks that each owner (a clip, a person) has in each language."""
    keys = (np.unique(owners, return_inverse=True)[1] * len(release.languages) + release.labels)[positions.wavs]
    order = np.argsort(keys, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(keys[order])) + 1)


def _people(release: Release, positions: Positions, right: Floats) -> list[JsonObject]:
    people = []
    for chunks in _members(release.column("person"), release, positions):
        wav = release.wavs[positions.wavs[chunks[0]]]
        recall = float(right[chunks].mean())
        people.append({"person": wav.person, "language": wav.language, "chunks": len(chunks), "recall": recall})
    return sorted(people, key=lambda person: (person["language"], person["person"]))


def _interval(release: Release, positions: Positions, right: Floats) -> JsonObject:
    groups = np.unique(release.column("group"), return_inverse=True)[1][positions.wavs]
    tallies = np.zeros((2, groups.max() + 1, len(release.languages)))
    for tally, values in zip(tallies, (right, np.ones_like(right)), strict=True):
        np.add.at(tally, (groups, release.labels[positions.wavs]), values)
    hits, totals = tallies[:, tallies[1].any(1)]
    if lone := [language for language, n in zip(release.languages, (totals > 0).sum(0), strict=True) if n < 2]:
        reason = f"One test person cannot show how people vary, and there is only one for {', '.join(lone)}."
        return {"interval": None, "interval_withheld": f"{reason} Cross-validation (--folds 5) tests everyone."}
    return {"interval": list(metrics.uar_interval(hits, totals)), "interval_withheld": None}


def _pooled(stretches: Sequence[Indexes], labels: Indexes, runs: Sequence[Floats]) -> Indexes:
    """Name each stretch of chunks by their mean probabilities, and return the confusion over all runs."""
    sizes = np.array([len(stretch) for stretch in stretches])
    chunks, edges = np.concatenate(stretches), np.cumsum(sizes) - sizes
    pooled = (np.add.reduceat(run[chunks], edges) for run in runs)
    return np.sum([metrics.confusion_of(labels[chunks[edges]], sums) for sums in pooled], axis=0)


def _durations(
    release: Release, positions: Positions, clips: list[Indexes], runs: Sequence[Floats]
) -> list[JsonObject]:
    """Score stretches of 1, 3, 7... chunks, each twice as long as the last, while every language has one."""
    labels = release.labels[positions.wavs]
    durations: list[JsonObject] = []
    count = 1
    while positions.length:
        stretches = [row for clip in clips for row in clip[: len(clip) // count * count].reshape(-1, count)]
        if len({labels[stretch[0]] for stretch in stretches}) < len(release.languages):
            break
        confusion = _pooled(stretches, labels, runs)
        seconds = (count + 1) * positions.length / 2 / RATE
        durations.append({"seconds": seconds, "uar": metrics.uar(confusion), "recall": _recall(release, confusion)})
        count = 2 * count + 1
    return durations
