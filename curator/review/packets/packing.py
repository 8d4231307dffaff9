"""Choose the clips for an auditor's packet, and write it."""

from collections import Counter
from pathlib import Path

from curator.errors import CuratorError
from curator.progress import Failures, say, track
from curator.project import ProjectFolder
from curator.review.assignment import ClipInfo
from curator.review.packets.packet import MAX_CLIPS, Contents, is_tar, write_packet
from curator.review.packets.sent import SentLog, name_of
from curator.review.project_assignment import screened_assignment
from curator.review.queue import answered_first
from curator.text import counted


def pack(
    project: ProjectFolder, auditor: str, path: Path, language: str | None, limit: int | None, failures: Failures
) -> list[ClipInfo]:
    if path.exists() and not is_tar(path):
        raise CuratorError(f"{path} is there already, and is not a packet.", "Name another file.")
    if not path.parent.is_dir():
        raise CuratorError(f"There is no folder {path.parent}.", "Make it, or name another place.")
    assignment = screened_assignment(project, auditor, [language] if language else [])
    # Anyone may write this packet, so it must not tell the clips that its auditor found unsure from those decided.
    unanswered = [
        clip for clip in answered_first(assignment.plan, assignment.waiting(), {}) if clip not in assignment.answers
    ]
    log, own_name = SentLog(project, auditor), name_of(path)
    holders = {clip: log.holder_of(clip) for clip in unanswered}
    elsewhere = Counter(holder for holder in holders.values() if holder not in (None, own_name))
    for holder, number in elsewhere.items():
        say(f"Left out: {counted(number, 'clip')} in {holder}. If that is lost, write it again under the same name.")
    chosen = [clip for clip, holder in holders.items() if holder not in elsewhere][:limit]
    if not chosen:
        narrowed = f" in `{language}`" if language else ""
        cause = f"No {'other ' if elsewhere else ''}clip{narrowed} waits for {auditor}."
        raise CuratorError(cause, "Bring more with `curator fetch` or `curator add`.")
    if len(chosen) > MAX_CLIPS:
        raise CuratorError(f"A packet holds at most {MAX_CLIPS:,} clips.", "Bound it with --limit or --language.")
    contents = Contents(project=project.id, auditor=auditor, guidelines=assignment.guidelines, clips=())
    packed = write_packet(
        path, contents, filter(None, map(assignment.open_clip, track(chosen, "Packing", len(chosen)))), failures
    )
    log.record(path, [info.id for info in packed])
    if repeated := sum(holders[info.id] == own_name for info in packed):
        say(f"It replaces the earlier {own_name}, and repeats {counted(repeated, 'clip')}. A new name takes others.")
    return packed
