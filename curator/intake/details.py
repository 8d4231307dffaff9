"""Apply what the user says about a clip: fill in what is missing, and change the rest only when told to."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, Row

from curator.catalog import clips, evidence, intake, people, sources
from curator.errors import CuratorError
from curator.intake.additions import Details
from curator.progress import say
from curator.rules import names
from curator.rules.licenses import license_id, license_terms
from curator.text import inert


class ConflictError(CuratorError):
    """What the user says differs from what is on record."""


@dataclass(frozen=True)
class Change:
    field: str
    old: str | None
    new: str
    is_conflict: bool

    def __str__(self) -> str:
        return f"{self.field} is now `{self.new}`" + (f", not `{self.old}`" if self.old else "")


def apply_details(db: Connection, clip_id: str, details: Details, correct: bool) -> list[Change]:
    """Return what changed. A conflict raises, and so undoes the transaction, unless `correct` is set."""
    clip = clips.get_clip(db, clip_id)
    person_id = _person_meant(db, clip, details)
    changes = [
        change
        for change in (
            _language_change(clip, details),
            _person_change(db, clip, person_id),
            _license_change(clip, details),
            *(_credit_change(clip, details, field) for field in ("creator", "title", "url")),
        )
        if change
    ]
    conflicts = [f"{each.field} `{each.old}`, not `{each.new}`" for each in changes if each.is_conflict]
    if conflicts and not correct:
        message = f"It is already clip {clip.id} ({clip.name}), with {' and '.join(conflicts)}."
        raise ConflictError(message, "To replace what is on record, add it again with --correct.")
    for change in changes:
        if change.field == "language":
            clips.update_clip(db, clip.id, claimed_language=change.new)
        elif change.field == "person":
            clips.update_clip(db, clip.id, person_id=person_id)
            intake.drop_person_if_unused(db, clip.person_id)
        elif change.field == "license":
            basis = f"stated by the user as: {details.license}"
            evidence.record_evidence(db, clip.source_id, method="stated", license=change.new, basis=basis)
        else:
            sources.save_source(db, clip.key, clip.name, **{change.field: change.new})
    return changes


def announce(label: str, changes: list[Change]) -> None:
    if changes:
        say(inert(f"{label}: {'; '.join(map(str, changes))}."))


def _language_change(clip: Row[Any], details: Details) -> Change | None:
    """Until a clip has audio, its language is only a search's guess."""
    if details.language in ("", clip.claimed_language):
        return None
    return Change("language", clip.claimed_language, details.language, is_conflict=clip.sha256 is not None)


def _person_meant(db: Connection, clip: Row[Any], details: Details) -> str | None:
    """A clip's person is the one given, else its channel, else its creator."""
    if details.person:
        return people.person_named(db, details.person)
    if clip.person_id is None and (creator := details.creator or clip.creator):
        return people.person_named(db, creator)
    if details.creator and not clip.channel_id and _person_was_inferred(clip):
        return people.person_named(db, details.creator)
    return None


def _person_was_inferred(clip: Row[Any]) -> bool:
    key = names.channel_key(clip.channel_id) if clip.channel_id else names.name_key(clip.creator or "")
    return clip.person_id == names.person_id(key)


def _person_change(db: Connection, clip: Row[Any], person_id: str | None) -> Change | None:
    if person_id is None or people.merged_id(db, person_id) == clip.person:
        return None
    old = clip.person_id and intake.person_label(db, clip.person_id)
    settled = clip.person_id and (not _person_was_inferred(clip) or intake.was_released(db, clip.id))
    return Change("person", old, intake.person_label(db, person_id), is_conflict=bool(settled))


def _license_change(clip: Row[Any], details: Details) -> Change | None:
    """Naming a version that was missing is no conflict, and leaving one out is no change."""
    new = license_id(details.license)
    if new is None or clip.kind == "youtube" or (clip.license and new in (clip.license, license_terms(clip.license))):
        return None
    return Change("license", clip.license, new, is_conflict=clip.license not in (None, license_terms(new)))


def _credit_change(clip: Row[Any], details: Details, field: str) -> Change | None:
    """YouTube's own credit stands, and a download's address is what names it."""
    old, new = getattr(clip, field), getattr(details, field)
    if not new or new == old or clip.kind == "youtube" or (field == "url" and clip.kind != "file"):
        return None
    return Change(field, old, new, is_conflict=bool(old))
