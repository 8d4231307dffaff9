"""The gate: only accepted clips with a person, a licence that may ship and the audio that was approved."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from sqlalchemy import Row

from curator.errors import CuratorError
from curator.files import sha256_of
from curator.progress import Failures, track
from curator.project import ProjectFolder
from curator.release.selection.snapshot import Snapshot
from curator.release.selection.trimming import Reason
from curator.rules.consensus import State
from curator.rules.licenses import may_ship
from curator.settings import Settings
from curator.text import counted
from curator.workers import core_count


def apply_gate(snapshot: Snapshot, settings: Settings, without: Collection[str]) -> None:
    """Empty the cuts of the clips that may not ship, with the reason and its remedy."""
    for cut in snapshot.corpus.cuts:
        if barred := _barred(snapshot.clips[cut.id], settings, without):
            cut.keep([], *barred)


def _barred(clip: Row[Any], settings: Settings, without: Collection[str]) -> tuple[Reason, str] | None:
    if clip.language in without:
        return Reason.LANGUAGE, f"--without {clip.language}"
    if clip.language not in settings.languages:
        return Reason.LANGUAGE, f"{clip.language} is not in curator.toml"
    if clip.state == State.HELD:
        return Reason.HELD, f"{clip.hold_reason}; `curator admit {clip.id}` lets it in"
    if not clip.license:
        return Reason.LICENSE, "none is on record; state it with `curator add --license`"
    if not may_ship(clip.license, settings.release.extra_licenses):
        return Reason.LICENSE, f"{clip.license} is not among curator.toml's extra_licenses"
    if clip.person is None:
        return Reason.NO_PERSON, f"run `curator people assign NAME {clip.id}`"
    return None


def unusable(
    project: ProjectFolder, clips: Iterable[Row[Any]], unscreened: Collection[str], failures: Failures
) -> dict[str, str]:
    """Name and return the clips whose working copy is not what the auditors heard, or could not be screened."""

    def fault_in(clip: Row[Any]) -> str | None:
        try:
            intact = sha256_of(project.store.path(clip.id)) == clip.sha256
        except FileNotFoundError:
            return f"audio/{clip.id}.wav is missing"
        except OSError as error:
            return f"audio/{clip.id}.wav can't be read ({error.strerror})"
        if not intact:
            return f"audio/{clip.id}.wav has changed since the auditors heard it"
        return "it could not be screened for copies" if clip.id in unscreened else None

    rows, damaged = list(clips), {}
    with ThreadPoolExecutor(core_count()) as threads:
        for clip, fault in zip(rows, track(threads.map(fault_in, rows), "Checking", len(rows)), strict=True):
            if fault:
                damaged[clip.id] = fault
                failures.add(clip.name, f"{fault}. Restore it from a copy, or add or fetch the clip again.")
    return damaged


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
