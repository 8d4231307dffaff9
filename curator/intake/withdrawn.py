"""Keep a withdrawn person's recordings from coming back."""

from pathlib import Path

from curator.catalog import Transaction, people, tombstones
from curator.errors import WithdrawnError
from curator.intake.additions import Details
from curator.project import ProjectFolder
from curator.rules import names


def refuse_withdrawn(db: Transaction, details: Details, *keys: str, channel_id: str | None = None) -> None:
    """Refuse by the person, by the channel, by the linked video, or by the keys of a source or of its audio."""
    known = list(keys)
    if channel_id:
        known.append(names.channel_key(channel_id))
    if person := details.person or (not channel_id and details.creator):
        people.refuse_withdrawn_name(db, person)
    if video_id := names.video_id_in(details.url):
        known.append(names.video_key(video_id))
    if tombstones.is_withdrawn(db, *known):
        raise WithdrawnError


def refuse_withdrawn_sound(project: ProjectFolder, wav_path: Path) -> None:
    """Refuse a trimmed, re-encoded or sped-up copy. This costs nothing in a project where nobody has withdrawn."""
    with project.reading() as db:
        withdrawn = tombstones.withdrawn_fingerprints(db)
    if withdrawn:
        from curator.screening.recognition import holds_any

        if holds_any(wav_path, withdrawn):
            raise WithdrawnError("It is a copy of a recording whose speaker has withdrawn.")
