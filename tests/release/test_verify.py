import hashlib
import json
import tarfile
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from curator.release import layout
from curator.release.contents import runner_hashes, write_contents
from curator.release.removal import remove_clips
from curator.release.schema import UtteranceRow
from tests.release.corpora import manifest, someone_in


def forge(release, rows):
    """Change the manifest and every hash, as a careless script would, so that only the rules can object."""
    text = "".join(json.dumps(row) + "\n" for row in rows)
    (release / "manifest.jsonl").write_text(text)
    record = json.loads((release / "release.json").read_text())
    record["manifest_sha256"] = hashlib.sha256(text.encode()).hexdigest()
    (release / "release.json").write_text(json.dumps(record))
    paths = [line[66:] for line in (release / "SHA256SUMS").read_text().splitlines()]
    sums = (f"{hashlib.sha256((release / path).read_bytes()).hexdigest()}  {path}\n" for path in paths)
    (release / "SHA256SUMS").write_text("".join(sums))


def test_one_changed_sample_one_deleted_file_and_one_added_file_are_each_named(release, curator):
    changed, deleted = (someone_in(release, split)["path"] for split in ("train", "dev"))
    data = bytearray((release / changed).read_bytes())
    data[1000] ^= 1
    (release / changed).write_bytes(data)
    (release / deleted).unlink()
    (release / "test/extra.txt").write_text("")
    assert sorted(curator("verify", release, "--json", status=1).json()["faults"]) == [
        f"{deleted} is missing.",
        "test/extra.txt is not part of the release.",
        f"{changed} has changed: it does not match its hash in SHA256SUMS.",
    ]


def test_a_moved_release_with_scores_and_bytecode_is_sound(release, curator, tmp_path):
    moved = release.rename(tmp_path / "else where")
    for name in ("scores/run/scores.json", "baseline/__pycache__/x.pyc", "train/.DS_Store"):
        (moved / name).parent.mkdir(parents=True, exist_ok=True)
        (moved / name).write_text("")
    assert "is sound: 10 WAVs" in curator("verify", moved).out


@pytest.mark.parametrize(
    ("key", "fault"),
    [("person", "The person"), ("group", "The group"), ("clip", "The clip"), ("sha256", "The audio with the hash")],
)
def test_whatever_crosses_splits_is_named(release, curator, key, fault):
    rows = manifest(release)
    rows[0][key] = rows[-1][key]
    forge(release, rows)
    assert f"{fault}" in curator("verify", release, status=1).out


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ({"license": "CC-BY-NC-4.0"}, "which may not ship"),
        ({"seconds": 0.75}, "but manifest.jsonl says 12,000"),
        ({"split": "test"}, "not in the folder of its split"),
        ({"language": "de"}, "de has no audio in dev"),
    ],
)
def test_the_manifest_must_follow_the_rules(release, curator, change, fault):
    rows = manifest(release)
    forge(release, [rows[0] | change, *rows[1:]])
    assert fault in curator("verify", release, status=1).out


@pytest.mark.parametrize(
    ("edit", "fault"),
    [
        (lambda data: data[:24] + (8000).to_bytes(4, "little") + data[28:], "not 16 kHz mono"),
        (lambda data: data + b"LIST\4\0\0\0INFO", "besides its samples"),
    ],
)
def test_a_wav_must_be_in_the_one_format(release, curator, edit, fault):
    rows = manifest(release)
    path = release / rows[0]["path"]
    path.write_bytes(edit(path.read_bytes()))
    rows[0]["sha256"] = hashlib.sha256(path.read_bytes()).hexdigest()
    forge(release, rows)
    assert fault in curator("verify", release, status=1).out


def test_a_manifest_cannot_point_outside_its_release(release, curator):
    rows = manifest(release)
    forge(release, [rows[0] | {"path": "train/../../other.wav"}])
    assert "manifest.jsonl, line 1, is damaged (path" in curator("verify", release, status=1).err


def test_a_newer_format_and_a_wrong_folder_are_refused_with_the_remedy(release, curator, tmp_path):
    (release / "release.json").write_text('{"format": 2}')
    assert "Upgrade asmr-curator" in curator("verify", release, status=1).err
    assert "is not a release" in curator("verify", tmp_path, status=1).err


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.sampled_from(["manifest.jsonl", "release.json", "SHA256SUMS"]), st.floats(0, 0.99), st.binary(max_size=8))
def test_damage_to_any_text_file_gives_a_fault_and_no_traceback(release, curator, name, where, noise):
    original = (release / name).read_bytes()
    at = int(where * len(original))
    (release / name).write_bytes(original[:at] + b"\1" + noise + original[at + 3 :])
    try:
        curator("verify", release, status=1)
    finally:
        (release / name).write_bytes(original)


def test_a_release_of_the_first_format_still_opens_and_takes_a_withdrawal(curator, tmp_path):
    with tarfile.open(Path(__file__).with_name("format-1.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="data")
    assert "Release 1.0 is sound: 3 WAVs" in curator("verify", tmp_path / "1.0").out
    remove_clips(tmp_path / "1.0", [manifest(tmp_path / "1.0")[0]["clip"]])
    assert "Release 1.0 is sound: 2 WAVs" in curator("verify", tmp_path / "1.0").out


@pytest.mark.parametrize(
    ("change", "fault"),
    [({"end": 99}, "not a stretch of at most 30 s"), ({"split": "test"}, "not labelled as its WAV")],
)
def test_an_utterance_must_agree_with_its_wav(release, curator, change, fault):
    contents = layout.read_contents(release)
    labels = contents.entries[0].model_dump(include={"path", "split", "language", "person", "group"})
    wrong = replace(contents, utterances=[UtteranceRow(**labels | {"id": "u", "start": 0, "end": 1} | change)])
    write_contents(release, wrong, [], runner_hashes(release))
    assert fault in curator("verify", release, status=1).out
