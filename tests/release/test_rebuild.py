import shutil
import subprocess

import pytest

from curator.audio import wav
from curator.catalog import clips
from curator.project import ProjectFolder
from tests.release.corpora import manifest
from tests.support import noise


@pytest.fixture(scope="module")
def ids_only(screened_template, curator, tmp_path_factory):
    folder = tmp_path_factory.mktemp("rebuild")
    root = shutil.copytree(screened_template, folder / "project")
    curator("-C", root, "export", "1.0", "--no-audio", "--without", "fr")
    return (root / "releases/1.0").rename(folder / "ids")


@pytest.fixture
def sources(tmp_path):
    (tmp_path / "sources").mkdir()
    for number in range(4):
        wav.write_blocks(tmp_path / f"sources/en{number}.wav", [noise(4 + number, f"en{number}.wav")])
    return tmp_path / "sources"


def test_a_release_without_audio_has_none_and_is_rebuilt_byte_for_byte(ids_only, sources, curator, tmp_path):
    assert not list(ids_only.rglob("*.wav"))
    assert "has no audio" in curator("verify", ids_only).out
    (sources / "en1.wav").rename(sources / "renamed.wav")
    out = tmp_path / "out"
    assert "5 identical." in curator("rebuild", ids_only, out, "--sources", sources).err
    assert (out / "manifest.jsonl").read_bytes() == (ids_only / "manifest.jsonl").read_bytes()
    assert "is sound: 5 WAVs" in curator("verify", out).out
    assert "is there already" in curator("rebuild", ids_only, out, status=1).err


def test_each_file_is_called_what_it_is_and_a_second_run_fills_the_gaps(ids_only, sources, curator, tmp_path):
    good = shutil.copytree(sources, tmp_path / "good")
    lossy = ["ffmpeg", "-v", "error", "-y", "-i", good / "en2.wav", "-c:a", "libopus", "-f", "webm"]
    subprocess.run([*lossy, sources / "en2.wav"], check=True)
    wav.write_blocks(sources / "en1.wav", [noise(5, "another recording")])
    (sources / "en3.wav").unlink()
    out = tmp_path / "out"

    results = curator("rebuild", ids_only, out, "--sources", sources, "--json", status=1).json_lines()

    assert {(row["name"], row["result"]) for row in results} == {
        ("en0.wav", "identical"),
        ("en1.wav", "different"),
        ("en2.wav", "equivalent"),
        ("en3.wav", "vanished"),
    }
    assert {row["name"] for row in manifest(out)} == {"en0.wav", "en2.wav"}
    assert "2 WAVs equivalent but not identical, and 2 lacking" in curator("verify", out).out
    (good / "en0.wav").unlink()
    assert "3 identical, 2 equivalent." in curator("rebuild", ids_only, out, "--sources", good).err
    curator("verify", out)


def test_nothing_is_written_when_no_source_is_found_or_the_release_is_damaged(ids_only, curator, tmp_path):
    assert "nothing was written" in curator("rebuild", ids_only, tmp_path / "out", status=1).err
    assert not list(tmp_path.iterdir())
    damaged = shutil.copytree(ids_only, tmp_path / "damaged")
    (damaged / "fingerprints.jsonl").write_text("")
    assert "fingerprints.jsonl has changed" in curator("rebuild", damaged, tmp_path / "out", status=1).err


def test_a_project_that_was_moved_still_finds_the_originals_that_moved_with_it(screened, sources, curator, tmp_path):
    mine = sources.rename(screened / "originals")
    with ProjectFolder(screened).writing() as db:
        for file in mine.iterdir():
            clips.remember_file(db, clips.find_clip(db, file.name), file)
    curator("-C", screened, "export", "1.0", "--no-audio", "--without", "fr")
    moved = screened.rename(tmp_path / "renamed")
    assert "5 identical." in curator("-C", moved, "rebuild", "1.0", tmp_path / "out").err
