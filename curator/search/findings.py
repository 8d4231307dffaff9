"""Store what a recheck found about videos that have clips."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace

from curator.catalog import Transaction, videos
from curator.catalog.clips import update_clip
from curator.catalog.evidence import GONE, record_evidence
from curator.catalog.videos import Finding, Metadata
from curator.rules.licenses import may_ship
from curator.rules.records import Clip
from curator.search import hits
from curator.settings import Settings
from curator.youtube.videos import Video

NO_LICENSE_ROW = "its page no longer shows a licence"


@dataclass(frozen=True)
class RecheckChanges:
    holds: dict[str, str | None]  # the new reason by video id; None where a hold ended
    unreported: list[str]  # the videos whose licence the API left out


def store_findings(
    db: Transaction, settings: Settings, found: Mapping[str, Video | None], method: str
) -> RecheckChanges:
    """Keep evidence for these videos, by id, where None is one that is gone."""
    clips = videos.clips_of_videos(db, found)
    unchanged: dict[int, Finding] = {}
    unreported = []
    for clip in clips:
        video = found[clip.name]
        if video is None:
            _store_gone(db, clip, method)
        elif video.finding is None and method == "api":
            unreported.append(clip.name)
        elif video.finding is None:
            store_missing_license(db, clip)
        elif video.finding.license == clip.license and not clip.hold_reason:
            unchanged[clip.source_id] = video.finding
        else:
            _store_changed(db, clip, video.finding, settings)
    videos.add_evidence(db, unchanged)
    if method == "api":
        _renew_metadata(db, settings, [(clip, video) for clip in clips if (video := found[clip.name])])
    before = {clip.name: clip.hold_reason for clip in clips if clip.source_id not in unchanged}
    after = videos.clips_of_videos(db, before) if before else []
    return RecheckChanges(
        {clip.name: clip.hold_reason for clip in after if clip.hold_reason != before[clip.name]}, unreported
    )


def store_missing_license(db: Transaction, clip: Clip) -> None:
    """Hold a clip whose page loaded without a licence. With no key, that is the only sign of the standard one."""
    record_evidence(db, clip.source_id, method="page", license=None, basis=NO_LICENSE_ROW)
    if clip.hold_reason in (None, GONE):
        update_clip(db, clip.id, hold_reason=NO_LICENSE_ROW)


def _store_gone(db: Transaction, clip: Clip, method: str) -> None:
    basis = "the API no longer lists the video" if method == "api" else "its page says that it is private or removed"
    record_evidence(db, clip.source_id, method=method, license=None, basis=basis, available=False)
    videos.delete_metadata_of_gone(db, clip.source_id)


def _store_changed(db: Transaction, clip: Clip, finding: Finding, settings: Settings) -> None:
    if clip.license or may_ship(finding.license, settings.release.extra_licenses):
        record_evidence(db, clip.source_id, **asdict(finding))
    else:  # found without a key, so it never had a licence to lose
        videos.add_evidence(db, {clip.source_id: finding})
        update_clip(db, clip.id, hold_reason=f"the licence is {finding.license}")


def _renew_metadata(db: Transaction, settings: Settings, found: list[tuple[Clip, Video]]) -> None:
    renewed = {clip.source_id: _renewed(clip, hits.metadata(video, settings, from_api=True)) for clip, video in found}
    videos.renew_metadata(db, renewed, {clip.source_id: video.channel_id for clip, video in found})
    videos.retitle_channels(db, {video.channel_id: video.creator for _, video in found})


def _renewed(clip: Clip, latest: Metadata) -> Metadata:
    """A fetched clip keeps its credit, and what its download told us that the API does not."""
    if clip.sha256 is None:
        return latest
    kept = [name for name, value in vars(latest).items() if name in ("title", "creator") or value is None]
    return replace(latest, **{name: getattr(clip, name) for name in kept if getattr(clip, name)})
