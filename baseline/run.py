"""A whole run: train the cells, score them, run the controls and write the report."""

import platform
from concurrent.futures import Executor
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import fmean

from baseline.cache import Cache, digest
from baseline.controls import run_controls
from baseline.errors import BaselineError
from baseline.evidence import JsonObject, assess, describe
from baseline.features.encoder import find_encoder
from baseline.features.store import Store
from baseline.plan import ENCODER_MODELS, Settings
from baseline.provenance import code_digest, library_versions
from baseline.release import read_release
from baseline.report import staged, write_predictions, write_report
from baseline.trials import Experiment, carry_out


@dataclass(frozen=True)
class Finished:
    scores: JsonObject
    folder: Path
    models: dict[str, Path]  # for each cell, from its first seed and fold


def run(
    folder: Path, settings: Settings, executor: Executor, cache: Path | None = None, out: Path | None = None
) -> Finished:
    with Cache.beside(folder).in_use():
        return _run(folder, settings, executor, cache, out)


def _run(folder: Path, settings: Settings, executor: Executor, cache: Path | None, out: Path | None) -> Finished:
    release = read_release(folder)
    store = Store(release, Cache(cache.resolve()) if cache else Cache.beside(folder))
    if store.cache.folder.is_relative_to(release.folder):
        hint = "Name a --cache folder outside it: openSMILE's licence bars passing its features on freely."
        raise BaselineError("Features and models may not be kept inside the release.", hint)
    encoder = find_encoder(settings.encoder) if set(settings.models) & set(ENCODER_MODELS) else None
    adapted = encoder.adapted() if encoder and settings.adapter and "whisper" in settings.models else encoder
    scores = {
        **describe(release),
        "settings": asdict(settings) | {"encoder": encoder and encoder.label, "adapter": adapted and adapted.adapter},
        "versions": library_versions() | {"baseline": code_digest(), "machine": platform.machine()},
    }
    experiments = {  # zero-shot stays Whisper's own guess
        cell.name: Experiment(store, cell, settings, adapted if cell.model == "whisper" else encoder)
        for cell in settings.cells
    }
    destination = (out or release.folder / "scores") / f"{_run_name(settings)}-{digest(scores)[:6]}"
    with Cache.beside(folder).in_turn(destination.name), staged(destination) as staging:
        carry_out(list(experiments.values()), executor, "Training")
        cells = [_score_cell(experiment, staging) for experiment in experiments.values()]
        ranked = sorted(cells, key=lambda cell: -cell["dev_uar"])
        leaders: dict[str, Experiment] = {}
        for cell in ranked:
            leaders.setdefault(cell["model"], experiments[cell["name"]])
        controls = run_controls(list(leaders.values()), executor) if settings.controls else []
        scores |= {"cells": cells, "best": ranked[0]["name"], "controls": controls}
        scores["tainted"] = release.taints()  # a leak may have come to light during the training
        write_report(scores, staging)
    models = {cell["name"]: store.folder / cell["model_file"] for cell in cells}
    return Finished(scores, destination, models)


def _score_cell(experiment: Experiment, staging: Path) -> JsonObject:
    runs, trials = experiment.outcome()
    cell, tested = experiment.cell, experiment.tested
    for seed, probabilities in zip(experiment.settings.seeds_of(cell), runs, strict=True):
        write_predictions(
            staging / "predictions" / f"{cell.name}-seed{seed}.csv", experiment.release, tested, probabilities
        )
    return {
        "name": cell.name,
        **asdict(cell),
        **assess(experiment.release, tested, runs),
        "dev_uar": fmean(trial["dev_uar"] for trial in trials),
        "trials": trials,
        "model_file": experiment.trials[0].file(".safetensors").name,
    }


def _run_name(settings: Settings) -> str:
    if settings.cells == Settings().cells:
        name = "paper"
    else:
        name = settings.cells[0].name if len(settings.cells) == 1 else "-".join(dict.fromkeys(settings.models))
    return f"{name}-{settings.folds}folds" if settings.folds else name
