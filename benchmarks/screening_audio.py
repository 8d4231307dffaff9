"""The recordings that the screening benchmarks share."""

import tempfile
from pathlib import Path

import numpy as np

from benchmarks.harness import SHARED, practice_corpus
from curator.audio.convert import convert
from curator.audio.spectrum import Floats
from curator.rules.spans import RATE
from training.recordings import Row, decode, read_manifest, split

AUDIO = SHARED / "audio"


def practice_wavs(seed: int = 0) -> list[Path]:
    """Return the practice corpus as 16 kHz WAV, converted once."""
    sources = sorted(practice_corpus(seed).glob("*.webm"))
    folder = Path(tempfile.gettempdir()) / f"curator-practice-{seed}-wav"
    folder.mkdir(exist_ok=True)
    for source in sources:
        if not (folder / f"{source.stem}.wav").exists():
            convert(source, folder / f"{source.stem}.wav")
    return [folder / f"{source.stem}.wav" for source in sources]


def rows() -> list[Row]:
    if not AUDIO.is_dir():
        print(f"Skipped: this needs the recordings in {AUDIO}.")
        raise SystemExit(0)
    return read_manifest(AUDIO)


def unheard(kind: str, min_seconds: float = 0, max_seconds: int = 60) -> dict[str, Floats]:
    """Return the recordings of a kind that training never read, each at an RMS of one."""
    _, held_out = split(rows())
    wanted = [row for row in rows() if row["kind"] == kind and (row["open"] != "yes" or row in held_out)]
    cut = {
        r["path"]: decode(AUDIO / r["path"])[: max_seconds * RATE] for r in wanted if float(r["seconds"]) >= min_seconds
    }
    return {name: samples / samples.std() for name, samples in cut.items()}


def mixed(voice: Floats, under: Floats, decibels: float) -> Floats:
    """Lay a sound, repeated as needed, this far under a voice by whole-clip RMS."""
    fitted = np.resize(under, len(voice))
    return voice + fitted * np.float32(voice.std() / fitted.std() * 10 ** (-decibels / 20))
