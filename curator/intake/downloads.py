"""Download one recording while the one before it is converted. `fetch` and `add URL` both go through here."""

import shutil
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, Future, wait
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from curator.audio.check import check_ffmpeg
from curator.audio.convert import Converted, convert
from curator.audio.probe import check_length
from curator.audio.tools import Stopped, require_ffmpeg
from curator.errors import CuratorError
from curator.intake import remote
from curator.intake.additions import Addition
from curator.intake.remote import Target
from curator.intake.report import IntakeReport
from curator.intake.workspace import workspace
from curator.project import ProjectFolder
from curator.reporting import Reporter
from curator.rules.spans import RATE
from curator.workers import pool
from curator.youtube.batch import Batch
from curator.youtube.checks import reported_license
from curator.youtube.downloader import Download, Downloader
from curator.youtube.errors import Blocked, Inconclusive, KeyRefused, QuotaSpent
from curator.youtube.failures import NETWORK


@dataclass(frozen=True)
class _Converting:
    target: Target
    download: Download
    staged: Path
    audio: Future[Converted]


def add_links(
    project: ProjectFolder,
    links: Sequence[Addition],
    correct: bool,
    cookies: Path | None,
    report: IntakeReport,
    reporter: Reporter,
) -> None:
    targets = [Target(link.label, link.details.url, link.details, correct) for link in links]
    with downloading(project, cookies, report, reporter) as downloads:
        downloads.get_each(targets)


@contextmanager
def downloading(
    project: ProjectFolder, cookies: Path | None, report: IntakeReport, reporter: Reporter
) -> Iterator["Downloads"]:
    require_ffmpeg()
    with Downloader(project.settings.youtube, cookies) as site, workspace(project) as folder, pool() as executor:
        downloads = Downloads(project, report, reporter, site, executor, folder, Batch(project))
        yield downloads
        downloads.finish_conversion()


@dataclass
class Downloads:
    """Each target's outcome is written in one transaction, in the order of the calls, so a kill loses no fact."""

    project: ProjectFolder
    report: IntakeReport
    reporter: Reporter
    site: Downloader
    executor: Executor
    folder: Path
    batch: Batch
    on_failure: Callable[[str], object] = lambda clip_id: None
    during_pause: Callable[[list[str]], object] | None = None  # gets the clips stored since its last call
    _converting: _Converting | None = None
    _stored: list[str] = field(default_factory=list)

    def get_each(self, targets: Sequence[Target]) -> None:
        in_turn = self.batch.in_turn(targets, lambda target: target.first_key)
        for target in self.reporter.track(in_turn, "Downloading", len(targets)):
            self.get(target)
            if self.report.stopped_by:
                break

    def get(self, target: Target) -> None:
        """Download the target, and leave it converting. Afterwards, `report.stopped_by` says whether to go on."""
        self._use_pause()
        if self.report.stopped_by:  # by the conversion before
            return
        try:
            download = self._download(target)
        except CuratorError as error:
            self.finish_conversion()
            self._fail(target, error)
            return
        self.finish_conversion()
        if download:
            staged = download.path.with_name("converted.wav")
            # A lost copy is converted as it was before, so that its verdicts still hold.
            recipe = target.clip.recipe if target.clip and download.track["format_id"] == target.format_id else None
            audio = self.executor.submit(convert, download.path, staged, target.language, recipe)
            self._converting = _Converting(target, download, staged, audio)

    def finish_conversion(self) -> None:
        """Wait for the conversion that is running, and store it."""
        job, self._converting = self._converting, None
        if job is None:
            return
        try:
            audio = _converted(job)
            clip_id, result = remote.store(self.project, job.target, job.staged, audio, job.download, self.reporter)
        except CuratorError as error:
            self._fail(job.target, error)
        else:
            self.report.succeed(clip_id, result)
            self.batch.succeeded(job.target.first_key)
            self._stored.append(clip_id)
        shutil.rmtree(job.staged.parent)

    def _download(self, target: Target) -> Download | None:
        if self._is_already_there(target):
            return None
        page = self.site.look_up(target.url)
        target.video = page.video
        if self._is_already_there(target):  # only its page tells which recording a short link leads to
            return None
        target.finding = reported_license(self.project, page.video)
        if target.clip and target.on_youtube and not target.finding:  # it is about to be marked
            self.site.confirm_no_license(page.video)
        remote.check_license(self.project, target)
        check_length(page.video.seconds or 0)
        return self.site.download(page, self.folder / target.clip_id, target.language, target.format_id)

    def _use_pause(self) -> None:
        if not self.during_pause or not self.site.pause_left:
            return
        if self._converting and wait([self._converting.audio], self.site.pause_left).done:
            self.finish_conversion()
        if self._stored:
            stored, self._stored = self._stored, []
            self.during_pause(stored)

    def _is_already_there(self, target: Target) -> bool:
        if self._converting and (self._converting.audio.done() or self._converting.target.key == target.key):
            self.finish_conversion()
        if result := remote.reconcile(self.project, target, self.reporter):
            self.report.succeed(target.clip_id, result)
        return result is not None

    def _fail(self, target: Target, error: CuratorError) -> None:
        self.batch.failed(target.first_key, error)
        self.report.stopped_by = self.batch.stopped_by
        if isinstance(error, Blocked | KeyRefused | QuotaSpent):
            return
        self.report.fail(target.label, error, self.reporter)
        self.on_failure(target.clip_id)
        if not isinstance(error, Inconclusive):
            remote.record_failure(self.project, target, error)


def _converted(job: _Converting) -> Converted:
    """A failure is the recording's own only if its bytes are the site's and ffmpeg is in order."""
    try:
        audio = job.audio.result()
        job.download.check_length(audio.samples / RATE)
    except Stopped as error:
        raise Inconclusive(error.message, error.hint) from error
    except CuratorError as error:
        try:
            check_ffmpeg()
        except CuratorError as fault:
            raise Inconclusive(fault.message, fault.hint) from error
        if job.target.on_youtube and not job.download.has_listed_size:
            raise Inconclusive(f"What arrived may not be YouTube's file. {error.message}", NETWORK) from error
        raise
    return audio
