"""Bring screening and licence evidence up to date, pass the clips through the gate, and plan the release."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from curator.catalog import Transaction, funnel, people, releases, tombstones
from curator.catalog.releases import LicenseCheck
from curator.catalog.states import Chains, signatures_on, standing_verdicts
from curator.errors import CuratorError
from curator.project import ProjectFolder
from curator.release.leaks import mark_leaks
from curator.release.purity.measure import measure_clip
from curator.release.schema import PurityRow
from curator.release.selection import gate
from curator.release.selection.copies import refusal_in
from curator.release.selection.corpus import Corpus, read_corpus
from curator.release.selection.plan import Plan, make_plan
from curator.release.selection.trimming import Reason
from curator.reporting import Failure, Reporter
from curator.rules.records import Clip
from curator.rules.verdicts import latest
from curator.screening import stage
from curator.screening.results import Screening
from curator.screening.similar import similar_pairs
from curator.screening.stored import read_screening
from curator.search.refresh import recheck_stale
from curator.text import counted


@dataclass(frozen=True)
class Draft:
    """A release as it will be, before anything is written."""

    corpus: Corpus
    decided: Mapping[str, Chains]  # the verdicts on each clip that two have decided
    evidence: Mapping[str, LicenseCheck]
    plan: Plan
    purity: Sequence[PurityRow]
    misfiled: Mapping[str, str]  # the language that screening hears in each clip that ships under another
    absent_languages: Sequence[str]  # wanted, but with nothing that may ship
    unchecked: int  # videos that ship on old evidence
    failures: Sequence[Failure]  # accepted clips whose working copy can't be used


def draft_release(
    project: ProjectFolder, without: Collection[str], settle: Mapping[str, str], dry_run: bool, reporter: Reporter
) -> Draft:
    with project.reading() as db:
        splits = {people.find_person(db, person): split for person, split in settle.items()}
        before, decided = read_corpus(db), _decided(db)
        _refuse_to_start(db, before)
    _screen(project, before, decided, reporter)
    wanted = [clip.id for clip in before.accepted if clip.language not in without]
    unchecked = recheck_stale(project, wanted, read_pages=not dry_run, reporter=reporter)
    mark_leaks(project)

    with project.reading() as db:
        corpus, decided, evidence = read_corpus(db), _decided(db), releases.supporting_evidence(db)
        similar, unscreened = [pair.people for pair in similar_pairs(db)], stage.unscreened(db)
        withdrawn = {clip.id for clip in corpus.accepted if tombstones.is_withdrawn(db, clip.id)}
        copied = {clip for overlap in corpus.overlaps for clip in (overlap.clip, overlap.other)} & decided.keys()
        refusals = {
            clip: refusal_in(corpus.clips[clip], latest(decided[clip]).values(), signatures_on(db, clip))
            for clip in copied
        }
    gated = [gate.through_gate(clip, project.settings, without, withdrawn) for clip in corpus.accepted]
    faults = gate.unusable(project.store, [each.clip for each in gated if each.kept], unscreened, reporter)
    failures = [Failure(corpus.clips[clip].name, str(error)) for clip, error in faults.items()]
    for failure in failures:
        reporter.failure(*failure)
    gated = [it.emptied(Reason.DAMAGED, faults[it.clip.id].message) if it.clip.id in faults else it for it in gated]
    plan = make_plan(corpus, gated, refusals, similar, project.settings.release, splits)

    if stale := set(unchecked.clip_ids) & {placed.clip.id for placed in plan.placed}:
        oldest = min((evidence[clip].checked_at[:10] for clip in stale if clip in evidence), default="an unknown date")
        reporter.note(f"The licences of {counted(len(stale), 'video')} could not be checked again. {unchecked.why}")
        reporter.note(f"They ship on evidence from as early as {oldest}; the release says so.")
    present = {placed.clip.language for placed in plan.placed}
    absent = [code for code in project.settings.languages if code not in present and code not in without]
    purity, misfiled = [], {}
    for placed in plan.placed:
        screening = screening_of(project, placed.clip)
        purity.append(measure_clip(placed.clip, placed.kept, screening, decided[placed.clip.id]))
        if screening.heard_language and any(flag.kind == "misfiled" for flag in screening.flags):
            misfiled[placed.clip.id] = screening.heard_language
    return Draft(corpus, decided, evidence, plan, purity, misfiled, absent, len(stale), failures)


def screening_of(project: ProjectFolder, clip: Clip) -> Screening:
    with project.reading() as db:
        screening = read_screening(db, clip.id)
    if screening is None:
        raise CuratorError(f"{clip.name} was changed while the release was being made.", "Run this again.")
    return screening


def _decided(db: Transaction) -> dict[str, Chains]:
    return {clip: chains for clip, chains in standing_verdicts(db).items() if len(latest(chains)) >= 2}


def _refuse_to_start(db: Transaction, corpus: Corpus) -> None:
    if not corpus.accepted:
        raise gate.nothing_accepted(funnel.state_counts(db))
    for person in sorted({clip.person for clip in corpus.accepted if clip.person}):
        if tombstones.is_withdrawn(db, person):
            message = f"The withdrawal of {person} was interrupted, or an older catalog was restored since."
            raise CuratorError(message, f"Run `curator withdraw {person}`.")


def _screen(project: ProjectFolder, corpus: Corpus, decided: Collection[str], reporter: Reporter) -> None:
    """Run every check on the accepted clips.

    Look for copies in the others that could bear on them: one can show that two people are one, or hold a refusal.
    """
    taking_part = corpus.taking_part()
    others = [clip.id for clip in corpus.clips.values() if clip.person in taking_part or clip.id in decided]
    stage.screen(project, [clip.id for clip in corpus.accepted], reporter=reporter)
    stage.screen(
        project, [clip for clip in others if not corpus.clips[clip].approved], checks=["copies"], reporter=reporter
    )
