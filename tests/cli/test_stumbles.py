"""The mistakes that a new user makes."""

import os
import shlex
import subprocess

import pytest

from tests.support import CURATOR, edit_settings, judge, put_clip


@pytest.mark.parametrize(
    ("typed", "answer"),
    [
        ("import a.csv", "`verdicts import`"),
        ("status -C corpus", "`curator -C DIR status`"),
        ("review ana", "Missing option '--as'"),
        ("admit a.wav --reason why --resaon why", "No such option"),
        ("people assign Ana a.wav --json", "No such option"),
        ("fetch --languages fr", "No such option"),
    ],
)
def test_a_mistyped_line_is_told_what_was_meant(cli, typed, answer):
    assert answer in cli(*typed.split(), status=2).err


def test_help_is_a_command_too(curator):
    assert curator("help", "people", "merge").out == curator("people", "merge", "--help").out


@pytest.mark.parametrize("name", ["-bcdefghijk", "--Bcdefghij", "-take.wav"])
def test_a_clip_whose_name_starts_with_a_dash_can_be_named(root, cli, name):
    put_clip(root, name)
    assert "Assigned 1 clip" in cli("people", "assign", "Ana", name).err
    assert f"`{name}` is not in dispute" in cli("adjudicate", name, "--as", "ana", status=1).err


def test_a_remedy_can_be_pasted_from_outside_the_project(curator, tmp_path):
    folder = tmp_path / "my corpus 语料"
    assert "`curator init DIR`" in curator("-C", folder, "status", status=1).err
    curator("init", folder)
    remedy = curator("-C", folder, "people", "merge", "a", "b", status=1).err.splitlines()[-1]
    assert "languages" in curator(*shlex.split(remedy.split("`")[1])[1:]).out


def test_init_in_this_folder_does_not_say_to_change_folder(curator, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "cd" not in curator("init").err.splitlines()[-1]


def test_a_backup_never_makes_up_a_missing_disk(cli, tmp_path):
    assert "There is no folder" in cli("backup", tmp_path / "usb" / "stick" / "copy.db", status=1).err
    assert not (tmp_path / "usb").exists()
    cli("backup", f"{tmp_path}/copies/")
    assert len(list((tmp_path / "copies").glob("catalog-*.db"))) == 1


def test_merging_a_person_with_herself_says_so(root, cli):
    put_clip(root, "a.wav", person="Ana")
    assert "already one person" in cli("people", "merge", "Ana", "ana").err


def test_languages_may_be_listed_with_commas(root, cli):
    for language in ("en", "fr", "ja"):
        put_clip(root, f"{language}.wav", language)
    assert [row["language"] for row in cli("list", "--language", "English,ja", "--json").json_lines()] == ["en", "ja"]


def test_a_title_that_the_output_cannot_hold_is_escaped(root):
    put_clip(root, "a.wav", title="囁き")
    command = [*CURATOR, "-C", root, "list"]
    listed = subprocess.run(command, env=os.environ | {"PYTHONIOENCODING": "cp1252"}, capture_output=True, check=True)
    assert rb"\u56c1" in listed.stdout


def test_add_completes_file_names():
    asked = {"_CURATOR_COMPLETE": "bash_complete", "COMP_WORDS": "curator add cl", "COMP_CWORD": "2"}
    assert subprocess.run(CURATOR, env=os.environ | asked, capture_output=True, text=True).stdout == "file,cl\n"


def test_doctor_says_when_a_stand_in_takes_youtubes_place(cli, standin):
    assert f"A stand-in at {standin.endpoint}" in cli("doctor").out


def test_the_advice_on_male_speakers_keeps_accepted_clips(root, cli):
    woman, man = put_clip(root, "woman.wav"), put_clip(root, "man.wav")
    (root / "verdicts.csv").write_text(f"clip,verdict,reason\n{woman},valid,\n{man},invalid,female\n")
    for auditor in ("ana", "ben"):
        cli("verdicts", "import", root / "verdicts.csv", "--as", auditor)
    edit_settings(root, '[criteria.female]\ntext = "An adult female speaker"\nversion = 1', "")
    edit_settings(root, '"A single speaker"', '"A single adult speaker"')
    assert {row["id"]: row["state"] for row in cli("list", "--json").json_lines()} == {
        woman: "accepted",
        man: "pending",
    }


def test_a_further_auditor_is_added_on_purpose(root, cli):
    disputed, pending = put_clip(root, "a.wav"), put_clip(root, "b.wav")
    judge(root, disputed, "ana"), judge(root, disputed, "ben", "invalid"), judge(root, pending, "ana")
    (root / "b.csv").write_text("clip,verdict\nb.wav,valid\n")
    for command in (
        ["review", "--as"],
        ["packet", root / "a.packet", "--for"],
        ["verdicts", "import", root / "b.csv", "--as"],
        ["adjudicate", "--as"],
        ["adjudicate", disputed, "--accept", "--reason", "it is fine", "--as"],
    ):
        assert "auditors add ana-maria" in cli(*command, "ana-maria", status=1).err
    assert {row["state"] for row in cli("list", "--json").json_lines()} == {"disputed", "pending"}
    cli("auditors", "add", "Anna")
    assert cli("auditors").out.split() == ["ana", "anna", "ben"]
    assert "accepted" in cli("adjudicate", disputed, "--accept", "--reason", "it is fine", "--as", "anna").err


def test_status_counts_a_person_once_their_licence_may_ship(root, cli):
    clip = put_clip(root, "a.wav", license="CC-BY-NC-4.0")
    judge(root, clip, "ana"), judge(root, clip, "ben")
    assert cli("status", "--json").json()["languages"]["en"]["people"] == 0
    edit_settings(root, "extra_licenses = []", 'extra_licenses = ["CC BY-NC"]')
    assert cli("status", "--json").json()["languages"]["en"]["people"] == 1
