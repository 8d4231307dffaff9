"""Find the releases that hold one voice in two splits, by what the catalog knows now."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from curator.catalog import Transaction, releases
from curator.errors import CuratorError
from curator.project import ProjectFolder
from curator.release import layout, leak_cache, scores
from curator.release.rows import WavSummary
from curator.release.schema import Record
from curator.release.selection.corpus import Corpus, read_corpus
from curator.release.splits.groups import Group, by_member

Place = tuple[str | None, str]  # a person before merges, and a split that holds their voice


def mark_leaks(project: ProjectFolder) -> dict[str, list[str]]:
    """Renew the releases' marks, and return the leaks of each version that has any."""
    # While this transaction is open no change can commit, so the last marks written are the newest.
    with project.in_turn("leaks"), project.reading() as db:
        leaks, remembered = find_leaks(db), {}
        for folder in layout.releases_in(project.releases):
            with suppress(CuratorError):  # `verify` fails a damaged release in any case
                record = layout.read_record(folder)
                if record.version not in leaks and record.project == project.id:  # the catalog is an older backup
                    leaks[record.version] = leaks_among(read_corpus(db), layout.read_wavs(folder))
                if record.version in leaks:
                    scores.write_marks(folder, record, leaks[record.version])
                    remembered[leak_cache.key_of(record)] = leaks[record.version]
        leak_cache.remember(project.root, remembered, leaks)
    return {version: found for version, found in leaks.items() if found}


def find_leaks(db: Transaction) -> dict[str, list[str]]:
    """Return each release's leaks by version, and write nothing."""
    places: dict[str, set[Place]] = {version: set() for version in releases.recorded_releases(db)}
    for row in releases.released_clips(db):
        places[row.version].add((row.person_id, row.split))
    groups = by_member(read_corpus(db).groups()) if places else {}
    return {version: _leaks(groups, each) for version, each in places.items()}


def leaks_known_to(root: Path, record: Record, entries: Sequence[WavSummary]) -> list[str] | None:
    """Ask the project in this folder, or return None if the release is not one that it knows."""
    project = ProjectFolder(root)
    with project.reading() as db:
        return leaks_among(read_corpus(db), entries) if project.id == record.project else None


def leaks_among(corpus: Corpus, entries: Sequence[WavSummary]) -> list[str]:
    """Describe each voice that these rows of a manifest put in more than one split."""
    owners = {clip.id: clip.person_id for clip in corpus.clips.values()}
    places = {(owners.get(entry.clip) or entry.person, entry.split) for entry in entries}
    return _leaks(by_member(corpus.groups()), places)


def _leaks(groups: Mapping[str, Group], places: Iterable[Place]) -> list[str]:
    by_group: dict[str, set[Place]] = defaultdict(set)
    for person, split in places:
        if person and person in groups:
            by_group[groups[person].id].add((person, split))
    return [
        f"{scores.LEAK}: {' and '.join(f'{person} ({split})' for person, split in sorted(found))}."
        for _, found in sorted(by_group.items())
        if len({split for _, split in found}) > 1
    ]
