"""What a withdrawal must find: archives, packets, and copies that are made while it runs."""

import gzip
import os
import shutil
import sqlite3
import threading
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from baseline.cache import Cache
from curator.errors import CuratorError
from curator.people.changes import merge_people
from curator.project import BACKUP_LOCK, ProjectFolder
from curator.review.packets.packing import pack
from curator.withdrawal.stage import withdraw
from tests.release.corpora import files_holding, manifest, put_transcripts, rows_of, untidy
from tests.review.packets.support import clips_in_packet
from tests.support import edit_settings, put_clip, put_voice
from tests.withdrawal.test_withdraw import NAME, traces_in


def test_archives_of_a_release_go_and_others_are_left(release, root, cli):
    cli("export", "ids", "--no-audio")
    kinds = ("zip", "tar", "gztar", "bztar", "xztar")
    packed = [Path(shutil.make_archive(root / "ids", kind, root / "releases", "ids")) for kind in kinds]
    packed.append(Path(shutil.make_archive(root / "flat", "zip", release)).rename(root / "no-suffix"))
    unrelated = Path(shutil.make_archive(root / "code", "gztar", release / "baseline"))
    shown = cli("withdraw", NAME, "--yes").out
    assert all(f"the archive {path}" in shown and not path.exists() for path in packed)
    assert unrelated.exists() and str(unrelated) not in shown


@pytest.mark.parametrize("lost", ["the release", "its scores", "the end of a WAV"])
def test_an_archive_that_is_the_only_copy_of_something_goes_once_it_is_unpacked(release, root, cli, lost):
    (release / "scores/run").mkdir(parents=True)
    (release / "scores/run/scores.json").write_text("{}")
    others = [row for row in manifest(release) if row["name"] != "en2.wav"]
    archive = Path(shutil.make_archive(root / "old", "zip", release))
    cli("export", "1.1")
    if lost == "the end of a WAV":
        os.truncate(release / others[0]["path"], 1000)
    else:
        shutil.rmtree(release if lost == "the release" else release / "scores")
    assert "only copy" in cli("withdraw", NAME, "--yes", status=1).err
    shutil.unpack_archive(archive, root / "old")
    cli("withdraw", NAME, "--yes")
    assert not archive.exists() and not traces_in(root)
    assert manifest(root / "old") == others


def test_an_archive_with_other_things_in_it_is_named_and_fails_the_command_until_it_is_gone(release, root, cli):
    with zipfile.ZipFile(root / "mixed.zip", "w", zipfile.ZIP_DEFLATED) as mixed:
        mixed.write(release / rows_of(release, "en2.wav")[0]["path"], "take 1.wav")
        mixed.writestr("thesis.tex", "mine")
    (root / "old.db.gz").write_bytes(gzip.compress((root / "catalog.db").read_bytes()))
    (root / "more.7z").write_bytes(b"7z\xbc\xaf\x27\x1c")
    run = cli("withdraw", NAME, "--yes", status=1)
    assert "mixed.zip: It holds their audio" in run.err and "old.db.gz" in run.err
    assert "more.7z, which could not be searched" in run.out
    (root / "mixed.zip").unlink()
    assert "old.db.gz" in cli("withdraw", NAME, "--yes", status=1).err
    (root / "old.db.gz").unlink()
    cli("withdraw", NAME, "--yes")


def test_a_packet_goes_whether_zipped_unzipped_or_cut_short(screened, cli):
    clip = put_clip(screened, "new.wav", person=NAME, title="Her title")
    cli("packet", "--for", "ana", screened / "ana.zip")
    shutil.unpack_archive(screened / "ana.zip", screened / "open")
    (screened / "half.zip").write_bytes((screened / "ana.zip").read_bytes()[:-100])
    assert "the packet ana.zip, which went to ana" in cli("withdraw", NAME, "--yes").out
    assert not [*screened.glob("*.zip"), *screened.rglob(f"{clip}*"), *screened.rglob("packet.js")]


def test_a_packet_of_the_first_format_goes(root, cli, monkeypatch):
    packet = Path(shutil.copy(Path(__file__).parents[1] / "review/format_1/ben.packet", root))
    monkeypatch.setattr("curator.rules.names.clip_id", lambda _: min(clips_in_packet(packet)))
    put_clip(root, "hers.wav", person=NAME)
    cli("withdraw", NAME, "--yes")
    assert not packet.exists()


def test_the_copies_of_settings_that_name_them_go(root, cli):
    put_clip(root, "hers.wav", person=NAME)
    edit_settings(root, "seed = 0", f"seed = 0  # ask {NAME} for more")
    cli("backup")
    named = [line for line in cli("withdraw", NAME, "--yes").out.splitlines() if "Still holds" in line]
    assert named == [f"Still holds their name: {root.resolve() / 'curator.toml'}"]


def test_what_is_brought_into_the_project_later_goes_when_it_is_run_again(release, root, cli, tmp_path):
    elsewhere = shutil.copytree(root, tmp_path / "elsewhere")
    cli("withdraw", NAME, "--yes")
    shutil.copy(elsewhere / "catalog.db", root / "from-laptop.db")
    shutil.copytree(elsewhere / "releases/1.0", root / "published")
    shutil.make_archive(root / "upload", "tar", elsewhere / "releases/1.0")
    assert "upload.tar" in cli("withdraw", NAME).out
    assert (root / "upload.tar").exists()
    cli("withdraw", NAME, "--yes")
    assert not traces_in(root)
    assert manifest(root / "published") == manifest(release)


def test_a_backup_and_a_packet_made_during_the_question_are_found(screened):
    project = ProjectFolder(screened)
    put_clip(screened, "new.wav", person=NAME)

    def meanwhile():
        pack(project, screened / "ana.zip", "ana")
        return bool(project.copy_catalog())

    withdraw(project, NAME, ask=meanwhile)
    assert not traces_in(screened) and not (screened / "ana.zip").exists()


def test_a_backup_that_is_under_way_is_waited_for(screened):
    project, finding = ProjectFolder(screened), threading.Event()
    withdrawing = threading.Thread(target=withdraw, args=(project, NAME), kwargs={"show": lambda _: finding.set()})
    with project.in_turn(BACKUP_LOCK):
        withdrawing.start()
        assert not finding.wait(0.5)
        project.catalog.copy_to(screened / "slow.db")
    withdrawing.join()
    assert not traces_in(screened)


def test_someone_merged_in_during_the_question_is_not_deleted_unseen(screened):
    project, before = ProjectFolder(screened), traces_in(screened)
    with pytest.raises(CuratorError, match="changed while you were asked"):
        withdraw(project, NAME, ask=lambda: bool(merge_people(project, NAME, ["Elsa Reed"])))
    assert traces_in(screened) >= before and not project.withdrawn.exists()


def test_it_refuses_beside_a_baseline_run(release, root, cli, monkeypatch):
    from baseline import run

    monkeypatch.setattr(run, "read_release", lambda _: pytest.fail(cli("withdraw", NAME, "--yes", status=1).err))
    with pytest.raises(pytest.fail.Exception, match="A baseline is running"):
        run.run(release, None, None)
    assert rows_of(release, "en2.wav")
    with Cache(root / "another-cache").in_use():
        cli("withdraw", NAME, "--yes")


def test_her_voice_print_and_transcripts_go_from_every_backup_and_her_like_is_named(screened, cli):
    clips = {clip["name"]: clip for clip in cli("list", "--json").json_lines()}
    hers = untidy(screened, "long.wav", NAME, 8, [])
    for clip in (hers, clips["en2.wav"]["id"], clips["fr0.wav"]["id"]):
        put_voice(screened, clip, "one voice")
    put_transcripts(screened, hers, "what she said", "a model")
    for number in range(3):
        cli("people", "add", f"Extra {number}")
    assert len(files_holding(screened, b"what she said")) > 3
    shown = cli("withdraw", NAME, "--yes").out
    assert f"{clips['fr0.wav']['person']} (Fanny Roux), who sounds like them" in shown
    for path in (screened / "catalog.db", *screened.glob("backups/*.db")):
        with closing(sqlite3.connect(path)) as db:
            assert db.execute("SELECT clip_id FROM voice_prints").fetchall() in ([], [(clips["fr0.wav"]["id"],)])
        assert not any(trace.encode() in path.read_bytes() for trace in ("what she said", hers, clips["en2.wav"]["id"]))
