"""The name under which an auditor's work is kept."""

from curator.errors import CuratorError
from curator.rules.names import folded

MAX_NAME_LENGTH = 100


def auditor_name(typed: str) -> str:
    name = folded(typed)
    if not name or len(name) > MAX_NAME_LENGTH or not name.isprintable():
        hint = f"Give a name of 1 to {MAX_NAME_LENGTH} ordinary characters, and the same one each time."
        raise CuratorError("That is not a name for an auditor.", hint)
    return name
