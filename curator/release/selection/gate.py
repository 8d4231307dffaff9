"""The gate: only accepted clips with a person, a licence that may ship and the audio that was approved."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence

from curator.audio.store import AudioStore
from curator.errors import CuratorError
from curator.release.selection.trimming import Reason, Selection
from curator.reporting import Reporter
from curator.rules.consensus import State
from curator.rules.licenses import may_ship, mentions_permission
from curator.rules.records import Clip
from curator.settings import Settings
from curator.text import counted
from curator.workers import thread_pool


def through_gate(clip: Clip, settings: Settings, without: Collection[str], withdrawn: Collection[str]) -> Selection:
    """Select all that was approved, or nothing, with the reason and its remedy."""
    barred = (Reason.WITHDRAWN, "") if clip.id in withdrawn else _barred(clip, settings, without)
    return Selection.of(clip).emptied(*barred) if barred else Selection.of(clip)


def _barred(clip: Clip, settings: Settings, without: Collection[str]) -> tuple[Reason, str] | None:
    if clip.language in without:
        return Reason.LANGUAGE, f"--without {clip.language}"
    if clip.language not in settings.languages:
        return Reason.LANGUAGE, f"{clip.language} is not in curator.toml"
    if clip.state == State.HELD:
        return Reason.HELD, f"{clip.hold_reason}; `curator admit {clip.id}` lets it in"
    if not clip.license:
        return Reason.LICENSE, "none is on record; state it with `curator add --license`"
    if not may_ship(clip.license, settings.release.extra_licenses):
        if mentions_permission(clip.license):
            return Reason.LICENSE, f"no grant is on record; if there is one, `curator permit {clip.id} --granted DATE`"
        return Reason.LICENSE, f"{clip.license} is not among curator.toml's extra_licenses"
    if clip.person is None:
        return Reason.NO_PERSON, f"run `curator people assign NAME {clip.id}`"
    return None


def unusable(
    store: AudioStore, clips: Sequence[Clip], unscreened: Collection[str], reporter: Reporter
) -> dict[str, CuratorError]:
    """Return the clips whose working copy is not what the auditors heard, or could not be screened."""

    def fault_in(clip: Clip) -> CuratorError | None:
        try:
            store.verified(clip)
        except CuratorError as error:
            return error
        if clip.id in unscreened:
            return CuratorError("It could not be screened for copies.", "Run `curator screen` to see why.")
        return None

    with thread_pool() as threads:
        faults = reporter.track(threads.map(fault_in, clips), "Checking", len(clips))
        return {clip.id: fault for clip, fault in zip(clips, faults, strict=True) if fault}


def nothing_accepted(states: Mapping[str, int]) -> CuratorError:
    """Say what stands between this project and its first accepted clip."""
    counts = Counter(states)
    if counts[State.PENDING]:
        hint = "A clip needs valid verdicts from two auditors: each runs `curator review --as NAME`."
    elif counts[State.DISPUTED]:
        hint = "Settle the disputes with `curator adjudicate --as NAME`."
    elif counts[State.CANDIDATE]:
        hint = "Run `curator fetch`, then have two auditors run `curator review --as NAME`."
    else:
        hint = "Bring in clips with `curator search` or `curator add`."
    found = ", ".join(f"{counts[state]:,} {state}" for state in State if counts[state])
    clips = counted(counts.total(), "clip") + (f" ({found})" if found else "")
    return CuratorError(f"No clip is accepted yet, so there is nothing to export: the project has {clips}.", hint)
