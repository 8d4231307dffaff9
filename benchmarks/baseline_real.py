"""A saved Whisper model's answers on chunks of real whisper and real ASMR."""

import json
from collections import defaultdict
from functools import cache
from pathlib import Path

import numpy as np

from baseline.examples import MIN_WHISPER_SHARE, Chunks
from baseline.features.encoder import EncoderSummaries
from baseline.models import Job, family_of
from baseline.models.saved import load_model
from baseline.workers import core_count
from benchmarks.harness import report
from benchmarks.sentences import AUDIO
from curator.rules.spans import intersect, total_samples
from curator.screening.measure import measure
from curator.screening.speech import spoken
from training.recordings import decode, read_manifest


@cache
def whispered_chunks(length: int) -> dict[str, np.ndarray]:
    """Return, for each language, the chunks that are mostly whisper. They don't overlap."""
    files = {row["path"]: row["language"] for row in read_manifest(AUDIO) if row["kind"] == "whisper"}
    labels = json.loads((AUDIO / "asmr/words.json").read_text("utf-8"))
    files |= {f"asmr/{name}": each["language"] for name, each in labels.items()}
    chunks = defaultdict(list)
    for path, language in files.items():
        sound = decode(AUDIO / path)
        heard = measure([sound])
        spans = spoken(heard.spans, heard.pauses, ["whisper"])
        for start in range(0, len(sound) - length + 1, length):
            if total_samples(intersect(spans, [(start, start + length)])) >= MIN_WHISPER_SHARE * length:
                chunks[language].append(sound[start : start + length])
    return {language: np.concatenate(each) for language, each in chunks.items()}


def report_on_real_whisper(name: str, saved: Path) -> None:
    model = load_model(saved)
    length, job, right = model.cell.length, Job(model.cell, model.languages, model.encoder), {}
    extractor = EncoderSummaries(length, length, encoder=model.encoder, device="auto", lanes=core_count())
    for language, sound in whispered_chunks(length).items():
        if language in model.languages:
            rows = extractor.compute(sound)
            answers = family_of(model.cell.model).classify(model.weights, Chunks(rows, np.arange(len(rows)), 1), job)
            right[language] = answers.argmax(1) == model.languages.index(language)
    counts = ", ".join(f"{language} {each.sum()} of {len(each)}" for language, each in right.items())
    report(f"{name}, chunks of real whisper", f"{np.concatenate([*right.values()]).mean():.1%}: {counts}")
