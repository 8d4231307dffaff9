"""Mark the scores of a release that can no longer be taken at face value.

A mark is for readers, and for the runner in a copy that has left its project. It is always written afresh:
the catalog knows the leaks, and each run's own manifest hash tells whether it used withdrawn audio.
"""

import json
from collections.abc import Sequence
from pathlib import Path

from curator.release.layout import SCORES, write_text
from curator.release.schema import Record

MARK = "TAINTED.md"
HEADING = "# These scores are tainted"
LEAK = "One voice is in more than one split"
WITHDRAWN = "They used audio that was later withdrawn: the release no longer holds all of it. Score the release again."


def write_marks(release: Path, record: Record, leaks: Sequence[str]) -> None:
    """Mark every run, and for a leak the scores folder too, since a run made later is no better."""
    _write_mark(release / SCORES, leaks)
    outdated = outdated_runs(release, record)
    for run in runs_of(release):
        _write_mark(run, [*leaks, *[WITHDRAWN] * (run in outdated)])


def marked_leaks(release: Path) -> list[str]:
    """Return the leaks that the project knew of when it last had this folder."""
    mark = release / SCORES / MARK
    if not mark.is_file():
        return []
    lines = mark.read_text("utf-8", "replace").splitlines()
    return [line for line in lines if line.startswith(LEAK)] or [f"{LEAK}: see {SCORES}/{MARK}."]


def outdated_runs(release: Path, record: Record) -> list[Path]:
    """Return the runs from before the last withdrawal."""
    return [run for run in runs_of(release) if record.withdrawals and _scored(run) != record.manifest_sha256]


def runs_of(release: Path) -> list[Path]:
    return sorted(run for run in (release / SCORES).glob("[!.]*") if run.is_dir())


def _scored(run: Path) -> str | None:
    try:
        return json.loads((run / "scores.json").read_bytes())["manifest_sha256"]
    except (OSError, ValueError, LookupError, TypeError):
        return None


def _write_mark(folder: Path, causes: Sequence[str]) -> None:
    if causes:
        write_text(folder / MARK, "\n\n".join([HEADING, *causes]) + "\n")
    else:
        (folder / MARK).unlink(missing_ok=True)
