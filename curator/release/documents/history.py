"""Gather, for the datasheet, how a corpus came about. It names nobody, and tells nothing of a first verdict."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict

from curator.catalog import Transaction, funnel, releases
from curator.catalog.releases import Labels
from curator.catalog.states import Chains
from curator.project import ProjectFolder
from curator.release import layout
from curator.release.rows import WavSummary
from curator.release.schema import (
    AgreementRow,
    History,
    ListeningTotals,
    Omission,
    Relabelling,
    Step,
    VersionChanges,
)
from curator.release.selection.draft import Draft
from curator.release.selection.plan import Plan
from curator.release.selection.trimming import Reason
from curator.review.agreement import agreement_of
from curator.review.listening import listening_of
from curator.rules.consensus import State
from curator.rules.languages import language_name
from curator.rules.spans import RATE
from curator.rules.verdicts import Decision, latest

UNACCEPTED = {State.PENDING: "awaiting two verdicts", State.DISPUTED: "disputed", State.HELD: "held"}


def gather_history(project: ProjectFolder, version: str, draft: Draft, entries: Sequence[WavSummary]) -> History:
    with project.reading() as db:
        steps, changes = _steps(db, draft), _changes(db, version, entries)
    decisions = Counter(auditor for chains in draft.decided.values() for auditor in latest(chains))
    agreement = agreement_of(project)
    figures = {"the verdict": agreement.overall, "the language named": agreement.on_language}
    figures |= {f"the criterion {name}": each for name, each in agreement.by_criterion.items()}
    figures |= {f"the verdict, in {language_name(code)}": each for code, each in agreement.by_language.items()}
    present = {entry.language for entry in entries}
    return History(
        criteria={name: criterion.text for name, criterion in project.settings.criteria.items()},
        min_seconds=project.settings.review.min_seconds,
        unchecked=draft.unchecked,
        steps=steps,
        omissions=_omissions(draft.plan),
        absent_languages=[code for code in project.settings.languages if code not in present],
        # Numbered by their count, which tells nothing of their names.
        auditors={f"Auditor {rank}": count for rank, (_, count) in enumerate(decisions.most_common(), 1)},
        agreement=[AgreementRow(of=subject, **asdict(each)) for subject, each in figures.items() if each.clips],
        listening=ListeningTotals(**asdict(listening_of(project, layout.by_clip(entries)))),
        changes=changes,
    )


def _steps(db: Transaction, draft: Draft) -> list[Step]:
    known, searched = funnel.source_counts(db)
    unfetched: Counter[str] = Counter()
    for row in funnel.without_audio(db):
        failed = f"could not be fetched ({row.failure or 'unknown'})"
        causes: dict[State | None, str] = {State.FAILED: failed, State.HELD: "gone, or its licence changed"}
        unfetched[row.filtered_reason or causes.get(row.state, "not fetched yet")] += row.recordings
    unaccepted = Counter(
        UNACCEPTED.get(clip.state) or _rejection(draft.decided.get(clip.id, {}))
        for clip in draft.corpus.clips.values()
        if not clip.approved
    )
    dropped = Counter(str(each.left_out[-1].reason) for each in draft.plan.selections if not each.kept)
    return [
        _step("Found", {"by search": searched, "added by the makers": known - searched}),
        _step("Set aside before review", unfetched),
        Step(what="Converted for review", count=len(draft.corpus.clips)),
        _step("Not accepted", unaccepted),
        Step(what="Accepted", count=len(draft.plan.selections)),
        _step("Accepted but left out", dropped),
        Step(what="Released", count=len(draft.plan.placed)),
    ]


def _step(what: str, reasons: Mapping[str, int]) -> Step:
    commonest = sorted(reasons.items(), key=lambda item: (-item[1], item[0]))
    return Step(what=what, count=sum(reasons.values()), reasons={reason: n for reason, n in commonest if n})


def _rejection(chains: Chains) -> str:
    verdicts = latest(chains).values()
    failed = sorted({name for verdict in verdicts if verdict.decision is Decision.INVALID for name in verdict.failed})
    return f"rejected on the criteria: {', '.join(failed)}" if failed else "rejected, with no criterion named"


def _omissions(plan: Plan) -> list[Omission]:
    parts = defaultdict(list)
    for part in plan.left_out:
        parts[part.reason].append(part)
    return [
        Omission(
            reason=str(reason),
            clips=len({part.clip for part in parts[reason]}),
            seconds=sum(part.samples for part in parts[reason]) / RATE,
        )
        for reason in Reason
        if reason in parts
    ]


def _changes(db: Transaction, version: str, entries: Sequence[WavSummary]) -> VersionChanges | None:
    versions = list(releases.recorded_releases(db))
    earlier = versions[: versions.index(version)] if version in versions else versions
    if not earlier:
        return None
    before = {row.clip_id: row for row in releases.released_clips(db) if row.version == earlier[-1]}
    now, labels = layout.by_clip(entries), releases.labels_in(db, earlier[-1])
    both = sorted(now.keys() & before.keys())
    known = all(clip in labels for clip in both)
    return VersionChanges(
        since=earlier[-1],
        added=sorted(now.keys() - before.keys()),
        removed=sorted(before.keys() - now.keys()),
        recut=[clip for clip in both if [part.sha256 for part in now[clip]] != before[clip].wav_sha256s],
        relabelled=[each for clip in both for each in _relabellings(labels[clip], now[clip][0])] if known else None,
        seconds_before=sum(row.samples for row in before.values()) / RATE,
    )


def _relabellings(before: Labels, now: WavSummary) -> Iterator[Relabelling]:
    if before.language != now.language:
        yield Relabelling(clip=now.clip, label="language", before=before.language, after=now.language)
    if before.person_id != now.person:
        yield Relabelling(clip=now.clip, label="speaker", before=None, after=None)
    if before.license != now.license:
        yield Relabelling(clip=now.clip, label="licence", before=before.license, after=now.license)
