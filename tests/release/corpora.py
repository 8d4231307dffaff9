"""Small corpora for the release tests, and ways to look at what was released."""

import json
from dataclasses import fields

from curator.audio import wav
from curator.rules.records import Clip
from tests.support import judge, put_clip

NAMES = {
    "en": ["Edith Moor", "Elsa Reed", "Emma Finch", "Enid Vale"],
    "fr": ["Fanny Roux", "Flore Petit", "Françoise Lac", "Frida Blanc"],
}


def accept(root, name, language, person, samples=None, excluded=(), **source):
    clip = put_clip(root, name, language, person, samples, **source)
    judge(root, clip, "ana", excluded=excluded)
    judge(root, clip, "bea")
    return clip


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


def files_holding(folder, needle):
    return [path for path in folder.rglob("*") if path.is_file() and needle in path.read_bytes()]
