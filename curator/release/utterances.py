"""List the utterances in a release's WAVs."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from curator.release.schema import Entry, UtteranceRow
from curator.rules.records import Transcript
from curator.rules.spans import RATE, Span
from curator.screening.results import LabelledSpan, Screening
from curator.screening.utterances import LONGEST_UTTERANCE, utterances


def rows_for(
    entries: Sequence[Entry], spans: Sequence[Span], transcripts: Mapping[Span, Transcript]
) -> Iterator[UtteranceRow]:
    """Place a clip's utterances, given in its own samples, in that clip's WAVs."""
    firsts = [entry.span[0] for entry in entries]
    for start, end in spans:
        entry = entries[bisect_right(firsts, start) - 1]
        last = min(end, start + LONGEST_UTTERANCE - 1)  # so that `end - start` is not over 30 as floats
        row = UtteranceRow(
            id=f"{entry.clip}-{start:010}-{last:010}",
            start=(start - entry.span[0]) / RATE,
            end=(last - entry.span[0]) / RATE,
            **entry.model_dump(include={"path", "split", "language", "person", "group"}),
        )
        if (said := transcripts.get((start, end))) and said.text:
            row.text, row.machine_made, row.model, row.confidence = said.text, True, said.model, said.confidence
        yield row


def from_whisper_spans(entry: Entry) -> Iterator[UtteranceRow]:
    """Cut a WAV of a release that lists no utterances, by the whisper spans in its manifest."""
    edges = [(start, min(end, entry.seconds)) for start, end in entry.whisper]
    whisper = [LabelledSpan(start=start, end=end, label="whisper") for start, end in edges if start < end]
    pauses = [(earlier.end, later.start) for earlier, later in pairwise(whisper)]
    heard = Screening.model_construct(seconds=entry.seconds, spans=whisper, pauses=pauses)
    first = entry.span[0]
    spans = [(first + start, first + end) for start, end in utterances(heard, [(0, entry.samples)])]
    return rows_for([entry], spans, {})
