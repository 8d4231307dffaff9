"""Credit each source as CC BY asks: creator, title, link, licence and the changes made."""

import math
from collections.abc import Sequence
from pathlib import Path

from curator.release import layout
from curator.release.documents import markdown
from curator.release.schema import Entry, Record
from curator.rules.licenses import PERMISSION, license_terms
from curator.tables import write_csv

FILES = ("ATTRIBUTION.md", "attribution.csv")
COLUMNS = ("clip", "title", "creator", "url", "license", "license_url", "changes", "license_checked")
UNSTATED = "not on record"


def write_attribution(release: Path, record: Record, entries: Sequence[Entry]) -> Sequence[str]:
    plain, shown = [], []
    for clip, parts in sorted(layout.by_clip(entries).items()):
        first = parts[0]
        credit = clip, first.title or first.name, first.creator or UNSTATED
        rest = _changes(parts), first.evidence and first.evidence.checked
        plain.append([*credit, first.url, first.license, first.license_url, *rest])
        shown.append([*credit, markdown.link(first.url), _license(first), markdown.link(first.license_url), *rest])
    layout.write_text(release / FILES[0], markdown.render("ATTRIBUTION.md", record=record, credits=shown))
    write_csv(release / FILES[1], COLUMNS, plain, bom=True)
    return FILES


def lacks_credit(license: str, creator: str | None) -> bool:
    return license_terms(license).startswith("CC-BY") and not creator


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
    return "; ".join([*changes, f"kept {kept}"])
