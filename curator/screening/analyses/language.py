"""A recording's main language, and the stretches that are in another."""

import os
from typing import TYPE_CHECKING

from curator.models.whisper_files import BASE, TINY, WhisperModel, our_code, prepare_whisper
from curator.reporting import Reporter
from curator.rules.spans import in_samples, in_seconds
from curator.screening.analyses.whisper import Timeline
from curator.screening.analysis import Analysis, Result, Results
from curator.screening.results import Code, Doubt, Flag

if TYPE_CHECKING:
    from curator.screening.language.knowledge import Shares
    from curator.screening.language.phrases import Hear, Phrase
    from curator.screening.recording import ScreenedRecording

VERSION = 2  # raise it with any change to screening/language/ or to the default models
MODEL_VARIABLE = "CURATOR_LANGUAGE_MODEL"
ENOUGH_WHISPER_SECONDS = 10  # with less, voiced speech is heard too


class Language(Result):
    language: Code | None = None  # None with too little speech, or where the model can't tell


def larger_model() -> str:
    """Name the better of the two models. A model that the user names takes the place of both."""
    return os.environ.get(MODEL_VARIABLE) or BASE


def _models(reporter: Reporter) -> tuple[WhisperModel, WhisperModel]:
    remedy = f"Run `curator screen` when online to add it, or set {MODEL_VARIABLE} to a Whisper model's folder."
    larger = prepare_whisper(larger_model(), remedy, reporter.note)
    return prepare_whisper(TINY, remedy, reporter.note) if larger.source == BASE else larger, larger


def _run(recording: "ScreenedRecording", earlier: Results, models: tuple[WhisperModel, WhisperModel]) -> Language:
    from curator.screening.language.listening import listen
    from curator.screening.language.phrases import find_phrases

    timeline: Timeline = earlier["whisper"]
    speech = [span for span in timeline.spans if span.label == "whisper"]
    if sum(span.end - span.start for span in speech) < ENOUGH_WHISPER_SECONDS:
        speech = [span for span in timeline.spans if span.label in ("whisper", "voiced")]
    phrases = find_phrases([span.span for span in speech], [in_samples(pause) for pause in timeline.pauses])
    filed = recording.language and (models[1].code_for(recording.language) or recording.language)
    heard = listen(phrases, _identifier(recording, models[0], filed), _identifier(recording, models[1], filed), filed)

    flags, doubts = [], []
    for switch in heard.switches:
        (start, end), strength = in_seconds(switch.span), switch.strength
        if switch.confirmed:
            flags.append(
                Flag(kind="other_language", start=start, end=end, listen_at=(start + end) / 2, strength=strength)
            )
        else:
            doubts.append(Doubt(start=start, end=end, reason="other_language", strength=strength))
    language = recording.language if heard.language == filed else heard.language and our_code(heard.language)
    return Language(language=language, flags=tuple(flags), doubts=tuple(doubts))


def _identifier(recording: "ScreenedRecording", model: WhisperModel, filed: str | None) -> "Hear":
    import numpy as np

    from curator.models.whisper import load_whisper
    from curator.screening.language.knowledge import without_catch_alls

    def hear(phrase: "Phrase") -> "Shares":
        sound = np.concatenate([recording.read(*part) for part in phrase.parts])
        return without_catch_alls(load_whisper(model).identify(sound), filed)

    return hear


ANALYSIS = Analysis(
    "language", VERSION, Language, _run, needs=("whisper",), model=_models, model_id=larger_model, reads_language=True
)
