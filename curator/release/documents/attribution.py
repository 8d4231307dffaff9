"""Credit each source as CC BY asks: creator, title, link, licence and the changes made."""

import math
from collections.abc import Sequence
from pathlib import Path

from curator.release import layout
from curator.release.documents import markdown
from curator.release.schema import Contents, Entry
from curator.rules.licenses import PERMISSION
from curator.tables import write_csv
from curator.text import sanitize

FILES = ("ATTRIBUTION.md", "attribution.csv")
COLUMNS = ("clip", "title", "creator", "url", "license", "license_url", "changes", "license_checked")
MOST_SPANS_LISTED = 3
UNSTATED = "not on record"


def write(release: Path, contents: Contents) -> list[str]:
    plain, shown = [], []
    for clip, parts in sorted(layout.by_clip(contents.entries).items()):
        first = parts[0]
        credit = clip, first.title or first.name, first.creator or UNSTATED
        rest = _changes(parts), first.evidence and first.evidence.checked
        plain.append([*credit, first.url, first.license, first.license_url, *rest])
        shown.append([*credit, markdown.link(first.url), _license(first), markdown.link(first.license_url), *rest])
    layout.write_text(release / FILES[0], markdown.render("ATTRIBUTION.md", record=contents.record, credits=shown))
    write_csv(release / FILES[1], COLUMNS, ([cell and sanitize(cell) for cell in row] for row in plain), bom=True)
    return list(FILES)


def _license(entry: Entry) -> str:
    if entry.license == PERMISSION:
        return "Used with the creator's permission"
    unversioned = entry.license.startswith("CC-BY") and not entry.license_url
    return entry.license + (" (no version is on record)" if unversioned else "")


def _changes(parts: Sequence[Entry]) -> str:
    changes = ["audio only", "converted to 16 kHz mono 16-bit WAV"]
    if isinstance(gain := parts[0].recipe.get("gain"), float) and 0 < gain < 1:
        changes.append(f"turned down {-20 * math.log10(gain):.1f} dB")
    kept = ", ".join(f"{part.start:.1f} to {part.start + part.seconds:.1f} s" for part in parts)
    if len(parts) > MOST_SPANS_LISTED:
        kept = f"{len(parts):,} stretches, which {layout.MANIFEST} lists"
    return "; ".join([*changes, f"kept {kept}"])
