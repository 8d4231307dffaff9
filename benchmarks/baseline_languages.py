"""The Whisper baselines on simulated whisper in seven languages that guided no choice and that no weight has met.

Usage: python -m benchmarks.baseline_languages
"""

import csv
import json
import sys
from pathlib import Path

import numpy as np
from scipy import signal

from benchmarks.baseline_quality import whisper
from benchmarks.harness import PEERS, SHARED, scratch
from curator.audio import wav
from curator.audio.decode import decode_blocks
from curator.files import sha256_of
from curator.rules.spans import RATE, in_seconds
from curator.screening.measure import measure
from curator.screening.speech import spoken

VOICES = SHARED / "audio" / "voices"
LANGUAGES = ("ar", "cy", "eu", "hi", "id", "lv", "mn")
SPLITS = ("train", "train", "train", "dev", "test")
SECONDS = 45


def pooled_speech(language: str) -> list[np.ndarray]:
    """Deal a language's speakers into recordings, so that no voice is in two."""
    sound = np.concatenate(list(decode_blocks(VOICES / f"{language}.opus")))
    by_person: dict[str, list[np.ndarray]] = {}
    with (VOICES / "index.csv").open(encoding="utf-8") as index:
        for row in csv.DictReader(index):
            if row["language"] == language:
                sentence = sound[round(float(row["start"]) * RATE) : round(float(row["end"]) * RATE)]
                by_person.setdefault(row["person"], []).append(sentence / sentence.std())
    pools: list[list[np.ndarray]] = [[] for _ in SPLITS]
    for sentences in sorted(by_person.values(), key=len, reverse=True):
        min(pools, key=len).extend(sentences)
    return [np.concatenate(pool)[: SECONDS * RATE] for pool in pools]


def make_release(folder: Path) -> Path:
    """Whisper each recording as the practice corpus does, with its own colour and noise floor."""
    sys.path.append(str(PEERS))
    from whisperize import whisperize

    rng, rows = np.random.default_rng(0), []
    for language in LANGUAGES:
        for number, (split, speech) in enumerate(zip(SPLITS, pooled_speech(language), strict=True)):
            voice = signal.lfilter([1, rng.uniform(-0.5, 0.5)], [1, rng.uniform(-0.5, 0.5)], whisperize(speech, rng))
            room = signal.lfilter([1], [1, -rng.uniform(0.5, 0.98)], rng.standard_normal(len(voice)))
            sound = voice / voice.std() + room / room.std() * 10 ** (-rng.uniform(30, 45) / 20)
            sound = (0.5 * sound / np.abs(sound).max()).astype(np.float32)
            name = f"{language}-{number}"
            path = folder / split / f"{name}.wav"
            path.parent.mkdir(parents=True, exist_ok=True)
            wav.write_blocks(path, [(sound * wav.FULL_SCALE).astype(np.int16)])
            heard = measure([sound])
            row = {"path": f"{split}/{name}.wav", "clip": name, "language": language, "person": name, "split": split}
            spans = [in_seconds(span) for span in spoken(heard.spans, heard.pauses, ["whisper"])]
            rows.append(row | {"sha256": sha256_of(path), "whisper": spans})
    (folder / "release.json").write_text('{"format": 1}')
    (folder / "manifest.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    return folder


if __name__ == "__main__":
    if not VOICES.is_dir():
        print(f"Skipped: this needs the recordings in {VOICES}.")
        raise SystemExit(0)
    with scratch() as scratch_folder:
        whisper(make_release(scratch_folder / "release"), scratch_folder, target=0.84)
