"""What the maker of a release should know of its draft, beyond the audio that it leaves out."""

from collections.abc import Iterator

from curator.release.selection.draft import Draft
from curator.release.selection.plan import SETTLE_PAIRS
from curator.release.selection.trimming import Reason
from curator.rules import spans
from curator.rules.consensus import State
from curator.rules.languages import language_name
from curator.rules.licenses import license_terms
from curator.rules.spans import RATE
from curator.rules.verdicts import Decision, latest
from curator.settings import Settings
from curator.text import clock, counted


def notices(draft: Draft, settings: Settings) -> Iterator[str]:
    yield from _unaccepted(draft, settings.review.min_seconds)
    if draft.absent_languages and draft.plan.placed:
        yield f"Not in this release, having no accepted clip that may ship: {', '.join(draft.absent_languages)}."
    if waiting := {draft.corpus.clips[it.clip].person for it in draft.plan.left_out if it.detail == SETTLE_PAIRS}:
        yield (
            f"Left out for sounding like someone in another split: {counted(len(waiting), 'person', 'people')}. "
            "`curator people similar` lists the pairs, and `curator people listen` settles them."
        )
    if any(part.reason is Reason.REJECTED_IN_COPY for part in draft.plan.left_out):
        yield "If a copy was rejected only for being one, give `duplicate` as the whole reason, and its original ships."
    for clip_id, heard in draft.misfiled.items():
        clip = draft.corpus.clips[clip_id]
        yield (
            f"{clip.id} ({clip.name}) ships as {language_name(clip.language)}, but screening hears "
            f"{language_name(heard)}. To correct it, each auditor presses r and then l in `curator review`."
        )
    shipping = [placed.clip for placed in draft.plan.placed]
    unnamed = [it.name for it in shipping if license_terms(it.license or "").startswith("CC-BY") and not it.creator]
    if unnamed:
        yield (
            f"CC BY asks you to name the creator, and none is on record for {counted(len(unnamed), 'clip')}, "
            f"such as {unnamed[0]}. Give it with `curator add --creator`, unless the source names nobody."
        )
    if missing := [name for name in ("authors", "contact", "url") if not getattr(settings.release, name)]:
        yield f"To publish it, first give {', '.join(f'`{name}`' for name in missing)} under [release] in curator.toml."


def _unaccepted(draft: Draft, min_seconds: float) -> Iterator[str]:
    """Name the clips that the user may expect in the release, and count the disputes."""
    disputed = 0
    for clip in (clip for clip in draft.corpus.clips.values() if not clip.approved):
        verdicts = latest(draft.decided.get(clip.id, {})).values()
        left = spans.total_samples(spans.complement((span for it in verdicts for span in it.excluded), clip.samples))
        all_valid = {verdict.decision for verdict in verdicts} == {Decision.VALID}
        if clip.state is State.DISPUTED and all_valid and left < min_seconds * RATE:
            yield (
                f"{clip.id} ({clip.name}) was called valid, but the {clock(left / RATE)} kept "
                f"is under `min_seconds` ({min_seconds:g}), so it is disputed and does not ship."
            )
        elif clip.id in draft.corpus.released:
            yield f"{clip.id} ({clip.name}) was released before, but is now {clip.state} and does not ship."
        else:
            disputed += clip.state is State.DISPUTED
    if disputed:
        yield f"{counted(disputed, 'disputed clip')} can't ship until settled with `curator adjudicate --as NAME`."
