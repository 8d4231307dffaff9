"""Ordinary actions, in orders that cross from one stage to another."""

import json
import shutil

import numpy as np
import pytest

from curator.audio import wav
from curator.catalog.clips import update_clip
from curator.catalog.evidence import GONE
from curator.project import ProjectFolder
from curator.rules.spans import RATE
from tests.intake.recordings import recording, speechlike
from tests.release.corpora import accept, files_holding, manifest, rows_of, samples_of
from tests.support import edit_settings, judge, noise, put_clip

NAME = "Emma Finch"
OPEN = ("--language", "en", "--license", "CC0")


def test_nobody_moves_after_an_older_backup_is_restored_and_clips_come_back_later(screened, cli, tmp_path):
    cli("backup", tmp_path / "old.db")
    accept(screened, "late.wav", "en", "Late")
    accept(screened, "later.wav", "en", "Later")
    cli("export", "1.0")
    shutil.copyfile(tmp_path / "old.db", screened / "catalog.db")
    cli("export", "1.1", "--dry-run", status=None)
    accept(screened, "late.wav", "en", "Late")
    accept(screened, "a-new-one.wav", "en", "Later")
    cli("export", "1.1", "--dry-run")
    placed = {person["id"]: person["splits"] for person in cli("people", "list", "--json").json_lines()}
    assert placed == {row["person"]: [row["split"]] for row in manifest(screened / "releases/1.0")}


def test_a_withdrawal_outlasts_a_backup_from_another_disk(release, root, cli, tmp_path):
    cli("backup", tmp_path / "old.db")
    shutil.copytree(root / "audio", tmp_path / "audio")
    cli("withdraw", NAME, "--yes")
    shutil.copyfile(tmp_path / "old.db", root / "catalog.db")
    shutil.copytree(tmp_path / "audio", root / "audio", dirs_exist_ok=True)
    assert " withdraw p" in cli("export", "1.1", status=1).err
    assert "withdrawn" in cli("add", recording(tmp_path / "new.wav"), *OPEN, "--person", NAME, status=1).err
    cli("withdraw", NAME, "--yes")
    cli("export", "1.1")
    assert not files_holding(root, NAME.encode())


def test_a_withdrawn_person_is_refused_under_the_name_that_she_had_before(screened, cli, tmp_path):
    cli("people", "name", NAME, "Speaker 3")
    (screened / "list.csv").write_text(NAME)
    assert "list.csv" in cli("withdraw", "Speaker 3", "--yes").out
    assert "withdrawn" in cli("add", recording(tmp_path / "new.wav"), *OPEN, "--person", NAME, status=1).err
    assert "withdrawn" in cli("people", "assign", NAME, "en0.wav", status=1).err


def test_the_name_goes_of_a_creator_whose_clips_were_given_to_the_person_withdrawn(screened, cli):
    cli("people", "assign", "Speaker 3", "en2.wav")
    cli("withdraw", "Speaker 3", "--yes")
    assert not files_holding(screened, NAME.encode())


def test_her_originals_are_found_in_a_project_that_was_moved(root, cli, curator, tmp_path):
    cli("add", recording(root / "mine/take.wav"), *OPEN, "--person", NAME)
    recording(root / "mine/another.wav")
    shutil.copyfile(root / "mine/take.wav", root / "mine/renamed.wav")
    moved = root.rename(tmp_path / "moved")
    curator("-C", moved, "withdraw", NAME, "--yes")
    assert [path.name for path in (moved / "mine").iterdir()] == ["another.wav"]


def test_correcting_the_language_of_an_accepted_clip_says_that_the_auditors_word_stands(root, cli, tmp_path):
    file = recording(tmp_path / "take.wav")
    cli("add", file, *OPEN, "--person", NAME)
    for auditor in ("ana", "bea"):
        judge(root, cli("list", "--json").json()["id"], auditor)
    assert "ships as en" in cli("add", file, "--language", "fr", "--correct").err


@pytest.mark.parametrize("note", ["pending", "requested by email", "denied", "not yet"])
def test_a_permission_that_was_not_given_does_not_ship(cli, tmp_path, note):
    stated = ("--language", "en", "--license", f"Permission: {note}", "--person", NAME)
    assert "can't ship" in cli("add", recording(tmp_path / "take.wav"), *stated).err


def test_a_links_secrets_stay_out_of_the_release(screened, cli):
    link = "https://example.org/watch?author=7&access_token=hunter2&p=a%20b&X-Amz-Signature=hunter2#key=hunter2"
    accept(screened, "signed.wav", "en", "Signed", url=link)
    cli("export", "1.0")
    assert not files_holding(screened / "releases", b"hunter2")
    assert rows_of(screened / "releases/1.0", "signed.wav")[0]["url"] == "https://example.org/watch?author=7&p=a%20b"


def test_a_loop_ships_as_approved_and_the_release_names_it(screened, cli, tmp_path):
    one_round = samples_of(speechlike(tmp_path / "round.wav", 40))
    accept(screened, "loop.wav", "en", "Looper", np.tile(one_round, 11), excluded=((0, 60 * RATE),))
    cli("export", "1.0")
    (row,) = rows_of(screened / "releases/1.0", "loop.wav")
    assert (row["start"], row["seconds"]) == (60, 380) and "loop" in row["flags"]


def test_a_strangers_release_cannot_make_rebuild_copy_other_files(release, curator, tmp_path):
    private = tmp_path / "private.txt"
    private.write_text("my own notes")
    given = shutil.copytree(release, tmp_path / "downloads/given")
    (given / "baseline/notes.wav").symlink_to(private)
    with (given / "SHA256SUMS").open("a") as checksums:
        checksums.write(f"{'0' * 64}  baseline/notes.wav\n")
    wav.write_blocks(tmp_path / "en0.wav", [samples_of(release / rows_of(release, "en0.wav")[0]["path"])])
    refused = curator("rebuild", given, tmp_path / "out", "--sources", tmp_path / "en0.wav", status=1)
    assert not (tmp_path / "out").exists()
    assert "baseline/notes.wav" in refused.err


def test_a_change_of_criteria_says_how_many_decided_clips_it_reopens(screened, cli):
    judge(screened, put_clip(screened, "one-verdict.wav"), "ana")
    edit_settings(screened, "version = 1", "version = 2")
    assert "8 decided clips are pending again" in cli("status").err
    assert "again" not in cli("status").err


def test_status_counts_only_the_people_who_may_ship(screened, cli):
    accept(screened, "closed.wav", "en", "Closed", license="CC-BY-NC-4.0")
    english = cli("status", "--json").json()["languages"]["en"]
    assert (english["accepted"], english["people"]) == (5, 4)


def test_a_newer_list_of_withdrawals_is_refused(root, cli):
    (root / "withdrawn.json").write_text(json.dumps({"format": 2}))
    assert "Upgrade" in cli("status", status=1).err


def test_a_later_upload_by_someone_else_does_not_ship_the_sound_of_a_held_clip(screened, cli):
    sound = noise(4, "original")
    original = accept(screened, "original", "en", "Owner", sound, key="url:first", published_at="2024-01-01")
    accept(screened, "reupload", "en", "Reuploader", sound, key="url:second", published_at="2025-01-01")
    with ProjectFolder(screened).writing() as db:
        update_clip(db, original, hold_reason=GONE)
    assert f"(reupload): held: see {original}" in cli("export", "1.0").out
    assert not rows_of(screened / "releases/1.0", "reupload")


def test_her_working_copies_go_although_a_restored_catalog_does_not_know_them(screened, cli, tmp_path):
    cli("backup", tmp_path / "old.db")
    released, unknown = (accept(screened, name, "en", NAME) for name in ("released.wav", "unknown.wav"))
    judge(screened, unknown, "ana", "invalid")
    cli("export", "1.0")
    shutil.copyfile(tmp_path / "old.db", screened / "catalog.db")
    assert f"{unknown}.wav, which the catalog does not know" in cli("withdraw", NAME, "--yes").out
    assert not list(screened.rglob(f"{released}*"))


def test_a_clip_that_arrives_while_the_withdrawal_awaits_its_answer_goes_too(screened, cli, monkeypatch):
    monkeypatch.setattr("curator.cli.withdraw._show", lambda _: put_clip(screened, "late.wav", person=NAME))
    cli("withdraw", NAME, "--yes")
    assert len(list((screened / "audio").iterdir())) == len(cli("list", "--json").json_lines()) == 7
