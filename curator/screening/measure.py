"""Measure one recording in one pass, holding little of it at a time."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from curator.audio import wav
from curator.audio.fingerprint import Fingerprinter
from curator.audio.spectrum import Floats, Pieces
from curator.errors import CuratorError
from curator.files import sha256_of
from curator.rules.spans import RATE
from curator.screening import flags, timeline
from curator.screening.detector import Detector
from curator.screening.measurements import Measurements


def measure(blocks: Iterable[Floats]) -> tuple[Measurements, bytes]:
    """Return the measurements and the fingerprint of 16 kHz mono sound."""
    pieces, detector, fingerprinter, levels = Pieces(blocks), Detector(), Fingerprinter(), []
    for samples, spectrum in pieces:
        detector.add(samples, spectrum)
        fingerprinter.add(spectrum)
        levels.append(flags.step_levels(samples, spectrum))
    seconds, fingerprint = pieces.samples / RATE, fingerprinter.finish(pieces.samples)
    if not levels:
        return Measurements(seconds=0, whisper_seconds=0), bytes(fingerprint)
    probabilities = detector.finish()
    labels = timeline.label_steps(probabilities)
    spans = timeline.spans(labels, seconds)
    whisper = sum(span.end - span.start for span in spans if span.label == "whisper")
    found = flags.find_flags(probabilities, labels, np.concatenate(levels), fingerprint, seconds)
    measured = Measurements(seconds=seconds, whisper_seconds=min(round(whisper, 2), seconds), flags=found, spans=spans)
    return measured, bytes(fingerprint)


def measure_working_copy(job: tuple[Path, str]) -> tuple[Measurements, bytes]:
    """Measure a clip's WAV, which must still have the hash that the catalog holds."""
    path, sha256 = job
    hint = "Restore it from a copy, or add or fetch the clip again."
    try:
        if sha256_of(path) != sha256:
            raise CuratorError(f"{path} has changed since it was added.", hint)
        return measure(block * np.float32(1 / wav.FULL_SCALE) for block in wav.read_blocks(path))
    except OSError as error:
        raise CuratorError(f"{path} can't be read ({error.strerror}).", hint) from None
