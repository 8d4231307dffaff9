"""Store each clip's state, in the transaction that changed it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import fields
from typing import Any, NamedTuple

from sqlalchemy import Connection, select, update

from curator.catalog.schema.corpus import clips, project
from curator.catalog.schema.review import signatures, verdicts
from curator.rules.consensus import Outcome, Signature, State, decide
from curator.rules.verdicts import Decision, Rubric, Verdict, standing

Chains = dict[str, list[Verdict]]

_AS_SIGNED = signatures.c.signed_at, signatures.c.id  # a returned file may come late


class Arrival(NamedTuple):
    recorded_at: str  # empty where the catalog of that time did not keep it
    verdict: Verdict


def _arguments(stored: Mapping[Any, Any], record: type[Verdict] | type[Signature]) -> dict[str, Any]:
    arguments = {field.name: stored[field.name] for field in fields(record)}
    for name in arguments.keys() & {"excluded", "heard", "proposed", "sampled"}:
        if arguments[name] is not None:
            arguments[name] = tuple(map(tuple, arguments[name]))
    return arguments


def _verdict(stored: Mapping[Any, Any]) -> Verdict:
    arguments = _arguments(stored, Verdict)
    arguments.update(
        {name: tuple(stored[name]) for name in ("failed", "inherited", "follows") if stored[name] is not None}
    )
    arguments.update(decision=Decision(stored["decision"]))
    return Verdict(**arguments)


def read_arrivals(db: Connection, **where: str) -> list[Arrival]:
    """Return the verdicts with these values, in the order in which they reached the catalog."""
    rows = db.execute(select(verdicts).filter_by(**where).order_by(verdicts.c.id)).mappings()
    return [Arrival(row["recorded_at"] or "", _verdict(row)) for row in rows]


def standing_verdicts(db: Connection, clip_id: str | None = None) -> dict[str, Chains]:
    """Return the verdicts that still count, by clip and auditor, for one clip or for all.

    They include first verdicts, which no output may reveal until a second auditor has decided.
    """
    query = select(verdicts, clips.c.sha256).join(clips).order_by(verdicts.c.id)
    histories: dict[tuple[str, str], list[Verdict]] = defaultdict(list)
    for row in db.execute(query.where(clips.c.id == clip_id) if clip_id else query):
        histories[row.clip_id, row.sha256].append(_verdict(row._mapping))
    rubric = db.execute(select(project.c.rubric)).scalar_one()
    return {clip: standing(history, sha256, rubric) for (clip, sha256), history in histories.items()}


def signatures_on(db: Connection, clip_id: str) -> list[Signature]:
    rows = db.execute(select(signatures).where(signatures.c.clip_id == clip_id).order_by(*_AS_SIGNED))
    return [Signature(**_arguments(row._mapping, Signature)) for row in rows]


def restate(db: Connection, clip_ids: Iterable[str]) -> None:
    """Work out and store the state of these clips. Call it after any change that can bear on one."""
    min_seconds = db.execute(select(project.c.min_seconds)).scalar_one()
    for clip_id in clip_ids:
        clip = db.execute(select(clips).where(clips.c.id == clip_id)).one()
        if clip.sha256 is None:
            outcome = Outcome(State.FAILED if clip.failure else State.CANDIDATE)
        else:
            chains = standing_verdicts(db, clip_id).get(clip_id, {})
            outcome = decide(chains, signatures_on(db, clip_id), clip.samples, min_seconds)
        held = clip.hold_reason not in (None, clip.admitted_hold) and outcome.state is not State.FAILED
        stored = {
            "state": State.HELD if held else outcome.state,
            "language": outcome.language or clip.claimed_language,
            "approved": outcome.approved or None,
            "adjudicated": outcome.adjudicated,
        }
        db.execute(update(clips).where(clips.c.id == clip_id).values(stored))


def rules_differ(db: Connection, rubric: Rubric, min_seconds: float) -> bool:
    stored = db.execute(select(project)).one()
    return (stored.rubric, stored.min_seconds) != (rubric, min_seconds)
