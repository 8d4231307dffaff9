"""Read the JSON that travels between computers, which anyone may have changed on the way."""

from pathlib import Path
from typing import TypeVar

from pydantic import ValidationError

from curator.errors import CuratorError
from curator.review.assignment import FrozenModel

FORMAT = 2
MAX_JSON_MEGABYTES = 30


class FileHeader(FrozenModel):
    kind: str
    format: int = FORMAT
    project: str = ""
    auditor: str = ""


Opened = TypeVar("Opened", bound=FileHeader)


def refuse_large(path: Path, size: int) -> None:
    if size > MAX_JSON_MEGABYTES * 10**6:
        limit = f"{MAX_JSON_MEGABYTES} MB"
        raise CuratorError(
            f"{path} holds a record of over {limit}, which is the limit.", "Check that it is the right file."
        )


def parse_json(path: Path, text: bytes, model: type[Opened]) -> Opened:
    """Check the kind and the format before the rest, so that a newer file is named as such."""
    kind = model.model_fields["kind"].default
    try:
        header = FileHeader.model_validate_json(text)
        if header.kind != kind:
            raise CuratorError(f"{path} is not a file of the kind `{kind}`.", "Check that it is the right file.")
        if header.format > FORMAT:
            raise CuratorError(f"{path} is in format {header.format}, from a newer version.", "Upgrade asmr-curator.")
        return model.model_validate_json(text)
    except ValidationError as error:
        raise damaged(path, first_fault(error)) from None


def first_fault(error: ValidationError) -> str:
    fault = error.errors(include_input=False)[0]
    return f"{'.'.join(map(str, fault['loc']))[:80]}: {fault['msg'][:200]}".removeprefix(": ")


def damaged(path: Path, cause: str) -> CuratorError:
    return CuratorError(f"{path} is damaged, or is another kind of file ({cause}).", "Ask for it to be sent again.")
