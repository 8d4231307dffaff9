"""The schema of a release's JSON files, in format 1."""

from typing import Annotated, Any, Literal, get_args

from pydantic import BaseModel, ConfigDict, Field

from curator.rules.spans import RATE, Span

FORMAT = 1

Split = Literal["train", "dev", "test"]
SPLITS: tuple[Split, ...] = get_args(Split)
Sha256 = Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]
Seconds = Annotated[float, Field(ge=0, le=1_000_000)]


class Stored(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False, defer_build=True)


class Evidence(Stored):
    checked: str  # a date
    method: str
    basis: str
    admitted_despite: str | None = None


class Entry(Stored):
    """One line of the manifest: one WAV."""

    path: str = Field(pattern=r"^(train|dev|test)/[a-z0-9][a-z0-9_-]*\.wav$")
    clip: str = Field(pattern=r"^[a-z0-9]+$")
    name: str
    language: str
    person: str
    group: str
    split: Split
    start: Seconds
    seconds: Seconds
    sha256: Sha256
    license: str
    license_url: str | None
    creator: str | None
    title: str | None
    url: str | None
    published: str | None
    evidence: Evidence | None
    video_id: str | None
    source_sha256: Sha256 | None  # of the file that was added
    recipe: dict[str, Any]
    adjudicated: bool
    flags: list[str]
    whisper: list[tuple[float, float]]

    @property
    def samples(self) -> int:
        return round(self.seconds * RATE)

    @property
    def span(self) -> Span:
        return round(self.start * RATE), round(self.start * RATE) + self.samples


class Fingerprint(Stored):
    path: str
    base64: str


class Withdrawal(Stored):
    date: str
    clips: list[str]
    manifest_before: Sha256
    manifest_after: Sha256


class Rebuilding(Stored):
    date: str
    manifest_before: Sha256
    equivalent: int
    lacking: list[str]  # paths


class Step(Stored):
    """One stage on the way from search to release."""

    what: str
    count: int
    reasons: dict[str, int] = {}


class Omission(Stored):
    reason: str
    clips: int
    seconds: float


class Agreement(Stored):
    of: str
    clips: int
    raw: float | None
    kappa: float | None
    kappa_low: float | None
    kappa_high: float | None
    ac1: float | None
    alpha: float | None


class Listening(Stored):
    verdicts: int
    recorded: int
    assisted: int
    scripted: int
    clip_seconds: float
    heard_seconds: float


class Changes(Stored):
    since: str
    added: list[str]
    removed: list[str]
    recut: list[str]
    seconds_before: float


class History(Stored):
    """How the corpus came about, as of its export."""

    criteria: dict[str, str]
    min_seconds: float
    unchecked: int  # videos whose licence evidence was too old and could not be renewed
    steps: list[Step]
    omissions: list[Omission]
    absent_languages: list[str]
    auditors: dict[str, int]  # pseudonym to decisions
    agreement: list[Agreement]
    listening: Listening
    changes: Changes | None


class Record(Stored):
    """release.json: all that the documents say beyond the manifest. It names no speaker and no auditor."""

    format: int = FORMAT
    version: str
    name: str
    created_at: str
    made_by: str
    project: str
    audio: bool
    formats: list[str]
    shares: dict[Split, float]
    seed: int
    max_minutes_a_person: float | None
    extra_licenses: list[str]
    manifest_sha256: Sha256
    withdrawals: list[Withdrawal] = []
    rebuilt: Rebuilding | None = None
    history: History
