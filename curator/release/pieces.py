"""Copy each unbroken stretch out of its working copy, and describe it for the manifest."""

import os
import re
import shutil
from bisect import bisect_left
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import urlsplit

from curator.audio import wav
from curator.catalog.releases import LicenseCheck
from curator.files import sha256_of
from curator.release.schema import Entry, Evidence
from curator.release.selection.plan import Placed
from curator.rules.licenses import license_url
from curator.rules.spans import RATE, Range, Span, in_seconds
from curator.screening.results import Screening
from curator.screening.speech import spoken

STATED_BASIS = "stated by the makers of the corpus"
_SECRET = re.compile(
    r"token|secret|passw|passcode|pwd|session|credential|signature|^x-(amz|goog)-|(^|[_-]|api)(sign?|auth|key)($|[_-])",
    re.IGNORECASE,
)


def piece_path(placed: Placed, span: Span) -> str:
    return f"{placed.split}/{placed.clip.id}-{span[0]:010}.wav"


def copy_span(source: Path, span: Span, destination: Path) -> str:
    """Write the span's samples as a WAV with no tags, and return its hash."""
    wav.write_blocks(destination, wav.read_blocks(source, *span))
    return sha256_of(destination)


def write_pieces(working_copy: Path, placed: Placed, release: Path, keep: bool) -> list[str]:
    """Return the hash of each piece's WAV, and leave the WAVs on disk if they are to be kept."""
    hashes = []
    for span in placed.kept:
        destination = release / piece_path(placed, span)
        if span == (0, placed.clip.samples):
            hashes.append(str(placed.clip.sha256))
            if keep:
                shutil.copyfile(working_copy, destination)
        else:
            hashes.append(copy_span(working_copy, span, destination))
        if keep:
            with destination.open("rb+") as written:
                os.fsync(written.fileno())
        else:
            destination.unlink(missing_ok=True)
    return hashes


def describe(placed: Placed, hashes: Sequence[str], evidence: LicenseCheck | None, heard: Screening) -> list[Entry]:
    """Return the manifest's lines for one clip."""
    clip = placed.clip
    kind, _, identity = clip.key.partition(":")
    source = {
        "clip": clip.id,
        "name": _public_url(clip.name) or clip.name,
        "language": clip.language,
        "person": clip.person,
        "group": placed.group,
        "split": placed.split,
        "license": clip.license,
        "license_url": clip.license and license_url(clip.license),
        "creator": clip.creator,
        "title": clip.title,
        "url": _public_url(clip.url),
        "published": clip.published_at and clip.published_at[:10],
        "evidence": evidence and _public_evidence(evidence, clip.admitted_hold if clip.hold_reason else None),
        "video_id": identity if kind == "youtube" else None,
        "source_sha256": identity if kind == "file" else None,
        "recipe": dict(sorted((clip.recipe or {}).items())),
        "adjudicated": clip.adjudicated,
    }
    whisper = [in_seconds(span) for span in spoken(heard.spans, heard.pauses, ["whisper"])]
    entries = []
    for span, sha256 in zip(placed.kept, hashes, strict=True):
        start, end, seconds = span[0] / RATE, span[1] / RATE, (span[1] - span[0]) / RATE
        flags = sorted({flag.kind for flag in heard.flags if flag.start < end and flag.end > start})
        piece = {"path": piece_path(placed, span), "start": start, "seconds": seconds, "sha256": sha256}
        entries.append(
            Entry.model_validate({**source, **piece, "flags": flags, "whisper": _within(whisper, start, seconds)})
        )
    return entries


def _within(stretches: Sequence[Range], start: float, seconds: float) -> list[Range]:
    """Return the parts of these sorted stretches that lie in a piece, in the piece's own time."""
    near = stretches[max(bisect_left(stretches, (start,)) - 1, 0) : bisect_left(stretches, (start + seconds,))]
    moved = [(round(max(first - start, 0), 3), min(round(last - start, 3), seconds)) for first, last in near]
    return [(first, last) for first, last in moved if first < last]


def _public_evidence(evidence: LicenseCheck, admitted: str | None) -> Evidence:
    """What the user typed as a basis may be a private note or a path, so it stays in the catalog."""
    basis = STATED_BASIS if evidence.method == "stated" else evidence.basis
    return Evidence(checked=evidence.checked_at[:10], method=evidence.method, basis=basis, admitted_despite=admitted)


def _public_url(url: str | None) -> str | None:
    """Return a web address without what would sign someone in, and nothing for a path on this machine."""
    try:
        parts = urlsplit(url or "")
    except ValueError:
        return None
    if parts.scheme not in ("http", "https"):
        return None
    query, fragment = (
        "&".join(pair for pair in text.split("&") if not ("=" in pair and _SECRET.search(pair.split("=")[0])))
        for text in (parts.query, parts.fragment)
    )
    return parts._replace(netloc=parts.netloc.rpartition("@")[2], query=query, fragment=fragment).geturl()
