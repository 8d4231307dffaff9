"""Create, change and look up clips."""

import json
import os
import re
from collections.abc import Iterable
from pathlib import Path, PureWindowsPath
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, func, or_, select, true, update
from sqlalchemy.dialects.sqlite import insert

from curator.catalog.people import PERSON
from curator.catalog.schema.corpus import clips, file_names, people, sources
from curator.catalog.states import restate
from curator.catalog.tombstones import is_withdrawn
from curator.errors import CuratorError, WithdrawnError
from curator.rules import names
from curator.rules.consensus import State
from curator.rules.permissions import Permission
from curator.rules.records import Clip
from curator.rules.spans import RATE

SECONDS = func.coalesce(clips.c.samples / float(RATE), sources.c.declared_seconds)
CLIPS_WITH_SOURCES = clips.join(sources).outerjoin(people)


def select_clips() -> Select[Any]:
    """Select every clip's columns with its source's, its length in `seconds`, and its `person` after merges."""
    of_source = [column for column in sources.c if column.name != "id"]
    return select(clips, *of_source, SECONDS.label("seconds"), PERSON.label("person")).select_from(CLIPS_WITH_SOURCES)


def read_clips(db: Connection, *where: ColumnElement[bool], order: Iterable[Any] = (clips.c.id,)) -> list[Clip]:
    """For this package's other modules, which name the conditions on `clips`, `sources` and `people`."""
    result = db.execute(select_clips().where(*where).order_by(*order))
    keys = list(result.keys())
    return [_clip(dict(zip(keys, row, strict=True))) for row in result]


def _clip(stored: dict[str, Any]) -> Clip:
    approved = tuple(map(tuple, stored["approved"] or ()))
    stored.update(state=State(stored["state"]), approved=approved, samples=stored["samples"] or 0)
    granted_on, note = stored.pop("permission_granted_on"), stored.pop("permission_note")
    return Clip(**stored, permission=granted_on and Permission(granted_on, note))


def among(clip_ids: Iterable[str] | None) -> ColumnElement[bool]:
    """Match these clips, or all. The ids go in as one JSON value, since SQLite limits the number of parameters."""
    if clip_ids is None:
        return true()
    listed = func.json_each(json.dumps(list(clip_ids))).table_valued("value")
    return clips.c.id.in_(select(listed.c.value))


def clips_with_ids(db: Connection, clip_ids: Iterable[str]) -> list[Clip]:
    return read_clips(db, among(clip_ids))


def get_clip(db: Connection, clip_id: str) -> Clip:
    (clip,) = read_clips(db, clips.c.id == clip_id)
    return clip


def clip_with_audio(db: Connection, clip_id: str) -> Clip | None:
    """Return nothing for a clip that was withdrawn or never converted."""
    return next(iter(read_clips(db, clips.c.id == clip_id, clips.c.sha256.is_not(None))), None)


def clips_with_audio(db: Connection) -> list[Clip]:
    """Return every clip that has been converted, whether or not its working copy is still there."""
    return read_clips(db, clips.c.sha256.is_not(None))


def create_clip(db: Connection, source_id: int, language: str, person_id: str | None, license: str | None) -> str:
    """Make the source's one clip, as a candidate, and return its id. A clip that exists is left as it is."""
    clip_id = names.clip_id(db.execute(select(sources.c.key).where(sources.c.id == source_id)).scalar_one())
    columns = {"claimed_language": language, "language": language, "person_id": person_id, "license": license}
    statement = insert(clips).values(id=clip_id, source_id=source_id, state=State.CANDIDATE, **columns)
    db.execute(statement.on_conflict_do_nothing(index_elements=["source_id"]))
    return clip_id


def update_clip(db: Connection, clip_id: str, **columns: Any) -> None:
    """Change a clip, and its state with it."""
    db.execute(update(clips).where(clips.c.id == clip_id).values(columns))
    restate(db, [clip_id])


def remember_file(db: Connection, clip_id: str, path: Path) -> None:
    """Note where a clip was added from, so that the file's name finds it."""
    row = {"clip_id": clip_id, "path": str(path), "folded_name": names.folded(path.name)}
    db.execute(insert(file_names).values(row).on_conflict_do_nothing())


def find_clip(db: Connection, typed: str) -> str:
    """Return the clip that an id, a video id, a URL or a file name stands for."""
    typed = typed.strip()
    video = names.video_key(names.video_id_in(typed) or typed)
    by_id = select(clips.c.id).where(clips.c.id.in_([typed.lower(), names.clip_id(video)]))
    by_url = select(clips.c.id).join(sources).where(or_(sources.c.url == typed, sources.c.key == f"url:{typed}"))
    found = set(db.scalars(by_id)) or _clips_of_file(db, typed) or set(db.scalars(by_url))
    if not found and is_withdrawn(db, typed.lower(), video, f"url:{typed}", _name_key(typed)):
        raise WithdrawnError(f"`{typed}` was withdrawn.")
    if not found:
        raise CuratorError(f"No clip is called `{typed}`.", "`curator list` shows the ids and names.")
    if len(found) > 1:
        raise CuratorError(f"`{typed}` could be any of {', '.join(sorted(found))}.", "Use the id.")
    return found.pop()


def _clips_of_file(db: Connection, typed: str) -> set[str]:
    """Match the name in any system's spelling; among namesakes, let the folders and then the case decide."""
    if "://" in typed and not typed.startswith("file:"):
        return set()
    parts = _path_parts(names.folded(typed))
    namesakes = db.execute(select(file_names).where(file_names.c.folded_name.in_(parts[-1:]))).all()
    rows = [row for row in namesakes if _path_parts(names.folded(row.path))[-len(parts) :] == parts]
    if namesakes and not (rows and parts[1:]):  # only the name agrees
        if is_withdrawn(db, _name_key(typed)):
            hint = "Give its folder too, or the clip's id."
            raise CuratorError(f"`{typed}` could be {namesakes[0].path}, or a withdrawn file of that name.", hint)
        if parts[1:] and not _is_on_another_computer(typed):
            hint = "If you mean that one, give its name alone, or the clip's id."
            raise CuratorError(f"No clip is called `{typed}`; {namesakes[0].path} is in another folder.", hint)
    rows = rows or list(namesakes)
    same_case = [row for row in rows if _path_parts(row.path)[-1] == _path_parts(typed)[-1]] or rows
    return {row.clip_id for row in same_case}


def _is_on_another_computer(typed: str) -> bool:
    """Its folders then say nothing about ours."""
    path = Path(typed.removeprefix("file://").replace("\\", "/"))
    near = [folder for folder in path.parents[:2] if folder.name]
    return bool(PureWindowsPath(str(path)).root) and not any(map(os.path.isdir, near))


def _name_key(typed: str) -> str:
    return names.file_name_key("".join(_path_parts(typed)[-1:]))


def _path_parts(path: str) -> list[str]:
    return [part for part in re.split(r"[\\/]", path) if part not in ("", ".", "..", "~", "file:")]
