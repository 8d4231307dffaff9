import os
import shutil
import subprocess
import sys
import unicodedata

import pytest

from curator.audio.fingerprint import fingerprint_wav
from curator.catalog import tombstones
from curator.files import sha256_of
from curator.intake import local
from curator.intake.add import add
from curator.project import ProjectFolder
from curator.rules import names
from tests.intake.recordings import (
    STATED,
    audio_folder,
    cut,
    encode,
    recording,
    speechlike,
    stated,
    stored_clips,
    write_wav,
)
from tests.support import CURATOR, judge, noise


@pytest.fixture
def ana(tmp_path):
    return recording(tmp_path / "ana.wav")


@pytest.fixture
def table(tmp_path):
    def table(*lines):
        (tmp_path / "clips.csv").write_text("\n".join(lines), "utf-8")
        return tmp_path / "clips.csv"

    return table


def test_adding_twice_changes_nothing(cli, root, ana):
    assert "1 new" in cli("add", ana, *STATED).out
    before = (root / "catalog.db").read_bytes(), audio_folder(root)
    again = cli("add", ana, ana, "--language", "French", "--licence", "cc-by", "--person", "ana ")
    assert "0 new, 2 already there" in again.out
    assert ((root / "catalog.db").read_bytes(), audio_folder(root)) == before


def test_one_file_under_two_names_is_one_clip(cli, root, ana, tmp_path):
    run = cli("add", ana, shutil.copy(ana, tmp_path / "copy.wav"), *STATED)
    assert "the same file as ana.wav" in run.err
    assert list(stored_clips(root)) == ["ana.wav"]


def test_what_was_missing_is_pointed_out_and_filled_in_later(cli, root, ana):
    first = cli("add", ana, "--language", "fr").err
    assert "no licence" in first and "no person" in first
    cli("add", ana, "--language", "fr", "--license", "CC BY", "--creator", "A studio")
    run = cli("add", ana, *STATED)
    assert "person is now `Ana`, not `A studio`; license is now `CC-BY-4.0`" in run.err
    assert "can't ship" not in run.err
    clip = stored_clips(root)["ana.wav"]
    assert (clip.license, clip.person) == ("CC-BY-4.0", names.person_id("name:ana"))


def test_a_closed_licence_is_kept_and_pointed_out(cli, root, ana):
    assert "`CC-BY-NC-4.0` will be kept but can't ship" in cli("add", ana, *stated("--license", "cc by-nc 4.0")).err
    assert stored_clips(root)["ana.wav"].state == "pending"


@pytest.mark.parametrize(("option", "value"), [("--language", "en"), ("--license", "CC0"), ("--person", "Bea")])
def test_a_conflict_is_refused_unless_it_is_a_correction(cli, root, ana, option, value):
    cli("add", ana, *STATED)
    before = (root / "catalog.db").read_bytes()
    assert "--correct" in cli("add", ana, *stated(option, value), status=1).err
    assert (root / "catalog.db").read_bytes() == before
    assert f"{option[2:]} is now `{value}" in cli("add", ana, *stated(option, value), "--correct").err
    assert "1 already there" in cli("add", ana, *stated(option, value)).out


@pytest.mark.parametrize("harm", [os.remove, cut, lambda path: path.write_bytes(path.read_bytes()[:-2] + b"zz")])
def test_a_lost_working_copy_is_restored_with_its_verdicts(cli, root, ana, harm):
    cli("add", ana, *STATED)
    clip, before = stored_clips(root)["ana.wav"], audio_folder(root)
    for auditor in "ab":
        judge(root, clip.id, auditor)
    harm(root / "audio" / f"{clip.id}.wav")
    assert "1 restored" in cli("add", ana, *STATED).out
    assert (audio_folder(root), stored_clips(root)["ana.wav"].state) == (before, "accepted")


def test_a_bad_file_does_not_end_the_batch(cli, root, ana, tmp_path):
    run = cli("add", tmp_path / "absent.wav", tmp_path / ("x" * 300), ana, *STATED, status=1)
    assert "absent.wav: There is no such file" in run.err
    assert list(stored_clips(root)) == ["ana.wav"]


def test_a_folder_gives_its_recordings_but_not_hidden_files_or_the_projects_own(cli, root, ana, tmp_path):
    recording(tmp_path / "deep" / "er" / "B.WAV")
    recording(tmp_path / "._ana.wav")
    (tmp_path / "cover.jpg").touch()
    cli("add", tmp_path, *STATED)
    assert "0 new, 2 already there" in cli("add", tmp_path, *STATED).out
    assert list(stored_clips(root)) == ["ana.wav", "B.WAV"]


def test_a_file_needs_a_language_of_the_project(cli, ana):
    assert "--language" in cli("add", ana, status=1).err
    assert "not one of this project's languages" in cli("add", ana, "--language", "Klingon", status=1).err


def test_an_option_that_is_not_text_is_refused(cli, ana):
    assert "--title is not valid text" in cli("add", ana, *STATED, "--title", "caf\udce9", status=1).err


def test_a_table_as_a_spreadsheet_saves_it(cli, root, tmp_path):
    recording(tmp_path / "Été.wav")
    lines = ["My clips;;;", ";;;", "File;Language;Licence;Speaker;Title", "Été.wav;French;CC BY 4.0;Zoé;'=pluie", ";;;"]
    (tmp_path / "clips.csv").write_bytes("\r\n".join(lines).encode("utf-8-sig"))
    cli("add", tmp_path / "clips.csv")
    (clip,) = stored_clips(root).values()
    assert (clip.language, clip.license, clip.title) == ("fr", "CC-BY-4.0", "=pluie")
    assert clip.person == names.person_id("name:zoé")


def test_a_table_finds_a_file_as_any_system_spells_it(cli, root, table, tmp_path):
    path = recording(tmp_path / "in" / unicodedata.normalize("NFD", "Été 1.wav"))
    spellings = ["in/Été 1.wav", r".\IN\été 1.WAV", r"C:\Users\ana\in\Été 1.wav", path.as_uri(), path]
    run = cli("add", table("file,language,license", *(f"{spelling},fr,CC0" for spelling in spellings)))
    assert "1 new, 4 already there" in run.out


def test_options_fill_a_tables_empty_cells_and_placeholders_name_nobody(cli, root, ana, table, tmp_path):
    recording(tmp_path / "b.wav")
    cli(
        "add", table("file,language,person", "ana.wav,ja,unknown", "b.wav,,n/a"), "--language", "fr", "--license", "CC0"
    )
    stored = [(clip.language, clip.license, clip.person) for clip in stored_clips(root).values()]
    assert stored == [("ja", "CC0-1.0", None), ("fr", "CC0-1.0", None)]


def test_a_bad_table_changes_nothing_and_names_each_bad_line(cli, root, ana, table):
    run = cli(
        "add", table("file,language,license", "ana.wav,fr,CC0", "b.wav,xx,CC0", ",fr,CC0", "c.wav,,CC0"), status=1
    )
    assert all(cause in run.err for cause in ("line 3: `xx`", "line 4: it names neither", "line 5: it has no language"))
    assert not stored_clips(root) and not audio_folder(root)


def test_names_that_a_spreadsheet_turned_to_question_marks_are_refused(cli, ana, table):
    run = cli("add", table("file,language,license,person", "ana.wav,zh,CC0,??"), status=1)
    assert "line 2" in run.err and "CSV UTF-8" in run.err


def test_a_file_named_like_a_link_is_a_file(cli, root, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cli("add", recording(tmp_path / "www.rain.wav").name, *STATED)
    assert list(stored_clips(root)) == ["www.rain.wav"]


def test_two_commands_can_add_at_once(root, tmp_path):
    files = [recording(tmp_path / f"{number}.wav") for number in range(12)]
    runs = [subprocess.Popen([*CURATOR, "-C", root, "add", *part, *STATED]) for part in (files[:9], files[3:])]
    assert [run.wait() for run in runs] == [0, 0]
    assert len(stored_clips(root)) == len(audio_folder(root)) == 12


def add_tombstone(root, key, fingerprint=None):
    with ProjectFolder(root).writing() as db:
        tombstones.add_digests(db, {tombstones.digest(key): fingerprint})


@pytest.mark.parametrize("sign", ["name", "file", "audio", "video"])
def test_a_withdrawn_recording_is_refused(cli, root, ana, table, sign):
    keys = {
        "name": "name:ana",
        "file": f"file:{sha256_of(ana)}",
        "audio": sha256_of(ana),
        "video": "youtube:" + "v" * 11,
    }
    add_tombstone(root, keys[sign])
    run = cli("add", table("file,language,license,person,url", f"ana.wav,fr,CC0,ANA,youtu.be/{'v' * 11}"), status=1)
    assert "withdrawn" in run.err
    assert not stored_clips(root) and not audio_folder(root)


def test_a_reencoded_copy_of_a_withdrawn_recording_is_refused(cli, root, tmp_path):
    original = speechlike(tmp_path / "original.wav")
    add_tombstone(root, "anything", fingerprint_wav(original))
    copy = encode("-ss", 1.37, "-i", original, "-af", "volume=-6dB", "-b:a", "64k", tmp_path / "copy.mp3")
    run = cli("add", copy, speechlike(tmp_path / "other.wav"), *STATED, status=1)
    assert "copy.mp3: It is a copy of a recording whose speaker has withdrawn" in run.err
    assert list(stored_clips(root)) == ["other.wav"]


def test_linked_folders_are_followed_once_and_all_that_is_left_out_is_named(cli, root, tmp_path):
    for name in "corpus/a.wav", "elsewhere/b.wav", "corpus/.old/c.wav":
        recording(tmp_path / name)
    for name, target in {"disk": "../elsewhere", "loop": ".", "up": "..", "unmounted": "../absent"}.items():
        (tmp_path / "corpus" / name).symlink_to(target)
    said = cli("add", tmp_path / "corpus", *STATED).err
    assert sorted(stored_clips(root)) == ["a.wav", "b.wav"]
    assert all(named in said for named in (": .old.", ": loop, up.", ": unmounted."))


@pytest.mark.skipif(sys.platform != "linux", reason="other systems keep names as Unicode")
def test_a_name_that_is_not_utf8_is_added_like_any_other(cli, root, tmp_path):
    name = os.fsdecode("囁き.wav".encode("cp932"))
    write_wav(tmp_path / "in" / name, noise(3, "a"), rate=8_000)
    (tmp_path / "in" / f"{name}.mp3").write_text("no sound")
    assert "1 new, 1 failed" in cli("add", tmp_path / "in", *STATED, status=1).out
    assert "1 already there" in cli("add", tmp_path / "in" / name, *STATED).out


def test_what_is_there_of_a_cut_file_is_taken_on_request_and_can_be_restored(cli, root, tmp_path):
    path = cut(recording(tmp_path / "a.wav", 10))
    assert "add --partial" in cli("add", path, *STATED, status=1).err
    assert "taking what is there" in cli("add", path, *STATED, "--partial").err
    clip = stored_clips(root)["a.wav"]
    assert clip.seconds == pytest.approx(7, abs=0.01)
    (root / "audio" / f"{clip.id}.wav").unlink()
    assert "1 restored" in cli("add", path, *STATED).out
    assert stored_clips(root)["a.wav"].sha256 == clip.sha256


def test_the_use_case_prints_nothing_and_lists_its_failures(root, tmp_path, capfd):
    paths = recording(tmp_path / "a.wav"), tmp_path / "absent.wav"
    report = add(ProjectFolder(root), *paths, language="fr", license="CC BY-NC", person="Ana")
    assert report.clip_ids == {stored_clips(root)["a.wav"].id}
    assert [failure.name for failure in report.failures] == [str(paths[1])]
    assert capfd.readouterr() == ("", "")


def test_a_table_in_a_code_page_needs_its_name(cli, root, tmp_path):
    recording(tmp_path / "a.wav")
    (tmp_path / "t.csv").write_bytes("file,language,license,creator\r\na.wav,ja,CC0,山田\r\n".encode("cp932"))
    assert "--encoding" in cli("add", tmp_path / "t.csv", status=1).err
    cli("add", tmp_path / "t.csv", "--encoding", "cp932")
    assert stored_clips(root)["a.wav"].creator == "山田"


def test_a_broken_formula_is_no_person_and_no_credit(cli, root, tmp_path):
    recording(tmp_path / "a.wav")
    (tmp_path / "clips.csv").write_text("file,language,license,person\na.wav,fr,CC0,#REF!\n")
    assert "line 2: its person is the spreadsheet error #REF!" in cli("add", tmp_path / "clips.csv", status=1).err
    assert not stored_clips(root)


def test_a_large_batch_is_read_only_a_little_ahead_of_what_is_stored(root, tmp_path, monkeypatch):
    monkeypatch.setattr("curator.intake.local.core_count", lambda: 1)
    files = [recording(tmp_path / f"{number}.wav", 1) for number in range(2 * local.AHEAD_A_CORE + 3)]
    original, store = files[-1].read_bytes(), local._store
    files[-1].unlink()

    def store_and_put_the_last_back(*arguments):
        if not files[-1].exists():
            files[-1].write_bytes(original)
        return store(*arguments)

    monkeypatch.setattr(local, "_store", store_and_put_the_last_back)
    assert not add(ProjectFolder(root), *files, language="fr").failures
    assert list(stored_clips(root)) == [file.name for file in files]
