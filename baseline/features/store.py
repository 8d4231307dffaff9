"""Compute each WAV's features once, and join a release's into one file that every worker maps."""

import io
from collections.abc import Iterable
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from baseline.cache import Cache, digest, writing
from baseline.examples import Chunks, Floats, Positions
from baseline.features.extractor import Extractor, FeatureSet
from baseline.release import Release, Wav, check_audio, read_pcm
from baseline.workers import Task, run_tasks


@dataclass(frozen=True)
class Store:
    release: Release
    cache: Cache

    @property
    def folder(self) -> Path:
        return self.cache.of_release(self.release.manifest_sha256)

    def prepare(self, feature_sets: Iterable[FeatureSet], executor: Executor) -> None:
        self.cache.register(self.release.manifest_sha256, (wav.sha256 for wav in self.release.wavs))
        absent = [features for features in dict.fromkeys(feature_sets) if not self._joined(features).exists()]
        checks, extractions = {}, {}
        for extractor in dict.fromkeys(features.extractor for features in absent):
            for wav in self.release.wavs:
                audio = self.release.folder / wav.path
                for piece, path in self._pieces(extractor, wav):
                    if not path.exists():
                        checks[audio] = Task(partial(check_audio, audio, wav.sha256))
                        extractions[path] = Task(
                            partial(_extract, extractor, audio, piece, path), len(piece) * extractor.hop
                        )
        run_tasks(executor, "Checking audio", list(checks.values()))
        run_tasks(executor, "Extracting features", list(extractions.values()))
        run_tasks(executor, "Joining features", [Task(partial(self._join, features)) for features in absent])

    def rows(self, features: FeatureSet) -> Floats:
        # Copy-on-write only because PyTorch wants a writable array: the pages stay shared.
        return np.asarray(np.load(self._joined(features), mmap_mode="c"))

    def chunks(self, features: FeatureSet, rows: Floats, positions: Positions) -> Chunks:
        return features.chunks(rows, self._offsets(features)[positions.wavs], positions.starts, positions.length)

    def _offsets(self, features: FeatureSet) -> np.ndarray:
        return np.cumsum([0, *(features.extractor.row_count(wav.samples) for wav in self.release.wavs)])

    def _joined(self, features: FeatureSet) -> Path:
        return self.folder / f"{features.extractor.key}-{digest(features.columns, features.compressed)}.npy"

    def _pieces(self, extractor: Extractor, wav: Wav) -> list[tuple[range, Path]]:
        folder = self.cache.of_wav(wav.sha256)
        pieces = extractor.pieces(wav.samples)
        return [(piece, folder / f"{extractor.key}-{piece.start}-{piece.stop}.npy") for piece in pieces]

    def _join(self, features: FeatureSet) -> None:
        paths = [path for wav in self.release.wavs for _, path in self._pieces(features.extractor, wav)]
        first = features.select(np.load(paths[0]))
        shape = (int(self._offsets(features)[-1]), first.shape[1])
        with writing(self._joined(features)) as scratch, scratch.open("wb") as joined:
            header = {"descr": first.dtype.str, "fortran_order": False, "shape": shape}
            np.lib.format.write_array_header_1_0(joined, header)
            for path in paths:
                joined.write(features.select(np.load(path)).tobytes())


def _extract(extractor: Extractor, audio: Path, piece: range, destination: Path) -> None:
    saved = io.BytesIO()  # NumPy's own writer hides the cause when the disk is full
    np.save(saved, np.ascontiguousarray(extractor.extract(read_pcm(audio), piece)))
    with writing(destination) as scratch:
        scratch.write_bytes(saved.getbuffer())
