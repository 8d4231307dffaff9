"""Choose the clips for an auditor's packet, and write it."""

from pathlib import Path

from curator.errors import CuratorError
from curator.progress import Failures, track
from curator.project import Project
from curator.review.cases import Facts
from curator.review.packet import MAX_CLIPS, Contents, is_tar, write_packet
from curator.review.project_desk import screened_desk
from curator.review.queue import answered_first


def pack(
    project: Project, auditor: str, path: Path, language: str | None, limit: int | None, failures: Failures
) -> list[Facts]:
    if path.exists() and not is_tar(path):
        raise CuratorError(f"{path} is there already, and is not a packet.", "Name another file.")
    if not path.parent.is_dir():
        raise CuratorError(f"There is no folder {path.parent}.", "Make it, or name another place.")
    desk = screened_desk(project, auditor, language)
    # Anyone may write this packet, so it must not tell the clips that its auditor found unsure from those decided.
    chosen = [clip for clip in answered_first(desk.plan, desk.waiting(), {}) if clip not in desk.answers][:limit]
    if not chosen:
        narrowed = f" in `{language}`" if language else ""
        raise CuratorError(
            f"No clip{narrowed} waits for {auditor}.", "Bring more with `curator fetch` or `curator add`."
        )
    if len(chosen) > MAX_CLIPS:
        raise CuratorError(f"A packet holds at most {MAX_CLIPS:,} clips.", "Bound it with --limit or --language.")
    contents = Contents(project=project.id, auditor=auditor, brief=desk.brief, clips=())
    return write_packet(path, contents, filter(None, map(desk.case, track(chosen, "Packing", len(chosen)))), failures)
