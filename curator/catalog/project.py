"""The project's own row: its id, and the settings under which the stored states were decided."""

from collections import Counter
from typing import NamedTuple
from uuid import uuid4

from sqlalchemy import Connection, insert, select, update

from curator.catalog.schema.corpus import clips, project
from curator.catalog.schema.review import verdicts
from curator.catalog.states import restate
from curator.rules.consensus import State
from curator.rules.verdicts import Rubric


class ProjectRow(NamedTuple):
    id: str
    rubric: Rubric
    min_seconds: float
    settings: str | None


def create_project(db: Connection) -> None:
    db.execute(insert(project).values(id=uuid4().hex, rubric={}, min_seconds=0))


def read_project(db: Connection) -> ProjectRow:
    return ProjectRow(**db.execute(select(project)).mappings().one())


def keep_settings(db: Connection, text: str) -> None:
    db.execute(update(project).values(settings=text))


def adopt_rules(db: Connection, rubric: Rubric, min_seconds: float) -> Counter[State]:
    """Decide every judged clip again under changed criteria, and count those that change by their new state."""
    judged = select(clips.c.id, clips.c.state).where(clips.c.id.in_(select(verdicts.c.clip_id)))
    before = dict(db.execute(judged).all())
    db.execute(update(project).values(rubric=rubric, min_seconds=min_seconds))
    restate(db, before)
    return Counter(State(state) for clip_id, state in db.execute(judged) if state != before[clip_id])
