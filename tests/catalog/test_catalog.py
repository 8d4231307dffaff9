import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy.exc import IntegrityError

from curator.catalog import migrate
from curator.catalog.clips import find_clip, get_clip, remember_file
from curator.catalog.evidence import record_evidence
from curator.catalog.schema import metadata
from curator.errors import CuratorError
from curator.files import shipped_folder
from curator.project import ProjectFolder
from tests.support import judge, put_clip

REBUILD_CLIPS = """
from alembic import op

revision, down_revision = "9000", "{head}"


def upgrade():
    with op.batch_alter_table("clips", recreate="always"):
        pass
    {then}
"""


def sql(path, statement):
    with closing(sqlite3.connect(path)) as db, db:
        return db.execute(statement).fetchall()


def test_the_migrations_build_the_schema_that_the_code_uses(root):
    with ProjectFolder(root).reading() as db:
        context = MigrationContext.configure(db)
        assert compare_metadata(context, metadata) == []
        assert context.get_current_revision() == migrate.HEAD


@pytest.fixture
def later_migration(root, tmp_path, monkeypatch):
    judge(root, put_clip(root, "a.wav"), "a")

    def install(then):
        folder = shutil.copytree(shipped_folder("migrations"), tmp_path / "migrations")
        (folder / "versions/9000.py").write_text(REBUILD_CLIPS.format(head=migrate.HEAD, then=then))
        monkeypatch.setattr(migrate, "shipped_folder", lambda _: folder)
        monkeypatch.setattr(migrate, "HEAD", "9000")

    return install


def test_a_migration_is_backed_up_and_a_table_rebuild_keeps_the_verdicts(root, cli, later_migration):
    later_migration("pass")
    cli("status")
    (backup,) = (root / "backups").iterdir()
    assert sql(root / "catalog.db", "SELECT version_num, auditor FROM alembic_version, verdicts") == [("9000", "a")]
    assert sql(backup, "SELECT version_num < '9000', auditor FROM alembic_version, verdicts") == [(1, "a")]


def test_a_migration_that_orphans_rows_is_rolled_back(root, cli, later_migration):
    later_migration("op.execute('DELETE FROM clips')")
    cli("status", status=1)
    assert sql(root / "catalog.db", "SELECT version_num < '9000', count(*) FROM alembic_version, clips") == [(1, 1)]


def test_a_newer_catalog_is_refused_untouched(root, cli):
    sql(root / "catalog.db", "UPDATE alembic_version SET version_num = '9999'")
    before = (root / "catalog.db").read_bytes()
    assert "Upgrade asmr-curator" in cli("status", status=1).err
    assert (root / "catalog.db").read_bytes() == before


@pytest.mark.parametrize("content", [b"", b"not a database" * 100])
def test_a_damaged_catalog_names_the_remedy(root, cli, content):
    (root / "catalog.db").write_bytes(content)
    assert "backups/" in cli("list", status=1).err


def test_verdicts_cannot_be_rewritten_or_orphaned(root):
    judge(root, put_clip(root, "a.wav"), "a")
    for statement in ("UPDATE verdicts SET decision = 'invalid'", "UPDATE clips SET person_id = 'nobody'"):
        with pytest.raises(IntegrityError), ProjectFolder(root).writing() as db:
            db.exec_driver_sql(statement)


def test_writers_that_read_first_wait_for_each_other(root):
    clip = put_clip(root, "a.wav")
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(lambda number: judge(root, clip, f"auditor {number}"), range(24)))
    assert sql(root / "catalog.db", "SELECT count(*) FROM verdicts") == [(24,)]


def test_awkward_ids_each_find_their_own_clip(root):
    videos = ["-o9xKq3LmZ0", "12345678e10", "a_cDeFgHiJk", "A_cDeFgHiJk", "a%cDeFgHiJk"]
    made = [put_clip(root, video, key=f"youtube:{video}") for video in videos]
    with ProjectFolder(root).reading() as db:
        assert [find_clip(db, video) for video in videos] == [find_clip(db, clip.upper()) for clip in made] == made
        assert find_clip(db, "https://youtu.be/A_cDeFgHiJk") == made[3]


def test_a_file_name_is_found_as_any_system_spells_it_and_namesakes_need_their_folder(root, tmp_path):
    first, second = put_clip(root, "été.wav"), put_clip(root, "other.wav")
    with ProjectFolder(root).writing() as db:
        assert find_clip(db, "C:\\clips\\E\u0301te\u0301.WAV") == first
        remember_file(db, second, tmp_path / "fr" / "été.wav")
        assert find_clip(db, "fr\\été.wav") == second
        with pytest.raises(CuratorError, match="could be any of"):
            find_clip(db, "été.wav")


def test_holds_follow_the_latest_successful_check(root, cli):
    clip = put_clip(root, "a.wav")
    judge(root, clip, "a"), judge(root, clip, "b")

    def after(license, available=True):
        with ProjectFolder(root).writing() as db:
            source = get_clip(db, clip).source_id
            record_evidence(db, source, method="api", license=license, basis="test", available=available)
            return get_clip(db, clip).state, get_clip(db, clip).license

    held, accepted = ("held", "CC-BY-4.0"), ("accepted", "CC-BY-4.0")
    assert "not held" in cli("admit", "a.wav", "--reason", "none", status=1).err
    assert after(None) == accepted
    assert after("YouTube-Standard") == after(None) == held
    assert cli("query", "held", "--json").json()["reason"] == "the licence changed to YouTube-Standard"
    cli("admit", "a.wav", "--reason", "CC BY is irrevocable")
    assert after("YouTube-Standard") == accepted
    assert after(None, available=False) == held
    assert after("CC-BY") == accepted


def test_a_backup_holds_what_was_committed_while_another_writes(root, cli, tmp_path):
    judge(root, put_clip(root, "a.wav"), "a")
    with ProjectFolder(root).writing() as db:
        db.exec_driver_sql("DELETE FROM verdicts")
        backup = cli("backup").out.strip()
    assert sql(backup, "SELECT count(*) FROM verdicts") == [(1,)]
    assert "already exists" in cli("backup", root / "catalog.db", status=1).err
