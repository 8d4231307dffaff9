"""Learn which directions of the speaker model's vectors tell whisperers apart: `python -m training.voice_space AUDIO`.

CAM++ was trained on voiced speech, so all whisper sounds much alike to it, and a room or a trigger sound moves its
vectors as far as another speaker does. This whispers each person of Common Voice in several ways and places, and
writes the mean and the projection that shrinks what varied while the person stayed the same.
"""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import click
import numpy as np
from numpy.random import Generator

from curator.audio.spectrum import HOP, Floats, spectrogram
from curator.cli.terminal import TerminalReporter, next_step
from curator.rules.spans import RATE
from curator.screening import speaker_model
from curator.screening.analyses.voice import find_model
from curator.screening.analyses.whisper import Timeline
from curator.screening.passages import passages
from curator.screening.pauses import find_pauses, speech_power
from curator.screening.results import LabelledSpan
from training import recordings, signals, sounds, voices
from training.signals import gain, unit

SHORTEST_SECONDS, LONGEST_SECONDS = 3, 10  # of each person's speech
WINDOWS_A_TAKE = 2
SHRINKAGE = 1  # toward no projection, since simulated whisper is not the real thing


def in_a_room(rng: Generator, speech: Floats) -> Floats:
    if rng.random() < 0.7:
        speech = signals.reverberant(rng, speech, rng.uniform(0.1, 0.5), rng.uniform(-25, -3))
    speech = unit(signals.filtered(speech, signals.colour(rng, 3) + signals.low_pass(rng.uniform(2000, 12000), 1)))
    floor = signals.filtered(signals.hiss(rng, len(speech)), signals.colour(rng, 4) + signals.low_pass(500, 0.7))
    return speech + unit(floor) * gain(rng.uniform(-50, -18))


def _over_a_sound(rng: Generator, speech: Floats, recorded: list[Floats]) -> Floats:
    if rng.random() < 0.4:
        sound = signals.excerpt(rng, recorded[rng.integers(len(recorded))], len(speech))
    else:
        makers = sounds.taps, sounds.strokes, sounds.crinkles, sounds.sloshes, sounds.weather
        sound = makers[rng.integers(len(makers))](rng, len(speech))
    return speech + unit(np.resize(sound, len(speech))) * gain(rng.uniform(-14, -2))


def _vectors(model: Path, take: Floats) -> Floats:
    """Hear a take as screening would: without its pauses."""
    take = take[: len(take) // HOP * HOP].astype(np.float32)
    spans = (LabelledSpan(start=0, end=len(take) / RATE, label="whisper"),)
    timeline = Timeline(seconds=spans[0].end, spans=spans, pauses=find_pauses(speech_power(spectrogram(take)), spans))
    speech = np.concatenate([take[start:end] for each in passages(timeline) for start, end in each.parts] or [take])
    count = np.clip(round(len(speech) / speaker_model.SAMPLES), 1, WINDOWS_A_TAKE)
    return speaker_model.embed(model, np.resize(speech, (count, speaker_model.SAMPLES)))


def _people(folder: Path, model: Path) -> Iterator[list[Floats]]:
    """Yield the vectors of three takes of each person: two ways of whispering, and the first again over a sound."""
    rng = np.random.default_rng(0)
    rows, _ = recordings.split(recordings.read_sentences(folder))
    open_rows, _ = recordings.split(recordings.read_manifest(folder))
    bank = recordings.load(folder, rows + [row for row in open_rows if row["kind"] == "sound"])
    sentences = defaultdict(list)
    for row, samples in zip(rows, bank.sentences, strict=True):
        sentences[row["person"]].append(samples)
    for said in TerminalReporter().track(sentences.values(), "Whispering", len(sentences)):
        speech = np.concatenate(said)[: LONGEST_SECONDS * RATE]
        if len(speech) >= SHORTEST_SECONDS * RATE:
            first, second = (voices.whisper(rng, speech[: len(speech) // RATE * RATE])[0] for _ in range(2))
            takes = (
                in_a_room(rng, first),
                in_a_room(rng, second),
                _over_a_sound(rng, in_a_room(rng, first), bank.sounds),
            )
            yield [_vectors(model, take) for take in takes]


def _within(groups: list[Floats]) -> Floats:
    """Return the covariance that is left when each group's own mean is taken away."""
    centred = np.concatenate([group - group.mean(axis=0) for group in groups])
    return centred.T @ centred / (len(centred) - len(groups))


def fit(people: list[list[Floats]]) -> tuple[Floats, Floats]:
    """Return the mean of whisper and the projection."""
    clean = [take for takes in people for take in takes[:2]]
    scatter = _within(clean) + _within([np.stack([take.mean(axis=0) for take in takes]) for takes in people])
    spread, directions = np.linalg.eigh(scatter)
    mean = np.concatenate([take for takes in people for take in takes]).mean(axis=0)
    return mean, directions / np.sqrt(spread / spread.mean() + SHRINKAGE)


@click.command()
@click.argument("audio", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(audio: Path) -> None:
    """Learn from AUDIO/voices and the open sounds of AUDIO/manifest.csv, and replace the package's projection."""
    path = find_model(TerminalReporter())
    mean, projection = fit(list(_people(audio, path)))
    np.savez(speaker_model.SPACE, mean=mean, projection=projection.astype(np.float16), probe=speaker_model.probe(path))
    next_step("raise VERSION in analyses/voice.py, and run `python -m benchmarks.screening_voices`.")


if __name__ == "__main__":
    main()
