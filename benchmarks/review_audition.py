"""How often the audition plays a 30 s fault planted in a 20-minute clip.

The clips are real whisper, shuffled and so partly repeated, with interludes of tapping and the like to
mislead the machine. A fault counts as heard when at least half an excerpt falls inside it.
"""

import argparse
import hashlib
from functools import cache
from pathlib import Path

import numpy as np

from benchmarks.harness import SHARED, report
from curator.audio.decode import decode_blocks
from curator.review.audition import EXCERPT, EXCERPTS, plan_audition
from curator.rules import spans
from curator.rules.spans import RATE
from curator.screening.inspection import screen_sound

AUDIO = SHARED / "audio"
CLIP, FAULT, LEVEL = 1200 * RATE, 30 * RATE, 0.02
INTERLUDES = ("*keyboard*", "*paper*", "*pages*", "*typing*", "*chewing*", "*droplets*", "*clock.*")
# The files, and the range of their level against the whisper's in dB. Voiced speech takes the whisper's place.
FAULTS = {
    "voiced speech": (["voiced/*.opus"], (0, 6)),
    "music": (["music/*.opus"], (-12, 0)),
    "loud noise": ([f"sound/*{name}*" for name in ("noise", "rain", "waterfall", "dryer", "fan", "washing")], (-3, 6)),
}


@cache
def _sound(path: Path) -> np.ndarray:
    samples = np.concatenate(list(decode_blocks(path)))
    return samples * np.float32(LEVEL / samples.std())


def _any_of(rng: np.random.Generator, patterns: list[str]) -> np.ndarray:
    paths = sorted(path for pattern in patterns for path in AUDIO.glob(pattern))
    return _sound(paths[rng.integers(len(paths))])


def _clip(rng: np.random.Generator, kind: str) -> tuple[np.ndarray, int]:
    parts: list[np.ndarray] = []
    while sum(map(len, parts)) < CLIP:
        parts.append(_any_of(rng, ["whisper/*.opus"]))
        if rng.random() < 0.15:
            interlude = _any_of(rng, [f"sound/{pattern}" for pattern in INTERLUDES])
            parts.append(np.resize(interlude, rng.integers(5, 45) * RATE))
    clip, start = np.concatenate(parts)[:CLIP], int(rng.integers(CLIP - FAULT))
    patterns, decibels = FAULTS[kind]
    source = _any_of(rng, patterns)
    fault = np.resize(np.roll(source, -rng.integers(max(len(source) - FAULT, 1))), FAULT)
    under = 0 if kind == "voiced speech" else clip[start : start + FAULT]
    clip[start : start + FAULT] = under + fault * np.float32(10 ** (rng.uniform(*decibels) / 20))
    return clip, start


def trial(kind: str, seed: int) -> tuple[bool, bool, float]:
    """Say whether the audition holds the fault, whether its first three excerpts do, and how often chance would."""
    rng = np.random.default_rng([seed, list(FAULTS).index(kind)])
    clip, start = _clip(rng, kind)
    measurements = screen_sound(np.array_split(clip, 40))
    starts = [each.start for each in plan_audition(CLIP, hashlib.sha256(clip).hexdigest(), measurements)]

    def holds(starts: list[int]) -> bool:
        heard = spans.intersect([(at, at + EXCERPT) for at in starts], [(start, start + FAULT)])
        return spans.total_samples(heard) >= EXCERPT // 2

    by_chance = np.mean([holds(rng.integers(CLIP - EXCERPT, size=EXCERPTS).tolist()) for _ in range(200)])
    return holds(starts), holds(starts[:3]), float(by_chance)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clips", type=int, default=20, help="for each kind of fault")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    if not AUDIO.is_dir():
        print(f"Skipped: this needs the recordings in {AUDIO}.")
        return
    seeds = range(options.seed * 1000, options.seed * 1000 + options.clips)
    results = {kind: [trial(kind, seed) for seed in seeds] for kind in FAULTS}
    results["any fault"] = [result for group in results.values() for result in group]
    for kind, group in results.items():
        held, early, chance = np.sum(group, axis=0)
        figure = (
            f"{held:.0f} of {len(group)}; {early:.0f} in the first three excerpts; by chance {chance / len(group):.0%}"
        )
        report(f"audition holds {kind}", figure, "at least 90%", bool(held >= 0.9 * len(group)))


if __name__ == "__main__":
    main()
