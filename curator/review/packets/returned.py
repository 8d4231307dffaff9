"""The small file that a packet's auditor sends back."""

import codecs
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from pydantic import field_validator

from curator.files import replacing
from curator.review.assignment import Marks
from curator.review.packets.envelope import Envelope, open_envelope, refuse_large
from curator.rules.verdicts import Verdict


class Returned(Envelope):
    kind: str = "asmr-curator verdicts"
    verdicts: tuple[Verdict, ...] = ()
    drafts: dict[str, Marks] = {}  # by the audio's hash; an import leaves them alone

    @field_validator("verdicts", mode="before")
    @classmethod
    def _with_their_own_ids_and_dates(cls, given: object) -> object:
        """A made-up id would be another one at each import."""
        for verdict in given if isinstance(given, list) else ():
            if isinstance(verdict, dict) and not {"uid", "given_at"} <= verdict.keys():
                raise ValueError("a verdict has no id or no date")
        return given

    @field_validator("verdicts")
    @classmethod
    def _as_the_catalog_keeps_them(cls, verdicts: tuple[Verdict, ...]) -> tuple[Verdict, ...]:
        return tuple(
            replace(each, given_at=_in_utc(each.given_at), revised=False, origin="packet") for each in verdicts
        )


def _in_utc(text: str) -> str:
    moment = datetime.fromisoformat(text)
    if moment.tzinfo is None or not 1970 <= moment.year < 9000:
        raise ValueError("a verdict has no usable date")
    return moment.astimezone(UTC).isoformat(timespec="microseconds")


def returned_path(packet: Path) -> Path:
    return packet.with_name(f"{packet.stem}.verdicts.json")


def is_json(path: Path) -> bool:
    with path.open("rb") as stream:
        return stream.read(100).removeprefix(codecs.BOM_UTF8).lstrip().startswith(b"{")


def read_returned(path: Path) -> Returned:
    refuse_large(path, path.stat().st_size)
    return open_envelope(path, path.read_bytes().removeprefix(codecs.BOM_UTF8), Returned)


def write_returned(path: Path, returned: Returned) -> None:
    with replacing(path) as scratch:
        scratch.write_text(returned.model_dump_json() + "\n", "utf-8")
