"""The schema of a release's JSON files, in format 1."""

from typing import Annotated, Any, Literal, get_args

from pydantic import BaseModel, ConfigDict, Field

from curator.rules.spans import RATE, Span, in_samples

FORMAT = 1
TABLE_FORMAT = 1  # of utterances.jsonl and purity.jsonl

Split = Literal["train", "dev", "test"]
SPLITS: tuple[Split, ...] = get_args(Split)
Format = Literal["datasets", "lhotse", "kaldi", "textgrid", "audformat"]
FORMATS: tuple[Format, ...] = get_args(Format)
Sha256 = Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]
Seconds = Annotated[float, Field(ge=0, le=1_000_000)]
Length = Annotated[float, Field(gt=0, le=1_000_000)]
WavPath = Annotated[str, Field(pattern=r"^(train|dev|test)/[a-z0-9][a-z0-9_-]*\.wav$")]


class Stored(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False, defer_build=True)


class Evidence(Stored):
    checked: str  # a date
    method: str
    basis: str
    admitted_despite: str | None = None


class Entry(Stored):
    """One line of the manifest: one WAV."""

    path: WavPath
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


class UtteranceRow(Stored):
    """One line of utterances.jsonl. The last four are null where there is no transcript."""

    id: str = Field(pattern=r"^[a-z0-9][a-z0-9-]*$")
    path: WavPath
    start: Seconds  # within that WAV
    end: Seconds
    split: Split
    language: str
    person: str
    group: str
    text: str | None = None
    machine_made: bool | None = None
    model: str | None = None
    confidence: float | None = None

    @property
    def span(self) -> Span:
        return in_samples((self.start, self.end))

    @property
    def seconds(self) -> float:
        return (self.span[1] - self.span[0]) / RATE


class PurityRow(Stored):
    """One line of purity.jsonl: one clip, in seconds."""

    clip: str
    language: str
    seconds: Seconds  # of the whole recording
    checks: list[str]
    proposal_checks: list[str]  # those behind the cuts that its auditors were shown, if they were shown any
    cut_as_proposed: dict[str, Seconds]  # by reason
    cut_by_auditors: Seconds
    suspect: dict[str, Seconds]  # what ships though the machine does not take it for whisper, by reason
    sampled_from: Seconds
    excerpts: list[tuple[Length, Seconds]]  # each random one that two auditors judged: its length, and how much was cut


class FingerprintRow(Stored):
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


class AgreementRow(Stored):
    of: str
    clips: int
    raw: float | None
    kappa: float | None
    kappa_low: float | None
    kappa_high: float | None
    ac1: float | None
    alpha: float | None


class ListeningTotals(Stored):
    verdicts: int
    recorded: int
    assisted: int
    scripted: int
    clip_seconds: float
    heard_seconds: float


class Relabelling(Stored):
    clip: str
    label: Literal["language", "speaker", "licence"]
    before: str | None  # a speaker's ids are in the manifests alone
    after: str | None


class VersionChanges(Stored):
    since: str
    added: list[str]
    removed: list[str]
    recut: list[str]
    relabelled: list[Relabelling] | None = None  # None if the earlier labels are not known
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
    agreement: list[AgreementRow]
    listening: ListeningTotals
    changes: VersionChanges | None
    alike_apart: int = 0  # pairs of similar voices in different splits, which only earlier exports let through


class Author(Stored):
    name: str
    affiliation: str | None = None
    orcid: str | None = None


class Publication(Stored):
    """Who made the corpus, and where it is."""

    authors: list[Author] = []
    contact: str | None = None
    url: str | None = None
    citation: str | None = None


class TableVersion(Stored):
    format: int = TABLE_FORMAT
    sha256: Sha256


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
    publication: Publication = Field(default_factory=Publication)
    tables: dict[str, TableVersion] = {}  # by file name; releases from asmr-curator 0.1 have none
