"""Count how often the datasheet's interval covers the true share of faults, on simulated corpora.

There is no audio: a clip is a proposal with faults planted in it. The audition and the estimate are the product's own,
and two scripted auditors cut every fault of which they hear any part.
"""

import random
from dataclasses import dataclass, fields
from itertools import product

from benchmarks.harness import report
from curator.release.purity.estimate import Estimate, estimate
from curator.release.purity.measure import measure_clip
from curator.release.schema import PurityRow
from curator.review import audition
from curator.review.presentation import present
from curator.rules import spans
from curator.rules.records import Clip
from curator.rules.spans import RATE, Span
from curator.rules.verdicts import Decision, Verdict
from curator.screening.results import Screening

RUNS = 200


@dataclass(frozen=True)
class Scenario:
    clips: int
    share: float  # of faults, on average
    fault_seconds: float
    clustered: bool  # most faults lie in a few clips, and more in the long ones


def simulate(scenario: Scenario, seed: int) -> tuple[float, Estimate]:
    """Return the true share of one corpus, and its estimate."""
    chance = random.Random(f"{scenario} {seed}")
    faulty = proposed = 0
    rows = []
    for _ in range(scenario.clips):
        samples = round(min(max(chance.lognormvariate(5.8, 0.8), 60), 2400) * RATE)
        kept = spans.complement(_scattered(chance, samples, 0.3, 20), samples) or [(0, samples)]
        weight = chance.gammavariate(0.4, 2.5) * (samples / RATE / 600) ** 0.5 if scenario.clustered else 1
        faults = spans.intersect(_scattered(chance, samples, scenario.share * weight, scenario.fault_seconds), kept)
        faulty, proposed = faulty + spans.total_samples(faults), proposed + spans.total_samples(kept)
        rows.append(_audit(str(chance.random()), samples, kept, faults))
    found = estimate(rows)
    assert found
    return faulty / proposed, found


def coverage(scenario: Scenario, runs: int) -> float:
    outcomes = (simulate(scenario, seed) for seed in range(runs))
    return sum(found.low - 1e-9 <= true <= found.high + 1e-9 for true, found in outcomes) / runs


def _scattered(chance: random.Random, samples: int, share: float, seconds: float) -> list[Span]:
    stretches, at = [], -2 * seconds * RATE
    while (at := at + chance.expovariate(max(share, 1e-9) / seconds / RATE)) < samples:
        stretches.append((max(round(at), 0), round(at + chance.uniform(0.3, 1.7) * seconds * RATE)))
    return stretches


def _audit(seed: str, samples: int, proposed: list[Span], faults: list[Span]) -> PurityRow:
    shown = present(samples, seed, None, proposed)
    kept, heard = proposed, []
    queue = audition.follow(shown.plan, kept, samples)
    while waiting := [each.span for each in queue if each.span not in heard]:
        start, end = waiting[0]
        heard.append((start, end))
        if noticed := [fault for fault in faults if fault[0] < end and start < fault[1]]:
            kept = spans.subtract(kept, noticed)
            queue = audition.follow(shown.plan, kept, samples)
    given = {"clip_id": "c", "decision": Decision.VALID, "language": "en", "audio_sha256": seed, "rubric": {}}
    marks = {"excluded": tuple(spans.complement(kept, samples)), "heard": tuple(spans.union(heard))}
    chains = {
        name: [Verdict(auditor=name, proposed=shown.proposed, sampled=shown.sampled, **given, **marks)] for name in "ab"
    }
    blank = dict.fromkeys(field.name for field in fields(Clip))
    clip = Clip(**blank | {"id": "c", "language": "en", "samples": samples, "approved": tuple(kept)})
    return measure_clip(clip, kept, Screening(seconds=samples / RATE, whisper_seconds=0), chains)


def main() -> None:
    covered = []
    for clips, share, (seconds, clustered) in product((8, 40), (0.01, 0.03, 0.1), ((2, False), (8, True), (30, True))):
        covered.append(coverage(Scenario(clips, share, seconds, clustered), RUNS))
        name = f"{clips} clips, {share:.0%} faults of {seconds} s{', clustered' if clustered else ''}"
        report(f"purity interval, {name}", f"covers {covered[-1]:.1%} of {RUNS} runs")
    mean = sum(covered) / len(covered)
    report("purity interval, all scenarios", f"covers {mean:.1%}", "about 95%", 0.93 <= mean <= 0.98)


if __name__ == "__main__":
    main()
