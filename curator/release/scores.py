"""Mark the scores of a release that can no longer be taken at face value."""

from pathlib import Path

from curator.release.layout import SCORES, write_text

MARK = "TAINTED.md"
HEADING = "# These scores are tainted"
LEAK = "One voice is in more than one split"
WITHDRAWN = "They used audio that was later withdrawn"


def runs_of(release: Path) -> list[Path]:
    return sorted(run for run in (release / SCORES).glob("[!.]*") if run.is_dir())


def mark(folder: Path, cause: str, detail: str | None) -> None:
    """Set what the folder's mark says about one cause, or take that back with None."""
    causes = [line for line in _causes(folder) if not line.startswith(cause)]
    if detail:
        causes.append(f"{cause}: {detail}")
    if causes:
        write_text(folder / MARK, "\n\n".join([HEADING, *sorted(causes)]) + "\n")
    else:
        (folder / MARK).unlink(missing_ok=True)


def mark_leak(release: Path, detail: str | None) -> None:
    """Mark every run, and the scores folder itself, since a run made later is no better."""
    for folder in [release / SCORES, *runs_of(release)]:
        mark(folder, LEAK, detail)


def warnings_on(release: Path) -> list[str]:
    warnings = _causes(release / SCORES)
    marked = [run.name for run in runs_of(release) if _causes(run)]
    return warnings + [f"{SCORES}/{name} is tainted: see its {MARK}." for name in marked]


def _causes(folder: Path) -> list[str]:
    lines = (folder / MARK).read_text("utf-8", "replace").splitlines() if (folder / MARK).is_file() else []
    return [line for line in lines if line and line != HEADING]
