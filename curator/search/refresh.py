"""Recheck licences and availability, and renew what the API said."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from sqlalchemy import ColumnElement, or_, select, true

from curator import timestamps
from curator.catalog.schema.corpus import clips, license_evidence, sources
from curator.errors import CuratorError
from curator.progress import Failures, say, track
from curator.project import ProjectFolder
from curator.rules.licenses import EVIDENCE_DAYS
from curator.rules.names import video_url
from curator.search import hits, retention
from curator.search.findings import store_findings
from curator.text import counted
from curator.youtube.errors import Gone, Refused, Unreachable
from curator.youtube.key import KEY_VARIABLE, api_key
from curator.youtube.videos import Video

if TYPE_CHECKING:
    from curator.youtube.api import Api

MAX_OUTAGES = 3  # in a row; after that it is the network, not the videos


@dataclass
class Refreshed:
    checked: int = 0
    held: int = 0
    freed: int = 0
    candidates: int = 0  # videos that were filtered out, and now pass
    deleted: int = 0  # sources whose metadata had expired
    failures: Failures = field(default_factory=Failures)


@dataclass(frozen=True)
class Unchecked:
    clip_ids: list[str]
    why: str = ""


def refresh(project: ProjectFolder, key: str | None, *, due_only: bool) -> Refreshed:
    """Check every YouTube video, or with no key every fetched one. Expired metadata goes even if that fails."""
    done = Refreshed()
    which = _due() if due_only else true()
    try:
        if key:
            from curator.youtube.api import Api

            with Api(project, key) as api:
                _through_api(project, api, list(_videos(project, which)), done)
        else:
            _through_pages(project, list(_videos(project, which & clips.c.sha256.is_not(None))), done)
    finally:
        done.deleted = retention.delete_expired(project)
    return done


def renew_due(project: ProjectFolder, api: "Api") -> None:
    try:
        if due := list(_videos(project, _due())):
            say(f"First rechecking {counted(len(due), 'video')} not checked in the last {EVIDENCE_DAYS} days.")
            _through_api(project, api, due, Refreshed())
    finally:
        retention.delete_expired(project)


def recheck_stale(project: ProjectFolder, clip_ids: Iterable[str], *, read_pages: bool = False) -> Unchecked:
    """Renew these clips' evidence where it is over 30 days old, and return those for which that failed.

    With no key, their pages are read only on request, since each takes a polite pause.
    """
    wanted = set(clip_ids)

    def stale() -> dict[str, str]:
        return {video: clip for video, clip in _videos(project, _lacks_evidence()).items() if clip in wanted}

    if not (videos := list(stale())):
        return Unchecked([])
    why = "YouTube did not report their licences."
    try:
        if key := api_key():
            from curator.youtube.api import Api

            with Api(project, key, hasty=True) as api:
                _through_api(project, api, videos, Refreshed())
        elif read_pages:
            say(f"Rechecking {counted(len(videos), 'licence')} page by page; an API key would make this quick.")
            _through_pages(project, videos, Refreshed(), max_outages=1)
        else:
            why = f"{KEY_VARIABLE} is not set. The export itself will read their pages."
    except CuratorError as error:
        why = error.message
    left = [*stale().values()]
    return Unchecked(left, why if left else "")


def _lacks_evidence() -> ColumnElement[bool]:
    recent = license_evidence.c.checked_at >= timestamps.days_ago(EVIDENCE_DAYS)
    own = license_evidence.c.source_id == sources.c.id
    return ~select(license_evidence.c.id).where(own, recent, license_evidence.c.method != "stated").exists()


def _due() -> ColumnElement[bool]:
    """A filtered video is never due: its metadata is deleted instead, which costs no call."""
    expired = sources.c.metadata_at < timestamps.days_ago(EVIDENCE_DAYS)
    return clips.c.id.is_not(None) & or_(expired, _lacks_evidence())


def _videos(project: ProjectFolder, which: ColumnElement[bool]) -> dict[str, str]:
    """Map video ids to clip ids, the longest unchecked first, so that a rerun goes on where a run stopped."""
    own = license_evidence.c.source_id == sources.c.id
    checked_at = select(license_evidence.c.checked_at).where(own).order_by(license_evidence.c.id.desc()).limit(1)
    order = (clips.c.id.is_(None), clips.c.sha256.is_(None), checked_at.scalar_subquery(), sources.c.metadata_at)
    query = select(sources.c.name, clips.c.id).outerjoin(clips).where(sources.c.kind == "youtube", which)
    with project.reading() as db:
        return {row.name: row.id for row in db.execute(query.order_by(*order, sources.c.id))}


def _through_api(project: ProjectFolder, api: "Api", video_ids: list[str], done: Refreshed) -> None:
    from curator.youtube.api import BATCH

    batches = [video_ids[start : start + BATCH] for start in range(0, len(video_ids), BATCH)]
    for batch in track(batches, f"Batches of {BATCH} rechecked", len(batches)):
        _store(project, dict.fromkeys(batch) | api.videos(batch), "api", done)


def _through_pages(
    project: ProjectFolder, video_ids: list[str], done: Refreshed, max_outages: int = MAX_OUTAGES
) -> None:
    if not video_ids:
        return
    from curator.youtube.downloader import Downloader

    outages = 0
    with Downloader(project.settings.youtube) as downloader:
        for video_id in track(video_ids, "Pages rechecked", len(video_ids)):
            try:
                video = downloader.look_up(video_url(video_id)).video
            except Gone:
                video = None
            except (Refused, Unreachable) as error:
                done.failures.add(video_id, error.message)
                outages = outages + 1 if isinstance(error, Unreachable) else 0
                if outages == max_outages:
                    raise
                continue
            outages = 0
            _store(project, {video_id: video}, "page", done)


def _store(project: ProjectFolder, videos: Mapping[str, Video | None], method: str, done: Refreshed) -> None:
    with project.writing() as db:
        holds, unknown = store_findings(db, project.settings, videos, method)
        if method == "api":
            done.candidates += hits.store_videos(db, project.settings, videos, None, from_api=True).candidates
    for video_id in unknown:
        done.failures.add(video_id, "YouTube did not report its licence.")
    for video_id, reason in holds.items():
        say(f"{video_id}: held, because {reason}." if reason else f"{video_id}: no longer held.")
    done.checked += len(videos) - len(unknown)
    done.held += sum(map(bool, holds.values()))
    done.freed += sum(not reason for reason in holds.values())
