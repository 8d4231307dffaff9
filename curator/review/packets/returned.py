"""The small file that a packet's auditor sends back. Anyone may have changed it on the way."""

import codecs
import re
from dataclasses import dataclass, fields, replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, FailFast, Field

from curator.files import replacing
from curator.review.assignment import MAX_NOTE_LENGTH, Marks
from curator.review.packets.json_files import FileHeader, parse_json, refuse_large
from curator.rules.consensus import Signature
from curator.rules.verdicts import Verdict

MAX_RECORDS = 50_000  # of verdicts, and of signatures
MAX_SPANS = 20_000  # in one list
MAX_SECONDS_TAKEN = 10**8


@dataclass(frozen=True, kw_only=True)
class ReturnedSignature(Signature):
    clip_id: str
    audio_sha256: str

    @property
    def signature(self) -> Signature:
        return Signature(**{each.name: getattr(self, each.name) for each in fields(Signature)})


def _within_limits(date: str, given: Any) -> Any:
    """Check what verdicts and signatures have in common, before a missing id is made up anew at each import."""
    if isinstance(given, dict):
        if not re.fullmatch(r"[\w-]{1,64}", str(given.get("uid") or "")):
            raise ValueError("it has no id")
        if date not in given:
            raise ValueError("it has no date")
        if any(isinstance(value, list | dict) and len(value) > MAX_SPANS for value in given.values()):
            raise ValueError(f"it has a list of over {MAX_SPANS:,} entries, which is the limit")
        if any(isinstance(value, str) and len(value) > MAX_NOTE_LENGTH for value in given.values()):
            raise ValueError(f"it has a text of over {MAX_NOTE_LENGTH:,} characters, which is the limit")
    return given


def _as_verdict_of_a_packet(verdict: Verdict) -> Verdict:
    if not 0 <= (verdict.seconds_taken or 0) <= MAX_SECONDS_TAKEN:
        raise ValueError("the time that it took is not a time")
    return replace(verdict, given_at=_in_utc(verdict.given_at), revised=False, inherited=(), origin="packet")


def _as_signature(signature: ReturnedSignature) -> ReturnedSignature:
    if not signature.reason.strip():
        raise ValueError("a signature has no reason")
    return replace(signature, signed_at=_in_utc(signature.signed_at), reason=signature.reason.strip())


def _in_utc(text: str) -> str:
    moment = datetime.fromisoformat(text)
    if moment.tzinfo is None or not 1970 <= moment.year < 9000:
        raise ValueError("it has no usable date")
    return moment.astimezone(UTC).isoformat(timespec="microseconds")


_Verdict = Annotated[
    Verdict, BeforeValidator(partial(_within_limits, "given_at")), AfterValidator(_as_verdict_of_a_packet)
]
_Signature = Annotated[
    ReturnedSignature, BeforeValidator(partial(_within_limits, "signed_at")), AfterValidator(_as_signature)
]


class Returned(FileHeader):
    kind: str = "asmr-curator verdicts"
    verdicts: Annotated[tuple[_Verdict, ...], FailFast(), Field(max_length=MAX_RECORDS)] = ()
    signatures: Annotated[tuple[_Signature, ...], FailFast(), Field(max_length=MAX_RECORDS)] = ()
    drafts: dict[str, Marks] = {}  # by the audio's hash; an import takes only their cuts


def returned_path(packet: Path) -> Path:
    return packet.with_name(f"{packet.stem}.verdicts.json")


def is_json(path: Path) -> bool:
    with path.open("rb") as stream:
        return stream.read(100).removeprefix(codecs.BOM_UTF8).lstrip().startswith(b"{")


def read_returned(path: Path) -> Returned:
    """Check the file's shape and limits. Whether it fits the project is for the import to say."""
    refuse_large(path, path.stat().st_size)
    return parse_json(path, path.read_bytes().removeprefix(codecs.BOM_UTF8), Returned)


def write_returned(path: Path, returned: Returned) -> None:
    with replacing(path) as scratch:
        scratch.write_text(returned.model_dump_json() + "\n", "utf-8")
