"""Take withdrawn clips out of a release: the one change that a release ever undergoes."""

from collections.abc import Collection
from pathlib import Path

from curator import timestamps
from curator.release import layout, scores
from curator.release.contents import reduced_to, runner_hashes, write_contents
from curator.release.formats import optional
from curator.release.schema import SPLITS, FingerprintRow, Withdrawal


def remove_clips(release: Path, clips: Collection[str]) -> None:
    """Delete their audio, then write all else again without them. It can be done twice."""
    for split in SPLITS:
        for path in (release / split).glob("*.wav"):
            if path.name.partition("-")[0] in clips:
                path.unlink()
    optional.clear(release)  # these hold audio and text too, and go even if the rest is too damaged to read
    before = layout.read_contents(release)
    fingerprints, runner = [*layout.Lines(release / layout.FINGERPRINTS, FingerprintRow)], runner_hashes(release)
    after = reduced_to(before, [entry for entry in before.entries if entry.clip not in clips])
    record = after.record
    if fresh := sorted(set(clips) - {clip for each in record.withdrawals for clip in each.clips}):
        hashes = {"manifest_before": before.record.manifest_sha256, "manifest_after": record.manifest_sha256}
        record.withdrawals.append(Withdrawal(date=timestamps.now()[:10], clips=fresh, **hashes))
    if (changes := record.history.changes) and changes.relabelled:
        changes.relabelled = [each for each in changes.relabelled if each.clip not in clips]
    scores.write_marks(release, record, scores.marked_leaks(release))
    write_contents(release, after, fingerprints, runner)
