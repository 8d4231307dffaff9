"""Quick captions of a few excerpts, to show an auditor what is being said. They are never stored or released."""

import threading
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from curator.errors import CuratorError
from curator.models.whisper_files import WhisperModel, prepared_whisper
from curator.rules.spans import RATE, Span
from curator.screening.analyses.language import close_model
from curator.screening.checks import turned_off

if TYPE_CHECKING:
    from curator.audio.wav import Pcm

SHORTEST = RATE // 2
_LOADING = threading.Lock()


@dataclass(frozen=True)
class Captioner:
    model: WhisperModel  # show its `name` beside the captions, and say that they are machine-made
    lanes: int = 1  # how many threads may caption at once

    def captions(
        self, read: Callable[[int, int], "Pcm"], spans: Iterable[Span], language: str
    ) -> Iterator[tuple[Span, str]]:
        """Yield each span that has words in its first 30 s, with its text. `read` gives 16-bit samples.

        Speech that is plainly in another language is written in that one, so that the auditor sees the fault.
        A clip in a language that the model doesn't know gets no captions.
        """
        from curator.models.whisper import WINDOW, load_whisper
        from curator.screening.transcripts.transcriber import Transcriber

        if not (expected := self.model.code_for(language)):
            return
        with _LOADING:
            whisper = load_whisper(self.model, self.lanes)
        transcriber = Transcriber(whisper, whisper)
        for start, end in spans:
            sound = read(start, min(end, start + WINDOW)).astype("float32")
            if len(sound) < SHORTEST:
                continue
            if text := transcriber.transcribe(sound, transcriber.spoken_language(sound, expected)).text:
                yield (start, end), text


def find_captioner(lanes: int = 1) -> Captioner | None:
    """Use the model of the language check, if that has run on this computer. Nothing is downloaded."""
    try:
        model = None if turned_off("language") else prepared_whisper(close_model())
    except CuratorError:
        return None  # screening has said what is wrong with the model that the user named
    return Captioner(model, lanes) if model else None
