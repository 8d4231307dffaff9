"""Write down utterances with Whisper, and leave a blank in place of a loop or invented words."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from curator.audio.spectrum import Floats
from curator.models.whisper import MAX_TOKENS, WINDOW, Decoded, Whisper
from curator.rules.spans import RATE
from curator.screening.language.knowledge import likeliest, relatives, without_catch_alls
from curator.screening.transcripts import plausibility

Item = TypeVar("Item")

SILENCE_AFTER = 2 * RATE  # without it, the model often fails to stop
LENGTH_STEP = 4 * RATE
BATCH_SIZE = 8
TOKENS_A_SECOND = 16  # stops a loop early; the second try has no such limit
SECOND_TRY_BEAMS = 3
SHORTEST_HALVED = 8 * RATE
SURE_OF_ANOTHER_LANGUAGE = 0.9


class Words(NamedTuple):
    text: str | None  # None where no words can be trusted
    confidence: float | None


BLANK = Words(None, None)


def padded_length(samples: int) -> int:
    """Pad far less than the usual 30 s. It depends on the utterance alone, so that batching changes no text."""
    return min(WINDOW, -(-(samples + SILENCE_AFTER) // LENGTH_STEP) * LENGTH_STEP)


def batches(items: Iterable[Item], samples: Callable[[Item], int]) -> Iterator[list[Item]]:
    """Group the utterances that can be transcribed at once, the longest first so that the cores finish together."""
    by_length = defaultdict(list)
    for item in items:
        by_length[padded_length(samples(item))].append(item)
    for _, alike in sorted(by_length.items(), reverse=True):
        yield from (alike[at : at + BATCH_SIZE] for at in range(0, len(alike), BATCH_SIZE))


class Transcriber:
    """`writer` writes the text, and `listener` first says whether anyone speaks. They may be one model.

    whisper-large-v3-turbo can't be the listener: it never reports silence, and confidently thanks the rain.
    """

    def __init__(self, writer: Whisper, listener: Whisper) -> None:
        self.model, self._writer, self._listener = writer.model, writer, listener

    def spoken_language(self, sound: Floats, expected: str | None) -> str:
        """Return the expected language unless the sound is plainly in another, which would come out translated."""
        shares = without_catch_alls(self._listener.identify(sound), expected)
        heard = likeliest({code: share for code, share in shares.items() if code in self.model.languages})
        if expected and (heard in relatives(expected) or shares[heard] < SURE_OF_ANOTHER_LANGUAGE):
            return expected
        return heard

    def transcribe(self, sound: Floats, language: str) -> Words:
        """Take at most 30 s, and a language in Whisper's own code."""
        return self.transcribe_batch([sound], [language])[0]

    def transcribe_batch(self, sounds: Sequence[Floats], languages: Sequence[str]) -> list[Words]:
        """Take one of `batches`."""
        heard = _first_try(self._listener, sounds, [self._listener.model.code_for(code) or "en" for code in languages])
        written = {at: decoded for at, decoded in enumerate(heard) if not plausibility.is_sound_alone(decoded)}
        if written and self._writer is not self._listener:
            again = _first_try(self._writer, [sounds[at] for at in written], [languages[at] for at in written])
            written = dict(zip(written, again, strict=True))
        return [
            self._checked(sound, written[at], heard[at], languages[at]) if at in written else BLANK
            for at, sound in enumerate(sounds)
        ]

    def _checked(self, sound: Floats, decoded: Decoded, heard: Decoded, language: str) -> Words:
        seconds = len(sound) / RATE
        doubtful = plausibility.repeats(decoded) or plausibility.skips(decoded, heard)
        if doubtful or plausibility.is_impossible(decoded, seconds):
            (decoded,) = self._writer.decode(self._writer.encode([sound], WINDOW), [language], beams=SECOND_TRY_BEAMS)
        if plausibility.is_impossible(decoded, seconds):
            return self._by_halves(sound, language) if len(sound) >= SHORTEST_HALVED else BLANK
        return Words(decoded.text, round(decoded.confidence, 3)) if plausibility.is_worth_keeping(decoded) else BLANK

    def _by_halves(self, sound: Floats, language: str) -> Words:
        """Part it at its quietest moment near the middle. Half a text would be a wrong label, so both must succeed."""
        third, frame = len(sound) // 3, RATE // 5
        levels = sound[third : third + third // frame * frame].reshape(-1, frame).std(axis=1)
        halves = np.split(sound, [third + int(levels.argmin()) * frame + frame // 2])
        first, second = (self.transcribe(half, language) for half in halves)
        if first.confidence is None or second.confidence is None:
            return BLANK
        space = "" if language in ("zh", "yue", "ja") else " "
        return Words(f"{first.text}{space}{second.text}", min(first.confidence, second.confidence))


def _first_try(whisper: Whisper, sounds: Sequence[Floats], languages: Sequence[str]) -> list[Decoded]:
    length = padded_length(max(map(len, sounds)))
    return whisper.decode(whisper.encode(sounds, length), languages, min(MAX_TOKENS, TOKENS_A_SECOND * length // RATE))
