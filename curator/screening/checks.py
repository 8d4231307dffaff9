"""Decide which analyses can run and which are due, run them on a recording, and sum up what they found."""

import os
from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING, Any

from curator.models.hub import ModelUnavailable
from curator.reporting import Reporter
from curator.screening.analyses import ANALYSES, whisper
from curator.screening.analysis import Results
from curator.screening.proposal import propose
from curator.screening.results import Screening

if TYPE_CHECKING:
    from curator.screening.recording import ScreenedRecording

SKIP_VARIABLE = "CURATOR_SKIP_CHECKS"
WITHOUT_A_MODEL = tuple(name for name, analysis in ANALYSES.items() if not analysis.model)


def turned_off(check: str) -> bool:
    return check in os.environ.get(SKIP_VARIABLE, "").replace(",", " ").lower().split()


class Models:
    """Finds each analysis's model once, when it is first wanted, and says once why one is missing."""

    def __init__(self, reporter: Reporter) -> None:
        self.found: dict[str, Any] = {}
        self.skipped: list[str] = []
        self._reporter = reporter

    def find(self, names: Collection[str]) -> None:
        for name, analysis in ANALYSES.items():
            if name not in names or name in self.found or name in self.skipped:
                continue
            try:
                if analysis.model and turned_off(name):
                    raise ModelUnavailable(f"{SKIP_VARIABLE} names it.", "Run `curator screen` without that to add it.")
                self.found[name] = analysis.model(self._reporter) if analysis.model else None
            except ModelUnavailable as error:
                self.skipped.append(name)
                self._reporter.note(f"Skipped the {name} check: {error.message} {error.hint}")


def basis(name: str, language: str | None) -> str:
    """Name all that a result rests on, other than the audio. It is out of date when this changes."""
    analysis = ANALYSES[name]
    parts = [f"{name} {analysis.version}", *(basis(needed, language) for needed in analysis.needs)]
    if analysis.model_id:
        parts.append(f"model {analysis.model_id()}")
    if analysis.reads_language:
        parts.append(f"filed as {language}")
    return ", ".join(parts)


def analyse(recording: "ScreenedRecording", models: Mapping[str, Any], earlier: Results) -> Results:
    """Run the analyses that `models` names, and return their results."""
    results = dict(earlier)
    for name, analysis in ANALYSES.items():
        if name in models:
            results[name] = analysis.run(recording, results, models[name])
    return {name: results[name] for name in models}


def summarise(results: Results) -> Screening:
    results = {name: results[name] for name in ANALYSES if name in results}
    timeline: whisper.Timeline = results["whisper"]
    whispered = sum(span.end - span.start for span in timeline.spans if span.label == "whisper")
    flags = [flag for result in results.values() for flag in result.flags]
    return Screening(
        **dict(propose(results)),
        seconds=timeline.seconds,
        whisper_seconds=min(round(whispered, 2), timeline.seconds),
        heard_language=results["language"].language if "language" in results else None,
        flags=tuple(sorted(flags, key=lambda flag: (-flag.strength, flag.start))),
        spans=timeline.spans,
        pauses=timeline.pauses,
        detector=whisper.VERSION,
        checks=tuple(results),
    )
