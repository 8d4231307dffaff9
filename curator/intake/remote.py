"""What the catalog learns from one download, whether it succeeds or fails."""

from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Self

from curator.audio.convert import Converted
from curator.catalog import Transaction, candidates, clips, evidence, intake, people, sources, tombstones
from curator.catalog.videos import Finding, retitle_channels
from curator.errors import CuratorError, WithdrawnError
from curator.intake import working_copies
from curator.intake.additions import Details
from curator.intake.details import ConflictError, announce, apply_details
from curator.intake.report import IntakeResult
from curator.intake.withdrawn import refuse_withdrawn, refuse_withdrawn_sound
from curator.project import ProjectFolder
from curator.reporting import Reporter
from curator.rules import names
from curator.rules.licenses import license_id, license_terms, may_ship
from curator.rules.records import Clip
from curator.search.findings import store_missing_license
from curator.youtube.downloader import Download
from curator.youtube.errors import Gone, Refused
from curator.youtube.videos import Video


class LicenseError(CuratorError):
    """YouTube does not report a licence under which the video may be taken."""


# The first words of a stored failure, by which a datasheet counts them.
_CAUSES: dict[type, str] = {Gone: "gone", Refused: "refused", LicenseError: "licence"}
_CREDIT = ("title", "creator")


@dataclass
class Target:
    """A recording to download, and what has been learnt about it so far."""

    label: str
    url: str
    details: Details  # what the user says; nothing, for a candidate
    correct: bool = False
    clip: Clip | None = None
    video: Video | None = None
    finding: Finding | None = None
    updated: bool = False
    first_key: str = field(init=False)  # before its page, which may say that the link leads elsewhere

    def __post_init__(self) -> None:
        self.first_key = self.key

    @classmethod
    def of_clip(cls, clip: Clip) -> Self:
        return cls(clip.name, clip.url or names.video_url(clip.name), Details(), clip=clip)

    @property
    def key(self) -> str:
        if known := self.clip or self.video:
            return known.key
        video_id = names.video_id_in(self.url)
        return names.video_key(video_id) if video_id else f"url:{self.url}"

    @property
    def on_youtube(self) -> bool:
        return self.key.startswith("youtube:")

    @property
    def clip_id(self) -> str:
        return names.clip_id(self.key)

    @property
    def language(self) -> str:
        return self.clip.claimed_language if self.clip else self.details.language

    @property
    def format_id(self) -> str | None:
        """A lost working copy is made again from the same format, so that its verdicts still hold."""
        return (self.clip.recipe or {}).get("format_id") if self.clip else None


def reconcile(project: ProjectFolder, target: Target, reporter: Reporter) -> IntakeResult | None:
    """Apply the user's details to the target's clip, if it has one. Return a result if no download is needed."""
    with project.writing() as db:
        target.clip = intake.clip_of_source(db, target.key)
        _refuse_withdrawn(db, target)
        if target.clip is None:
            return None
        changes = apply_details(db, target.clip.id, target.details, target.correct)
        target.clip = clips.get_clip(db, target.clip.id)
    announce(target.label, changes, reporter)
    target.updated |= bool(changes)
    if not project.store.is_intact(target.clip):
        return None
    _note_if_overruled(target, target.clip.license, reporter)
    return IntakeResult.UPDATED if target.updated else IntakeResult.UNCHANGED


def check_license(project: ProjectFolder, target: Target) -> None:
    """On YouTube, only YouTube's word counts. Other sites report no licence, so there the user's does."""
    if not target.on_youtube:
        return
    if target.finding is None:
        hint = "With YOUTUBE_API_KEY set, the API is asked as well. --license can't stand in for it."
        raise LicenseError("Its page shows no Creative Commons licence, so it was not downloaded.", hint)
    if not may_ship(target.finding.license, project.settings.release.extra_licenses):
        hint = "If its creator gives you permission, ask them for the file and `curator add` that."
        raise LicenseError(f"YouTube reports the licence {target.finding.license}, so it was not downloaded.", hint)


def store(
    project: ProjectFolder, target: Target, staged: Path, audio: Converted, download: Download, reporter: Reporter
) -> tuple[str, IntakeResult]:
    track = download.track
    refuse_withdrawn_sound(project, staged)
    with project.writing() as db:
        _refuse_withdrawn(db, target, audio.sha256)
        source_id = _save_source(db, target, track["language"])
        clip_id = clips.create_clip(db, source_id, target.language, None, None)
        clip = clips.get_clip(db, clip_id)
        if clip.person_id is None and clip.channel_id and not target.details.person:
            clips.update_clip(db, clip_id, person_id=people.person_of_channel(db, clip.channel_id, clip.creator))
        apply_details(db, clip_id, target.details, target.correct)
        if target.finding:
            evidence.record_evidence(db, source_id, **asdict(target.finding))
        origin = {"format_id": track["format_id"], "format_note": track["format_note"]}
        working_copies.install(
            project, db, clip_id, staged, audio, reporter, **origin, format_language=track["language"]
        )
    _note_if_overruled(target, target.finding.license if target.finding else None, reporter)
    return clip_id, IntakeResult.RESTORED if clip.sha256 else IntakeResult.NEW


def record_failure(project: ProjectFolder, target: Target, error: CuratorError) -> None:
    """Mark the clip for a cause of its own. A link that was never a clip leaves no trace."""
    with project.writing() as db:
        clip = intake.clip_of_source(db, target.key)
        if clip is None or isinstance(error, ConflictError):
            return
        if isinstance(error, WithdrawnError):
            if clip.sha256 is None and not target.details.person:
                tombstones.add_tombstone(db, clip.key)
                candidates.drop_candidate(db, clip)
            return
        if target.finding:
            evidence.record_evidence(db, clip.source_id, **asdict(target.finding))
        elif isinstance(error, LicenseError) and clip.sha256:
            store_missing_license(db, clip)
        elif isinstance(error, Gone):
            evidence.record_evidence(
                db, clip.source_id, method="page", license=None, basis=error.message, available=False
            )
        if clip.sha256 is None:
            clips.update_clip(db, clip.id, failure=f"{_CAUSES.get(type(error), 'bad audio')}: {error.message}")


def _refuse_withdrawn(db: Transaction, target: Target, *keys: str) -> None:
    known = [each for each in (target.video, target.clip) if each]
    channel_id = next((each.channel_id for each in known if each.channel_id), None)
    creator = target.details.creator or next((each.creator for each in known if each.creator), "")
    refuse_withdrawn(db, replace(target.details, creator=creator), target.key, *keys, channel_id=channel_id)


def _save_source(db: Transaction, target: Target, track_language: str | None) -> int:
    """The page fills in what is missing. Off YouTube the user's credit comes first; on it, the page's."""
    video, clip = target.video, target.clip
    assert video
    said = video.source_columns() | {"declared_language": track_language}
    if not video.on_youtube:
        said |= {name: value for name in _CREDIT if (value := getattr(target.details, name))}
    columns = {name: value for name, value in said.items() if getattr(clip, name, None) is None}
    if video.on_youtube and clip and clip.sha256 is None:  # a listing may have given both in translation
        columns |= {name: said[name] for name in _CREDIT if name in said}
        retitle_channels(db, {video.channel_id: video.creator})
    return sources.save_source(db, target.key, video.name, **columns, filtered_reason=None)


def _note_if_overruled(target: Target, reported: str | None, reporter: Reporter) -> None:
    stated = license_id(target.details.license) or ("permission" if target.details.permission else None)
    if target.on_youtube and stated and reported and stated not in (reported, license_terms(reported)):
        reporter.note(f"{target.label}: YouTube reports {reported}, which stands in place of the stated {stated}.")
