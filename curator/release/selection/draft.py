"""Bring screening and licence evidence up to date, pass the clips through the gate, and plan the release."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from curator.catalog import funnel, people, tombstones
from curator.errors import CuratorError
from curator.progress import Failures, say
from curator.project import ProjectFolder
from curator.release import ledger
from curator.release.selection import gate
from curator.release.selection.plan import Plan, make_plan
from curator.release.selection.snapshot import Snapshot, take_snapshot
from curator.release.selection.trimming import Reason
from curator.screening import stage
from curator.search.refresh import recheck_stale
from curator.text import counted


@dataclass(frozen=True)
class Draft:
    """A release as it will be, before anything is written."""

    snapshot: Snapshot
    plan: Plan
    failures: Failures
    unchecked: int  # videos that ship on old evidence


def draft_release(project: ProjectFolder, without: Collection[str], settle: Mapping[str, str], dry_run: bool) -> Draft:
    with project.reading() as db:
        sides = {people.find_person(db, person): side for person, side in settle.items()}
        before = take_snapshot(db).corpus
        if not before.cuts:
            raise gate.nothing_accepted(funnel.state_counts(db))
        for person in {cut.person for cut in before.cuts if cut.person}:
            if tombstones.is_withdrawn(db, person):
                message = f"The withdrawal of {person} was interrupted, or an older catalog was restored since."
                raise CuratorError(message, f"Run `curator withdraw {person}`.")
    # Their unaccepted clips are screened too: one of those can show that two people are one.
    taking_part = before.taking_part()
    stage.screen(project, [clip for clip, person in before.people.items() if person in taking_part])
    wanted = [cut.id for cut in before.cuts if cut.language not in without]
    unchecked = recheck_stale(project, wanted, read_pages=not dry_run)
    ledger.mark_leaks(project)

    with project.reading() as db:
        snapshot = take_snapshot(db)
        unscreened = stage.unscreened(db)
        for cut in snapshot.corpus.cuts:
            if tombstones.is_withdrawn(db, cut.id):
                cut.keep([], Reason.WITHDRAWN)
    gate.apply_gate(snapshot, project.settings, without)
    failures = Failures()
    passed = [cut for cut in snapshot.corpus.cuts if cut.kept]
    faults = gate.unusable(project, [snapshot.clips[cut.id] for cut in passed], unscreened, failures)
    for cut in passed:
        if cut.id in faults:
            cut.keep([], Reason.DAMAGED, faults[cut.id])
    plan = make_plan(snapshot.corpus, project.settings.release, sides)
    if stale := set(unchecked.clip_ids) & {placed.cut.id for placed in plan.placed}:
        dates = [snapshot.evidence[clip].checked_at[:10] for clip in stale if clip in snapshot.evidence]
        say(f"The licences of {counted(len(stale), 'video')} could not be checked again. {unchecked.why}")
        say(f"They ship on evidence from as early as {min(dates, default='an unknown date')}; the release says so.")
    return Draft(snapshot, plan, failures, len(stale))
