"""Grant or revoke the permission for clips that are already in a project."""

from collections.abc import Iterable

from curator.catalog import clips
from curator.errors import CuratorError
from curator.intake.additions import Details
from curator.intake.details import announce, apply_license
from curator.project import ProjectFolder
from curator.reporting import SILENT, Reporter
from curator.rules.licenses import PERMISSION
from curator.rules.permissions import Permission
from curator.rules.records import Clip


def set_permission(
    project: ProjectFolder, typed_clips: Iterable[str], permission: Permission | None, reporter: Reporter = SILENT
) -> list[Clip]:
    """Record the grant for all these clips or for none, or with None revoke theirs. Return them as they are now."""
    changes = {}
    with project.changing() as db:
        for clip_id in dict.fromkeys(clips.find_clip(db, typed) for typed in typed_clips):
            clip = clips.get_clip(db, clip_id)
            if clip.kind == "youtube":
                hint = "Ask its creator for the file, and add that with --permission-granted."
                raise CuratorError(f"{clip.name} is from YouTube, where only the reported licence counts.", hint)
            if not permission and not clip.permission:
                raise CuratorError(
                    f"{clip.name} has no permission on record.", "`curator query permissions` lists them."
                )
            stated = "" if permission else "permission: revoked" if clip.license == PERMISSION else clip.license or ""
            changes[clip_id] = apply_license(db, clip, Details(license=stated, permission=permission))
        changed = [clips.get_clip(db, clip_id) for clip_id in changes]
    for clip in changed:
        announce(clip.name, changes[clip.id], reporter)
    return changed
