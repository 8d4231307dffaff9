"""Why screening has no second-voice flag: `python -m benchmarks.screening_voices`.

The candidate flags the 15 s of whisper whose mean cepstrum lies furthest from the rest of the clip's.
"""

import numpy as np
from scipy import fft

from benchmarks.harness import report
from benchmarks.screening_audio import practice_wavs, rows
from curator.audio.decode import decode_blocks
from curator.audio.spectrum import HOP, Floats, band_power, spectrogram
from curator.rules.spans import RATE
from training import signals

PLANTED = slice(60 * RATE, 90 * RATE)
FRAMES_A_SECOND = RATE // HOP
SECOND_VOICE_SHARE = 0.1  # an assumption: ASMR is nearly always one person


def strangeness(samples: Floats) -> float:
    power = band_power(spectrogram(samples), np.geomspace(1000, 8000, 29) - 700)
    loud = power[power.sum(axis=1) > np.percentile(power.sum(axis=1), 60)]
    cepstra = fft.dct(np.log(loud + 1e-20))[:, 3:20]  # the lowest say more about the microphone than the voice
    size = int(15 * FRAMES_A_SECOND * 0.4)
    starts = range(0, len(cepstra) - size, size // 5)
    means = np.array([cepstra[start : start + size].mean(axis=0) for start in starts])
    return float(np.linalg.norm((means - np.median(means, axis=0)) / cepstra.std(axis=0), axis=1).max())


def planted(host: Floats, guest: Floats) -> Floats:
    changed = host.copy()
    changed[PLANTED] = signals.unit(guest[PLANTED]) * host.std()
    return changed


def main() -> None:
    alone = {row["person"] for row in rows() if row["voices"] == "1"}
    clips = [np.concatenate(list(decode_blocks(path))) for path in practice_wavs() if path.stem in alone]
    rng = np.random.default_rng(0)
    two = [strangeness(planted(host, guest)) for host, guest in zip(clips, clips[1:] + clips[:1], strict=True)]
    still = np.array([strangeness(clip) for clip in clips])
    moving = np.array([strangeness(planted(clip, signals.filtered(clip, signals.colour(rng, 4)))) for clip in clips])
    for hits in (0.5, 0.7, 0.9):
        threshold = np.quantile(two, 1 - hits)
        alarms = [np.mean(scores >= threshold) for scores in (still, moving)]
        true, false = SECOND_VOICE_SHARE * hits, (1 - SECOND_VOICE_SHARE) * np.mean(alarms)
        figure = (
            f"false alarms {alarms[0]:.0%} still, {alarms[1]:.0%} moving; {true / (true + false):.0%} of flags right"
        )
        report(f"Second voice in {len(clips)} simulated clips, set to find {hits:.0%}", figure)


if __name__ == "__main__":
    main()
