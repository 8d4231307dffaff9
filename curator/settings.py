"""Read and check curator.toml."""

import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Self
from urllib.parse import urlsplit

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator, model_validator

from curator.errors import CuratorError
from curator.rules.languages import LANGUAGE_CODE
from curator.rules.licenses import license_id
from curator.text import suggestion

FORMAT = 1
FILE_NAME = "curator.toml"
TEMPLATE = Path(__file__).with_name("default_settings.toml")
MAX_BYTES = 1_000_000

_PLAIN_WORDS = {
    "missing": "it is missing.",
    "string_too_short": "it is empty.",
    "string_type": 'it should be text in "quotes".',
    "tuple_type": "it should be a list in [square brackets].",
}

Text = Annotated[str, Field(min_length=1)]


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, str_strip_whitespace=True, allow_inf_nan=False, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_settings(cls, given: Any) -> Any:
        for name in given if isinstance(given, dict) else ():
            if name not in cls.model_fields:
                advice = suggestion(name.lower(), cls.model_fields) or f"Known here: {', '.join(cls.model_fields)}."
                raise ValueError(f"`{name}` is not a setting. {advice}")
        return given


class City(Section):
    name: Text
    latitude: float = Field(ge=-90, le=90)
    longitude: float = Field(ge=-180, le=180)
    radius_km: float = Field(default=50, gt=0, le=1000)  # the API's own limit


class LanguageSettings(Section):
    keywords: tuple[Text, ...] = ()
    exclude: tuple[Text, ...] = ()
    relevance_language: Text | None = None
    cities: tuple[City, ...] = ()


class Criterion(Section):
    text: Text
    version: int = Field(default=1, ge=1)


class ReviewSettings(Section):
    min_seconds: float = Field(default=120, gt=0)  # Song et al. (2023)
    people_goal: int = Field(default=4, ge=1)
    propose_cuts: bool = True


class YouTube(Section):
    endpoint: str | None = None
    search_calls_a_day: int = Field(default=100, ge=0)
    units_a_day: int = Field(default=10_000, ge=0)
    pause_seconds: float = Field(default=10, ge=0)

    @field_validator("endpoint")
    @classmethod
    def _stay_on_this_computer(cls, endpoint: str) -> str:
        """A project from someone else must not be able to send the user's API key away."""
        if not re.fullmatch(r"(127\.0\.0\.1|localhost|\[::1\])(:\d+)?", urlsplit(endpoint).netloc):
            raise ValueError("only a stand-in on this computer, such as http://127.0.0.1:8000, may replace YouTube.")
        return endpoint.rstrip("/")


class Shares(Section):
    train: float = Field(default=60, gt=0)
    dev: float = Field(default=20, gt=0)
    test: float = Field(default=20, gt=0)

    @model_validator(mode="after")
    def _make_a_whole(self) -> Self:
        total = self.train + self.dev + self.test
        if min(abs(total - 100), abs(total * 100 - 100)) > 1.001:
            raise ValueError(f"train, dev and test add up to {total:g}, not to 100.")
        return self


class AuthorSettings(Section):
    name: Text
    affiliation: Text | None = None
    orcid: Text | None = None

    @field_validator("orcid")
    @classmethod
    def _as_link(cls, orcid: str) -> str:
        if not (found := re.fullmatch(r"(?:(?:https?://)?orcid\.org/)?((?:\d{4}-){3}\d{3}[\dX])/?", orcid, re.I)):
            raise ValueError("write it as 0000-0002-1825-0097.")
        return f"https://orcid.org/{found[1].upper()}"


class ReleaseSettings(Section):
    name: Text = "Whispered speech corpus"
    authors: tuple[AuthorSettings, ...] = ()
    contact: Text | None = None
    url: Text | None = None
    citation: Text | None = None
    shares: Shares = Field(default_factory=Shares)
    seed: int = 0
    max_minutes_a_person: float | None = Field(default=None, gt=0)
    extra_licenses: tuple[Text, ...] = ()

    @field_validator("authors", mode="before")
    @classmethod
    def _names_or_tables(cls, authors: Any) -> Any:
        is_list = isinstance(authors, list | tuple)
        return [{"name": each} if isinstance(each, str) else each for each in authors] if is_list else authors

    @field_validator("url")
    @classmethod
    def _a_web_address(cls, url: str) -> str:
        if not re.fullmatch(r"https?://\S+", url):
            raise ValueError("it should be a whole address that starts with https://.")
        return url

    @field_validator("extra_licenses")
    @classmethod
    def _as_ids(cls, licenses: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(filter(None, map(license_id, licenses)))


class Settings(Section):
    format: int = Field(ge=1)
    review: ReviewSettings = Field(default_factory=ReviewSettings)
    youtube: YouTube = Field(default_factory=YouTube)
    release: ReleaseSettings = Field(default_factory=ReleaseSettings)
    criteria: dict[str, Criterion] = Field(min_length=1, max_length=9)  # one digit key each on the review screen
    languages: dict[str, LanguageSettings] = Field(min_length=1)

    @field_validator("criteria")
    @classmethod
    def _criterion_ids(cls, criteria: dict[str, Criterion]) -> dict[str, Criterion]:
        return _lower_case_keys(criteria, r"[a-z][a-z0-9_-]*", "an id of letters, digits, - and _")

    @field_validator("languages")
    @classmethod
    def _language_codes(cls, languages: dict[str, LanguageSettings]) -> dict[str, LanguageSettings]:
        return _lower_case_keys(languages, LANGUAGE_CODE, "a language code such as de or yue")

    @property
    def rubric(self) -> dict[str, int]:
        return {name: criterion.version for name, criterion in self.criteria.items()}


def _lower_case_keys(tables: dict[str, Any], pattern: str, expected: str) -> dict[str, Any]:
    lowered: dict[str, Any] = {}
    for name, table in tables.items():
        if not re.fullmatch(pattern, name.lower()):
            raise ValueError(f"`{name}` is not {expected}.")
        if name.lower() in lowered:
            raise ValueError(f"`{name}` is there twice.")
        lowered[name.lower()] = table
    return lowered


def template_with(rubric: Mapping[str, int], min_seconds: float) -> str:
    """Return the default settings under other criteria. One that is not among the defaults has its id for a text."""
    text = TEMPLATE.read_text("utf-8").replace("min_seconds = 120", f"min_seconds = {min_seconds:g}", 1)
    wording = {name: table["text"] for name, table in tomllib.loads(text)["criteria"].items()}
    tables = (
        f'[criteria.{name}]\ntext = "{wording.get(name, name)}"\nversion = {version}\n\n'
        for name, version in rubric.items()
    )
    return text[: text.index("\n[criteria.") + 1] + "".join(tables) + text[text.index("[youtube]") :]


def load_settings(path: Path) -> Settings:
    if path.stat().st_size > MAX_BYTES:
        raise CuratorError(f"{path} is over 1 MB.", "Check that it is the right file.")
    try:
        given = tomllib.loads(path.read_text("utf-8-sig"))
    except UnicodeDecodeError:
        raise CuratorError(f"{path} is not in the UTF-8 encoding.", "Save it as UTF-8, as TOML requires.") from None
    except (ValueError, RecursionError) as error:
        hint = 'Mend that line: text goes in straight "quotes", a decimal takes a point, and spaces must be plain ones.'
        raise CuratorError(f"{path} is not valid TOML: {error}.", hint) from None
    if isinstance(given.get("format"), int) and given["format"] > FORMAT:
        raise CuratorError(f"{path} is in format {given['format']}, from a newer version.", "Upgrade asmr-curator.")
    try:
        return Settings.model_validate(given)
    except ValidationError as error:
        faults = [
            f"  {'.'.join(map(str, fault['loc'])) or 'top level'}: "
            + _PLAIN_WORDS.get(fault["type"], fault["msg"].removeprefix("Value error, "))
            for fault in error.errors()[:10]
        ]
        raise CuratorError("\n".join([f"{path} has faults:", *faults]), "Mend them and run this again.") from None
