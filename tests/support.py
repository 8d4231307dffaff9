"""Shortcuts that put a project into the state that a test starts from."""

import sys
import zlib
from pathlib import Path

import numpy as np
import psutil

from curator.audio import wav
from curator.catalog import auditors, clips, evidence, people, screenings, sources, verdicts, voices
from curator.files import sha256_of
from curator.project import ProjectFolder
from curator.rules.spans import RATE
from curator.rules.verdicts import Decision, Verdict
from curator.screening.analyses import ANALYSES
from curator.screening.checks import basis
from curator.screening.stored import save_screening

CURATOR = [sys.executable, "-m", "curator"]
SHARED = Path(__file__).resolve().parents[2] / "shared"


def edit_settings(root, old, new):
    path = root / "curator.toml"
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), "utf-8")


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def noise(seconds, seed):
    """Noise that swells at the pace of syllables, different for each seed."""
    rng = np.random.default_rng(zlib.crc32(str(seed).encode()))
    samples = round(seconds * RATE)
    swell = np.interp(np.arange(samples), np.arange(0, samples, 2000), rng.uniform(0.1, 1, -(-samples // 2000)))
    return (rng.standard_normal(samples) * swell * 2000).astype(np.int16)


def put_clip(root, name, language="en", person="someone", samples=None, license="CC-BY-4.0", **source):
    """Store a clip as `add` would, without the time that ffmpeg takes, and return its id."""
    project = ProjectFolder(root)
    samples = noise(3, name) if samples is None else samples
    scratch = project.audio / "scratch.wav"
    wav.write_blocks(scratch, [samples])
    sha256 = sha256_of(scratch)
    with project.writing() as db:
        source_id = sources.save_source(db, source.pop("key", f"file:{sha256}"), name, **source)
        clip_id = clips.create_clip(db, source_id, language, person and people.person_named(db, person), license)
        clips.remember_file(db, clip_id, root.parent / name)
        evidence.record_evidence(db, source_id, method="stated", license=license, basis="a test value")
        clips.update_clip(db, clip_id, samples=len(samples), sha256=sha256, recipe={"version": 1})
    scratch.replace(project.store.path(clip_id))
    return clip_id


def put_screening(root, clip_id, screening):
    """Store a screening that the test laid down, as if every analysis had run."""
    with ProjectFolder(root).writing() as db:
        clip = clips.get_clip(db, clip_id)
        for name in ANALYSES:
            screenings.save_analysis(
                db, clip, screenings.StoredAnalysis(name, 0, basis(name, clip.claimed_language), "{}")
            )
        save_screening(db, clip, screening)


def put_voice(root, clip_id, voice):
    """Store a made-up voice print. Clips that are given the same `voice` sound alike."""
    vector = np.random.default_rng(zlib.crc32(str(voice).encode())).standard_normal(192)
    made_up = voices.VoicePrint(60, 0, vector.astype("<f4").tobytes())
    with ProjectFolder(root).writing() as db:
        voices.save_print(db, clips.get_clip(db, clip_id), made_up)


def judge(root, clip_id, auditor, decision="valid", **details):
    """Record a scripted verdict."""
    project = ProjectFolder(root)
    with project.writing() as db:
        clip = clips.get_clip(db, clip_id)
        bound = {"language": clip.claimed_language, "audio_sha256": clip.sha256, "rubric": project.settings.rubric}
        verdict = Verdict(clip_id=clip_id, auditor=auditor, decision=Decision(decision), **bound | details)
        auditors.save_auditor(db, auditor)
        verdicts.record_verdicts(db, [verdict])
    return verdict
