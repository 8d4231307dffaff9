"""A project as the first release stored it, with generated clips and scripted verdicts. Never remake it."""

import gzip
import shutil
from pathlib import Path

import pytest

from curator.catalog import states, tombstones
from curator.project import ProjectFolder
from tests.support import edit_settings

STATES = ["accepted"] * 4 + ["rejected", "pending", "candidate"]


@pytest.fixture
def root(tmp_path):
    folder = shutil.copytree(Path(__file__).with_name("format_1"), tmp_path / "project")
    (folder / "catalog.db").write_bytes(gzip.decompress((folder / "catalog.db.gz").read_bytes()))
    return folder


def test_it_opens_whole(root, cli):
    clips = cli("list", "--json").json_lines()
    assert [clip["state"] for clip in clips] == STATES
    assert clips[0]["person"] == clips[3]["person"] != clips[1]["person"]
    assert cli("status", "--json").json()["languages"]["en"]["seconds"] == 10.5
    assert [row["answered"] for row in cli("query", "auditors", "--json").json_lines()] == [6, 5]
    assert {split for person in cli("people", "--json").json_lines() for split in person["splits"]} == {
        "train",
        "dev",
        "test",
    }
    assert cli("query", "search-yield", "--json").json_lines()[0]["videos"] == 7
    with ProjectFolder(root).reading() as db:
        (verdict,) = states.standing_verdicts(db)[clips[0]["id"]]["b"]
        assert (verdict.note, verdict.excluded) == ("a scripted note", ((0, 8000),))
        assert tombstones.is_withdrawn(db, "youtube:video000006")


def test_its_screenings_open_though_the_audio_was_cleaned_and_propose_the_whole_clip(root, cli):
    with ProjectFolder(root).writing() as db:
        db.exec_driver_sql("UPDATE clips SET cleaned = 1 WHERE sha256 IS NOT NULL")
    screened = cli("screen", "--json").json_lines()
    assert len(screened) >= 4
    for clip in screened:
        assert (clip["keep"], clip["cuts"], clip["detector"]) == ([[0, clip["seconds"]]], [], 1)
        assert clip["spans"][-1]["end"] == clip["seconds"]


def test_its_verdicts_and_signatures_still_give_its_states(root, cli):
    edit_settings(root, "min_seconds = 2", "min_seconds = 1")
    assert [clip["state"] for clip in cli("list", "--json").json_lines()] == STATES
