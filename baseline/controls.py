"""Three systems that cannot know the language. One that scores well exposes a shortcut or a leak."""

from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import asdict, replace

import numpy as np

from baseline.chunks import RATE
from baseline.evidence import JsonObject, assess
from baseline.examples import Floats, Positions
from baseline.folds import shuffled
from baseline.plan import Cell
from baseline.release import Release
from baseline.trials import Experiment, carry_out

PAUSE_SECONDS = (8.0, 4.0, 2.0, 1.0, 0.5)  # the longer the stretch, the surer that it holds a pause
PAUSE_FOLDS = 5
FALSE_ALARM_RATE = 0.05


def run_controls(leaders: Sequence[Experiment], executor: Executor) -> list[JsonObject]:
    """`leaders` holds each model's best cell, the best of all first."""
    best = leaders[0]
    # One or two test people a language could never raise an alarm, so this control always tests everyone.
    settings = replace(best.settings, folds=best.settings.folds or PAUSE_FOLDS, whisper_only=False)
    pauses = replace(best, cell=Cell("linear", "pauses", _pause_seconds(best.release)), settings=settings)
    release = shuffled(best.release, settings.seed, within_splits=best.settings.folds is None)
    relabelled = [replace(leader, store=replace(leader.store, release=release)) for leader in leaders]
    carry_out([pauses, *relabelled], executor, "Controls")
    return [_majority(best), *map(_shuffled, relabelled), _pauses(pauses)]


def _pause_seconds(release: Release) -> float:
    """Return the longest stretch that leaves no one out: cuts can leave a person only short WAVs."""
    longest: dict[tuple[str, str], int] = {}
    for wav in release.wavs:
        longest[wav.group, wav.language] = max(wav.samples, longest.get((wav.group, wav.language), 0))
    return next((seconds for seconds in PAUSE_SECONDS if seconds * RATE <= min(longest.values())), PAUSE_SECONDS[-1])


def _record(control: str, experiment: Experiment, runs: list[Floats]) -> JsonObject:
    scores = assess(experiment.release, experiment.tested, runs)
    kept = ("uar", "accuracy", "interval", "interval_withheld", "recall")
    return {"control": control, **asdict(experiment.cell), **{key: scores[key] for key in kept}, "alarm": None}


def _majority(experiment: Experiment) -> JsonObject:
    release, answers = experiment.release, []
    for fold in experiment.folds:
        commonest = np.bincount(release.labels[experiment.positions(fold.train).wavs]).argmax()
        answers += [commonest] * len(experiment.positions(fold.test).wavs)
    record = _record("majority class", experiment, [np.eye(len(release.languages))[answers]])
    return record | {"model": "constant", "features": "none"}


def _shuffled(experiment: Experiment) -> JsonObject:
    record = _record("shuffled labels", experiment, experiment.outcome()[0])
    if record["interval"] and record["interval"][0] > 1 / len(experiment.release.languages):
        record["alarm"] = (
            f"{experiment.cell.name} beats chance on shuffled labels. Luck does that once in 40 runs: try another "
            "--seed. If it stays, look for one voice or recording under two people."
        )
    return record


def _pauses(experiment: Experiment) -> JsonObject:
    runs = experiment.outcome()[0]
    record = _record("pauses alone", experiment, runs)
    if betrayed := _betrayed_languages(experiment.release, experiment.tested, runs[0]):
        record["alarm"] = (
            f"The pauses alone give away {', '.join(betrayed)}: those recordings share a room, a hum or a "
            "processing chain, so every model's recall there may owe nothing to the language."
        )
    return record


def _betrayed_languages(release: Release, positions: Positions, probabilities: Floats) -> list[str]:
    """Find each language whose people rank above the rest for it. One such language barely moves the UAR."""
    from scipy.stats import mannwhitneyu

    groups = np.unique(release.column("group"), return_inverse=True)[1][positions.wavs]
    labels = release.labels[positions.wavs]
    members = [np.flatnonzero(groups == group) for group in np.unique(groups)]
    means = np.array([probabilities[chunks].mean(0) for chunks in members])
    betrayed = []
    for label, language in enumerate(release.languages):
        speaks = np.array([label in labels[chunks] for chunks in members])
        test = mannwhitneyu(means[speaks, label], means[~speaks, label], alternative="greater")
        if test.pvalue < FALSE_ALARM_RATE / len(release.languages):
            betrayed.append(language)
    return betrayed
