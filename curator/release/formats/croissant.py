"""Describe a release in Croissant 1.0, MLCommons' metadata format."""

import json
from collections.abc import Sequence
from pathlib import Path

from curator.release import layout
from curator.release.schema import SPLITS, Entry, Record

FILE = "croissant.json"
FIELDS = {
    "path": ("Text", "The WAV, relative to the release's folder."),
    "clip": ("Text", "The recording that it was cut from."),
    "language": ("Text", "The language that the auditors named."),
    "person": ("Text", "The speaker's id."),
    "group": ("Text", "One id for speakers and copies that must stay on one side."),
    "split": ("Text", "train, dev or test."),
    "start": ("Float", "Where it starts in the recording, in seconds."),
    "seconds": ("Float", "Its length."),
    "license": ("Text", "The recording's licence."),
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


def write_croissant(release: Path, record: Record, entries: Sequence[Entry]) -> list[str]:
    manifest = {"@type": "cr:FileObject", "@id": "manifest", "name": "manifest", "contentUrl": layout.MANIFEST}
    manifest |= {"encodingFormat": "application/jsonlines", "sha256": record.manifest_sha256}
    audio = {"@type": "cr:FileSet", "@id": "audio", "name": "audio", "encodingFormat": "audio/wav"}
    fields = [
        {
            "@type": "cr:Field",
            "@id": f"wavs/{name}",
            "name": name,
            "description": description,
            "dataType": f"sc:{kind}",
            "source": {"fileObject": {"@id": "manifest"}, "extract": {"column": name}},
        }
        for name, (kind, description) in FIELDS.items()
    ]
    dataset = {
        "@context": _CONTEXT,
        "@type": "sc:Dataset",
        "conformsTo": "http://mlcommons.org/croissant/1.0",
        "name": record.name,
        "version": record.version,
        "description": "Whispered speech as 16 kHz mono WAV, split by speaker. ATTRIBUTION.md credits each recording.",
        "datePublished": record.created_at[:10],
        "inLanguage": sorted({entry.language for entry in entries}),
        "license": sorted({entry.license_url or entry.license for entry in entries}),
        "distribution": [manifest, *[audio | {"includes": [f"{split}/*.wav" for split in SPLITS]}] * record.audio],
        "recordSet": [
            {"@type": "cr:RecordSet", "@id": "wavs", "name": "wavs", "key": {"@id": "wavs/path"}, "field": fields}
        ],
    }
    layout.write_text(release / FILE, json.dumps(dataset, indent=2) + "\n")
    return [FILE]
