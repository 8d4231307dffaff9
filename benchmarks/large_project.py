"""A project ten times the paper's size, for timing whatever reads the catalog.

Its rows are synthetic, its verdicts scripted, and its audio is generated noise. Clips of one length
are hard links to one file, so that 100 hours take the disk space of three.
"""

import random
from pathlib import Path

import numpy as np
from sqlalchemy import insert

from curator import timestamps
from curator.audio import wav
from curator.catalog.schema.corpus import clips, license_evidence, people, sources
from curator.catalog.schema.screening import analyses, screenings
from curator.catalog.verdicts import record_verdicts
from curator.files import sha256_of
from curator.project import ProjectFolder
from curator.rules import names
from curator.rules.spans import RATE
from curator.rules.verdicts import Decision, Verdict
from curator.screening.analyses import ANALYSES
from curator.screening.checks import basis
from curator.screening.results import Flag, LabelledSpan, Screening

SOURCES, CANDIDATES, CHANNELS = 100_000, 25_000, 9_000
LONG_SECONDS, USUAL_SECONDS = 3 * 3600, 70  # 100 hours in all
LONG_CLIP = names.clip_id(names.video_key(f"{0:011}"))


def build(folder: Path, fetched: int = 5_000) -> ProjectFolder:
    """Make the project. `a` has answered three fifths of the clips, the three-hour one among them, and `b` two."""
    ProjectFolder.create(folder)
    settings = folder / "curator.toml"
    settings.write_text(settings.read_text("utf-8").replace("min_seconds = 120", "min_seconds = 60"), "utf-8")
    project = ProjectFolder(folder)
    long, usual = (_recording(project, seconds) for seconds in (LONG_SECONDS, USUAL_SECONDS))
    languages, rng, now = list(project.settings.languages), random.Random(0), timestamps.now()
    rows: dict[object, list[dict]] = {people: [], sources: [], license_evidence: [], clips: [], screenings: []}
    rows[analyses] = []
    rows[people] = [{"id": f"p{n:010}", "name": f"Channel {n}", "channel_id": f"UC{n}"} for n in range(CHANNELS)]
    for number in range(SOURCES):
        video, channel = f"{number:011}", rng.randrange(CHANNELS)
        key, has_clip = names.video_key(video), number < fetched + CANDIDATES
        rows[sources].append(
            {"id": number, "key": key, "kind": "youtube", "name": video, "url": names.video_url(video)}
            | {"title": f"[ASMR] 囁き whisper {number}", "creator": f"Channel {channel}", "channel_id": f"UC{channel}"}
            | {"declared_seconds": 900, "metadata_at": now, "filtered_reason": None if has_clip else "too short"}
        )
        finding = {"method": "api", "available": True, "license": "CC-BY-4.0", "basis": "synthetic"}
        rows[license_evidence].append({"source_id": number, "checked_at": now, **finding})
        if not has_clip:
            continue
        clip_id, language = names.clip_id(key), languages[channel % len(languages)]
        clip = {"id": clip_id, "source_id": number, "person_id": f"p{channel:010}", "license": "CC-BY-4.0"}
        clip |= {"claimed_language": language, "language": language, "state": "candidate"}
        clip |= {"samples": None, "sha256": None, "recipe": None}
        if number < fetched:
            path, stored, screening = usual if number else long
            project.store.path(clip_id).hardlink_to(path)
            clip |= stored
            rows[screenings].append({"clip_id": clip_id, **screening})
            done = {"clip_id": clip_id, "audio_sha256": stored["sha256"], "version": 0, "result": "{}"}
            rows[analyses] += [done | {"name": name, "basis": basis(name, language)} for name in ANALYSES]
        rows[clips].append(clip)
    with project.writing() as db:
        for table, contents in rows.items():
            if contents:
                db.execute(insert(table), contents)
        for auditor, judged in (("a", rows[clips][: fetched * 3 // 5]), ("b", rows[clips][1 : fetched * 2 // 5])):
            record_verdicts(db, [_verdict(project, clip, auditor, rng) for clip in judged])
    return project


def _recording(project: ProjectFolder, seconds: int) -> tuple[Path, dict, dict]:
    path, rng = project.root / f"{seconds}.wav", np.random.default_rng(seconds)
    samples = wav.write_blocks(path, (rng.integers(-900, 900, RATE, np.int16) for _ in range(seconds)))
    labels = ("whisper", "other")
    measurements = Screening(
        seconds=seconds,
        whisper_seconds=seconds / 2,
        spans=[LabelledSpan(start=at, end=at + 5, label=labels[at % 2]) for at in range(0, seconds, 5)],
        flags=[
            Flag(kind="noise", start=at, end=at + 9, listen_at=at + 4, strength=0.5) for at in range(9, seconds, 900)
        ],
    )
    sha256 = sha256_of(path)
    screening = {"audio_sha256": sha256, "kept_seconds": seconds, "whisper_seconds": seconds / 2}
    screening |= {"measurements": measurements.model_dump_json()}
    return path, {"samples": samples, "sha256": sha256, "recipe": {"version": 1}, "state": "pending"}, screening


def _verdict(project: ProjectFolder, clip: dict, auditor: str, rng: random.Random) -> Verdict:
    return Verdict(
        clip_id=clip["id"],
        auditor=auditor,
        decision=Decision.VALID if rng.random() < 0.8 else Decision.INVALID,
        language=clip["language"],
        audio_sha256=clip["sha256"],
        rubric=project.settings.rubric,
        origin="scripted",
    )
