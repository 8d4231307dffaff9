"""The name under which an auditor's work is kept."""

import difflib
from collections.abc import Collection

from curator.errors import CuratorError
from curator.rules.names import folded

MAX_NAME_LENGTH = 100
NEAR = 0.8  # `anna` is 0.86 like `ana`, and `alicia` 0.73 like `alice`


def auditor_name(typed: str) -> str:
    name = folded(typed)
    if not name or len(name) > MAX_NAME_LENGTH or not name.isprintable():
        hint = f"Give a name of 1 to {MAX_NAME_LENGTH} ordinary characters, and the same one each time."
        raise CuratorError("That is not a name for an auditor.", hint)
    return name


def refuse_near_miss(name: str, auditors: Collection[str]) -> None:
    """A slip of the finger would let one person be both auditors, or settle their own dispute as a third."""
    others = [other for other in auditors if other[:-1] != name[:-1]]  # auditor1 and auditor2 are two people
    if name not in auditors and (near := difflib.get_close_matches(name, others, 1, NEAR)):
        hint = (
            f"If it is the same person, use `{near[0]}`. If not, choose a name that differs more, such as a full one."
        )
        raise CuratorError(f"`{name}` is new here, and very like the auditor `{near[0]}`.", hint)
