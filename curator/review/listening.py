"""How much of some clips the auditors really heard."""

from collections.abc import Iterable
from dataclasses import dataclass

from curator.catalog import review
from curator.catalog.states import standing_verdicts
from curator.project import ProjectFolder
from curator.rules import spans
from curator.rules.spans import RATE
from curator.rules.verdicts import latest


@dataclass
class Listening:
    verdicts: int = 0
    recorded: int = 0  # verdicts that say what was heard; those from a table can't
    assisted: int = 0
    scripted: int = 0
    clip_seconds: float = 0
    heard_seconds: float = 0  # by at least one auditor


def listening_of(project: ProjectFolder, clip_ids: Iterable[str]) -> Listening:
    """Sum over those of the clips that two have decided."""
    total = Listening()
    with project.reading() as db:
        standing, lengths = standing_verdicts(db), review.lengths(db)
    for clip_id in sorted(set(clip_ids)):  # one order, so that the sums are the same each time
        verdicts = list(latest(standing.get(clip_id, {})).values())
        if len(verdicts) < 2:
            continue
        total.verdicts += len(verdicts)
        total.recorded += sum(verdict.seconds_taken is not None for verdict in verdicts)
        total.assisted += sum(bool(verdict.assisted) for verdict in verdicts)
        total.scripted += sum(verdict.origin == "scripted" for verdict in verdicts)
        total.clip_seconds += lengths[clip_id] / RATE
        total.heard_seconds += spans.total_samples(span for verdict in verdicts for span in verdict.heard) / RATE
    return total
