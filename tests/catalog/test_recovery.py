import shutil
import sqlite3
import time
from contextlib import closing

import pytest

from curator.backups import AUTOMATIC_KEPT
from curator.errors import CuratorError
from curator.files import replacing
from curator.project import BACKUP_LOCK, ProjectFolder
from curator.review.reviewing import reviewing
from tests.review.fakes import approve, screened_clip
from tests.support import edit_settings, judge, put_clip


def people_in(cli):
    return len(cli("people", "--json").json_lines())


def states(cli):
    return [clip["state"] for clip in cli("list", "--json").json_lines()]


def test_a_change_has_a_backup_before_it_and_one_after(root, cli):
    for name in ("Ana", "Bea"):
        put_clip(root, f"{name}.wav", person=name)
    cli("people", "merge", "Ana", "Bea")
    before, after = sorted((root / "backups").iterdir())
    for backup, people in ((after, 1), (before, 2)):
        shutil.copyfile(backup, root / "catalog.db")
        assert people_in(cli) == people


def test_the_verdicts_of_an_open_review_are_backed_up_and_push_out_no_other_backup(root, monkeypatch):
    def verdicts_in_backups():
        counts = []
        with project.in_turn(BACKUP_LOCK):
            for path in sorted(root.glob("backups/*.db")):
                with closing(sqlite3.connect(path)) as backup:
                    counts += backup.execute("SELECT count(*) FROM verdicts").fetchone()
        return counts

    monkeypatch.setattr("curator.project.INTERIM_BACKUP_SECONDS", 0.02)
    for name in ("a.wav", "b.wav"):
        screened_clip(root, name)
    project = ProjectFolder(root)
    with reviewing(project, "ana") as session:
        for given in (1, 2):
            approve(session)
            deadline = time.monotonic() + 60
            while given not in verdicts_in_backups() and time.monotonic() < deadline:
                time.sleep(0.05)
            assert verdicts_in_backups() == [0, given]
    assert verdicts_in_backups() == [0, 2]


def test_only_the_oldest_automatic_backups_go(root, cli):
    asked_for = cli("backup").out.strip()
    project = ProjectFolder(root)
    for number in range(AUTOMATIC_KEPT + 3):
        with project.changing() as db:
            db.exec_driver_sql("INSERT INTO auditors VALUES (?, '')", (str(number),))
    kept = sorted((root / "backups").glob("automatic-*"))
    assert len(kept) == AUTOMATIC_KEPT and (root / asked_for).exists()
    with closing(sqlite3.connect(kept[-1])) as newest:
        assert newest.execute("SELECT count(*) FROM auditors").fetchone() == (AUTOMATIC_KEPT + 3,)


@pytest.mark.parametrize("has_a_copy", [True, False])
def test_lost_settings_let_no_clip_through(root, cli, curator, has_a_copy):
    clip = put_clip(root, "a.wav")
    judge(root, clip, "ana"), judge(root, clip, "ben")
    edit_settings(root, "[youtube]", '[criteria.nonames]\ntext = "Nobody is named"\n\n[youtube]')
    assert states(cli) == ["pending"]
    if not has_a_copy:  # as in the first format
        with ProjectFolder(root).writing() as db:
            db.exec_driver_sql("UPDATE project SET settings = NULL")
    (root / "curator.toml").unlink()
    assert "was lost" in curator("init", root).err
    assert states(cli) == ["pending"]
    assert ProjectFolder(root).settings.review.min_seconds == 2
    assert ("Nobody is named" in (root / "curator.toml").read_text("utf-8")) == has_a_copy


def test_an_edit_that_changes_states_says_so(root, cli):
    clip = put_clip(root, "a.wav")
    judge(root, clip, "ana"), judge(root, clip, "ben")
    edit_settings(root, "min_seconds = 2", "min_seconds = 5")
    assert "`min_seconds` changed: 1 decided clip is now disputed" in cli("status").err


def test_two_writers_of_one_file_do_not_mix(tmp_path):
    path = tmp_path / "file"
    with pytest.raises(CuratorError, match="at the same time"), replacing(path) as slow:
        slow.write_text("slow")
        with replacing(path) as quick:
            quick.write_text("quick")
    assert [each.read_text() for each in tmp_path.iterdir()] == ["quick"]
