"""README.md, which is also the Hugging Face dataset card."""

from collections.abc import Mapping
from pathlib import Path

from curator.release import layout
from curator.release.documents import markdown
from curator.release.documents.citation import citation, stated
from curator.release.formats.datasets import patterns
from curator.release.formats.huggingface import HUB_SPLITS
from curator.release.rows import Contents
from curator.release.schema import SPLITS

FILE = "README.md"
HUB_LICENSES = {"CC0-1.0", "CC-BY-2.0", "CC-BY-2.5", "CC-BY-3.0", "CC-BY-4.0", "CC-BY-SA-3.0", "CC-BY-SA-4.0"}


def write(release: Path, contents: Contents) -> list[str]:
    record, entries = contents.record, contents.wavs
    wavs: dict[str, str] = {split: f"{split}/*" for split in SPLITS if record.audio and contents.wavs_in(split)}
    configs = [_config(name, files) for name, files in (("default", wavs), ("utterances", patterns(contents))) if files]
    front: dict[str, object] = {
        "pretty_name": f"{record.name} {record.version}",
        "language": sorted({entry.language.partition("-")[0] for entry in entries}),
        "license": sorted({entry.license.lower() if entry.license in HUB_LICENSES else "other" for entry in entries}),
        "task_categories": ["audio-classification", *["automatic-speech-recognition"] * bool(contents.models)],
        "tags": ["whisper", "language-identification"],
    }
    header = markdown.yaml(stated(front | {"configs": configs}))
    body = markdown.render(FILE, contents=contents, record=record, citation=citation(record))
    layout.write_text(release / FILE, f"---\n{header}---\n\n{body}")
    return [FILE]


def _config(name: str, files: Mapping[str, str]) -> dict[str, object]:
    return {"config_name": name, "data_files": [{"split": HUB_SPLITS[split], "path": files[split]} for split in files]}
