"""How often a 30 s fault planted in a 20-minute clip is cut, or else played in the audition.

The clips are real whisper, shuffled and so partly repeated, with interludes of tapping and the like to
mislead the machine. A fault counts as heard when at least half an excerpt falls inside what is kept
of it, and as cut when less than that is kept.
"""

import argparse
import hashlib
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import numpy as np

from benchmarks.harness import SHARED, report
from curator.audio.decode import decode_blocks
from curator.review.audition import EXCERPT, EXCERPTS, follow
from curator.review.presentation import present, proposal_of
from curator.rules import spans
from curator.rules.spans import RATE, Span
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


def trial(kind: str, seed: int) -> tuple[bool, bool, bool, float]:
    """Say whether the fault is cut, and cut or heard; then whether a whole clip's audition holds it, and chance's."""
    rng = np.random.default_rng([seed, list(FAULTS).index(kind)])
    clip, start = _clip(rng, kind)
    screening, fault = screen_sound(np.array_split(clip, 40)), [(start, start + FAULT)]

    def holds(stretches: Iterable[Span]) -> bool:
        return spans.total_samples(spans.intersect(stretches, fault)) >= EXCERPT // 2

    def heard(proposed: tuple[Span, ...] | None) -> bool:
        plan = present(CLIP, hashlib.sha256(clip).hexdigest(), screening, proposed).plan
        kept = [(0, CLIP)] if proposed is None else proposed
        return holds(each.span for each in follow(plan, kept, CLIP) if not each.gap)

    proposed = proposal_of(screening, CLIP)
    cut = proposed is not None and not holds(proposed)
    draws = rng.integers(CLIP - EXCERPT, size=(200, EXCERPTS)).tolist()
    by_chance = np.mean([holds((at, at + EXCERPT) for at in starts) for starts in draws])
    return cut, cut or heard(proposed), heard(None), float(by_chance)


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
        cut, caught, whole, chance = np.sum(group, axis=0)
        figure = f"{caught:.0f} of {len(group)}, of which {cut:.0f} cut; heard in {whole:.0f} whole clips"
        figure += f"; by chance {chance / len(group):.0%}"
        report(f"review: {kind} is cut or heard", figure, "at least 90%", bool(caught >= 0.9 * len(group)))


if __name__ == "__main__":
    main()
