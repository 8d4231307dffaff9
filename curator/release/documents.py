"""Write every file that follows from the manifest and the record, so that a withdrawal can write them again."""

from collections.abc import Sequence
from pathlib import Path

from curator.release import attribution, layout
from curator.release.layout import Entry, Record


def write_documents(release: Path, record: Record, entries: Sequence[Entry]) -> None:
    attribution.write_attribution(release, record, entries)
    layout.write_record(release, record)
