"""Measure one recording in one pass, holding little of it at a time."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from curator.audio.fingerprint import PITCHES, Fingerprint, Fingerprinter
from curator.audio.spectrum import Floats, Pieces
from curator.rules.spans import RATE, Range
from curator.screening import doubts, flags, pauses, timeline
from curator.screening.detector import VOICED, WHISPER, Detector
from curator.screening.results import Doubt, Flag, LabelledSpan


@dataclass(frozen=True)
class Measured:
    seconds: float
    fingerprints: tuple[Fingerprint, ...]  # at each pitch
    spans: tuple[LabelledSpan, ...] = ()
    flags: tuple[Flag, ...] = ()
    pauses: tuple[Range, ...] = ()
    doubts: tuple[Doubt, ...] = ()


def measure(blocks: Iterable[Floats]) -> Measured:
    """Measure 16 kHz mono sound."""
    pieces, detector, fingerprinter, levels, loudness = Pieces(blocks), Detector(), Fingerprinter(PITCHES), [], []
    for samples, spectrum in pieces:
        detector.add(samples, spectrum)
        fingerprinter.add(spectrum)
        levels.append(flags.step_levels(samples, spectrum))
        loudness.append(pauses.speech_power(spectrum))
    seconds, fingerprints = pieces.samples / RATE, fingerprinter.finish(pieces.samples)
    if not levels:
        return Measured(0, fingerprints)
    probabilities = detector.finish()
    labels = timeline.label_steps(probabilities)
    spans = timeline.spans(labels, seconds)
    found = flags.find_flags(probabilities, labels, np.concatenate(levels), fingerprints[0], seconds)
    rests = pauses.find_pauses(np.concatenate(loudness), spans, probabilities[:, [WHISPER, VOICED]].sum(axis=1))
    return Measured(seconds, fingerprints, spans, found, rests, doubts.find_doubts(probabilities, labels, seconds))
