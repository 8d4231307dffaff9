"""Sets of time, as sorted half-open ranges of samples."""

from collections.abc import Iterable

RATE = 16_000  # Song et al. (2023): 16 kHz, one channel, 16-bit PCM

Span = tuple[int, int]
Range = tuple[float, float]  # in seconds


def union(spans: Iterable[Span]) -> list[Span]:
    """Sort the spans, drop the empty ones, and join those that touch."""
    joined: list[Span] = []
    for start, end in sorted((start, end) for start, end in spans if start < end):
        if joined and start <= joined[-1][1]:
            joined[-1] = (joined[-1][0], max(end, joined[-1][1]))
        else:
            joined.append((start, end))
    return joined


def complement(spans: Iterable[Span], length: int) -> list[Span]:
    """Return what the spans leave of the first `length` samples."""
    edges = [0, *(min(max(edge, 0), length) for span in union(spans) for edge in span), length]
    return union(zip(edges[::2], edges[1::2], strict=True))


def subtract(spans: Iterable[Span], removed: Iterable[Span]) -> list[Span]:
    kept = union(spans)
    length = kept[-1][1] if kept else 0
    return complement([*complement(kept, length), *removed], length)


def intersect(first: Iterable[Span], second: Iterable[Span]) -> list[Span]:
    kept = union(first)
    return subtract(kept, subtract(kept, second))


def total_samples(spans: Iterable[Span]) -> int:
    return sum(end - start for start, end in union(spans))


def bridge(spans: Iterable[Span], gap: int) -> list[Span]:
    """Join the spans that are at most `gap` samples apart."""
    return [(start, end - gap) for start, end in union((start, end + gap) for start, end in spans)]


def in_samples(stretch: Range) -> Span:
    return round(stretch[0] * RATE), round(stretch[1] * RATE)


def in_seconds(span: Span) -> Range:
    return span[0] / RATE, span[1] / RATE
