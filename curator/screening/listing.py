"""List what screening has found in a project."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from curator.catalog.screenings import ScreenedClip, screened_clips
from curator.project import ProjectFolder
from curator.screening.copies import read_overlaps
from curator.screening.results import Screening
from curator.screening.stored import parse_screening


@dataclass(frozen=True)
class ScreeningList:
    clips: Sequence[ScreenedClip]
    copies: Mapping[str, set[str]]  # of each clip that has any
    propose_cuts: bool

    def results(self) -> Iterator[tuple[ScreenedClip, Screening, list[str]]]:
        """Yield each clip with its screening and its copies. Parsed all at once, they would take much memory."""
        for clip in self.clips:
            screening = parse_screening(clip.measurements, clip.language, self.propose_cuts)
            yield clip, screening, sorted(self.copies.get(clip.id, ()))


def list_screenings(project: ProjectFolder) -> ScreeningList:
    with project.reading() as db:
        clips, overlaps = screened_clips(db), read_overlaps(db)
    copies = defaultdict(set)
    for overlap in overlaps:
        copies[overlap.clip].add(overlap.other)
        copies[overlap.other].add(overlap.clip)
    return ScreeningList(clips, dict(copies), project.settings.review.propose_cuts)
