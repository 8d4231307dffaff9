"""Transcripts' errors and speed: `python -m benchmarks.transcripts [asmr] [languages] [speed]`.

The peer needs faster-whisper. The ASMR recordings' reference words are model-labelled.
"""

import json
import sys
import unicodedata
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from benchmarks.harness import CURATOR, PEERS, measure, report, scratch
from benchmarks.release_quality import SEED, approve_as_proposed
from benchmarks.screening import messy_corpus
from benchmarks.sentences import AUDIO, need_recordings, sentences
from curator.audio import wav
from curator.audio.spectrum import Floats
from curator.models.whisper_files import BASE
from curator.reporting import SILENT
from curator.rules.spans import RATE
from curator.screening.transcripts.models import DEFAULT_MODEL, transcribing, transcript_model
from training.recordings import decode, read_manifest

PEER = [sys.executable, PEERS / "plain_transcripts.py"]
MODELS = (DEFAULT_MODEL, BASE)
LANGUAGES = ("en", "es", "fr", "it", "ja", "zh-CN")  # the recordings have no Korean
SENTENCES = 12
SCENES = 2  # of each language, with other sounds
TRIGGER_SECONDS = 15


def units(text: str, language: str) -> list[str]:
    """Return words, or characters for Chinese and Japanese, without case or punctuation."""
    plain = unicodedata.normalize("NFKC", text).casefold().replace("-", " ")
    plain = "".join(letter for letter in plain if letter.isalnum() or letter.isspace())
    return list("".join(plain.split())) if language[:2] in ("zh", "ja") else plain.split()


def edits(reference: Sequence[str], written: Sequence[str]) -> int:
    row = list(range(len(written) + 1))
    for done, wanted in enumerate(reference, 1):
        diagonal, row[0] = row[0], done
        for at, unit in enumerate(written, 1):
            diagonal, row[at] = row[at], min(row[at] + 1, row[at - 1] + 1, diagonal + (unit != wanted))
    return row[-1]


def _save(path: Path, parts: Sequence[Floats]) -> Path:
    sound = np.concatenate([part / part.std() for part in parts])
    wav.write_blocks(path, [(sound * min(1000, 32_000 / np.abs(sound).max())).astype(np.int16)])
    return path


def _scenes(folder: Path) -> tuple[dict[Path, list[str]], Path]:
    """Write each language's recordings with trigger sounds around them, and a file of such sounds alone."""
    rng = np.random.default_rng(0)
    paths = [row["path"] for row in read_manifest(AUDIO) if row["kind"] == "sound"]
    sounds = (np.resize(decode(AUDIO / paths[at]), TRIGGER_SECONDS * RATE) for at in rng.permutation(len(paths)))
    labels = json.loads((AUDIO / "asmr/words.json").read_text("utf-8"))
    scenes = {}
    for language in sorted({each["language"] for each in labels.values()}):
        names = [name for name in labels if labels[name]["language"] == language]
        words = units(" ".join(word for name in names for *_, word in labels[name]["words"]), language)
        for number in range(SCENES):
            parts = [next(sounds), *(part for name in names for part in (decode(AUDIO / "asmr" / name), next(sounds)))]
            scenes[_save(folder / f"{language}-{number}.wav", parts)] = words
    return scenes, _save(folder / "sounds.wav", list(sounds))


def asmr() -> None:
    def score(command: Sequence[object], key: str) -> tuple[float, int]:
        lines = measure(*command, *scenes, sounds).out.splitlines()
        *written, invented = (units(" ".join(each["text"] for each in json.loads(line)[key]), "") for line in lines)
        return sum(map(edits, scenes.values(), written)) / sum(map(len, scenes.values())), len(invented)

    with scratch() as folder:
        scenes, sounds = _scenes(folder)
        alone = f"{wav.sample_count(sounds) / RATE / 60:.0f} min of sounds alone"
        peer, invented = score([*PEER, "--no-vad"], "segments")
        report("ASMR between trigger sounds, the peer", f"{peer:.1%} word errors; {invented} words for {alone}")
        for model in (DEFAULT_MODEL, BASE):
            ours, invented = score([*CURATOR, "inspect", "--transcribe", "--json", "--model", model], "utterances")
            figure = f"{ours:.1%} word errors, {ours / peer:.2f} of the peer's; {invented} words for sounds alone"
            target = ("at most 0.6; none", ours <= 0.6 * peer and not invented) if model == DEFAULT_MODEL else ()
            report(f"ASMR between trigger sounds, {model}", figure, *target)


def languages() -> None:
    """An utterance that is left blank counts as all wrong."""
    samples = {language: list(sentences(language, SENTENCES)) for language in LANGUAGES}
    for model in MODELS:
        rates = []
        with transcribing(transcript_model(model, SILENT), SILENT) as (transcriber, executor):
            for language, said in samples.items():
                jobs = [executor.submit(transcriber.transcribe, each.sound, language[:2]) for each in said]
                texts = [job.result().text or "" for job in jobs]
                references = [units(each.text, language) for each in said]
                errors = sum(map(edits, references, (units(text, language) for text in texts)))
                rates.append(f"{language} {errors / sum(map(len, references)):.0%} ({texts.count('')} blank)")
        report(f"Errors in {SENTENCES} sentences of simulated whisper, {model}", ", ".join(rates))


def speed() -> None:
    corpus = messy_corpus(SEED)
    files = sorted(corpus.glob("*.webm"))
    with scratch() as root:
        for command in (["init", root], ["-C", root, "add", corpus / "clips.csv"], ["-C", root, "screen"]):
            measure(*CURATOR, *command)
        approve_as_proposed(root, json.loads((corpus / "truth.json").read_text()))
        ours = measure(*CURATOR, "-C", root, "transcribe", "--model", BASE, "--json")
    minutes = sum(each["end"] - each["start"] for each in map(json.loads, ours.out.splitlines())) / 60
    figure = f"{ours.seconds:.0f} s ({ours.cpu_seconds:.0f} s of CPU, {ours.megabytes:.0f} MB) for {minutes:.0f} min"
    report("`transcribe --model base`, screened messy clips", figure)
    measure(*PEER, AUDIO / "asmr/plain-en.opus")  # its first run converts the model
    for options in (["--no-vad"], []):
        peer = measure(*PEER, *options, *files)
        figure = f"{peer.seconds:.0f} s ({peer.cpu_seconds:.0f} s of CPU), {peer.seconds / ours.seconds:.1f} times ours"
        report(f"The peer {' '.join(options)}", figure, "at least twice ours", peer.seconds >= 2 * ours.seconds)


if __name__ == "__main__":
    need_recordings()
    for name in sys.argv[1:] or ("asmr", "languages", "speed"):
        {"asmr": asmr, "languages": languages, "speed": speed}[name]()
