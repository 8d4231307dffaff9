"""Generate the tracks that scenes are mixed from, in shards that are kept so that an interrupted run goes on."""

import io
import json
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from itertools import repeat
from pathlib import Path

import numpy as np
import soundfile
import torch
from numpy.random import Generator
from numpy.typing import NDArray
from torch import Tensor

from curator.audio.spectrum import STEP, Floats
from curator.files import replacing, sha256_of
from curator.reporting import Reporter
from curator.rules.names import digest
from curator.rules.spans import RATE
from training import backgrounds, mouth, music, signals, sounds, voices
from training.recordings import Bank, Row
from training.signals import between, colour, gain, unit

STEPS = 96
LENGTH = STEPS * STEP
NO_SPEECH, WHISPER, VOICED, IGNORED = 0, 1, 2, -1
SHARD = {"whisper": 16, "voiced": 7, "sound": 14, "music": 5, "background": 4}  # how many stems of each kind
CODECS = {("OGG", "OPUS"): 0.02, ("OGG", "VORBIS"): 0.08, ("MP3", "MPEG_LAYER_III"): 0.06}  # each with its share

Stems = dict[str, Tensor]  # samples for each kind, and for the two kinds of speech a class for each step

_MADE_BY = ("backgrounds", "delivery", "mouth", "music", "recordings", "signals", "sounds", "stems", "voices")
_bank: Bank


def _recorded(rng: Generator, recordings: list[Floats], slowest: float, fastest: float) -> Floats:
    recording = recordings[rng.integers(len(recordings))]
    return unit(signals.excerpt(rng, recording, LENGTH, between(rng, slowest, fastest)))


def _passage(rng: Generator, bank: Bank) -> Floats:
    if rng.random() < 0.2:
        return _recorded(rng, bank.speech, 0.8, 1.25)
    parts: list[Floats] = []
    first = rng.integers(len(bank.sentences))
    while sum(map(len, parts)) < 1.2 * LENGTH:  # neighbours share a language, and often a speaker
        parts.append(unit(bank.sentences[(first + len(parts)) % len(bank.sentences)]))
    return _recorded(rng, [np.concatenate(parts)], 0.85, 1.2)


def _generated(rng: Generator, generators: tuple[Callable[[Generator, int], Floats], ...]) -> Floats:
    return unit(generators[rng.integers(len(generators))](rng, LENGTH))


def _sound(rng: Generator, bank: Bank) -> Floats:
    kind = rng.choice(["recorded", "breathed", "generated"], p=[0.17, 0.06, 0.77])
    if kind == "recorded":
        sound = unit(signals.filtered(_recorded(rng, bank.sounds, 0.5, 2), colour(rng, 4)))
    else:
        sound = voices.breathed(rng, _passage(rng, bank)) if kind == "breathed" else _generated(rng, sounds.GENERATORS)
    trick = rng.random()
    if trick < 0.05 and kind != "breathed":
        return sounds.pulsed(rng, sound, _passage(rng, bank))
    if trick < 0.12:
        return voices.imitated(rng, sound)
    if trick < 0.3:
        return sound + mouth.clicks(rng, LENGTH) * gain(rng.uniform(-15, 12))
    return sound


def _music(rng: Generator, bank: Bank) -> Floats:
    if rng.random() < 0.5:
        return music.compose(rng, LENGTH)
    piece = _recorded(rng, bank.music, 0.6, 1.7)
    return piece[::-1] if rng.random() < 0.15 else piece


def _through_codec(rng: Generator, samples: Floats) -> Floats:
    """Sometimes compress the stem hard. The recordings have been, so a codec's marks must not mean real."""
    choice = np.searchsorted(np.cumsum(list(CODECS.values())), rng.random())
    if choice == len(CODECS):
        return samples
    (container, codec), packed, peak = list(CODECS)[choice], io.BytesIO(), np.abs(samples).max() * 1.5 + 1e-9
    soundfile.write(packed, samples / peak, RATE, codec, format=container, compression_level=rng.uniform(0.8, 0.94))
    packed.seek(0)
    return np.resize(soundfile.read(packed, dtype="float32")[0], LENGTH) * peak


def _classes(active: voices.Activity, spoken: int) -> NDArray[np.int_]:
    middle = np.median(active.reshape(STEPS, -1), axis=1)
    return np.select([middle == voices.SPOKEN, middle == voices.SILENT], [spoken, NO_SPEECH], IGNORED)


def _shard(rng: Generator, bank: Bank) -> Stems:
    tracks = {
        "sound": [unit(_sound(rng, bank)) for _ in range(SHARD["sound"])],
        "music": [unit(_music(rng, bank)) for _ in range(SHARD["music"])],
        "background": [_generated(rng, backgrounds.GENERATORS) for _ in range(SHARD["background"])],
    }
    stems: Stems = {}
    for kind, say, spoken in (("whisper", voices.whisper, WHISPER), ("voiced", voices.voiced, VOICED)):
        said = [say(rng, _passage(rng, bank)) for _ in range(SHARD[kind])]
        tracks[kind] = [samples for samples, _ in said]
        stems[f"{kind} classes"] = torch.tensor(np.array([_classes(active, spoken) for _, active in said]))
    for kind, rows in tracks.items():
        stems[kind] = torch.from_numpy(np.array([_through_codec(rng, row) for row in rows], np.float32)).half()
    return stems


def _share(bank: Bank) -> None:
    global _bank  # sent to each worker once, as it is too large to send with every job
    _bank = bank
    torch.set_num_threads(1)


def _write_shard(seed: list[int], folder: Path) -> Path:
    path = folder / f"{'-'.join(map(str, seed))}.pt"
    if not path.exists():
        with replacing(path) as scratch:
            torch.save(_shard(np.random.default_rng(seed), _bank), scratch)
    return path


def folder_for(work: Path, audio: Path, rows: list[Row]) -> Path:
    """Name a folder after all that its shards depend on, so that no change is answered with old ones."""
    code = [Path(__file__).with_name(f"{name}.py") for name in _MADE_BY]
    files = [*code, *sorted({audio / row["path"] for row in rows})]
    return work / digest(json.dumps([rows, [sha256_of(file) for file in files]]))[:12]


def generate(bank: Bank, seed: list[int], count: int, folder: Path, reporter: Reporter) -> list[Path]:
    """Write the shards that the folder lacks, on every core."""
    folder.mkdir(parents=True, exist_ok=True)
    with ProcessPoolExecutor(initializer=_share, initargs=(bank,)) as pool:
        written = pool.map(_write_shard, ([*seed, number] for number in range(count)), repeat(folder))
        return list(reporter.track(written, "Generating stems", count))


def read_shards(paths: list[Path], device: str) -> Stems:
    shards = [torch.load(path, mmap=True) for path in paths]
    return {name: torch.cat([shard[name].to(device) for shard in shards]) for name in shards[0]}
