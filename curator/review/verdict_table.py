"""Read an auditor's verdicts from a table."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from curator.catalog import Transaction, clips
from curator.errors import CuratorError, WithdrawnError
from curator.reporting import Reporter
from curator.review.times import parse_spans
from curator.rules import names, spans
from curator.rules.languages import language_code
from curator.rules.records import Clip
from curator.rules.spans import Span
from curator.rules.verdicts import Decision
from curator.settings import Criterion, Settings
from curator.tables import Row, read_table
from curator.text import suggestion

# A lone `x` is left out: it ticks a box for some people and crosses it out for others.
_WORDS = {
    Decision.VALID: "valid v yes y true 1 1.0 ok okay accept accepted approve approved keep pass good ✓ ✔ ✅",
    Decision.INVALID: "invalid i no n false 0 0.0 notvalid reject rejected fail failed bad ✗ ✘ ❌",
    Decision.UNSURE: "unsure u notsure maybe undecided uncertain ?",
}
_DECISIONS = {word: decision for decision, words in _WORDS.items() for word in words.split()}
_SYNONYMS = {
    "clip": ["name"],
    "keep": ["kept", "keeps", "keep only", "keep ranges"],
    "exclude": [
        "excluded",
        "excludes",
        "exclusion",
        "exclusions",
        "exclude ranges",
        "cut",
        "cuts",
        "cut out",
        "remove",
    ],
}
_ALL, _PROPOSED = {"all", "whole", "everything"}, {"proposed", "proposal", "as proposed"}
_BLANK = {"", "-", "--", "–", "—", "n/a", "na", "nan", "null"}
_NOTHING = {"none", "nothing", "no"}
_DATE = re.compile(r"\d{1,4}([-/.])\d\d?\1\d{2,4}|\d\d?-[A-Z][a-z]{2}|[A-Z][a-z]{2}-\d\d")  # Excel's reading of `1-5`
_RANGES = re.compile(r"(?:(?:\d[\d:.]*+|start) ?(?:[-–—~]|to) ?(?:\d[\d:.]*+|end)[,; ]*)+")


@dataclass(frozen=True)
class Answer:
    """What one row says of one clip."""

    clip: Clip
    decision: Decision
    language: str | None = None  # None where the row leaves it to what its author said before
    keep: tuple[Span, ...] | None = None  # the same
    keeps_proposal: bool = False
    exclude: tuple[Span, ...] | None = None  # None where the table has no such column
    failed: tuple[str, ...] = ()
    note: str = ""


@dataclass(frozen=True)
class VerdictTable:
    answers: list[Answer]
    blank: int = 0
    withdrawn: int = 0


def read_rows(path: Path, encoding: str | None, reporter: Reporter) -> list[Row]:
    def refuse_cuts(column: str, cell: str) -> None:
        if names.folded(cell) in _PROPOSED or (":" in cell and _is_ranges(cell)):
            cause = f"{path} has `{cell[:40]}` under {column}, which is not read, so that cut would be lost."
            raise CuratorError(cause, "Name the column `keep` or `exclude`, or delete it.")

    columns = ["clip", "verdict"], ["reason", "language", "note", "keep", "exclude"], _SYNONYMS
    return read_table(path, *columns, encoding=encoding, note=reporter.note, check_unread=refuse_cuts)


def _is_ranges(cell: str) -> bool:
    return bool(_RANGES.fullmatch(names.folded(cell)))


def _excludes(row: Row) -> bool:
    return names.folded(row["exclude"]) not in _BLANK | _NOTHING


def read_answers(db: Transaction, rows: list[Row], settings: Settings) -> VerdictTable:
    """Return every row's answer, or none when a row is bad."""
    answered = [row for row in rows if row["verdict"] or row["reason"] or _excludes(row)]
    if not answered:
        raise CuratorError(f"The `verdict` column of {rows[0].table} is empty.", "Check that the table was saved.")
    given: dict[str, tuple[Row, Answer]] = {}
    withdrawn, has_exclude = 0, any("exclude" in row.cells for row in rows)
    for row in answered:
        try:
            answer = _answer(db, row, settings, has_exclude)
        except WithdrawnError:
            withdrawn += 1
            continue
        except CuratorError as error:
            raise row.error(error.message, error.hint) from None
        first_row, first = given.setdefault(answer.clip.id, (row, answer))
        if first != answer:
            cause = f"`{row['clip']}` has another verdict on line {first_row.line}."
            raise row.error(cause, "Keep one row for each clip.")
    return VerdictTable([answer for _, answer in given.values()], len(rows) - len(answered), withdrawn)


def _answer(db: Transaction, row: Row, settings: Settings, has_exclude: bool) -> Answer:
    if not row["clip"]:
        raise CuratorError("the `clip` cell is empty.", "Give the clip's id or name, as `curator list` shows it.")
    clip = clips.get_clip(db, clips.find_clip(db, row["clip"]))
    decision = _decision(row)
    if clip.sha256 is None:
        raise CuratorError(f"`{row['clip']}` has no audio to judge yet.", "Run `curator fetch` first, or drop the row.")
    failed, remark = _reasons(row["reason"], settings.criteria) if decision is Decision.INVALID else ((), row["reason"])
    if _excludes(row) and (spilt := next(filter(_is_ranges, [row["reason"], row["note"]]), None)):
        raise CuratorError(f"`{spilt[:40]}` lies outside `exclude`.", 'Put "quotes" around several ranges, or use `;`.')
    keep = names.folded(row["keep"])
    unstated = keep in _BLANK or keep in _PROPOSED or (keep in _NOTHING and decision is not Decision.VALID)
    excluded = _ranges(row, "exclude", clip) if _excludes(row) else ()
    return Answer(
        clip,
        decision,
        language=language_code(row["language"], [*settings.languages, clip.claimed_language])
        if row["language"]
        else None,
        keep=None if unstated else ((0, clip.samples),) if keep in _ALL else _ranges(row, "keep", clip),
        keeps_proposal=keep in _PROPOSED,
        exclude=excluded if has_exclude else None,
        failed=failed,
        note="; ".join(filter(None, [remark, row["note"]])),
    )


def _ranges(row: Row, column: str, clip: Clip) -> tuple[Span, ...]:
    try:
        return tuple(spans.union(parse_spans(row[column], clip.samples)))
    except CuratorError as error:
        if _DATE.fullmatch(row[column]):
            hint = "Format the column as text, and type the range again, like 0:01-0:05."
            raise CuratorError(f"`{column}` is `{row[column]}`: a spreadsheet has made it a date.", hint) from None
        words = " The column also takes `all` and `proposed`." if column == "keep" else ""
        raise CuratorError(f"`{column}` is `{row[column][:60]}`. {error.message}", error.hint + words) from None


def _decision(row: Row) -> Decision:
    word = re.sub(r"[\s_\ufe0f]|[.!]$", "", names.folded(row["verdict"]))
    if word not in _DECISIONS:
        given = "a reason" if row["reason"] else "stretches to exclude"
        cause = f"`{row['verdict']}` is not a verdict." if row["verdict"] else f"it gives {given} but no verdict."
        raise CuratorError(cause, suggestion(word, ["unsure"]) or "Write valid, invalid or unsure.")
    return _DECISIONS[word]


def _reasons(typed: str, criteria: Mapping[str, Criterion]) -> tuple[tuple[str, ...], str]:
    """Return the criteria named by id, number or text, or else the auditor's own words."""
    spellings = {
        names.folded(spelling): name
        for number, (name, criterion) in enumerate(criteria.items(), 1)
        for spelling in (criterion.text, str(number), name)
    }
    whole = names.folded(typed)
    parts = [whole] if whole in spellings else [part for part in re.split(r"[\s,;+/|&.]+|\band\b", whole) if part]
    if not all(part in spellings for part in parts):
        return (), typed
    named = {spellings[part] for part in parts}
    return tuple(name for name in criteria if name in named), ""
