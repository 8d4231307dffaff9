"""Where words are spoken, as against the long pauses that the timeline counts as part of the speech."""

from collections.abc import Collection, Iterable, Sequence
from typing import TYPE_CHECKING

from curator.rules.spans import Range, Span, in_samples, subtract
from curator.screening.results import Label, LabelledSpan

if TYPE_CHECKING:
    from curator.audio.spectrum import Floats

LONGEST_PAUSE_SECONDS = 1  # `--whisper-only` scores depend on it, so it stays the same in every release


def spoken(spans: Sequence[LabelledSpan], pauses: Sequence[Range], labels: Collection[Label]) -> list[Span]:
    """Return the stretches with these labels, less their long pauses, in samples."""
    long_pauses = [in_samples(pause) for pause in pauses if pause[1] - pause[0] > LONGEST_PAUSE_SECONDS]
    return subtract([each.span for each in spans if each.label in labels], long_pauses)


def find_speech(blocks: Iterable["Floats"]) -> list[Span]:
    """Return where 16 kHz mono sound holds speech, whispered or voiced."""
    from curator.screening.measure import measure

    measured = measure(blocks)
    return spoken(measured.spans, measured.pauses, ("whisper", "voiced"))
