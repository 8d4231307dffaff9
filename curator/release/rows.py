"""A release's rows as its documents and checks read them, without all of them in memory at once."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Protocol, TypeVar

from curator.release.schema import Entry, Evidence, PurityRow, Record, Split, UtteranceRow
from curator.rules.spans import Span

Row = TypeVar("Row", covariant=True)


class Rows(Protocol[Row]):
    """A list, or a file that is read again at each pass."""

    def __iter__(self) -> Iterator[Row]: ...

    def __len__(self) -> int: ...


class WavSummary(NamedTuple):
    """A line of the manifest without its credit, recipe and spans, which take ten times the memory."""

    path: str
    clip: str
    language: str
    person: str
    group: str
    split: Split
    start: float
    seconds: float
    span: Span
    sha256: str
    license: str
    video_id: str | None
    whisper_seconds: float
    flags: tuple[str, ...]

    @property
    def samples(self) -> int:
        return self.span[1] - self.span[0]


def summary_of(entry: Entry) -> WavSummary:
    whisper_seconds = sum(end - start for start, end in entry.whisper)
    same = entry.model_dump(include={*WavSummary._fields} - {"flags"})
    return WavSummary(**same, span=entry.span, whisper_seconds=whisper_seconds, flags=tuple(entry.flags))


class Credit(NamedTuple):
    """What all the WAVs of a clip say of its source."""

    title: str
    creator: str | None
    url: str | None
    license: str
    license_url: str | None
    evidence: Evidence | None
    gain: object
    adjudicated: bool


@dataclass(frozen=True)
class Contents:
    """All that a release's documents and formats are made from."""

    record: Record
    entries: Rows[Entry]
    utterances: Rows[UtteranceRow]
    purity: Sequence[PurityRow]

    @cached_property
    def wavs(self) -> list[WavSummary]:
        return [*map(summary_of, self.entries)]

    @cached_property
    def credits(self) -> dict[str, Credit]:
        """By clip."""
        return {
            it.clip: Credit(
                it.title or it.name,
                it.creator,
                it.url,
                it.license,
                it.license_url,
                it.evidence,
                it.recipe.get("gain"),
                it.adjudicated,
            )
            for it in self.entries
        }

    def wavs_in(self, split: str) -> list[WavSummary]:
        return [wav for wav in self.wavs if wav.split == split]

    def utterances_in(self, split: str) -> list[UtteranceRow]:
        return [row for row in self.utterances if row.split == split]

    @cached_property
    def transcript_count(self) -> int:
        return sum(row.text is not None for row in self.utterances)

    @cached_property
    def models(self) -> list[str]:
        """Those that wrote the transcripts."""
        return sorted({row.model for row in self.utterances if row.model})
