"""Who may judge. The first two auditors just start, and a further one is added on purpose."""

import shlex

from sqlalchemy import Connection, delete, select
from sqlalchemy.dialects.sqlite import insert

from curator import timestamps
from curator.catalog.schema.review import auditors, verdicts
from curator.errors import CuratorError
from curator.rules.records import Auditor

FREE_PLACES = 2


def read_auditors(db: Connection) -> list[Auditor]:
    """Return those who were added and those who have answered, in order of name."""
    added: dict[str, str | None] = dict.fromkeys(db.scalars(select(verdicts.c.auditor).distinct()))
    added |= dict(db.execute(select(auditors.c.name, auditors.c.added_at)).all())
    return [Auditor(name, added[name]) for name in sorted(added)]


def refuse_stranger(db: Connection, name: str) -> None:
    """Under a mistyped name, one person could give a further verdict or settle their own dispute."""
    known = [auditor.name for auditor in read_auditors(db)]
    if name not in known and len(known) >= FREE_PLACES:
        hint = f"If you are one of them, use that name. If not, run `curator auditors add {shlex.quote(name)}` first."
        raise CuratorError(f"`{name}` is not one of this project's auditors ({', '.join(known)}).", hint)


def save_auditor(db: Connection, name: str) -> None:
    db.execute(insert(auditors).values(name=name, added_at=timestamps.now()).on_conflict_do_nothing())


def delete_auditor(db: Connection, name: str) -> None:
    db.execute(delete(auditors).filter_by(name=name))
