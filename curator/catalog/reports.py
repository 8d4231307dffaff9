"""Read-only summaries. They read stored states and never a verdict, so they can't reveal one."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, case, distinct, func, select

from curator.catalog.clips import CLIPS_WITH_SOURCES, SECONDS, read_clips
from curator.catalog.people import PERSON, read_people
from curator.catalog.schema.corpus import clips, people, sources
from curator.catalog.schema.screening import screenings
from curator.errors import CuratorError
from curator.files import shipped_folder
from curator.rules.consensus import State
from curator.rules.licenses import may_ship
from curator.rules.records import Clip, Person
from curator.rules.spans import RATE
from curator.text import suggestion

_LIST_ORDER = clips.c.language, sources.c.name, clips.c.id
_IS_ACCEPTED = clips.c.state == State.ACCEPTED
_APPROVED = func.json_each(clips.c.approved).table_valued("value")
_SPAN_SAMPLES = func.json_extract(_APPROVED.c.value, "$[1]") - func.json_extract(_APPROVED.c.value, "$[0]")
_ACCEPTED_SECONDS = func.total(case((_IS_ACCEPTED, select(func.sum(_SPAN_SAMPLES)).scalar_subquery()))) / RATE


def progress_by_language(
    db: Connection, languages: Sequence[str], extra_licenses: Sequence[str] = ()
) -> dict[str, dict[str, float]]:
    """Count each language's clips by state, and the people and seconds of its accepted clips that may ship."""
    blank: dict[str, float] = dict.fromkeys([*map(str, State), "people", "seconds"], 0)
    progress = {language: dict(blank) for language in languages}
    by_state = select(clips.c.language, clips.c.state, func.count()).group_by(clips.c.state, clips.c.language)
    for language, state, count in db.execute(by_state):
        progress.setdefault(language, dict(blank))[state] = count
    licenses = db.scalars(select(clips.c.license).where(_IS_ACCEPTED).distinct())
    licensed = clips.c.license.in_([each for each in licenses if may_ship(each, extra_licenses)])
    accepted = select(clips.c.language, func.count(distinct(PERSON)), _ACCEPTED_SECONDS).where(_IS_ACCEPTED, licensed)
    for language, count, seconds in db.execute(accepted.select_from(clips.outerjoin(people)).group_by("language")):
        progress[language] |= {"people": count, "seconds": float(seconds)}
    return progress


def unscreened_count(db: Connection) -> int:
    waiting = (clips.c.state == State.PENDING) & clips.c.id.not_in(select(screenings.c.clip_id))
    return db.execute(select(func.count()).where(waiting)).scalar_one()


class ClipFilter(NamedTuple):
    """What is left empty lets every clip through."""

    languages: Sequence[str]
    states: Sequence[str]
    person: str | None

    def conditions(self) -> Iterator[ColumnElement[bool]]:
        if self.languages:
            yield clips.c.language.in_(self.languages)
        if self.states:
            yield clips.c.state.in_(self.states)
        if self.person:
            yield PERSON.is_(self.person)


class ClipLine(NamedTuple):
    id: str
    name: str
    language: str
    person: str | None
    seconds: float | None
    state: str
    license: str | None
    title: str | None


class Speaker(NamedTuple):
    """A person after merges, with what the project has of them."""

    id: str
    name: str | None
    languages: list[str]
    clips: int
    accepted_seconds: float
    splits: list[str]
    merged: list[str]  # the ids that were merged into this one


class QueryResult(NamedTuple):
    header: list[str]
    rows: list[tuple[object, ...]]


def clip_languages(db: Connection) -> list[str]:
    """Auditors may name a language that the settings don't."""
    return list(db.scalars(select(clips.c.language).distinct()))


def matching_clips(db: Connection, wanted: ClipFilter) -> list[Clip]:
    return read_clips(db, *wanted.conditions(), order=_LIST_ORDER)


def clip_lines(db: Connection, wanted: ClipFilter) -> list[ClipLine]:
    columns = clips.c.id, sources.c.name, clips.c.language, PERSON, SECONDS, clips.c.state, clips.c.license
    query = select(*columns, sources.c.title).select_from(CLIPS_WITH_SOURCES)
    return list(map(ClipLine._make, db.execute(query.where(*wanted.conditions()).order_by(*_LIST_ORDER)).all()))


def speakers(db: Connection) -> list[Speaker]:
    """Describe each person who has a clip."""
    languages = func.group_concat(distinct(clips.c.language))
    totals = select(PERSON, languages, func.count(), _ACCEPTED_SECONDS).select_from(clips.join(people)).group_by(PERSON)
    members: dict[str, list[Person]] = defaultdict(list)
    for person in read_people(db):
        members[person.merged_id].append(person)
    return [
        Speaker(
            id=person_id,
            name=next(member.name for member in members[person_id] if not member.merged_into),
            languages=sorted(spoken.split(",")),
            clips=count,
            accepted_seconds=float(seconds),
            splits=sorted({member.split for member in members[person_id] if member.split}),
            merged=[member.id for member in members[person_id] if member.merged_into],
        )
        for person_id, spoken, count, seconds in db.execute(totals)
    ]


def saved_queries() -> dict[str, Path]:
    return {path.stem: path for path in sorted(shipped_folder("queries").glob("*.sql"))}


def question_of(query: Path) -> str:
    return query.read_text("utf-8").partition("\n")[0].removeprefix("--").strip()


def run_query(db: Connection, name: str) -> QueryResult:
    queries = saved_queries()
    stem = name.lower().removesuffix(".sql").replace("_", "-")
    if stem not in queries:
        raise CuratorError(f"There is no report `{name}`.", suggestion(stem, queries) or "`curator query` lists them.")
    result = db.exec_driver_sql(queries[stem].read_text("utf-8"))
    return QueryResult(list(result.keys()), list(map(tuple, result)))
