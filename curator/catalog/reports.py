"""Read-only summaries. They read stored states and never a verdict, so they can't reveal one."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, case, distinct, func, select

from curator.catalog.clips import CLIPS_WITH_SOURCES, SECONDS
from curator.catalog.people import PERSON
from curator.catalog.schema.corpus import clips, people, sources
from curator.catalog.schema.screening import screenings
from curator.errors import CuratorError
from curator.files import shipped_folder
from curator.rules.consensus import State
from curator.rules.licenses import may_ship
from curator.rules.spans import RATE
from curator.text import suggestion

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


def list_clips(db: Connection, languages: Sequence[str], states: Sequence[str], person: str | None) -> list[Row[Any]]:
    filters: list[ColumnElement[bool]] = []
    if languages:
        filters.append(clips.c.language.in_(languages))
    if states:
        filters.append(clips.c.state.in_(states))
    if person:
        filters.append(PERSON.is_(person))
    columns = clips.c.id, sources.c.name, clips.c.language, PERSON.label("person"), SECONDS.label("seconds")
    query = select(*columns, clips.c.state, clips.c.license, sources.c.title).select_from(CLIPS_WITH_SOURCES)
    return list(db.execute(query.where(*filters).order_by(clips.c.language, sources.c.name, clips.c.id)))


def list_people(db: Connection) -> list[dict[str, Any]]:
    """Describe each person who has a clip, with the rows that were merged into them."""
    languages = func.group_concat(distinct(clips.c.language))
    totals = select(PERSON, languages, func.count(), _ACCEPTED_SECONDS).select_from(clips.join(people)).group_by(PERSON)
    rows = {row.id: row for row in db.execute(select(people).order_by(people.c.id))}
    merged: dict[str, list[str]] = {}
    for row in rows.values():
        merged.setdefault(row.merged_into, []).append(row.id)
    return [
        {
            "id": person,
            "name": rows[person].name,
            "languages": sorted(spoken.split(",")),
            "clips": count,
            "accepted_seconds": float(seconds),
            "splits": sorted({rows[member].split for member in [person, *merged.get(person, [])]} - {None}),
            "merged": merged.get(person, []),
        }
        for person, spoken, count, seconds in db.execute(totals)
    ]


def saved_queries() -> dict[str, Path]:
    return {path.stem: path for path in sorted(shipped_folder("queries").glob("*.sql"))}


def question_of(query: Path) -> str:
    return query.read_text("utf-8").partition("\n")[0].removeprefix("--").strip()


def run_query(db: Connection, name: str) -> tuple[list[str], Sequence[Row[Any]]]:
    queries = saved_queries()
    stem = name.lower().removesuffix(".sql").replace("_", "-")
    if stem not in queries:
        raise CuratorError(f"There is no report `{name}`.", suggestion(stem, queries) or "`curator query` lists them.")
    result = db.exec_driver_sql(queries[stem].read_text("utf-8"))
    return list(result.keys()), result.all()
