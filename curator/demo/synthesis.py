"""Make the demo's sound: speech from espeak-ng, turned to whisper, with faults mixed in."""

import subprocess
import tempfile
import wave
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import ffmpeg
import numpy as np
from numpy.typing import NDArray

from curator.audio.wav import FULL_SCALE
from curator.demo.vocabulary import ESPEAK_VOICES, WORDS
from curator.errors import CuratorError

Sound = NDArray[np.float32]
SoundFault = Literal["voiced", "music", "noise", "second voice"]

ESPEAK_RATE = 22_050
FRAME, HOP = 512, 256
ENVELOPE_TERMS = 40  # of the cepstrum: enough for the formants, too few for the pitch
LEVEL = 0.03
INTRO_SECONDS, GREETING_SECONDS, TAPPING_SECONDS = 9, 6, 14


@dataclass(frozen=True)
class SoundSpec:
    name: str
    language: str
    seconds: int
    fault: SoundFault | None = None
    fault_seconds: tuple[int, int] | None = None  # where it is; throughout unless given
    untidy: bool = False  # with a music intro, a spoken greeting and a break of tapping, as real videos have


def recording(spec: SoundSpec) -> bytes:
    """Return the clip as YouTube serves sound: Opus in WebM. The same spec gives the same clip."""
    rng = np.random.default_rng(zlib.crc32(spec.name.encode()))
    speech = _speak(rng, spec, f"f{rng.integers(1, 6)}")
    sound = _whispered(rng, speech)
    start, end = spec.fault_seconds or (0, spec.seconds)
    faulty = slice(start * ESPEAK_RATE, end * ESPEAK_RATE)
    if spec.fault == "voiced":
        sound[faulty] = speech[faulty]
    elif spec.fault == "music":
        sound[faulty] += 0.5 * _chords(rng, end - start)
    elif spec.fault == "noise":
        sound[faulty] += 0.8 * _hiss(rng, len(sound[faulty]))
    elif spec.fault == "second voice":
        sound[faulty] += _speak(rng, spec, "m3")[faulty]
    if spec.untidy:
        _make_untidy(rng, sound, speech)
    sound += 0.01 * _hiss(rng, len(sound))
    source = ffmpeg.input("pipe:", format="f32le", ar=ESPEAK_RATE, ac=1)
    output = source.output("pipe:", format="webm", acodec="libopus", ab="48k", compression_level=0, fflags="+bitexact")
    try:
        return output.run(input=(sound * LEVEL).astype("<f4").tobytes(), quiet=True)[0]
    except ffmpeg.Error as error:
        cause = error.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise CuratorError(f"ffmpeg could not write Opus: {cause}", "Install a build that has libopus.") from None


def _make_untidy(rng: np.random.Generator, sound: Sound, speech: Sound) -> None:
    intro, greeted = INTRO_SECONDS * ESPEAK_RATE, (INTRO_SECONDS + GREETING_SECONDS) * ESPEAK_RATE
    sound[:intro] = _chords(rng, INTRO_SECONDS)
    sound[intro:greeted] = speech[intro:greeted]
    tapping = _tapping(rng, TAPPING_SECONDS)
    start = round(len(sound) * rng.uniform(0.2, 0.3))
    sound[start : start + len(tapping)] = tapping


def _speak(rng: np.random.Generator, spec: SoundSpec, variant: str) -> Sound:
    words = WORDS[spec.language].split()
    voice = ["-v", f"{ESPEAK_VOICES[spec.language]}+{variant}", "-s", str(rng.integers(125, 160))]
    parts: list[NDArray[np.int16]] = []
    while sum(map(len, parts)) < spec.seconds * ESPEAK_RATE:
        text = ". ".join(" ".join(rng.choice(words, rng.integers(4, 10))) for _ in range(8))
        with tempfile.TemporaryDirectory() as folder:
            spoken = Path(folder, "speech.wav")  # on Windows, what espeak-ng writes to stdout is corrupt
            run = subprocess.run(
                ["espeak-ng", "-b", "1", *voice, "-w", spoken], input=text.encode(), capture_output=True
            )
            if run.returncode or not spoken.exists():
                raise CuratorError(f"espeak-ng could not speak {spec.language}.", "Install espeak-ng 1.50 or later.")
            with wave.open(str(spoken)) as reader:
                parts.append(np.frombuffer(reader.readframes(reader.getnframes()), np.int16))
    return _unit(np.concatenate(parts)[: spec.seconds * ESPEAK_RATE] / np.float32(FULL_SCALE))


def _whispered(rng: np.random.Generator, speech: Sound) -> Sound:
    """Keep each frame's formants, and excite them with noise instead of a pitch."""
    window = np.sqrt(np.hanning(FRAME + 1)[:-1]).astype(np.float32)

    def spectra(sound: Sound) -> NDArray[np.complexfloating]:
        return np.fft.rfft(np.lib.stride_tricks.sliding_window_view(np.pad(sound, FRAME), FRAME)[::HOP] * window)

    cepstra = np.fft.irfft(np.log(np.abs(spectra(speech)) + 1e-3))
    cepstra[:, ENVELOPE_TERMS : 1 - ENVELOPE_TERMS] = 0
    hertz = np.fft.rfftfreq(FRAME, 1 / ESPEAK_RATE).astype(np.float32)
    without_lows = hertz**2 / (hertz**2 + rng.uniform(700, 1200) ** 2)
    envelopes = np.exp(np.fft.rfft(cepstra).real) * without_lows
    frames = np.fft.irfft(envelopes * spectra(_hiss(rng, len(speech)))) * window
    overlapped = frames[1:, :HOP] + frames[:-1, HOP:]
    return _unit(overlapped.ravel()[HOP : HOP + len(speech)])


def _chords(rng: np.random.Generator, seconds: int) -> Sound:
    time = np.arange(2 * ESPEAK_RATE) / ESPEAK_RATE
    notes = 220 * 2 ** (rng.choice([0, 3, 5, 7, 10, 12, 15], (seconds // 2 + 1, 3, 1)) / 12)
    bars = sum(np.sin(2 * np.pi * overtone * notes * time).sum(axis=1) / overtone for overtone in (1, 2, 3))
    return _unit(np.ravel(bars * np.minimum(time * 30, 1) * np.minimum((2 - time) * 4, 1))[: seconds * ESPEAK_RATE])


def _tapping(rng: np.random.Generator, seconds: int) -> Sound:
    time = np.arange(ESPEAK_RATE // 4) / ESPEAK_RATE
    hertz, force = rng.uniform(1800, 2600, (4 * seconds, 1)), rng.uniform(0.3, 1, (4 * seconds, 1))
    return _unit(np.ravel(force * np.sin(2 * np.pi * hertz * time) * np.exp(-150 * time)))


def _hiss(rng: np.random.Generator, samples: int) -> Sound:
    return rng.standard_normal(samples, np.float32)


def _unit(sound: NDArray[np.floating]) -> Sound:
    return (sound / sound.std()).astype(np.float32)
