"""Credit each source as CC BY asks: creator, title, link, licence and the changes made."""

import math
from collections.abc import Sequence
from pathlib import Path

from curator.release import layout
from curator.release.documents import markdown
from curator.release.rows import Contents, Credit, WavSummary
from curator.rules.licenses import PERMISSION
from curator.tables import write_csv
from curator.text import sanitize

FILES = ("ATTRIBUTION.md", "attribution.csv")
COLUMNS = ("clip", "title", "creator", "url", "license", "license_url", "changes", "license_checked")
MOST_SPANS_LISTED = 3
UNSTATED = "not on record"


def write(release: Path, contents: Contents) -> list[str]:
    plain, shown = [], []
    for clip, parts in sorted(layout.by_clip(contents.wavs).items()):
        credit = contents.credits[clip]
        work = clip, credit.title, credit.creator or UNSTATED
        rest = _changes(credit, parts), credit.evidence and credit.evidence.checked
        plain.append([*work, credit.url, credit.license, credit.license_url, *rest])
        shown.append([*work, markdown.link(credit.url), _license(credit), markdown.link(credit.license_url), *rest])
    layout.write_text(release / FILES[0], markdown.render("ATTRIBUTION.md", record=contents.record, credits=shown))
    write_csv(release / FILES[1], COLUMNS, ([cell and sanitize(cell) for cell in row] for row in plain), bom=True)
    return list(FILES)


def _license(credit: Credit) -> str:
    if credit.license == PERMISSION:
        return "Used with the creator's permission"
    unversioned = credit.license.startswith("CC-BY") and not credit.license_url
    return credit.license + (" (no version is on record)" if unversioned else "")


def _changes(credit: Credit, parts: Sequence[WavSummary]) -> str:
    changes = ["audio only", "converted to 16 kHz mono 16-bit WAV"]
    if isinstance(credit.gain, float) and 0 < credit.gain < 1:
        changes.append(f"turned down {-20 * math.log10(credit.gain):.1f} dB")
    kept = ", ".join(f"{part.start:.1f} to {part.start + part.seconds:.1f} s" for part in parts)
    if len(parts) > MOST_SPANS_LISTED:
        kept = f"{len(parts):,} stretches, which {layout.MANIFEST} lists"
    return "; ".join([*changes, f"kept {kept}"])
