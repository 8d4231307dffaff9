"""Small corpora for the release tests, and ways to look at what was released."""

import json
import re
from dataclasses import fields
from html import unescape
from itertools import pairwise

from markdown_it import MarkdownIt

from curator.audio import wav
from curator.catalog.clips import get_clip
from curator.catalog.transcripts import save_transcripts
from curator.project import ProjectFolder
from curator.rules import spans
from curator.rules.records import Clip, Transcript
from curator.rules.spans import RATE
from curator.screening.analyses import ANALYSES
from curator.screening.results import Cut, LabelledSpan, Screening
from curator.screening.stored import read_screening
from curator.screening.utterances import utterances
from tests.support import judge, noise, put_clip, put_screening

NAMES = {
    "en": ["Edith Moor", "Elsa Reed", "Emma Finch", "Enid Vale"],
    "fr": ["Fanny Roux", "Flore Petit", "Françoise Lac", "Frida Blanc"],
}


def accept(root, name, language, person, samples=None, excluded=(), **source):
    clip = put_clip(root, name, language, person, samples, **source)
    judge(root, clip, "ana", excluded=excluded)
    judge(root, clip, "bea")
    return clip


def in_samples(*stretches):
    return tuple((round(start * RATE), round(end * RATE)) for start, end in stretches)


def untidy(root, name, person, seconds, cuts, samples=None, *, language="en", whisper=None, source=(), **marks):
    """Accept a clip with these `(start, end, reason)` cuts proposed, as proposed unless `marks` say otherwise."""
    sound = noise(seconds, name) if samples is None else samples
    clip = put_clip(root, name, language, person, sound, **dict(source))
    excluded = in_samples(*(cut[:2] for cut in cuts))
    proposed = tuple(spans.complement(excluded, len(sound)))
    keep = [(start / RATE, end / RATE) for start, end in proposed]
    screening = Screening(
        seconds=seconds,
        whisper_seconds=0,
        keep=keep,
        cuts=[Cut(start=start, end=end, reason=reason) for start, end, reason in cuts],
        spans=[LabelledSpan(start=start, end=end, label="whisper") for start, end in whisper or keep],
        pauses=[(earlier[1], later[0]) for earlier, later in pairwise(whisper or ())],
        checks=list(ANALYSES),
        proposal_checks=["whisper"],
    )
    put_screening(root, clip, screening)
    for auditor in ("ana", "bea"):
        judge(root, clip, auditor, **{"proposed": proposed, "excluded": excluded} | marks)
    return clip


def put_transcripts(root, clip_id, text, model):
    """Give every utterance of an accepted clip this made-up transcript."""
    with ProjectFolder(root).writing() as db:
        clip = get_clip(db, clip_id)
        spoken = utterances(read_screening(db, clip_id), clip.approved)
        save_transcripts(db, clip, [Transcript(*span, text, 0.75, clip.language, model, "1") for span in spoken], model)


def bare_clip(name, samples, approved=None, **given):
    """An accepted clip for the pure rules, with no project behind it."""
    blank = {field.name: None for field in fields(Clip)} | {"language": "en", "person": "p0"}
    return Clip(**blank | {"id": name, "samples": samples, "approved": tuple(approved or [(0, samples)])} | given)


def manifest(release):
    return [json.loads(line) for line in (release / "manifest.jsonl").read_text().splitlines()]


def rows_of(release, name):
    return [row for row in manifest(release) if row["name"] == name]


def someone_in(release, split, language="en"):
    return next(row for row in manifest(release) if (row["split"], row["language"]) == (split, language))


def samples_of(path):
    return wav.read_span(path, 0, wav.sample_count(path))


def cells_of(text):
    """Return each table row's cells as a reader sees them, and fail on any markup in them."""
    html = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(text)
    rows = [re.findall(r"<td>(.*?)</td>", row) for row in re.findall(r"(?s)<tr>(.*?)</tr>", html)]
    plain = [[re.sub(r'<a href="https://[^"]*">(https://[^<]*)</a>', r"\1", cell) for cell in row] for row in rows]
    assert not any("<" in cell for row in plain for cell in row)
    return [[unescape(cell).strip() for cell in row] for row in plain if row]


def files_holding(folder, needle):
    return [path for path in folder.rglob("*") if path.is_file() and needle in path.read_bytes()]
