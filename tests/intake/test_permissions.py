"""Only an explicit, dated grant lets a clip ship on a permission."""

import gzip
import shutil
import sqlite3
from contextlib import closing
from datetime import date
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from curator import Project
from curator.errors import CuratorError
from curator.rules.licenses import license_id, may_ship
from curator.rules.permissions import Permission, read_permission
from tests.intake.recordings import recording, stored_clips
from tests.support import edit_settings, judge, put_clip

WHO = ("--language", "fr", "--person", "Ana")
DAY = date(2025, 11, 25)


@pytest.fixture
def take(tmp_path):
    return recording(tmp_path / "take.wav")


@pytest.mark.parametrize("prose", ["permission: she said no", "permission", "Permission granted: by email, 2025-11-25"])
def test_prose_is_no_permission_even_where_the_settings_allow_it(cli, root, take, prose):
    edit_settings(root, "extra_licenses = []", f'extra_licenses = ["{prose}"]')
    assert "can't ship. If the creator said yes" in cli("add", take, *WHO, "--license", prose).err
    assert prose in cli("query", "permissions").out


@given(st.text(max_size=8), st.text(max_size=8))
def test_no_text_around_the_word_makes_a_permission(before, after):
    assert not may_ship(license_id(f"{before} permission {after}"), ["permission"])


@pytest.mark.parametrize(
    "typed",
    [
        *["2025-11-05", "2025/11/5", "20251105", "2025. 11. 5.", "2025年11月5日", "5 Nov 2025", "November 5th, 2025"],
        *["2025-11-05 00:00:00", "2025-11-05 10:00 AM", "2025-11-05T23:00-08:00", "Wed 2025-11-05 10:00 CET"],
    ],
)
def test_a_day_is_read_in_any_notation_with_one_meaning(typed):
    assert read_permission(typed).granted_on == date(2025, 11, 5)


@pytest.mark.parametrize("typed", ["25.11.2025", "11/25/2025", "11/25/25", "25-Nov-25"])
def test_a_day_past_the_twelfth_settles_the_order(typed):
    assert read_permission(typed).granted_on == DAY


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("05/11/2025", "could be 2025-05-11 or 2025-11-05"),
        ("5-Nov-25", "could be 2005-11-25 or 2025-11-05"),
        ("2999-01-01", "still to come"),
        *((typed, "long ago") for typed in ["1899-12-30", "1905-07-17", "1970-01-01", "1025-11-25"]),
        *((typed, "as a date") for typed in ["yes", "", "2025", "November 2025", "refused 2025-11-25", "45986"]),
    ],
)
def test_anything_else_is_refused(typed, cause):
    with pytest.raises(CuratorError, match=cause):
        read_permission(typed)


def test_a_table_grants_only_the_rows_with_a_date(cli, root, tmp_path):
    rows = ["file,license,Permission granted,Permission note", "a.wav,,2025-11-25,by email", "b.wav,,,asked twice"]
    (tmp_path / "clips.csv").write_text("\n".join([*rows, "c.wav,CC BY-NC,2025-11-25,", "d.wav,CC0,2025-11-25,"]))
    for name in "abcd":
        recording(tmp_path / f"{name}.wav")
    cli("add", tmp_path / "clips.csv", *WHO)
    assert {name: (clip.license, clip.permission) for name, clip in stored_clips(root).items()} == {
        "a.wav": ("permission", Permission(DAY, "by email")),
        "b.wav": ("unconfirmed permission", None),
        "c.wav": ("permission", Permission(DAY)),
        "d.wav": ("CC0-1.0", Permission(DAY)),
    }
    assert "4 already there" in cli("add", tmp_path / "clips.csv", *WHO).out
    assert "each row" in cli("add", tmp_path / "clips.csv", "--permission-granted", DAY, status=1).err


def test_a_clip_ships_from_its_grant_until_that_is_revoked(cli, root, take, tmp_path):
    prose = ("--license", "permission: by email")
    cli("add", take, *WHO, *prose)
    cli("add", recording(tmp_path / "open.wav"), *WHO, "--license", "CC0")
    for name in "Bea", "Cam":
        put_clip(root, f"{name}.wav", "fr", name)
    clips = stored_clips(root)
    for clip in clips.values():
        judge(root, clip.id, "ana")
        judge(root, clip.id, "ben")

    def export(version):
        run = cli("export", version)
        return run.out + run.err, (root / "releases" / version / "manifest.jsonl").read_text()

    said, manifest = export("1.0")
    assert f"permit {clips['take.wav'].id} --granted DATE" in said and "take.wav" not in manifest
    cli("permit", "take.wav", "--granted", DAY, "--note", "ana@example.org wrote")
    assert "1 already there" in cli("add", take, *WHO, *prose).out
    _, manifest = export("1.1")
    assert "take.wav" in manifest and "ana@example.org" not in manifest
    assert "in release 1.1," in cli("permit", "take.wav", "--revoke").err
    assert "take.wav" not in export("1.2")[1]
    corrected = cli("add", tmp_path / "open.wav", *WHO, "--license", "CC BY-NC", "--correct")
    assert "in release 1.0 and release 1.1 and release 1.2," in corrected.err


def test_a_later_refusal_conflicts_with_a_grant_and_ends_it(cli, root, take):
    cli("add", take, *WHO, "--permission-granted", DAY)
    assert "--correct" in cli("add", take, *WHO, "--license", "permission: she said no", status=1).err
    cli("add", take, *WHO, "--license", "permission: she said no", "--correct")
    clip = stored_clips(root)["take.wav"]
    assert (clip.license, clip.permission) == ("unconfirmed permission", None)


def test_a_stored_permission_in_prose_is_kept_and_waits_for_its_grant(curator, tmp_path):
    folder = shutil.copytree(Path(__file__).parents[1] / "catalog" / "format_1", tmp_path / "old")
    (folder / "catalog.db").write_bytes(gzip.decompress((folder / "catalog.db.gz").read_bytes()))
    with closing(sqlite3.connect(folder / "catalog.db")) as db, db:
        clip_id, source_id = db.execute("SELECT id, source_id FROM clips WHERE state = 'accepted'").fetchone()
        db.execute("UPDATE sources SET kind = 'url' WHERE id = ?", [source_id])
        db.execute("UPDATE clips SET license = 'permission' WHERE id = ?", [clip_id])
        row = [source_id, "stated by the user as: permission: by email"]
        db.execute("INSERT INTO license_evidence VALUES (NULL, ?, '2025-11-25', 'stated', 1, 'permission', ?)", row)
    (waiting,) = curator("-C", folder, "query", "permissions", "--json").json_lines()
    assert (waiting["clip"], waiting["granted_on"], waiting["note"]) == (clip_id, "not granted", row[1])
    clip = stored_clips(folder)[waiting["name"]]
    assert clip.state == "accepted" and not may_ship(clip.license)
    curator("-C", folder, "permit", clip_id, "--granted", DAY)
    assert may_ship(stored_clips(folder)[waiting["name"]].license)


def test_the_api_takes_and_gives_the_record(root, take):
    project = Project(root)
    (clip,) = project.add(take, language="fr", person="Ana", permission=Permission(DAY, "by email"))
    assert (clip.license, clip.permission) == ("permission", Permission(DAY, "by email"))
    assert project.permit(clip.id, None)[0].permission is None
    with pytest.raises(CuratorError, match="not a Permission"):
        project.add(take, language="fr", permission="she said no")
