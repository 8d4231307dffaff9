"""Choose the clips and disputes for an auditor's packet, and write it."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from curator.catalog import packets
from curator.errors import CuratorError
from curator.project import ProjectFolder
from curator.reporting import SILENT, Failure, Reporter
from curator.review.adjudication import open_disputes
from curator.review.adjudication_session import AdjudicationSession
from curator.review.assignment import Guidelines
from curator.review.auditors import admit_auditor
from curator.review.open_clip import open_for_review
from curator.review.packets.contents import MAX_CLIPS, PacketContents
from curator.review.packets.page_data import Task
from curator.review.packets.reading import is_packet
from curator.review.packets.writing import encodable_name, write_packet
from curator.review.project_assignment import read_review_clip, screened_assignment
from curator.review.queue import answered_first
from curator.rules.spans import RATE
from curator.screening.stored import pin_proposal, read_screening
from curator.text import counted

PACKET_LOCK = "packet"  # a withdrawal takes it too, so that it can't miss a packet that is being written


@dataclass(frozen=True)
class Packed:
    path: Path
    auditor: str
    clip_ids: tuple[str, ...]  # to judge
    disputed_ids: tuple[str, ...]  # to sign
    seconds: float
    failures: tuple[Failure, ...]


def pack(
    project: ProjectFolder,
    path: Path,
    auditor: str,
    *,
    languages: Collection[str] = (),
    limit: int | None = None,
    only_disputes: bool = False,
    captions: bool = True,
    reporter: Reporter = SILENT,
) -> Packed:
    """Write the auditor's unsigned disputes and the head of their queue, less what their other packets hold."""
    auditor, name = admit_auditor(project, auditor), encodable_name(path)
    if path.exists() and not (path.is_file() and is_packet(path)):
        raise CuratorError(f"{path} is there already, and is not a packet.", "Name another file.")
    if not path.parent.is_dir():
        raise CuratorError(f"There is no folder {path.parent}.", "Make it, or name another place.")
    disputes = _disputes(project, auditor, languages, every_one=only_disputes)
    waiting = disputes if only_disputes else disputes | _unanswered(project, auditor, languages, reporter)
    with project.in_turn(PACKET_LOCK):
        with project.reading() as db:
            out = packets.packets_of(db, auditor)
        holders = {clip: out.get((clip, question)) for clip, question in waiting.items()}
        elsewhere = Counter(holder for holder in holders.values() if holder not in (None, name))
        for holder, number in elsewhere.items():
            clips = counted(number, "clip")
            reporter.note(f"Left out: {clips} in {holder}. If that is lost, write it again under the same name.")
        chosen = [clip for clip, holder in holders.items() if holder not in elsewhere][:limit]
        if not chosen:
            raise _nothing_waits(auditor, languages, only_disputes, bool(elsewhere))
        if len(chosen) > MAX_CLIPS:
            raise CuratorError(f"A packet holds at most {MAX_CLIPS:,} clips.", "Bound it with --limit or --language.")
        tasks = filter(None, (_dispute(project, auditor, c) if c in disputes else _clip(project, c) for c in chosen))
        contents = PacketContents(project=project.id, auditor=auditor, brief=Guidelines.of(project.settings), clips=())
        packed, failures = write_packet(path, contents, tasks, len(chosen), captions, reporter)
        with project.writing() as db:
            packets.record_packet(db, auditor, name, {clip.id: clip.dispute or waiting[clip.id] for clip in packed})
    if repeated := sum(holders[clip.id] == name for clip in packed):
        reporter.note(
            f"It replaces the earlier {name}, and repeats {counted(repeated, 'clip')}. A new name takes others."
        )
    to_judge, to_sign = (tuple(clip.id for clip in packed if bool(clip.dispute) == each) for each in (False, True))
    return Packed(path, auditor, to_judge, to_sign, sum(clip.samples for clip in packed) / RATE, tuple(failures))


def _disputes(project: ProjectFolder, auditor: str, languages: Collection[str], every_one: bool) -> dict[str, str]:
    """Map clips to their disputes' ids. A third person, who settles one alone, gets them only when that is asked."""
    return {
        dispute.clip.info.id: dispute.id
        for dispute in open_disputes(project, auditor)
        if (not languages or dispute.clip.info.language in languages)
        and (every_one or (auditor in dispute.involved and auditor not in dispute.signatures))
    }


def _unanswered(project: ProjectFolder, auditor: str, languages: Collection[str], reporter: Reporter) -> dict[str, str]:
    """Anyone may write this packet, so it must not tell the clips that its auditor found unsure from those decided."""
    assignment = screened_assignment(project, auditor, languages, reporter)
    queue = answered_first(assignment.plan, assignment.waiting(), {})
    question = packets.rubric_question(assignment.guidelines.rubric)
    return {clip: question for clip in queue if clip not in assignment.answers}


def _nothing_waits(auditor: str, languages: Collection[str], only_disputes: bool, others_are_out: bool) -> CuratorError:
    what = ("other " if others_are_out else "") + ("dispute" if only_disputes else "clip")
    narrowed = f" in `{', '.join(languages)}`" if languages else ""
    hint = "Leave out --disputes." if only_disputes else "Bring more with `curator fetch` or `curator add`."
    return CuratorError(f"No {what}{narrowed} waits for {auditor}.", hint)


def _clip(project: ProjectFolder, clip_id: str) -> Task | None:
    """Open it as for anyone: its auditor's own drafts and reopened verdicts would show to whoever writes the packet."""
    guidelines = Guidelines.of(project.settings)
    with project.writing() as db:
        if guidelines.propose_cuts and (screening := read_screening(db, clip_id)):
            pin_proposal(db, clip_id, screening)
    clip = read_review_clip(project, clip_id)
    return Task(open_for_review(clip, None, None, guidelines, assisted=True)) if clip else None


def _dispute(project: ProjectFolder, auditor: str, clip_id: str) -> Task | None:
    session = AdjudicationSession(project, auditor, [clip_id])
    session.move()
    return Task(session.open, session.dispute, auditor) if session.open else None
