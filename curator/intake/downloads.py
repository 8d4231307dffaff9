"""Download one recording while the one before it is converted. `fetch` and `add URL` both go through here."""

import shutil
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from curator.audio.convert import Converted, convert
from curator.audio.probe import check_length
from curator.audio.tools import require_ffmpeg
from curator.errors import CuratorError
from curator.intake import remote
from curator.intake.remote import Target
from curator.intake.report import Report
from curator.intake.workspace import workspace
from curator.project import ProjectFolder
from curator.rules.spans import RATE
from curator.workers import pool
from curator.youtube.checks import reported_license
from curator.youtube.downloader import Download, Downloader
from curator.youtube.errors import Blocked, KeyRefused, QuotaSpent, Unreachable

OFFLINE_AFTER = 3  # pages in a row that could not be reached


@dataclass(frozen=True)
class _Converting:
    target: Target
    download: Download
    staged: Path
    audio: Future[Converted]


@contextmanager
def downloading(
    project: ProjectFolder, report: Report, cookies: Path | None, on_failure: Callable[[Target], None] = lambda _: None
) -> Iterator["Downloads"]:
    require_ffmpeg()  # or every download would be marked as bad audio
    with Downloader(project.settings.youtube, cookies) as site, workspace(project) as folder, pool() as executor:
        downloads = Downloads(project, report, site, executor, folder, on_failure)
        yield downloads
        downloads.settle()


@dataclass
class Downloads:
    """Each target's outcome is written in one transaction, in the order of the calls, so a kill loses no fact."""

    project: ProjectFolder
    report: Report
    site: Downloader
    executor: Executor
    folder: Path
    on_failure: Callable[[Target], None]
    converting: _Converting | None = None
    unreached: int = 0

    def get(self, target: Target) -> None:
        """Download the target, and leave it converting. Afterwards, `report.stopped_by` says whether to go on."""
        try:
            download = self._download(target)
        except (Blocked, KeyRefused, QuotaSpent) as error:
            self.report.stopped_by = error
            return
        except CuratorError as error:
            self.settle()
            self._fail(target, error)
            return
        self.settle()
        if download:
            staged = download.path.with_name("converted.wav")
            audio = self.executor.submit(convert, download.path, staged, target.language)
            self.converting = _Converting(target, download, staged, audio)

    def settle(self) -> None:
        """Wait for the conversion that is running, and store it."""
        job, self.converting = self.converting, None
        if job is None:
            return
        try:
            audio = job.audio.result()
            job.download.check_length(audio.samples / RATE)
            self.report.note(*remote.store(self.project, job.target, job.staged, audio, job.download.track))
        except CuratorError as error:
            self._fail(job.target, error)
        shutil.rmtree(job.staged.parent)

    def _download(self, target: Target) -> Download | None:
        if self._is_already_there(target):
            return None
        page = self.site.look_up(target.url)
        self.unreached = 0
        target.video = page.video
        if self._is_already_there(target):  # only its page tells which recording a short link leads to
            return None
        target.finding = reported_license(self.project, page.video)
        remote.check_license(self.project, target)
        check_length(page.video.seconds or 0)
        folder = self.folder / target.clip_id
        return self.site.download(page, folder, target.language, target.format_id)

    def _is_already_there(self, target: Target) -> bool:
        if self.converting and (self.converting.audio.done() or self.converting.target.key == target.key):
            self.settle()
        if result := remote.reconcile(self.project, target):
            self.report.note(target.clip_id, result)
        return result is not None

    def _fail(self, target: Target, error: CuratorError) -> None:
        self.report.failures.add(target.label, error)
        self.on_failure(target)
        if not isinstance(error, Unreachable) or target.video:
            remote.record_failure(self.project, target, error)
            return
        self.unreached += 1  # nothing was learnt about the video, so it stays as it was
        if self.unreached >= OFFLINE_AFTER:
            message = f"{OFFLINE_AFTER} pages in a row could not be reached, so the rest were not tried."
            self.report.stopped_by = CuratorError(message, "Check the connection and run this again.")
