"""Quick captions of a few excerpts, to show an auditor what is being said. They are never stored or released."""

import threading
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from curator.errors import CuratorError
from curator.models.whisper_files import WhisperModel, prepared_whisper
from curator.rules.spans import RATE, Span
from curator.screening.analyses.language import larger_model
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
        from curator.screening.transcripts.transcriber import Transcriber, batches

        if not (expected := self.model.code_for(language)):
            return
        with _LOADING:
            whisper = load_whisper(self.model, self.lanes)
        transcriber = Transcriber(whisper, whisper)
        sounds = {span: read(span[0], min(span[1], span[0] + WINDOW)).astype("float32") for span in spans}
        for batch in batches((span for span in sounds if len(sounds[span]) >= SHORTEST), lambda it: len(sounds[it])):
            languages = [transcriber.spoken_language(sounds[span], expected) for span in batch]
            written = transcriber.transcribe_batch([sounds[span] for span in batch], languages)
            yield from ((span, words.text) for span, words in zip(batch, written, strict=True) if words.text)


def find_captioner(lanes: int = 1) -> Captioner | None:
    """Use the model of the language check, if that has run on this computer. Nothing is downloaded."""
    try:
        model = None if turned_off("language") else prepared_whisper(larger_model())
    except CuratorError:
        return None  # screening has said what is wrong with the model that the user named
    return Captioner(model, lanes) if model else None
