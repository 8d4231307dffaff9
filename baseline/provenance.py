"""What a score depends on besides the release and the settings."""

import platform
from functools import cache
from importlib.metadata import version
from pathlib import Path

from baseline.cache import source_digest

LIBRARIES = ("torch", "opensmile", "transformers", "scikit-learn", "scipy", "numpy")


@cache
def library_versions() -> dict[str, str]:
    return {"python": platform.python_version()} | {name: version(name) for name in LIBRARIES}


@cache
def code_digest() -> str:
    """Equal for `curator` and for a release's own copy, when they are the same code."""
    return source_digest(*sorted(Path(__file__).parent.rglob("[!.]*.py")))
