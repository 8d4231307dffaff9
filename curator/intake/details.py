"""Apply what the user says about a clip: fill in what is missing, and change the rest only when told to."""

from dataclasses import dataclass, field

from curator.catalog import Transaction, clips, evidence, intake, people, sources
from curator.errors import CuratorError
from curator.intake.additions import Details
from curator.reporting import Reporter
from curator.rules import names
from curator.rules.licenses import PERMISSION, license_id, license_terms, may_ship
from curator.rules.records import Clip
from curator.text import sanitize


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


@dataclass(frozen=True)
class ClipChanges:
    made: list[Change] = field(default_factory=list)
    releases: tuple[str, ...] = ()  # those that hold the clip as it was

    def __bool__(self) -> bool:
        return bool(self.made)


def apply_details(db: Transaction, clip_id: str, details: Details, correct: bool) -> ClipChanges:
    """Return what changed. A conflict raises, and so undoes the transaction, unless `correct` is set."""
    clip = clips.get_clip(db, clip_id)
    person_id = _person_meant(db, clip, details)
    is_superseded = not correct and _was_said_before_the_grant(db, clip, details)
    of_license = [] if is_superseded else _license_changes(clip, details)
    credits = [_credit_change(clip, details, name) for name in ("creator", "title", "url")]
    changes = list(filter(None, [_language_change(clip, details), _person_change(db, clip, person_id), *credits]))
    conflicts = [f"{each.field} `{each.old}`, not `{each.new}`" for each in changes + of_license if each.is_conflict]
    if conflicts and not correct:
        message = f"It is already clip {clip.id} ({clip.name}), with {' and '.join(conflicts)}."
        raise ConflictError(message, "To replace what is on record, add it again with --correct.")
    for change in changes:
        if change.field == "language":
            clips.update_clip(db, clip.id, claimed_language=change.new)
        elif change.field == "person":
            clips.update_clip(db, clip.id, person_id=person_id)
            intake.drop_person_if_unused(db, clip.person_id)
        else:
            sources.save_source(db, clip.key, clip.name, **{change.field: change.new})
    _record_license(db, clip, details, of_license)
    return _with_releases(db, clip, changes + of_license)


def apply_license(db: Transaction, clip: Clip, details: Details) -> ClipChanges:
    """Take only the licence and the permission from the details, in place of those on record."""
    changes = _license_changes(clip, details, replacing_grant=True)
    _record_license(db, clip, details, changes)
    return _with_releases(db, clip, changes)


def announce(label: str, changes: ClipChanges, reporter: Reporter) -> None:
    if changes:
        reporter.note(sanitize(f"{label}: {'; '.join(map(str, changes.made))}."))
    if changes.releases:
        holders = f"release {' and release '.join(changes.releases)}"
        remedy = "Export a new version, and stop sharing the old if the clip should not have shipped."
        reporter.note(sanitize(f"{label}: it stands as it was in {holders}, since a release never changes. {remedy}"))


def _with_releases(db: Transaction, clip: Clip, changes: list[Change]) -> ClipChanges:
    return ClipChanges(changes, intake.releases_holding(db, clip.id) if changes and clip.sha256 else ())


def _language_change(clip: Clip, details: Details) -> Change | None:
    """Until a clip has audio, its language is only a search's guess."""
    if details.language in ("", clip.claimed_language):
        return None
    return Change("language", clip.claimed_language, details.language, is_conflict=clip.sha256 is not None)


def _person_meant(db: Transaction, clip: Clip, details: Details) -> str | None:
    """A clip's person is the one given, else its channel, else its creator."""
    if details.person:
        return people.person_named(db, details.person)
    if clip.person_id is None and (creator := details.creator or clip.creator):
        return people.person_named(db, creator)
    if details.creator and not clip.channel_id and _person_was_inferred(db, clip):
        return people.person_named(db, details.creator)
    return None


def _person_was_inferred(db: Transaction, clip: Clip) -> bool:
    if clip.person_id is None:
        return False
    person = intake.get_person(db, clip.person_id)
    if clip.channel_id:
        return person.channel_id == clip.channel_id
    return person.folded_name == names.folded(clip.creator or "")


def _person_change(db: Transaction, clip: Clip, person_id: str | None) -> Change | None:
    if person_id is None or people.merged_id(db, person_id) == clip.person:
        return None
    new = intake.get_person(db, person_id).name or person_id
    if clip.person_id is None:
        return Change("person", None, new, is_conflict=False)
    is_settled = not _person_was_inferred(db, clip) or bool(intake.releases_holding(db, clip.id))
    return Change("person", intake.get_person(db, clip.person_id).name or clip.person_id, new, is_settled)


def _credit_change(clip: Clip, details: Details, name: str) -> Change | None:
    """YouTube's own credit stands, and a download's address is what names it."""
    old, new = getattr(clip, name), getattr(details, name)
    if not new or new == old or clip.kind == "youtube" or (name == "url" and clip.kind != "file"):
        return None
    return Change(name, old, new, is_conflict=bool(old))


def _license_changes(clip: Clip, details: Details, replacing_grant: bool = False) -> list[Change]:
    """A clip ships under its permission unless its licence is enough. Any other licence ends a permission."""
    if clip.kind == "youtube":
        return []
    old, new, grant, changes = clip.license, license_id(details.license), details.permission, []
    if grant and not may_ship(new or old):
        new = PERMISSION
    # Naming a version that was missing is no conflict, and leaving one out is no change.
    if new and not (old and new in (old, license_terms(old))):
        fills_in = old in (None, license_terms(new)) or (new == PERMISSION and not may_ship(old))
        changes.append(Change("license", old, new, is_conflict=not fills_in))
    ends_grant = replacing_grant or (changes and changes[0].is_conflict)
    if grant != clip.permission and (grant or ends_grant):
        was = str(clip.permission) if clip.permission else None
        changes.append(Change("permission", was, str(grant or "revoked"), is_conflict=bool(was and grant)))
    return changes


def _record_license(db: Transaction, clip: Clip, details: Details, changes: list[Change]) -> None:
    new = {change.field: change.new for change in changes}
    license = new.get("license", clip.license)
    if "permission" in new:
        evidence.record_permission(db, clip.id, details.permission)
    if "license" in new or ("permission" in new and license == PERMISSION):
        evidence.record_evidence(db, clip.source_id, method="stated", license=license, basis=_basis(details))


def _basis(details: Details) -> str:
    said = [details.license, f"permission {details.permission}" if details.permission else ""]
    return f"stated by the user as: {'; '.join(filter(None, said))}"


def _was_said_before_the_grant(db: Transaction, clip: Clip, details: Details) -> bool:
    """An old table that is added again does not conflict with a grant that was recorded since."""
    if clip.license != PERMISSION or details.permission or may_ship(license_id(details.license)):
        return False
    return evidence.has_basis(db, clip.source_id, _basis(details))
