import subprocess

import numpy as np

from curator.rules.spans import RATE
from tests.release.corpora import accept, files_holding, manifest, rows_of, someone_in
from tests.support import judge


def test_a_merge_across_splits_stops_export_until_it_is_settled_and_marks_the_scores(release, root, cli):
    trained, tested = someone_in(release, "train"), someone_in(release, "test")
    mark = release / "scores/run/TAINTED.md"
    mark.parent.mkdir(parents=True)
    cli("people", "merge", trained["person"], tested["person"])
    error = cli("export", "1.1", status=1).err
    assert f"{trained['person']} (train)" in error
    assert f"{tested['person']} (test)" in error
    assert "in more than one split" in mark.read_text()
    assert "scores/run is tainted" in cli("verify", release, status=1).out

    assert "can't be settled in dev" in cli("export", "1.1", "--settle", f"{trained['person']}=dev", status=1).err
    settled = cli("export", "1.1", "--settle", f"{trained['person']}=test")
    assert f"({trained['name']}): released in another split" in settled.out
    cli("export", "1.2")
    for later in (release.with_name("1.1"), release.with_name("1.2")):
        assert {row["path"] for row in manifest(later)} == {
            row["path"] for row in manifest(release) if row["clip"] != trained["clip"]
        }
    assert mark.exists()


def test_undoing_the_merge_clears_the_mark(release, cli):
    trained, tested = someone_in(release, "train"), someone_in(release, "test")
    (release / "scores/run").mkdir(parents=True)
    cli("people", "merge", trained["person"], tested["person"])
    cli("export", "1.1", status=1)
    cli("people", "unmerge", tested["person"])
    cli("export", "1.1", "--dry-run")
    assert not list(release.glob("scores/**/TAINTED.md"))


def test_giving_a_released_clip_to_someone_on_another_side_stops_export(release, cli):
    cli("people", "assign", someone_in(release, "train")["person"], someone_in(release, "test")["clip"])
    assert "has clips in each" in cli("export", "1.1", status=1).err


def spoken(text, path):
    subprocess.run(["espeak-ng", "-v", "en+whisperf", "-w", path, text], check=True)
    return path


def test_a_reupload_ships_once_on_its_originals_side_and_source_tags_stay_out(release, root, cli, tmp_path):
    text = " ".join(f"Page {number * 37} tells of {number * 1013} quiet harbours." for number in range(1, 8))
    speech = spoken(text, tmp_path / "speech.wav")
    original, reupload = tmp_path / "original.flac", tmp_path / "reupload.m4a"
    ffmpeg = ["ffmpeg", "-v", "error", "-i", speech]
    subprocess.run([*ffmpeg, "-metadata", "artist=Secret Artist", original], check=True)
    subprocess.run([*ffmpeg, "-ss", "3.3", "-af", "volume=-9dB", reupload], check=True)
    tested = someone_in(release, "test")["person"]
    for path, person in ((original, tested), (reupload, "Reuploader")):
        cli("add", path, "--language", "en", "--license", "CC0", "--person", person)
    for clip in cli("list", "--json").json_lines():
        for auditor in ("ana", "bea") if clip["state"] == "pending" else ():
            judge(root, clip["id"], auditor)
    accept(root, "her-own.wav", "en", "Reuploader")

    assert "(reupload.m4a): a copy of sound in another clip" in cli("export", "1.1").out
    later = release.with_name("1.1")
    first, own = rows_of(later, "original.flac")[0], rows_of(later, "her-own.wav")[0]
    assert not rows_of(later, "reupload.m4a")
    assert (own["split"], own["group"]) == (first["split"], first["group"])
    assert first["split"] == "test"
    assert b"Secret Artist" in original.read_bytes()
    assert not files_holding(later, b"Secret Artist")
    assert not files_holding(later, str(tmp_path).encode())


def test_the_same_samples_under_two_people_count_as_one_person(root, cli):
    tone = (3000 * np.sin(np.arange(3 * RATE) / 5)).astype(np.int16)
    for person in ("A", "B"):
        accept(root, f"{person}.wav", "en", person, tone, key=f"url:https://example.org/{person}")
        accept(root, f"{person}-own.wav", "en", person)
    accept(root, "C.wav", "en", "C")
    assert "has 3 people and needs 1 more; people who share a recording" in cli("export", "1.0", status=1).err
