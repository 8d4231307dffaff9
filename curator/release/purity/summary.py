"""The tables on purity that the datasheet holds and that export prints."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from curator.release.purity.estimate import estimate
from curator.release.purity.measure import EARLIER_PROPOSAL
from curator.release.schema import PurityRow
from curator.rules.languages import language_name
from curator.screening.analyses import ANALYSES
from curator.screening.results import CUT_MEANINGS
from curator.text import clock

REASONS = dict[str, str]([*CUT_MEANINGS.items(), (EARLIER_PROPOSAL, "an earlier proposal")])
HEADINGS = [reason.capitalize() for reason in REASONS.values()]


class TextTable(NamedTuple):
    header: list[str]
    rows: list[list[str]]


def labelled(code: str) -> str:
    return f"{language_name(code)} ({code})"


class Summary:
    """Each table has a row for each language, and a last one for all."""

    def __init__(self, rows: Sequence[PurityRow]) -> None:
        self.rows = rows
        codes = sorted({row.language for row in rows}, key=language_name)
        self._parts = {labelled(code): [row for row in rows if row.language == code] for code in codes}
        self._parts["All"] = list(rows)
        self.estimate = estimate(rows)

    @property
    def seconds_cut_for_language(self) -> float:
        return sum(row.cut_as_proposed.get("other_language", 0) for row in self.rows)

    @property
    def recorded_seconds(self) -> float:
        return sum(row.seconds for row in self.rows)

    @property
    def missing_checks(self) -> dict[str, int]:
        """Count the clips that each check did not run on."""
        return {name: count for name in ANALYSES if (count := sum(name not in row.checks for row in self.rows))}

    @property
    def late_checks(self) -> dict[str, int]:
        """Count the clips on which a check that needs a model ran only after their cuts were proposed."""
        late = [name for row in self.rows if row.proposal_checks for name in {*row.checks} - {*row.proposal_checks}]
        return {name: late.count(name) for name, analysis in ANALYSES.items() if analysis.model and name in late}

    def cuts(self) -> TextTable:
        """Seconds cut by reason, as proposed or by the auditors. It has no rows if nothing was cut."""

        def seconds(row: PurityRow) -> Mapping[str, float]:
            return {"Recorded": row.seconds, **_worded(row.cut_as_proposed), "By the auditors": row.cut_by_auditors}

        table = self._sums(seconds, ["Recorded", *HEADINGS, "By the auditors"])
        return table if len(table.header) > 2 else TextTable(table.header, [])

    def suspect(self) -> TextTable:
        """Seconds that ship, though the machine takes them for something other than whisper."""
        return self._sums(lambda row: _worded(row.suspect), HEADINGS)

    def checks(self) -> TextTable:
        def counts(rows: Sequence[PurityRow]) -> list[int]:
            ran = [sum(name in row.checks for row in rows) for name in ANALYSES]
            return [len(rows), *ran, sum(bool(row.proposal_checks) for row in rows)]

        rows = [[name, *map(str, counts(rows))] for name, rows in self._parts.items()]
        return TextTable(["Language", "Clips", *map(str.capitalize, ANALYSES), "Judged with proposed cuts"], rows)

    def excerpts(self) -> TextTable:
        def cells(rows: Sequence[PurityRow]) -> list[str]:
            if not (found := estimate(rows)):
                return [f"0 of {len(rows)}", "0", "0:00", "not measured"]
            return [f"{found.clips} of {len(rows)}", f"{found.excerpts:,}", clock(found.heard_seconds), str(found)]

        rows = [[name, *cells(rows)] for name, rows in self._parts.items()]
        return TextTable(["Language", "Clips sampled", "Excerpts", "Heard", "Share cut (95% interval)"], rows)

    def _sums(self, seconds: Callable[[PurityRow], Mapping[str, float]], order: Sequence[str]) -> TextTable:
        """Add up the seconds, and leave out the columns that have none."""
        sums = {name: dict.fromkeys(order, 0.0) for name in self._parts}
        for name, rows in self._parts.items():
            for column, value in (item for row in rows for item in seconds(row).items()):
                sums[name][column] = sums[name].get(column, 0) + value
        columns = [column for column, total in sums["All"].items() if total]
        cells = [[name, *(f"{each.get(column, 0):,.1f}" for column in columns)] for name, each in sums.items()]
        return TextTable(["Language", *columns], cells if columns else [])


def _worded(seconds: Mapping[str, float]) -> dict[str, float]:
    return {REASONS.get(reason, reason).capitalize(): value for reason, value in seconds.items()}
