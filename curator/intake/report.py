"""What a batch of `add` or `fetch` did."""

from collections import Counter
from dataclasses import dataclass, field
from enum import StrEnum

from curator.errors import CuratorError
from curator.reporting import Failure, Reporter


class IntakeResult(StrEnum):
    NEW = "new"
    RESTORED = "restored"
    UPDATED = "updated"
    UNCHANGED = "already there"


@dataclass
class IntakeReport:
    results: Counter[IntakeResult] = field(default_factory=Counter)
    clip_ids: set[str] = field(default_factory=set)
    failures: list[Failure] = field(default_factory=list)
    stopped_by: CuratorError | None = None  # a block, after which no more was downloaded

    def succeed(self, clip_id: str, result: IntakeResult) -> None:
        self.clip_ids.add(clip_id)
        self.results[result] += 1

    def fail(self, name: str, error: CuratorError, reporter: Reporter) -> None:
        self.failures.append(Failure(name, str(error)))
        reporter.failure(name, error)

    def __str__(self) -> str:
        counts = [
            f"{self.results[each]:,} {each}" for each in IntakeResult if self.results[each] or each is IntakeResult.NEW
        ]
        return ", ".join(counts + [f"{len(self.failures):,} failed"] * bool(self.failures))
