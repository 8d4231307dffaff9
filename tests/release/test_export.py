import errno
import json
import shutil
import subprocess
import sys

import numpy as np
import pytest

from curator.catalog import clips, evidence
from curator.project import ProjectFolder
from curator.rules.spans import RATE
from curator.screening.stored import read_screening
from tests.release.corpora import accept, files_holding, manifest, rows_of, samples_of, someone_in, untidy
from tests.support import edit_settings, judge, noise, put_clip, put_screening


def test_a_release_holds_the_approved_samples_with_every_language_in_every_split(release, root):
    rows = manifest(release)
    assert len({(row["language"], row["split"]) for row in rows}) == 6
    assert len({(row["person"], row["split"]) for row in rows}) == 8
    assert [(row["start"], row["seconds"]) for row in rows_of(release, "en2.wav")] == [(0, 1), (1.5, 4.5)]
    for row in rows:
        start = round(row["start"] * RATE)
        source = samples_of(root / "audio" / f"{row['clip']}.wav")
        assert np.array_equal(samples_of(release / row["path"]), source[start : start + round(row["seconds"] * RATE)])
    assert not files_holding(release, noise(6, "en2.wav")[16_000:16_008].tobytes())
    assert not files_holding(release, noise(6, "en2.wav")[23_992:24_000].tobytes())
    assert files_holding(release, noise(6, "en2.wav")[24_000:24_008].tobytes())


def test_the_same_state_gives_the_same_bytes_even_when_the_version_is_made_again(release, cli, tmp_path):
    cli("export", "1.1")
    moved = release.rename(tmp_path / "moved")
    cli("export", "1.0")
    for name in ["manifest.jsonl", "fingerprints.jsonl", "datasheet.svg", *(row["path"] for row in manifest(moved))]:
        assert len({(folder / name).read_bytes() for folder in (moved, release, release.with_name("1.1"))}) == 1


def test_a_version_is_never_overwritten_or_reused_for_other_contents(release, root, cli):
    assert "never changes" in cli("export", "1.0", status=1).err
    shutil.rmtree(release)
    assert "other contents" in cli("export", "1.0", "--without", "fr", status=1).err
    assert not list((root / "releases").iterdir())


@pytest.mark.parametrize("version", ["../up", "a/b", ".hidden", "1.", "", "two words"])
def test_a_version_must_be_a_plain_folder_name(cli, version):
    assert "can't name a release" in cli("export", version, status=1).err


def test_export_before_anything_is_accepted_says_what_is_missing(root, cli):
    assert "curator" in cli("export", "1.0", status=1).err.partition("0 clips")[2]
    judge(root, put_clip(root, "one.wav"), "ana")
    error = cli("export", "1.0", status=1).err
    assert "1 pending" in error
    assert "two auditors" in error


def test_two_approvals_of_130_seconds_that_share_only_90_do_not_ship(root, cli):
    edit_settings(root, "min_seconds = 2", "min_seconds = 120")
    clip = put_clip(root, "long.wav", samples=noise(170, 1))
    judge(root, clip, "ana", excluded=((0, 40 * RATE),))
    judge(root, clip, "bea", excluded=((130 * RATE, 170 * RATE),))
    assert "1 disputed" in cli("export", "1.0", status=1).err
    assert not list((root / "releases").iterdir())


def test_the_gate_lists_what_it_leaves_out_and_why(screened, cli):
    judge(screened, put_clip(screened, "one-verdict.wav", person="Una"), "ana")
    accept(screened, "unlicensed.wav", "en", "Una", license=None)
    accept(screened, "share-alike.wav", "en", "Una", license="CC-BY-SA-4.0")
    nobody = accept(screened, "nobody.wav", "en", None)
    held = accept(screened, "gone.wav", "en", "Una")
    with ProjectFolder(screened).writing() as db:
        source = clips.get_clip(db, held).source_id
        evidence.record_evidence(db, source, method="api", license=None, basis="not listed", available=False)

    preview = cli("export", "1.0", "--dry-run").out
    assert not list((screened / "releases").iterdir())
    assert cli("export", "1.0").out == preview
    assert "(unlicensed.wav): no licence that may ship: none is on record" in preview
    assert "CC-BY-SA-4.0 is not among" in preview
    assert f"curator people assign NAME {nobody}" in preview
    assert f"the video is gone; `curator admit {held}`" in preview
    assert len({row["clip"] for row in manifest(screened / "releases/1.0")}) == 8

    edit_settings(screened, "extra_licenses = []", 'extra_licenses = ["CC BY-SA"]')
    cli("admit", held, "--reason", "asked her at the conference")
    cli("export", "1.1")
    later = screened / "releases/1.1"
    assert rows_of(later, "share-alike.wav")
    assert rows_of(later, "gone.wav")[0]["evidence"]["admitted_despite"] == "the video is gone"
    assert not files_holding(later, b"conference")


def test_a_changed_working_copy_is_named_and_the_rest_is_released(release, root, cli):
    row = rows_of(release, "en3.wav")[0]
    spare = accept(root, "spare.wav", "en", row["person"])
    cli("screen")
    path = root / "audio" / f"{spare}.wav"
    path.write_bytes(path.read_bytes()[:-2] + b"!!")
    assert "has changed since" in cli("export", "1.1", status=1).err
    assert manifest(release.with_name("1.1")) == manifest(release)


def test_a_language_with_two_people_is_named_and_can_be_left_out(screened, cli):
    for person in ("Kim", "Lee"):
        accept(screened, f"{person}.wav", "ko", person)
    error = cli("export", "1.0", status=1).err
    assert "Korean (ko) has 2 people and needs 1 more" in error
    assert "--without ko" in error
    assert "zh, it, ja, es." in cli("export", "1.0", "--without", "Korean").err
    assert {row["language"] for row in manifest(screened / "releases/1.0")} == {"en", "fr"}


def test_a_cap_from_the_settings_limits_each_person(screened, cli):
    edit_settings(screened, "# max_minutes_a_person = 20", "max_minutes_a_person = 0.1")
    assert "(en3.wav): over the cap" in cli("export", "1.0").out
    assert [(row["start"], row["seconds"]) for row in rows_of(screened / "releases/1.0", "en3.wav")] == [(0.5, 6)]


def test_a_full_disk_leaves_no_half_release(screened, cli, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr("os.fsync", full)
        assert "Free some space" in cli("export", "1.0", status=1).err
    assert not list((screened / "releases").iterdir())
    cli("export", "1.0")


KILLED_AT = """
import os, sys
from curator.cli.main import main

event, ending = sys.argv[1:3]

def die(name, arguments):
    if name == event and any(str(argument).endswith(ending) for argument in arguments[:2]):
        os.kill(os.getpid(), 9)

sys.addaudithook(die)
main(sys.argv[3:])
"""


@pytest.mark.parametrize(("event", "ending"), [("open", "-0000024000.wav"), ("os.rename", "1.0")])
def test_a_kill_leaves_no_half_release_and_the_next_export_finishes(screened, cli, released_template, event, ending):
    command = [sys.executable, "-c", KILLED_AT, event, ending, "-C", screened, "export", "1.0"]
    assert subprocess.run(command, capture_output=True).returncode == -9
    assert [path.name for path in (screened / "releases").iterdir()] == [".1.0.part"]
    cli("export", "1.0")
    assert [path.name for path in (screened / "releases").iterdir()] == ["1.0"]
    cli("verify", "1.0")
    assert manifest(screened / "releases/1.0") == manifest(released_template / "releases/1.0")


def test_nobody_moves_even_when_the_catalog_is_restored_from_before_the_release(release, root, cli, screened_template):
    shutil.copyfile(screened_template / "catalog.db", root / "catalog.db")
    accept(root, "much-more.wav", "en", someone_in(release, "test")["person"], noise(30, "more"))
    cli("export", "1.1")
    later = release.with_name("1.1")
    assert {(row["person"], row["split"]) for row in manifest(later)} == {
        (row["person"], row["split"]) for row in manifest(release)
    }
    changes = json.loads((later / "release.json").read_text())["history"]["changes"]
    assert (changes["since"], changes["added"]) == ("1.0", [rows_of(later, "much-more.wav")[0]["clip"]])


def test_a_clip_that_a_higher_floor_takes_out_is_named_at_every_export(screened, cli):
    accept(screened, "brief.wav", "en", "Una")
    edit_settings(screened, "min_seconds = 2", "min_seconds = 3.5")
    cli("status")
    assert "(brief.wav) was called valid, but the 0:03 kept is under `min_seconds`" in cli("export", "1.0").err


def test_export_from_python_prints_nothing_and_works_beside_a_baseline_of_ones_own(screened, tmp_path):
    (tmp_path / "baseline.py").write_text("raise SystemExit('my own script')")
    code = (
        "import sys, pathlib; sys.path.insert(0, sys.argv[1]); from curator.project import ProjectFolder;"
        "from curator.release.export import export;"
        "export(ProjectFolder(pathlib.Path(sys.argv[2])), '1.0', formats=['kaldi'], without=['fr'])"
    )
    done = subprocess.run([sys.executable, "-c", code, tmp_path, screened], capture_output=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
    assert (screened / "releases/1.0/baseline/__main__.py").is_file()


def test_a_clip_that_ships_under_another_language_than_is_heard_is_named(screened, cli):
    for name, heard in (("agrees.wav", "en"), ("misfiled.wav", "fr")):
        clip = untidy(screened, name, name, 5, [])
        with ProjectFolder(screened).reading() as db:
            screening = read_screening(db, clip)
        put_screening(screened, clip, screening.model_copy(update={"heard_language": heard}))
    said = cli("export", "1.0", "--dry-run").err
    assert "(misfiled.wav) ships as English, but screening hears French" in said and said.count("ships as") == 1
