"""Recheck licences and availability, and renew what the API said."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from curator.catalog import videos
from curator.errors import CuratorError
from curator.project import ProjectFolder
from curator.reporting import SILENT, Failure, Reporter
from curator.rules.licenses import EVIDENCE_DAYS
from curator.rules.names import video_key, video_url
from curator.search import hits
from curator.search.findings import store_findings
from curator.text import counted
from curator.youtube.batch import Batch
from curator.youtube.errors import Gone, Inconclusive, Refused, Unreachable
from curator.youtube.key import KEY_VARIABLE, api_key
from curator.youtube.videos import Video

if TYPE_CHECKING:
    from curator.youtube.api import Api


@dataclass
class RefreshResult:
    checked: int = 0
    held: int = 0
    freed: int = 0
    candidates: int = 0  # videos that were filtered out, and now pass
    deleted: int = 0  # sources whose metadata had expired
    failures: list[Failure] = field(default_factory=list)
    stopped_by: CuratorError | None = None  # why the remaining pages were not read


@dataclass(frozen=True)
class Unchecked:
    clip_ids: list[str]
    why: str = ""


def refresh(project: ProjectFolder, *, due_only: bool = False, reporter: Reporter = SILENT) -> RefreshResult:
    """Check every YouTube video, or with no key every fetched one. Expired metadata goes even if that fails."""
    key, recheck = api_key(), _Recheck(project, reporter)
    with project.exclusive("search"):
        with project.reading() as db:
            video_ids = videos.videos_to_check(db, due_only=due_only, fetched_only=not key)
        try:
            if key:
                from curator.youtube.api import Api

                with Api(project, key) as api:
                    recheck.through_api(api, video_ids)
            else:
                reporter.note(f"{KEY_VARIABLE} is not set, so only fetched clips are rechecked, one page at a time.")
                recheck.through_pages(video_ids)
        finally:
            recheck.result.deleted = delete_expired(project)
    return recheck.result


def renew_due(project: ProjectFolder, api: "Api", reporter: Reporter) -> None:
    with project.reading() as db:
        due = videos.videos_to_check(db, due_only=True)
    try:
        if due:
            reporter.note(f"First rechecking {counted(len(due), 'video')} not checked in {EVIDENCE_DAYS} days.")
            _Recheck(project, reporter).through_api(api, due)
    finally:
        delete_expired(project)


def delete_expired(project: ProjectFolder) -> int:
    with project.writing() as db:
        return videos.delete_expired_metadata(db)


def recheck_stale(
    project: ProjectFolder, clip_ids: Iterable[str], *, read_pages: bool = False, reporter: Reporter = SILENT
) -> Unchecked:
    """Renew these clips' evidence where it is over 30 days old, and return those for which that failed.

    With no key, their pages are read only on request, since each takes a polite pause.
    """
    wanted, recheck = set(clip_ids), _Recheck(project, reporter)

    def stale() -> dict[str, str]:
        with project.reading() as db:
            return {video: clip for video, clip in videos.videos_lacking_evidence(db).items() if clip in wanted}

    if not (video_ids := list(stale())):
        return Unchecked([])
    try:
        if key := api_key():
            from curator.youtube.api import Api

            with Api(project, key, hasty=True) as api:
                recheck.through_api(api, video_ids)
        elif read_pages:
            reporter.note(f"Rechecking {counted(len(video_ids), 'licence')} page by page; an API key would be quicker.")
            recheck.through_pages(video_ids, hasty=True)
        else:
            raise CuratorError(f"{KEY_VARIABLE} is not set. The export itself will read their pages.")
    except CuratorError as error:
        recheck.result.stopped_by = error
    stopped_by, left = recheck.result.stopped_by, [*stale().values()]
    why = stopped_by.message if stopped_by else "YouTube did not report their licences."
    return Unchecked(left, why if left else "")


@dataclass
class _Recheck:
    project: ProjectFolder
    reporter: Reporter
    result: RefreshResult = field(default_factory=RefreshResult)

    def through_api(self, api: "Api", video_ids: list[str]) -> None:
        from curator.youtube.api import IDS_A_CALL

        groups = [video_ids[start : start + IDS_A_CALL] for start in range(0, len(video_ids), IDS_A_CALL)]
        for group in self.reporter.track(groups, f"Batches of {IDS_A_CALL} rechecked", len(groups)):
            self._store(dict.fromkeys(group) | api.videos(group), "api")

    def through_pages(self, video_ids: list[str], *, hasty: bool = False) -> None:
        """A hasty recheck gives up on the network at once."""
        if not video_ids:
            return
        from curator.youtube.downloader import Downloader

        batch = Batch(self.project)
        with Downloader(self.project.settings.youtube) as downloader:
            for video_id in self.reporter.track(batch.in_turn(video_ids, video_key), "Pages rechecked", len(video_ids)):
                try:
                    video = downloader.look_up(video_url(video_id)).video
                    if not video.finding:
                        downloader.confirm_no_license(video)
                except Gone:
                    video = None
                except (Refused, Inconclusive) as error:
                    self._fail(video_id, error)
                    batch.failed(video_key(video_id), error)
                    self.result.stopped_by = error if hasty and isinstance(error, Unreachable) else batch.stopped_by
                    if self.result.stopped_by:
                        return
                    continue
                batch.succeeded(video_key(video_id))
                self._store({video_id: video}, "page")

    def _store(self, found: Mapping[str, Video | None], method: str) -> None:
        settings, result = self.project.settings, self.result
        with self.project.writing() as db:
            changes = store_findings(db, settings, found, method)
            if method == "api":
                result.candidates += hits.store_videos(db, settings, found, None, from_api=True).candidates
        for video_id in changes.unreported:
            self._fail(video_id, "YouTube did not report its licence.")
        for video_id, reason in changes.holds.items():
            self.reporter.note(f"{video_id}: held, because {reason}." if reason else f"{video_id}: no longer held.")
        result.checked += len(found) - len(changes.unreported)
        result.held += sum(map(bool, changes.holds.values()))
        result.freed += sum(not reason for reason in changes.holds.values())

    def _fail(self, video_id: str, cause: object) -> None:
        self.result.failures.append(Failure(video_id, str(cause)))
        self.reporter.failure(video_id, cause)
