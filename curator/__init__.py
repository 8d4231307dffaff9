"""Find, audit, release and score a whispered-speech corpus from web video. docs/python.md describes this API."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from curator.api import BatchError, Project
    from curator.errors import CuratorError
    from curator.release.reader import Release, Utterance
    from curator.reporting import Reporter
    from curator.rules.consensus import State
    from curator.rules.permissions import Permission
    from curator.rules.records import Auditor, Clip, Person
    from curator.rules.verdicts import Verdict
    from curator.screening.results import Screening

__all__ = [
    "Auditor",
    "BatchError",
    "Clip",
    "CuratorError",
    "Permission",
    "Person",
    "Project",
    "Release",
    "Reporter",
    "Screening",
    "State",
    "Utterance",
    "Verdict",
]

# Each name is loaded when first used, so that the command line starts quickly.
_MODULES = {
    "Auditor": "rules.records",
    "BatchError": "api",
    "Clip": "rules.records",
    "CuratorError": "errors",
    "Permission": "rules.permissions",
    "Person": "rules.records",
    "Project": "api",
    "Release": "release.reader",
    "Reporter": "reporting",
    "Screening": "screening.results",
    "State": "rules.consensus",
    "Utterance": "release.reader",
    "Verdict": "rules.verdicts",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module 'curator' has no attribute '{name}'")
        return getattr(import_module(f"curator.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
