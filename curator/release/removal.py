"""Take withdrawn clips out of a release: the one change that a release ever undergoes."""

from collections.abc import Collection
from pathlib import Path

from curator import timestamps
from curator.release import contents, layout, scores
from curator.release.schema import SPLITS, Fingerprint, Withdrawal


def remove_clips(release: Path, clips: Collection[str]) -> None:
    for split in SPLITS:
        for path in (release / split).glob("*.wav"):
            if path.name.partition("-")[0] in clips:
                path.unlink()
    record, before = layout.read_record(release), layout.read_manifest(release)
    fingerprints = layout.read_lines(release / layout.FINGERPRINTS, Fingerprint)
    runner = contents.runner_hashes(layout.read_checksums(release))
    entries = [entry for entry in before if entry.clip not in clips]
    noted = {clip for each in record.withdrawals for clip in each.clips}
    if fresh := sorted(set(clips) - noted):
        hashes = {"manifest_before": record.manifest_sha256, "manifest_after": layout.manifest_hash(entries)}
        record.withdrawals.append(Withdrawal(date=timestamps.now()[:10], clips=fresh, **hashes))
        record.manifest_sha256 = hashes["manifest_after"]
        for run in scores.runs_of(release):
            scores.mark(run, scores.WITHDRAWN, "the release no longer holds all of it. Score the release again.")
    contents.write_contents(release, record, entries, fingerprints, runner)
