import base64
import shutil
import subprocess

import numpy as np
import pytest

from curator import Project
from curator.people.changes import merge_people
from curator.project import ProjectFolder
from curator.release.verify import check_files
from curator.rules.spans import RATE
from tests.release.corpora import accept, files_holding, manifest, rows_of, samples_of, someone_in
from tests.support import judge, put_clip, put_voice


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


def test_scores_of_a_leaking_release_are_marked_even_after_its_scores_folder_is_deleted(release, root, cli):
    cli("people", "merge", someone_in(release, "train")["person"], someone_in(release, "test")["person"])
    shutil.rmtree(release / "scores")
    answers = "".join(f"{row['path']},{row['language']}\n" for row in manifest(release))
    (root / "mine.csv").write_text("path,prediction\n" + answers)
    assert "in more than one split" in cli("score", release, root / "mine.csv", "--json").json()["tainted"][0]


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


def test_verify_fails_a_release_that_is_known_to_leak_wherever_it_is(release, root, cli, curator, tmp_path):
    trained, tested = someone_in(release, "train")["person"], someone_in(release, "test")["person"]
    published = shutil.copytree(release, tmp_path / "published")
    cli("people", "merge", trained, tested)
    marked = shutil.copytree(release, tmp_path / "marked")
    shutil.rmtree(release / "scores")
    for arguments in (["verify", release], ["verify", marked], ["-C", root, "verify", published]):
        found = curator(*arguments, "--json", status=1).json()
        assert not found["ok"] and f"{tested} (test)" in found["faults"][0]
    cli("people", "unmerge", tested)
    cli("verify", marked)


def test_doctor_names_a_release_that_leaks(release, cli):
    assert "1 release, with no known leak" in cli("doctor").out
    cli("people", "merge", someone_in(release, "train")["person"], someone_in(release, "test")["person"])
    assert "Release 1.0: One voice is in more than one split" in cli("doctor").out


@pytest.mark.parametrize("by_api", [False, True])
def test_a_copy_that_screening_finds_later_marks_the_release_at_once(release, root, cli, curator, tmp_path, by_api):
    trained, tested = someone_in(release, "train"), someone_in(release, "test")
    cli("verify", release)
    put_clip(root, "found.wav", "en", trained["person"], samples_of(root / "audio" / f"{tested['clip']}.wav") // 2)
    if by_api:
        Project(root).screen()
    else:
        assert "two splits of release 1.0" in cli("screen").err
    moved = shutil.copytree(release, tmp_path / "moved")
    assert "One voice is in more than one split" in curator("verify", moved, status=1).out
    assert "two splits" not in cli("people", "add", "Someone New").err


def test_a_verdict_that_lets_in_someone_who_joins_two_splits_marks_the_release(release, root, cli):
    for split in ("train", "test"):
        sound = samples_of(root / "audio" / f"{someone_in(release, split)['clip']}.wav")
        clip = put_clip(root, f"{split}.wav", "en", "Compiler", sound, key=f"url:{split}")
    judge(root, clip, "ana")
    cli("status")
    assert not (release / "scores/TAINTED.md").exists()
    (root / "bea.csv").write_text(f"clip,verdict\n{clip},valid\n")
    cli("verdicts", "import", root / "bea.csv", "--as", "bea")
    assert (release / "scores/TAINTED.md").exists()


def test_a_merge_during_export_stops_it_and_ties_nobody(screened, released_template, cli, monkeypatch):
    people = [someone_in(released_template / "releases/1.0", split)["person"] for split in ("train", "test")]

    def merge_then_check(*arguments, **options):
        merge_people(ProjectFolder(screened), people[0], people[1:])
        return check_files(*arguments, **options)

    with monkeypatch.context() as patch:
        patch.setattr("curator.release.export.check_files", merge_then_check)
        assert "merged or linked during the export" in cli("export", "1.0", status=1).err
    assert not list((screened / "releases").iterdir())
    cli("export", "1.0")
    cli("verify", "1.0")


def give_voices(root, rows, alike):
    """Give every clip a voice print of its own, except those that sound `alike`."""
    for clip in {row["clip"] for row in rows} | set(alike):
        put_voice(root, clip, "shared" if clip in alike else clip)


def test_people_who_sound_alike_share_a_split_until_they_are_told_apart(screened, released_template, cli):
    usual = released_template / "releases/1.0"
    pair = [someone_in(usual, split) for split in ("dev", "test")]
    give_voices(screened, manifest(usual), [row["clip"] for row in pair])
    cli("export", "1.0")
    release = screened / "releases/1.0"
    assert len({(row["split"], row["group"]) for each in pair for row in rows_of(release, each["name"])}) == 1
    with ProjectFolder(screened).reading() as db:
        vector = bytes(db.exec_driver_sql("SELECT vector FROM voice_prints").scalar())
    assert not files_holding(release, vector[:16]) and not files_holding(release, base64.b64encode(vector[:15]))

    cli("discard", "1.0", "--yes")
    cli("people", "differ", *(row["person"] for row in pair))
    cli("export", "1.0")
    assert manifest(release) == manifest(usual)


def test_similar_voices_that_were_released_apart_do_not_ship_apart_again(release, root, cli):
    pair = [someone_in(release, split) for split in ("train", "test")]
    new = accept(root, "new.wav", "en", "New")
    cli("screen")
    give_voices(root, manifest(release), [new, *(row["clip"] for row in pair)])
    assert "so first settle the pairs" in cli("export", "1.1", status=1).err

    accept(root, "other.wav", "en", "Other")
    done = cli("export", "1.1")
    assert "(new.wav): its speaker sounds like people in two splits" in done.out
    assert f"({pair[1]['name']}): its speaker sounds like someone in another split" in done.out
    shipped = {row["clip"] for row in manifest(release.with_name("1.1"))}
    assert pair[0]["clip"] in shipped and not shipped & {new, pair[1]["clip"]}

    cli("people", "differ", *(row["person"] for row in pair))
    assert pair[1]["name"] not in cli("export", "1.2", "--dry-run").out


def test_a_merge_fails_a_release_that_a_restored_catalog_does_not_know(screened, cli, tmp_path):
    cli("backup", tmp_path / "old.db")
    cli("export", "1.0")
    shutil.copyfile(tmp_path / "old.db", screened / "catalog.db")
    by_split = {row["split"]: row["person"] for row in manifest(screened / "releases/1.0")}
    assert "release 1.0" in cli("people", "merge", by_split["train"], by_split["test"]).err
    (screened / "cache/leaks.json").unlink()
    shutil.rmtree(screened / "releases/1.0/scores")
    cli("verify", "1.0", status=1)
