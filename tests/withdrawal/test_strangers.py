"""Whom a withdrawal bars and takes, and whom it must leave alone."""

import shutil

import numpy as np
import pytest

from curator.project import ProjectFolder
from curator.rules.spans import RATE
from tests.release.corpora import accept, manifest
from tests.screening.sounds import faster, pcm, reupload, saved, tune, whisper
from tests.support import put_clip
from tests.withdrawal.test_withdraw import HER_AUDIO, NAME

STATED = ("--language", "en", "--license", "CC0", "--person")


def names_in(cli):
    return {clip["name"] for clip in cli("list", "--json").json_lines()}


def test_a_faster_copy_shares_her_split_heeds_her_cuts_and_goes_with_her(screened, cli, tmp_path):
    accept(screened, "original.wav", "en", NAME, pcm(whisper(40)))
    excluded = ((round(25 / 1.05 * RATE), round(30 / 1.05 * RATE)),)
    accept(screened, "fast.wav", "en", "Elsa Reed", pcm(faster(whisper(40), 1.05)), excluded)
    cli("export", "1.0")
    rows = manifest(screened / "releases/1.0")
    assert len({row["split"] for row in rows if row["name"] in ("original.wav", "en1.wav")}) == 1
    edges = [
        edge for row in rows if row["name"] == "original.wav" for edge in (row["start"], row["start"] + row["seconds"])
    ]
    assert edges == pytest.approx([0, 25, 30, 40], abs=0.06)

    cli("withdraw", NAME, "--yes")
    assert "fast.wav" not in names_in(cli)
    slower = reupload(saved(tmp_path / "again.wav", whisper(40)), tmp_path / "slower.m4a", change="atempo=0.95")
    assert "withdrawn" in cli("add", slower, *STATED, "Reposter", status=1).err


def test_shared_music_bars_no_stranger_but_her_speech_bars_a_compilation(root, cli, tmp_path):
    put_clip(root, "hers.wav", person=NAME, samples=pcm(np.r_[tune(40), whisper(30)]))
    cli("withdraw", NAME, "--yes")
    stranger = saved(tmp_path / "stranger.wav", np.r_[tune(40), whisper(20, 1)])
    compilation = saved(tmp_path / "compilation.wav", np.r_[whisper(40, 1), whisper(20)])
    cli("add", stranger, compilation, *STATED, "Bea", status=1)
    assert names_in(cli) == {"stranger.wav"}


def test_a_compilation_goes_with_her_but_does_not_bar_the_others_in_it(root, cli, tmp_path):
    put_clip(root, "hers.wav", person=NAME, samples=pcm(whisper(20)))
    put_clip(root, "both.wav", person="Compiler", samples=pcm(np.r_[whisper(20), whisper(20, 1)]))
    cli("withdraw", NAME, "--yes")
    cli("add", saved(tmp_path / "bea.wav", whisper(20, 1)), *STATED, "Bea")
    assert names_in(cli) == {"bea.wav"}


def test_a_verdict_on_her_file_does_not_land_on_another_of_its_name(root, cli, tmp_path):
    for number, person in enumerate(("Ana", "Maria")):
        (tmp_path / person).mkdir()
        cli("add", saved(tmp_path / person / "take1.wav", whisper(3, number)), *STATED, person)
    cli("withdraw", "Maria", "--yes")
    (tmp_path / "kim.csv").write_text("clip,verdict\ntake1.wav,valid\n")
    assert (
        "a withdrawn file of that name" in cli("verdicts", "import", tmp_path / "kim.csv", "--as", "kim", status=1).err
    )


def test_a_namesake_is_neither_barred_nor_taken_by_a_second_run(screened, cli, tmp_path):
    cli("backup", tmp_path / "old.db")
    cli("withdraw", NAME, "--yes")
    cli("people", "add", NAME)
    namesake = accept(screened, "namesake.wav", "en", NAME, creator=NAME)
    assert "the name now belongs to" in cli("withdraw", NAME, "--yes", status=1).err
    cli("export", "1.0")

    shutil.copy(tmp_path / "old.db", screened / "catalog.db")
    cli("withdraw", NAME, "--yes")
    assert "en2.wav" not in names_in(cli)
    assert namesake in {row["clip"] for row in manifest(screened / "releases/1.0")}
    assert ProjectFolder(screened).store.path(namesake).exists()


def test_the_bearer_of_her_former_name_and_a_former_bearer_of_her_credit_stay(root, cli):
    cli("people", "add", "Studio")
    cli("people", "name", "Studio", "Zoe")
    put_clip(root, "hers.wav", person="Ana", creator="Studio")
    cli("people", "name", "Ana", NAME)
    put_clip(root, "other.wav", person="Ana")
    cli("withdraw", NAME, "--yes")
    put_clip(root, "later.wav", person="Zoe")
    cli("people", "assign", "Ana", "later.wav")
    cli("people", "assign", "Zoe", "later.wav")
    assert names_in(cli) == {"other.wav", "later.wav"}


@pytest.mark.parametrize("pair", [(NAME, "Elsa Reed"), ("Elsa Reed", NAME)])
def test_a_second_run_after_a_restore_takes_only_what_the_first_took(screened, cli, tmp_path, pair):
    put_clip(screened, "misfiled.wav", person=NAME)
    put_clip(screened, "spared.wav", person="Enid Vale", samples=HER_AUDIO // 2)
    put_clip(screened, "copy.wav", person="Enid Vale", samples=HER_AUDIO // 3)
    cli("people", "merge", *pair)
    cli("backup", tmp_path / "old.db")
    cli("people", "unmerge", pair[1])
    cli("people", "assign", "Edith Moor", "misfiled.wav")
    cli("withdraw", NAME, "--yes", "--keep", "spared.wav")
    left = names_in(cli), sorted(screened.glob("audio/*"))

    shutil.copy(tmp_path / "old.db", screened / "catalog.db")
    assert "(misfiled.wav)" in cli("withdraw", NAME, "--yes").out.partition("Left with no person")[2]
    assert (names_in(cli), sorted(screened.glob("audio/*"))) == left
    assert "copy.wav" not in left[0]
