"""Dated licence evidence and permissions, and the holds that follow from the evidence."""

from sqlalchemy import Connection, insert, select

from curator import timestamps
from curator.catalog.clips import update_clip
from curator.catalog.schema.corpus import clips, license_evidence
from curator.errors import CuratorError
from curator.rules.licenses import license_terms, may_ship
from curator.rules.permissions import Permission

GONE = "the video is gone"


def record_evidence(
    db: Connection, source_id: int, *, method: str, license: str | None, basis: str, available: bool = True
) -> None:
    """Keep what a successful check found, and hold or free the source's clip. A failed check is no evidence."""
    finding = {"method": method, "license": license, "basis": basis, "available": available}
    db.execute(insert(license_evidence).values(source_id=source_id, checked_at=timestamps.now(), **finding))
    clip = db.execute(select(clips.c.id, clips.c.license).where(clips.c.source_id == source_id)).first()
    if clip is None or (available and license is None):
        return
    if license is None or not available:
        update_clip(db, clip.id, hold_reason=GONE)
    elif method != "stated" and may_ship(clip.license) and not may_ship(license):
        update_clip(db, clip.id, hold_reason=f"the licence changed to {license}")
    else:
        # A check that can't tell the version must not erase one that an earlier check found.
        vaguer = method != "stated" and clip.license and license_terms(clip.license) == license
        kept = clip.license if vaguer else license
        update_clip(db, clip.id, license=kept, hold_reason=None, admitted_hold=None, admitted_note=None)


def has_basis(db: Connection, source_id: int, basis: str) -> bool:
    return db.scalar(select(license_evidence.c.id).filter_by(source_id=source_id, basis=basis).limit(1)) is not None


def record_permission(db: Connection, clip_id: str, permission: Permission | None) -> None:
    granted_on, note = (permission.granted_on, permission.note) if permission else (None, None)
    update_clip(db, clip_id, permission_granted_on=granted_on, permission_note=note)


def lift_hold(db: Connection, clip_id: str, note: str) -> None:
    clip = db.execute(select(clips).where(clips.c.id == clip_id)).one()
    if clip.hold_reason is None:
        raise CuratorError(f"{clip_id} is not held.", "`curator query held` lists the clips that are.")
    if clip.sha256 is None:
        raise CuratorError(f"{clip_id} was never fetched, and {clip.hold_reason}.", "It can't be used.")
    update_clip(db, clip_id, admitted_hold=clip.hold_reason, admitted_note=note)
