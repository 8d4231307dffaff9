"""The command line: parse, call a stage, print."""

import sys
from importlib.util import find_spec
from pathlib import Path

# A user's own baseline.py, or a release's copy, can hide our package. Workers inherit the mended path.
_ROOT = Path(__file__).parents[2]
if getattr(find_spec("baseline"), "origin", None) != str(_ROOT / "baseline" / "__init__.py"):
    sys.path.insert(0, str(_ROOT))
