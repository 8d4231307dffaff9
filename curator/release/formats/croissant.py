"""Describe a release in Croissant 1.0, MLCommons' metadata format."""

import json
from collections.abc import Mapping
from pathlib import Path

from curator.release import layout
from curator.release.documents.citation import citation, stated
from curator.release.rows import Contents
from curator.release.schema import SPLITS, Author

FILE = "croissant.json"
WAV_FIELDS = {
    "path": ("Text", "The WAV, relative to the release's folder."),
    "clip": ("Text", "The recording that it was cut from."),
    "language": ("Text", "The language that the auditors named."),
    "person": ("Text", "The speaker's id."),
    "group": ("Text", "One id for speakers and copies that must stay in one split."),
    "split": ("Text", "train, dev or test."),
    "start": ("Float", "Where it starts in the recording, in seconds."),
    "seconds": ("Float", "Its length."),
    "license": ("Text", "The recording's licence."),
}
UTTERANCE_FIELDS = {
    "id": ("Text", "The clip, and the samples at which it starts and ends there."),
    "path": ("Text", "The WAV that holds it."),
    "start": ("Float", "Where it starts in that WAV, in seconds."),
    "end": ("Float", "Where it ends."),
} | {name: WAV_FIELDS[name] for name in ("language", "person", "group", "split")}
TEXT_FIELDS = {
    "text": ("Text", "A machine-made transcript that nobody has checked, or null."),
    "model": ("Text", "The model that wrote it."),
    "confidence": ("Float", "The model's own confidence in it, from 0 to 1."),
}
_TERMS = (
    "citeAs column equivalentProperty extract field fileProperty fileObject fileSet format includes isLiveDataset "
    "jsonPath key md5 parentField path recordSet references regex repeated replace samplingRate separator source "
    "subField transform"
)
_CONTEXT = {
    "@language": "en",
    "@vocab": "https://schema.org/",
    "sc": "https://schema.org/",
    "cr": "http://mlcommons.org/croissant/",
    "rai": "http://mlcommons.org/croissant/RAI/",
    "dct": "http://purl.org/dc/terms/",
    "conformsTo": "dct:conformsTo",
    "data": {"@id": "cr:data", "@type": "@json"},
    "dataType": {"@id": "cr:dataType", "@type": "@vocab"},
    "examples": {"@id": "cr:examples", "@type": "@json"},
} | {term: f"cr:{term}" for term in _TERMS.split()}


def write(release: Path, contents: Contents) -> list[str]:
    record, entries, given = contents.record, contents.wavs, contents.record.publication
    files = [_file("manifest", layout.MANIFEST, record.manifest_sha256)]
    record_sets = [_record_set("wavs", "manifest", WAV_FIELDS)]
    if contents.utterances:
        files.append(_file("utterance-list", layout.UTTERANCES, record.tables[layout.UTTERANCES].sha256))
        fields = UTTERANCE_FIELDS | (TEXT_FIELDS if contents.models else {})
        record_sets.append(_record_set("utterances", "utterance-list", fields))
    if record.audio:
        audio = {"@type": "cr:FileSet", "@id": "audio", "name": "audio", "encodingFormat": "audio/wav"}
        files.append({**audio, "includes": [f"{split}/*.wav" for split in SPLITS]})
    dataset = {
        "@context": _CONTEXT,
        "@type": "sc:Dataset",
        "conformsTo": "http://mlcommons.org/croissant/1.0",
        "name": record.name,
        "version": record.version,
        "description": "Whispered speech as 16 kHz mono WAV, split by speaker. ATTRIBUTION.md credits each recording.",
        "url": given.url,
        "creator": [_creator(author) for author in given.authors],
        "maintainer": given.contact and {"@type": "sc:Person", "name": given.contact},
        "citeAs": citation(record),
        "datePublished": record.created_at[:10],
        "inLanguage": sorted({entry.language for entry in entries}),
        "license": sorted({credit.license_url or credit.license for credit in contents.credits.values()}),
        "distribution": files,
        "recordSet": record_sets,
    }
    layout.write_text(release / FILE, json.dumps(stated(dataset), indent=2) + "\n")
    return [FILE]


def _creator(author: Author) -> dict[str, object]:
    affiliation = author.affiliation and {"@type": "sc:Organization", "name": author.affiliation}
    return stated({"@type": "sc:Person", "name": author.name, "url": author.orcid, "affiliation": affiliation})


def _file(name: str, path: str, sha256: str) -> dict[str, object]:
    place = {"@type": "cr:FileObject", "@id": name, "name": name, "contentUrl": path}
    return {**place, "encodingFormat": "application/jsonlines", "sha256": sha256}


def _record_set(name: str, file: str, columns: Mapping[str, tuple[str, str]]) -> dict[str, object]:
    """The first column is the key."""
    fields = [
        {
            "@type": "cr:Field",
            "@id": f"{name}/{column}",
            "name": column,
            "description": description,
            "dataType": f"sc:{kind}",
            "source": {"fileObject": {"@id": file}, "extract": {"column": column}},
        }
        for column, (kind, description) in columns.items()
    ]
    return {"@type": "cr:RecordSet", "@id": name, "name": name, "key": {"@id": fields[0]["@id"]}, "field": fields}
