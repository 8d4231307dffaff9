import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import numpy as np
import pytest

from curator.catalog import clips
from curator.files import sha256_of
from curator.project import ProjectFolder
from curator.rules.spans import RATE
from curator.screening.copies import read_overlaps
from curator.screening.stage import screen
from curator.screening.stored import read_screening
from tests.screening.sounds import pcm, reupload, saved, tune, whisper
from tests.support import CURATOR, noise, put_clip


def stored(root, query):
    with closing(sqlite3.connect(root / "catalog.db", timeout=60)) as db, db:
        return db.execute(query).fetchall()


def links(root):
    with ProjectFolder(root).reading() as db:
        return read_overlaps(db)


def test_a_reupload_is_linked_with_its_offset(cli, root, tmp_path):
    original = saved(tmp_path / "original.wav", whisper(40))
    cli("add", original, saved(tmp_path / "other.wav", whisper(40, 1)), "--language", "en", "--license", "CC0-1.0")
    cli("screen")
    cli("add", reupload(original, tmp_path / "again.m4a"), "--language", "en", "--license", "CC0-1.0")
    found = {clip["name"]: clip for clip in cli("screen", "--json").json_lines()}
    assert found["again.m4a"]["copies"] == [found["original.wav"]["id"]]
    assert found["other.wav"]["copies"] == []
    (link,) = links(root)
    assert link.offset / RATE == pytest.approx(3.37 if link.clip == found["again.m4a"]["id"] else -3.37, abs=0.03)
    assert (link.end - link.start) / RATE == pytest.approx(36.6, abs=1)
    assert f"copy of {found['original.wav']['id']}" in cli("screen").out


def test_one_jingle_and_one_backing_track_do_not_make_copies(cli, root):
    for seed in (0, 1):
        put_clip(root, f"{seed}.wav", samples=pcm(np.r_[tune(30), whisper(30, seed) + tune(30) * 0.25]))
    cli("screen")
    assert links(root) == []


def test_a_compilation_is_linked_to_each_of_its_parts(cli, root):
    parts = {put_clip(root, f"{seed}.wav", samples=pcm(whisper(45, seed))) for seed in (0, 1)}
    both = put_clip(root, "both.wav", samples=pcm(np.r_[whisper(25)[999:], whisper(45, 1)[20 * RATE :]]))
    cli("screen")
    assert {frozenset(link[:2]) for link in links(root)} == {frozenset((both, part)) for part in parts}


def test_a_changed_or_missing_working_copy_is_named_and_the_rest_are_done(cli, root):
    _, changed, missing = (put_clip(root, f"{name}.wav") for name in ("good", "changed", "missing"))
    saved(root / "audio" / f"{changed}.wav", whisper(3))
    (root / "audio" / f"{missing}.wav").unlink()
    run = cli("screen", "--json", status=1)
    assert [clip["name"] for clip in run.json_lines()] == ["good.wav"]
    assert "has changed" in run.err
    assert "missing.wav" in run.err


def test_new_audio_is_screened_again_and_loses_its_old_links(cli, root):
    clip_id = put_clip(root, "a.wav", samples=pcm(whisper(30)))
    put_clip(root, "b.wav", samples=pcm(whisper(25)))
    cli("screen")
    assert links(root)
    project = ProjectFolder(root)
    with project.writing() as db:
        path = saved(project.store.path(clip_id), whisper(8, 1))
        clips.update_clip(db, clip_id, sha256=sha256_of(path), samples=8 * RATE)
        assert read_screening(db, clip_id) is None
    assert [clip["seconds"] for clip in cli("screen", "--json").json_lines()] == [8, 25]
    assert links(root) == []


def test_another_detector_version_is_screened_again(cli, root):
    put_clip(root, "a.wav", samples=pcm(whisper(5)))
    cli("screen")
    before = stored(root, "SELECT * FROM screenings")
    stored(root, "UPDATE screenings SET whisper_seconds = 0")
    stored(root, "UPDATE analyses SET basis = 'whisper 0' WHERE name = 'whisper'")
    cli("screen")
    assert stored(root, "SELECT * FROM screenings") == before


def test_only_the_clips_asked_for_are_screened(root):
    wanted, _ = put_clip(root, "a.wav"), put_clip(root, "b.wav")
    screen(ProjectFolder(root), [wanted])
    assert stored(root, "SELECT clip_id FROM screenings") == [(wanted,)]


def test_with_nothing_to_do_nothing_heavy_is_loaded(cli, root):
    assert "no audio yet" in cli("screen").err
    put_clip(root, "a.wav")
    cli("screen")
    script = """import pathlib, sys
from curator.screening.stage import ProjectFolder, screen
screen(ProjectFolder(pathlib.Path(sys.argv[1])))
sys.exit(bool({"numpy", "onnxruntime"} & set(sys.modules)))"""
    subprocess.run([sys.executable, "-c", script, root], check=True)


def test_a_cluster_that_loses_a_worker_gives_the_local_results(cli, root, dask_cluster):
    for seed in range(24):
        put_clip(root, f"{seed}.wav", samples=noise(90, seed))
    for seconds in (30, 40):
        put_clip(root, f"whisper{seconds}.wav", samples=pcm(whisper(seconds)))
    command = [*CURATOR, "-C", root, "screen", "--json", "--scheduler", dask_cluster.address]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as run:
        while run.poll() is None and not (done := stored(root, "SELECT clip_id FROM screenings")):
            time.sleep(0.01)
        dask_cluster.workers[0].kill()
        on_cluster = run.communicate(timeout=300)[0]
    assert run.returncode == 0
    assert len(done) < 26
    linked = links(root)

    for table in ("analyses", "screenings", "landmarks", "fingerprints", "copies"):
        stored(root, f"DELETE FROM {table}")
    assert cli("screen", "--json").out == on_cluster
    assert len(on_cluster.splitlines()) == 26
    assert links(root) == linked != []
