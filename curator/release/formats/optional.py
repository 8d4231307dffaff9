"""The formats that `export --format` adds."""

import shutil
from importlib import import_module
from pathlib import Path

from curator.release.rows import Contents
from curator.release.schema import FORMATS, Format

FOLDERS: dict[Format, str] = {"datasets": "utterances", "lhotse": "lhotse", "kaldi": "kaldi", "textgrid": "textgrids"}


def write(release: Path, contents: Contents) -> list[str]:
    """Each format is the module of its name here, which loads its library only if it is asked for."""
    modules = [import_module(f"{__package__}.{name}") for name in FORMATS if name in contents.record.formats]
    return [path for module in modules for path in module.write(release, contents)]


def clear(release: Path) -> None:
    for folder in FOLDERS.values():
        if (release / folder).is_dir():
            shutil.rmtree(release / folder)
