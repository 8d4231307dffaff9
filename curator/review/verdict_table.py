"""Take an auditor's verdicts from a table."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from sqlalchemy import Connection

from curator.catalog import clips, tombstones
from curator.catalog.review import auditors, own_history
from curator.catalog.verdicts import record_verdicts
from curator.errors import CuratorError
from curator.progress import say
from curator.project import ProjectFolder
from curator.review.assignment import following
from curator.review.auditors import refuse_near_miss
from curator.review.project_assignment import recall
from curator.rules import names
from curator.rules.languages import language_code
from curator.rules.verdicts import Decision, Verdict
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


@dataclass
class Imported:
    new: int = 0
    known: int = 0
    blank: int = 0
    withdrawn: int = 0
    older_criteria: bool = False


def import_table(project: ProjectFolder, path: Path, auditor: str, origin: str = "table") -> Imported:
    """Record every row's verdict, or none when a row is bad. A row that says nothing new is passed over."""
    rows = read_table(path, ["clip", "verdict"], ["reason", "language", "note"], {"clip": ["name"]}, note=say)
    imported = Imported()
    with project.writing() as db:
        refuse_near_miss(auditor, auditors(db))
        given: dict[str, tuple[Row, Verdict]] = {}
        for row in rows:
            if not row["verdict"] and not row["reason"]:
                imported.blank += 1
            elif _is_withdrawn(db, row["clip"]):
                imported.withdrawn += 1
            else:
                verdict = _read_row(db, row, auditor, origin, project.settings)
                first_row, first = given.setdefault(verdict.clip_id, (row, verdict))
                if _content(first) != _content(verdict):
                    cause = f"`{row['clip']}` has another verdict on line {first_row.line}."
                    raise row.error(cause, "Keep one row for each clip.")
        if imported.blank == len(rows):
            raise CuratorError(f"The `verdict` column of {path} is empty.", "Check that the table was saved.")
        news = [new for row, verdict in given.values() if (new := _if_new(db, row, verdict))]
        imported.new = record_verdicts(db, news)
    imported.known = len(given) - imported.new
    return imported


def _is_withdrawn(db: Connection, typed: str) -> bool:
    return tombstones.is_withdrawn(db, typed.lower(), names.video_key(names.video_id_in(typed) or typed))


def _read_row(db: Connection, row: Row, auditor: str, origin: str, settings: Settings) -> Verdict:
    if not row["clip"]:
        raise row.error("the `clip` cell is empty.", "Give the clip's id or name, as `curator list` shows it.")
    try:
        decision = _decision(row["verdict"])
        clip = clips.get_clip(db, clips.find_clip(db, row["clip"]))
        language = language_code(row["language"], settings.languages) if row["language"] else clip.claimed_language
    except CuratorError as error:
        raise row.error(error.message, error.hint) from None
    if clip.sha256 is None:
        raise row.error(f"`{row['clip']}` has no audio to judge yet.", "Run `curator fetch` first, or drop the row.")
    failed, remark = _reasons(row["reason"], settings.criteria) if decision is Decision.INVALID else ((), row["reason"])
    return Verdict(
        clip_id=clip.id,
        auditor=auditor,
        decision=decision,
        language=language,
        audio_sha256=clip.sha256,
        rubric=settings.rubric,
        failed=failed,
        note="; ".join(filter(None, [remark, row["note"]])),
        origin=origin,
    )


def _decision(typed: str) -> Decision:
    word = re.sub(r"[\s_\ufe0f]|[.!]$", "", names.folded(typed))
    if word not in _DECISIONS:
        cause = f"`{typed}` is not a verdict." if typed else "it gives a reason but no verdict."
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


def _content(verdict: Verdict) -> tuple[object, ...]:
    return verdict.decision, verdict.language, verdict.failed, verdict.note


def _if_new(db: Connection, row: Row, verdict: Verdict) -> Verdict | None:
    """Return the verdict, with what the auditor marked before and a table does not say, unless it is on record."""
    last, marks = recall(db, verdict.clip_id, verdict.audio_sha256, verdict.auditor, verdict.rubric)
    if marks is None:
        return verdict
    history = own_history(db, verdict.clip_id, verdict.auditor)
    # A row that was imported before must not undo what its author has since done on the screen.
    last_rows = [earlier for earlier in history if earlier.origin == verdict.origin][-1:]
    for earlier in [last, *last_rows] if last else []:
        if _content(verdict if row["language"] else replace(verdict, language=earlier.language)) == _content(earlier):
            return None
    language = verdict.language if row["language"] else marks.language
    return following(replace(verdict, excluded=marks.excluded, language=language), last)
