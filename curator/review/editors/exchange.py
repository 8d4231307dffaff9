"""Write a clip's cuts as labels, and record the labels that come back as a verdict."""

import re
from dataclasses import dataclass
from pathlib import Path

from curator.catalog import clips
from curator.errors import CuratorError
from curator.files import replacing
from curator.project import ProjectFolder
from curator.reporting import SILENT, Reporter
from curator.review import cuts
from curator.review.assignment import Guidelines
from curator.review.auditors import admit_auditor
from curator.review.editors.labels import TIER, Interval, LabelFile, read_labels, write_audacity, write_textgrid
from curator.review.importing import record_table
from curator.review.imports import Imported
from curator.review.open_clip import open_for_review
from curator.review.project_assignment import read_review_clip, recall
from curator.review.verdict_table import Answer, VerdictTable
from curator.rules import spans
from curator.rules.records import Clip
from curator.rules.spans import RATE, Span, in_samples, in_seconds
from curator.rules.verdicts import Decision
from curator.screening.stage import screen_for_proposals
from curator.screening.stored import pin_proposal
from curator.text import clock

SLACK_SECONDS = 0.01  # editors round their times
_WRITERS = {".textgrid": write_textgrid, ".txt": write_audacity}


@dataclass(frozen=True)
class ExportedCuts:
    audio: Path  # the working copy, to open beside the labels
    cuts: int


def export_cuts(
    project: ProjectFolder, typed: str, path: Path, auditor: str | None = None, reporter: Reporter = SILENT
) -> ExportedCuts:
    """Write the auditor's own cuts. With no auditor, write those of an accepted clip, or else the proposed ones."""
    if path.suffix.lower() not in _WRITERS:
        raise CuratorError(f"{path} names no format.", "End it in .TextGrid for Praat, or in .txt for Audacity.")
    if path.exists():
        raise CuratorError(f"{path} is there already, and may hold your edits.", "Delete it, or name another file.")
    if not path.parent.is_dir():
        raise CuratorError(f"There is no folder {path.parent}.", "Make it, or name another place.")
    auditor = auditor and admit_auditor(project, auditor)
    clip = _find(project, typed)
    audio = project.store.verified(clip)
    screen_for_proposals(project, [clip.id], reporter)
    shown, guidelines = read_review_clip(project, clip.id), Guidelines.of(project.settings)
    if shown is None:
        raise CuratorError(f"`{typed}` was withdrawn just now.")
    with project.writing() as db:
        own = recall(db, clip.id, shown.info.sha256, auditor, guidelines.rubric) if auditor else (None, None)
        if guidelines.propose_cuts and shown.screening:
            pin_proposal(db, clip.id, shown.screening)
    listed = open_for_review(shown, *own, guidelines, assisted=True).cuts
    if clip.approved and not auditor:
        listed = cuts.listed(spans.complement(clip.approved, clip.samples), listed)
    reasons = {cuts.OWN: "by an auditor"}
    labels = [
        Interval(*in_seconds(cut.span), f"cut: {reasons.get(cut.reason, cut.reason)}") for cut in listed if cut.applied
    ]
    with replacing(path) as scratch:
        _WRITERS[path.suffix.lower()](scratch, LabelFile(labels, f"{TIER} of {clip.id}", clip.samples / RATE))
    return ExportedCuts(audio, len(labels))


def import_cuts(
    project: ProjectFolder, typed: str, path: Path, auditor: str, rejudged: bool = False, reporter: Reporter = SILENT
) -> Imported:
    """Record the auditor's valid verdict on what the labels keep."""
    auditor, clip = admit_auditor(project, auditor), _find(project, typed)
    kept = kept_by(read_labels(path), clip, path)
    reporter.note(f"The labels keep {clock(spans.total_samples(kept) / RATE)} of {clock(clip.samples / RATE)}.")
    table = VerdictTable([Answer(clip, Decision.VALID, keep=tuple(kept))])
    return record_table(project, table, path, auditor, rejudged=rejudged, reporter=reporter)


def kept_by(file: LabelFile, clip: Clip, path: Path) -> list[Span]:
    """What has no label is kept if the labels are cuts, and cut if they say what to keep."""
    _refuse_another_clips(file, clip, path)
    marked: dict[str, list[Span]] = {"cut": [], "keep": []}
    for label in file.labels:
        where = f"{path} has a label from {label.start:g} s to {label.end:g} s"
        if not -SLACK_SECONDS <= label.start < min(label.end, clip.samples / RATE):
            raise CuratorError(f"{where}, which is no part of this clip.", "Check that it is the right clip.")
        if not (word := re.match(r"(cut|keep)\b", label.text.lower())):
            cause = f"{where} that says `{label.text[:40]}`." if label.text else f"{where} with no text."
            raise CuratorError(cause, "Begin each label with `cut` or `keep`, and delete any others.")
        start, end = in_samples((max(label.start, 0), min(label.end, clip.samples / RATE)))
        marked[word[1]].append((start, end))
    unlabelled = spans.complement([*marked["cut"], *marked["keep"]], clip.samples)
    unclear = [gap for gap in unlabelled if gap[1] - gap[0] > SLACK_SECONDS * RATE]
    if marked["cut"] and marked["keep"] and unclear:
        cause = f"{path} has labels of both kinds, and none says whether to keep {unclear[0][0] / RATE:g} s."
        raise CuratorError(cause, "Label only the cuts, or only what to keep, or everything.")
    kept = spans.subtract(marked["keep"] or [(0, clip.samples)], marked["cut"])
    if not kept:
        raise CuratorError(f"{path} keeps nothing.", "To reject the clip, use `curator review` or a verdict table.")
    return kept


def _refuse_another_clips(file: LabelFile, clip: Clip, path: Path) -> None:
    named = set(re.findall(r"\bc[0-9a-f]{12}\b", file.title)) - {clip.id}
    if named:
        raise CuratorError(f"{path} holds the cuts of {min(named)}, not of {clip.id}.", "Name that clip.")
    if file.seconds is not None and not abs(file.seconds - clip.samples / RATE) <= SLACK_SECONDS:
        cause = f"{path} is for {file.seconds:.2f} s of sound, and this clip has {clip.samples / RATE:.2f} s."
        raise CuratorError(cause, "Start from the file that `curator cuts export` writes.")


def _find(project: ProjectFolder, typed: str) -> Clip:
    with project.reading() as db:
        clip = clips.clip_with_audio(db, clips.find_clip(db, typed))
    if clip is None:
        raise CuratorError(f"`{typed}` has no audio yet.", "Run `curator fetch`.")
    return clip
