"""Read and write a clip's screening in the catalog, and hold its proposal still once an auditor has had it."""

from curator.catalog import Transaction, screenings
from curator.catalog.screenings import StoredScreening
from curator.rules.languages import same_language
from curator.rules.records import Clip
from curator.screening.results import Flag, Proposal, Screening


def read_screening(db: Transaction, clip_id: str, propose_cuts: bool = True) -> Screening | None:
    """Return what screening found in the clip's present audio. Pass the setting `review.propose_cuts`."""
    found = screenings.screened_clips(db, [clip_id])
    return parse_screening(found[0].measurements, found[0].language, propose_cuts) if found else None


def parse_screening(measurements: str, language: str, propose_cuts: bool = True) -> Screening:
    """Read stored JSON, and flag it if the clip is filed under another language than was heard."""
    screening = Screening.model_validate_json(measurements)
    heard = screening.heard_language
    if heard and heard != language.partition("-")[0] and not same_language(heard, language):
        start, end = max(screening.keep, key=lambda kept: kept[1] - kept[0], default=(0, screening.seconds))
        misfiled = Flag(kind="misfiled", start=0, end=screening.seconds, listen_at=(start + end) / 2, strength=1)
        screening = screening.model_copy(update={"flags": (misfiled, *screening.flags)})
    return screening if propose_cuts else screening.whole()


def save_screening(db: Transaction, clip: Clip, screening: Screening) -> None:
    """Store it. A pinned proposal stays: what later analyses find is then shown by their flags alone."""
    _, earlier = screenings.screening_of(db, clip.id) or (None, None)
    pinned = bool(earlier and earlier.pinned)
    if earlier and pinned:
        screening = screening.with_proposal(Proposal.model_validate_json(earlier.measurements))
    screenings.save_screening(db, clip, _as_stored(screening, pinned))


def pin_proposal(db: Transaction, clip_id: str, shown: Proposal) -> bool:
    """Make this the clip's proposal for good, or return False if another is pinned already.

    Call it when a proposal is answered or leaves the project, so that the other auditor gets the same one.
    """
    clip, stored = screenings.screening_of(db, clip_id) or (None, None)
    if not (clip and stored and shown.has_proposal):
        return True
    screening = Screening.model_validate_json(stored.measurements)
    if not stored.pinned:
        screenings.save_screening(db, clip, _as_stored(screening.with_proposal(shown), pinned=True))
    return not stored.pinned or screening.keep == shown.keep


def _as_stored(screening: Screening, pinned: bool) -> StoredScreening:
    return StoredScreening(screening.whisper_seconds, screening.kept_seconds, pinned, screening.model_dump_json())
