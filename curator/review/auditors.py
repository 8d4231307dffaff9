"""The name under which an auditor's work is kept."""

import difflib
import string
from collections.abc import Collection

from curator.errors import CuratorError
from curator.rules.names import folded

MAX_NAME_LENGTH = 100
NEAR = 0.8  # of their letters in common, so that short names such as `tim` and `tom` are two people


def auditor_name(typed: str) -> str:
    name = folded(typed)
    if not name or len(name) > MAX_NAME_LENGTH or not name.isprintable():
        hint = f"Give a name of 1 to {MAX_NAME_LENGTH} ordinary characters, and the same one each time."
        raise CuratorError("That is not a name for an auditor.", hint)
    return name


def refuse_near_miss(name: str, auditors: Collection[str]) -> None:
    """A slip of the finger would let one person be both auditors, or settle their own dispute as a third."""
    if name not in auditors and (near := [other for other in auditors if _one_slip_apart(name, other)]):
        hint = (
            f"If it is the same person, use `{near[0]}`. If not, choose a name that differs more, such as a full one."
        )
        raise CuratorError(f"`{name}` is new here, and very like the auditor `{near[0]}`.", hint)


def _one_slip_apart(name: str, other: str) -> bool:
    if name[:-1] == other[:-1] or name.rstrip(string.digits) == other.rstrip(string.digits):
        return False  # auditor-a and auditor-b, or auditor1 and auditor12
    matcher = difflib.SequenceMatcher(None, name, other)
    common = sum(block.size for block in matcher.get_matching_blocks())
    return matcher.ratio() >= NEAR and max(len(name), len(other)) - common == 1
