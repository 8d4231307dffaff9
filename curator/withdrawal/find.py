"""Find all that the catalog holds of one person."""

from collections.abc import Collection, Sequence
from contextlib import suppress

from curator.catalog import Transaction, packets, people, releases, tombstones, withdrawal
from curator.catalog.clips import find_clip, read_clips
from curator.catalog.engine import Catalog
from curator.errors import CuratorError
from curator.project import ProjectFolder
from curator.release.selection.corpus import read_corpus
from curator.rules import names
from curator.rules.records import Clip, Person
from curator.screening.similar import sounds_like
from curator.withdrawal.records import InCatalog


def person_meant(db: Transaction, typed: str) -> str | None:
    """Return the id, before merges, of the person to withdraw, or None if they are gone already."""
    was_withdrawn = tombstones.is_withdrawn(db, *tombstones.person_keys(typed))
    found = people.matching_person(db, typed) if was_withdrawn else people.find_person(db, typed)
    if found and was_withdrawn and not tombstones.is_withdrawn(db, found):
        message = f"Someone called `{typed}` has been withdrawn already, and the name now belongs to {found}."
        raise CuratorError(message, f"If they have withdrawn too, run `curator withdraw {found}`.")
    return found


def spared_before(project: ProjectFolder, person_id: str) -> set[str]:
    """Return the clips and people that an earlier withdrawal of this person left in the backups.

    A restored catalog can take them for this person's, if it is older than an unmerge, a reassignment or a `--keep`.
    """
    spared: set[str] = set()
    for path in project.backups.glob("*.db"):
        with suppress(CuratorError), Catalog(path).reading() as db:
            if withdrawal.catalog_format(db):
                spared |= withdrawal.outlasting(db, person_id)
    return spared


def find_in_catalog(db: Transaction, person_id: str | None, keep: Collection[str], spared: set[str]) -> InCatalog:
    everyone, clips = people.read_people(db), read_clips(db)
    if person_id is None:
        return InCatalog(spared=frozenset(clip.id for clip in clips))
    members = set(people.members(db, person_id)) - spared
    person = merged if (merged := people.merged_id(db, person_id)) in members else person_id
    own = {clip.id for clip in clips if clip.person_id in members} - spared
    going = own | (_copies_to_delete(db, own, keep) - spared) | _barred_copies(db, clips)
    heard_on = {clip.channel_id for clip in clips if clip.id in own and clip.channel_id}
    emptied = _heard_from_nobody_else(heard_on, [clip for clip in clips if clip.id not in going], everyone)
    going |= {clip.id for clip in clips if clip.channel_id in emptied} - spared
    others = [clip for clip in clips if clip.id not in going]
    credits = {clip.creator for clip in clips if clip.id in own and clip.creator} - {clip.creator for clip in others}
    stand_ins = _made_from_credits(credits, others, everyone)
    theirs = [each for each in everyone if each.id in members or each.channel_id in emptied or each in stand_ins]
    released = [place for place in releases.released_clips(db) if place.clip_id in going]
    called = {each.id: each.name or "" for each in everyone if each not in theirs}
    return InCatalog(
        person,
        tuple(theirs),
        tuple(sorted((clip for clip in clips if clip.id in going), key=lambda clip: clip.id not in own)),
        frozenset(emptied | {each.channel_id for each in theirs if each.channel_id}),
        frozenset(credits),
        spared=frozenset(clip.id for clip in others),
        originals=tuple(withdrawal.added_files(db, going)),
        versions=tuple(sorted({place.version for place in released})),
        wav_sha256s=frozenset(sha256 for place in released for sha256 in place.wav_sha256s),
        packets=tuple(dict.fromkeys(sent for clip in sorted(going) for sent in packets.packets_holding(db, clip))),
        neighbours=tuple(sorted({clip.person for clip in others if clip.channel_id in heard_on and clip.person})),
        sound_alike={other: called[other] for other in sounds_like(db, person) if other in called},
        reassigned=tuple(clip for clip in others if clip.person_id in members),
    )


def _copies_to_delete(db: Transaction, own: set[str], keep: Collection[str]) -> set[str]:
    pairs = [{overlap.clip, overlap.other} for overlap in read_corpus(db).overlaps]
    copies = {clip for pair in pairs if pair & own for clip in pair} - own
    kept = {find_clip(db, name) for name in keep}
    if strange := sorted(kept - copies):
        raise CuratorError(f"{strange[0]} is not another person's copy.", "--keep spares only those.")
    return copies - kept


def _barred_copies(db: Transaction, clips: Sequence[Clip]) -> set[str]:
    """Return other people's copies that a restore brought back, perhaps from before they were linked."""
    barred = tombstones.all_digests(db)
    return {
        clip.id for clip in clips if names.digest(clip.id) in barred and names.digest(clip.person or "") not in barred
    }


def _heard_from_nobody_else(channels: set[str], others: Sequence[Clip], everyone: Sequence[Person]) -> set[str]:
    """Return the channels that are left with nothing but their own unfetched candidates, and so go too."""
    owners: dict[str | None, str | None] = {
        each.id: each.channel_id for each in everyone if each.channel_id in channels
    }
    in_use = {each.channel_id for each in everyone if each.merged_into}
    for clip in others:
        if clip.sha256 or owners.get(clip.person) != clip.channel_id:
            in_use |= {clip.channel_id, owners.get(clip.person)}
    return channels - in_use


def _made_from_credits(credits: set[str], others: Sequence[Clip], everyone: Sequence[Person]) -> list[Person]:
    """Return those who stood for a creator until the clips were given to their speaker.

    A later namesake has another id, and whoever had the name before has another name now.
    """
    made = {(names.person_id(names.name_key(name)), names.folded(name)) for name in credits}
    in_use = {clip.person for clip in others} | {each.merged_into for each in everyone}
    return [
        each
        for each in everyone
        if (each.id, each.folded_name) in made and not each.merged_into and each.id not in in_use
    ]
