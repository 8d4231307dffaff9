"""One trial trains one cell on one fold with one seed. Finished trials are cached, so a run resumes."""

import json
from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import asdict, dataclass, replace
from functools import cached_property, partial
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from baseline.cache import digest, writing
from baseline.errors import BaselineError
from baseline.evidence import JsonObject
from baseline.examples import Examples, Floats, Positions, positions_in, require_every_language
from baseline.features import feature_set
from baseline.features.encoder import Encoder
from baseline.features.extractor import FeatureSet
from baseline.features.store import Store
from baseline.folds import Fold, folds_of
from baseline.models import Job, family_of
from baseline.models.saved import save_model
from baseline.plan import NETWORKS, Cell, Settings
from baseline.provenance import code_digest, library_versions
from baseline.release import Release
from baseline.workers import HEAVY_PROCESSES, Task, has_gpu, lanes_each, narrowed, run_tasks, say

# Rough time to learn from one frame, to order the work and to estimate the time left.
FRAME_COSTS = {"cnn": 1.0, "lstm": 0.25, "bilstm": 0.5}
WIDER_FEATURES = {"logmel": 2.2, "compare": 1.8}


@dataclass(frozen=True)
class Experiment:
    """A cell under a protocol. The store's release may carry shuffled labels."""

    store: Store
    cell: Cell
    settings: Settings
    encoder: Encoder | None

    @property
    def release(self) -> Release:
        return self.store.release

    @property
    def features(self) -> FeatureSet:
        return feature_set(self.cell, self.encoder, self.settings.device, lanes_each(HEAVY_PROCESSES))

    @cached_property
    def folds(self) -> list[Fold]:
        return folds_of(self.release, self.settings.folds)

    @property
    def trials(self) -> list["Trial"]:
        return [
            Trial(self, fold, seed) for seed in self.settings.seeds_of(self.cell) for fold in range(len(self.folds))
        ]

    def positions(self, wavs: Sequence[int]) -> Positions:
        return positions_in(self.release, wavs, self.cell.length, self.settings.whisper_only)

    @property
    def tested(self) -> Positions:
        return self.positions([wav for fold in self.folds for wav in fold.test])

    def check(self) -> None:
        require_every_language(self.release, self.tested, "test")
        for fold in self.folds:
            require_every_language(self.release, self.positions(fold.train), "training")
            if not len(self.positions(fold.dev).wavs):
                raise BaselineError("No one is left for development.", "Use more --folds, or add people.")

    def outcome(self) -> tuple[list[Floats], list[JsonObject]]:
        """Return each seed's probabilities for the `tested` chunks, and the record of each trial."""
        by_seed: dict[int, list[Floats]] = {}
        records = []
        for trial in self.trials:
            with np.load(trial.file(".npz")) as saved:
                by_seed.setdefault(trial.seed, []).append(saved["probabilities"])
                records.append({"seed": trial.seed, "fold": trial.fold, **json.loads(saved["record"].item())})
        return [np.concatenate(parts) for parts in by_seed.values()], records


@dataclass(frozen=True)
class Trial:
    experiment: Experiment
    fold: int
    seed: int

    def file(self, suffix: str) -> Path:
        experiment, settings = self.experiment, self.experiment.settings
        key = digest(
            (asdict(experiment.cell), experiment.features.extractor.key, experiment.release.labels.tolist()),
            (experiment.folds[self.fold], self.seed, self.epochs, settings.whisper_only, settings.device),
            (code_digest(), library_versions()),
        )
        return experiment.store.folder / f"{experiment.cell.name}-{key}{suffix}"

    @property
    def epochs(self) -> int:
        return self.experiment.settings.epochs if self.experiment.cell.model in NETWORKS else 1

    def task(self, concurrent: int) -> Task:
        cell = self.experiment.cell
        cost = self.epochs * FRAME_COSTS.get(cell.model, 5)
        cost *= WIDER_FEATURES.get(cell.features, 1) ** (1 if cell.model == "cnn" else 0.3)
        self.file(".ticks").unlink(missing_ok=True)
        return Task(partial(self.run, self.file(".npz"), concurrent), cost, self.file(".ticks"), self.epochs)

    def run(self, result: Path, concurrent: int) -> None:
        """Train, save and only then read the test people. The cores are shared among `concurrent` trials."""
        if result != self.file(".npz"):
            hint = "Install the same asmr-curator, Python and libraries on every machine."
            raise BaselineError("A worker runs other versions than this program, and would give other scores.", hint)
        experiment, cell, release = self.experiment, self.experiment.cell, self.experiment.release
        fold, family = experiment.folds[self.fold], family_of(cell.model)
        threadpool_limits(1)  # a sum split over more threads rounds differently
        job = Job(cell, release.languages, experiment.encoder if cell.features == "whisper" else None)
        job = replace(
            job, device=experiment.settings.device, lanes=lanes_each(concurrent), epochs=self.epochs, seed=self.seed
        )
        rows = experiment.store.rows(experiment.features)

        def examples(wavs: Sequence[int]) -> Examples:
            positions = experiment.positions(wavs)
            chunks = experiment.store.chunks(experiment.features, rows, positions)
            return Examples(chunks, release.labels[positions.wavs], release.recordings[positions.wavs])

        with self.file(".ticks").open("wb", buffering=0) as ticks:
            fitted = family.fit(
                examples(fold.train), examples(fold.dev), replace(job, on_epoch=lambda: ticks.write(b"."))
            )
        save_model(self.file(".safetensors"), fitted.weights, job)
        test = examples(fold.test).chunks
        probabilities = family.classify(fitted.weights, test, job) if len(test) else np.empty((0, len(job.languages)))
        if not np.isfinite(probabilities).all():
            raise BaselineError(f"The training of {cell.name} diverged.", "Try another --seed.")
        record = {"dev_uar": fitted.dev_uar, "chosen": fitted.chosen, "curve": fitted.curve}
        with writing(result) as scratch:
            np.savez(scratch, probabilities=probabilities.astype(np.float32), record=json.dumps(record))
        self.file(".ticks").unlink(missing_ok=True)


def carry_out(experiments: Sequence[Experiment], executor: Executor, description: str) -> None:
    for experiment in experiments:
        experiment.check()
    trials = [trial for experiment in experiments for trial in experiment.trials]
    pending = [trial for trial in trials if not (trial.file(".npz").exists() and trial.file(".safetensors").exists())]
    if len(pending) < len(trials):
        say(f"{description}: {len(trials) - len(pending)} of {len(trials)} are kept from an earlier run.")
    store, wanted = experiments[0].store, [trial.experiment for trial in pending]
    store.prepare((each.features for each in wanted if each.cell.features != "whisper"), executor)
    on_gpu = has_gpu(experiments[0].settings.device, executor)
    with narrowed(executor) as narrow:
        encoded = [each for each in wanted if each.cell.features == "whisper"]
        for encoder in dict.fromkeys(each.encoder for each in encoded):  # a worker holds one at a time
            store.prepare((each.features for each in encoded if each.encoder == encoder), narrow)
        run_tasks(narrow if on_gpu else executor, description, [trial.task(len(pending)) for trial in pending])
