"""Copy each unbroken stretch out of its working copy, and describe it for the manifest."""

import os
import re
import shutil
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from sqlalchemy import Row

from curator.audio import wav
from curator.files import sha256_of
from curator.release.schema import Entry, Evidence
from curator.release.selection.plan import Placed
from curator.rules.licenses import license_url
from curator.rules.spans import RATE, Span
from curator.screening.results import Screening

STATED_BASIS = "stated by the makers of the corpus"
_SECRET = re.compile(
    r"token|secret|passw|passcode|pwd|session|credential|signature|^x-(amz|goog)-|(^|[_-]|api)(sign?|auth|key)($|[_-])",
    re.IGNORECASE,
)


def piece_path(placed: Placed, span: Span) -> str:
    return f"{placed.split}/{placed.cut.id}-{span[0]:010}.wav"


def copy_span(source: Path, span: Span, destination: Path) -> str:
    """Write the span's samples as a WAV with no tags, and return its hash."""
    wav.write_blocks(destination, wav.read_blocks(source, *span))
    return sha256_of(destination)


def write_piece(working_copy: Path, clip: Row[Any], span: Span, destination: Path, keep: bool) -> str:
    """Return the hash of the piece's WAV, and leave the WAV on disk if it is to be kept."""
    if span == (0, clip.samples):
        sha256 = clip.sha256
        if keep:
            shutil.copyfile(working_copy, destination)
    else:
        sha256 = copy_span(working_copy, span, destination)
    if keep:
        with destination.open("rb+") as written:
            os.fsync(written.fileno())
    else:
        destination.unlink(missing_ok=True)
    return sha256


def describe(
    placed: Placed, span: Span, sha256: str, clip: Row[Any], evidence: Row[Any] | None, heard: Screening
) -> Entry:
    start, end = span[0] / RATE, span[1] / RATE
    kind, _, identity = clip.key.partition(":")
    inside = [each for each in heard.spans if each.label == "whisper" and each.start < end and each.end > start]
    whisper = [(round(max(each.start - start, 0), 3), round(each.end - start, 3)) for each in inside]
    seconds = (span[1] - span[0]) / RATE
    url = _public_url(clip.url)
    return Entry.model_validate(
        {
            "path": piece_path(placed, span),
            "clip": clip.id,
            "name": _public_url(clip.name) or clip.name,
            "language": clip.language,
            "person": placed.person,
            "group": placed.group,
            "split": placed.split,
            "start": start,
            "seconds": seconds,
            "sha256": sha256,
            "license": clip.license,
            "license_url": license_url(clip.license),
            "creator": clip.creator,
            "title": clip.title,
            "url": url,
            "published": clip.published_at and clip.published_at[:10],
            "evidence": evidence and _public_evidence(evidence, clip.admitted_hold if clip.hold_reason else None),
            "video_id": identity if kind == "youtube" else None,
            "source_sha256": identity if kind == "file" else None,
            "recipe": dict(sorted((clip.recipe or {}).items())),
            "adjudicated": clip.adjudicated,
            "flags": sorted({flag.kind for flag in heard.flags if flag.start < end and flag.end > start}),
            "whisper": [(first, min(last, seconds)) for first, last in whisper if first < min(last, seconds)],
        }
    )


def _public_evidence(evidence: Row[Any], admitted: str | None) -> Evidence:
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
