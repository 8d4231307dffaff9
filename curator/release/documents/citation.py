"""How to cite a release: in a sentence, and in the Citation File Format 1.2."""

import re
from collections.abc import Mapping
from pathlib import Path

from curator.release import layout
from curator.release.documents import markdown
from curator.release.rows import Contents
from curator.release.schema import Author, Record

FILE = "CITATION.cff"
EMAIL = re.compile(r"[^\s<>()]+@[^\s<>()]+\.\w{2,}")


def citation(record: Record) -> str | None:
    """Return the makers' own wording, or else one made from the authors and the link."""
    given = record.publication
    if given.citation or not given.authors:
        return given.citation
    authors = "; ".join(author.name for author in given.authors)
    title = f"{record.name}, version {record.version} [Data set]."
    return " ".join(filter(None, [f"{authors} ({record.created_at[:4]}).", title, given.url]))


def write(release: Path, contents: Contents) -> list[str]:
    record, given = contents.record, contents.record.publication
    if not given.authors:  # the format requires them
        return []
    email = EMAIL.search(given.contact or "")
    fields = {
        "cff-version": "1.2.0",
        "message": f"If you use this corpus, please cite it as: {citation(record)}",
        "type": "dataset",
        "title": record.name,
        "version": record.version,
        "date-released": record.created_at[:10],
        "authors": [_author(author) for author in given.authors],
        "contact": given.contact and [stated({"name": given.contact, "email": email and email[0]})],
        "url": given.url,
    }
    layout.write_text(release / FILE, markdown.yaml(stated(fields)))
    return [FILE]


def _author(author: Author) -> dict[str, object]:
    """Only a comma tells which part is the family name. Any other name is kept whole."""
    family, _, given = map(str.strip, author.name.partition(","))
    if not (family and given):
        return stated({"name": author.name, "orcid": author.orcid})
    return stated({"family-names": family, "given-names": given, **author.model_dump(exclude={"name"})})


def stated(fields: Mapping[str, object]) -> dict[str, object]:
    """Leave out the fields that were not given."""
    return {key: value for key, value in fields.items() if value}
