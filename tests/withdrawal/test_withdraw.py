import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from baseline.cache import Cache
from curator.audio import wav
from tests.release.corpora import accept, files_holding, manifest, rows_of
from tests.support import noise, put_clip

NAME = "Emma Finch"
HER_AUDIO = noise(6, "en2.wav")


def traces_in(root):
    sounds = HER_AUDIO[40_000:40_016], HER_AUDIO[:16], noise(3, "take.wav")[:16]
    needles = [NAME.encode(), NAME.lower().encode(), b"en2.wav", *(sound.tobytes() for sound in sounds)]
    return {path.relative_to(root).as_posix() for needle in needles for path in files_holding(root, needle)}


def test_without_yes_it_only_shows_what_would_go(release, root, cli):
    before = traces_in(root)
    preview = cli("withdraw", NAME)
    assert "(en2.wav)" in preview.out
    assert str(release) in preview.out
    assert "Nothing was deleted" in preview.err
    assert traces_in(root) == before
    cli("export", "1.1", "--dry-run")


def test_nothing_in_the_project_holds_her_audio_or_her_name(release, root, cli, curator, tmp_path):
    hers, other = rows_of(release, "en2.wav"), rows_of(release, "en0.wav")[0]
    cli("export", "1.1", "--format", "lhotse", "--format", "audformat")
    cli("export", "ids", "--no-audio")
    cli("backup")
    cli("backup", root / "by-hand.sqlite")
    (root / "mine").mkdir()
    inside, outside = root / "mine/take.wav", tmp_path / "other-take.wav"
    for path in (inside, outside):
        wav.write_blocks(path, [noise(3, path.name)])
    cli("add", inside, outside, "--language", "en", "--license", "CC0", "--person", NAME)
    cli("auditors", "add", "cleo")
    cli("packet", "--for", "cleo", root / "for-cleo.packet")
    cache = Cache(root / "cache")
    for row in (hers[1], other):
        cache.of_wav(row["sha256"]).mkdir(parents=True)
    cache.register("model", [hers[0]["sha256"], other["sha256"]])
    (release / "scores/run").mkdir(parents=True)
    old = json.loads((release / "release.json").read_text())["manifest_sha256"]
    assert {"catalog.db", "by-hand.sqlite", "releases/ids/manifest.jsonl"} <= traces_in(root)

    done = cli("withdraw", hers[0]["person"], "--yes")

    assert not traces_in(root)
    assert not (root / "for-cleo.packet").exists()
    assert (inside.exists(), outside.exists()) == (False, True)
    assert f"{outside}, which you added" in done.out.partition("Out of reach")[2]
    assert [path.name for path in cache.folder.glob("*/*")] == [other["sha256"]]
    assert "withdrawn" in (release / "scores/run/TAINTED.md").read_text()
    for version in ("1.0", "1.1", "ids"):
        assert f"a withdrawal removed 1 clip; the manifest's hash went from {old}" in cli("verify", version).out
        assert len(manifest(release.with_name(version))) == 8
    import audformat

    assert len(audformat.Database.load(str(release.with_name("1.1"))).files) == 8
    for backup in (root / "by-hand.sqlite", *root.glob("backups/*.db")):
        with closing(sqlite3.connect(backup)) as db:
            assert db.execute("SELECT count(*) FROM verdicts").fetchone() == (14,)
    assert "already been withdrawn" in cli("withdraw", NAME, "--yes").err


def test_she_cannot_be_added_again_by_name_or_by_sound(release, cli, tmp_path):
    cli("withdraw", NAME, "--yes")
    fresh, quieter = tmp_path / "fresh.wav", tmp_path / "quieter.wav"
    wav.write_blocks(fresh, [noise(3, "fresh")])
    wav.write_blocks(quieter, [HER_AUDIO // 2])
    options = ["--language", "en", "--license", "CC0", "--person"]
    assert "withdrawn" in cli("add", fresh, *options, "emma finch ", status=1).err
    assert "withdrawn" in cli("add", quieter, *options, "Someone Else", status=1).err


@pytest.mark.parametrize("keep", [False, True])
def test_another_persons_copy_of_her_recording_goes_too_unless_it_is_spared(screened, cli, keep):
    copy = put_clip(screened, "copy.wav", person="Reuploader", samples=HER_AUDIO // 2)
    own = accept(screened, "own.wav", "en", "Reuploader")
    assert f"--keep {copy}" in cli("withdraw", NAME).out
    cli("withdraw", NAME, "--yes", *["--keep", "copy.wav"] * keep)
    left = {clip["id"] for clip in cli("list", "--json").json_lines()}
    assert (own in left, copy in left) == (True, keep)


def test_an_interrupted_withdrawal_blocks_export_and_is_finished_by_the_next(release, root, cli, monkeypatch):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr("curator.release.layout.write_checksums", interrupt)
        cli("withdraw", NAME, "--yes", status=130)
    assert "was interrupted" in cli("export", "1.1", status=1).err
    cli("withdraw", NAME, "--yes")
    assert not traces_in(root)
    assert cli("verify", release).out.count("a withdrawal removed") == 1


def test_a_withdrawal_does_not_make_a_damaged_release_pass(release, cli):
    (release / "baseline/chunks.py").write_text("")
    cli("withdraw", NAME, "--yes")
    assert "baseline/chunks.py has changed" in cli("verify", release, status=1).out


def test_features_of_a_release_that_was_moved_away_and_a_table_that_names_her_are_found(release, root, cli, tmp_path):
    features = Cache(root / "cache").of_wav(rows_of(release, "en2.wav")[0]["sha256"])
    features.mkdir(parents=True)
    shutil.move(release, tmp_path / "published")
    (root / "my-list.csv").write_text(f"person\n{NAME}\n")
    report = cli("withdraw", NAME, "--yes").out
    assert not features.exists()
    assert "any copy of release 1.0" in report
    assert f"Still holds their name: {root / 'my-list.csv'}" in report


def test_the_last_person_of_a_split_can_withdraw(release, cli):
    for person in {row["person"] for row in manifest(release) if row["split"] == "test"}:
        cli("withdraw", person, "--yes")
    assert "Notice: en has no audio in test" in cli("verify", release).out


def test_her_audio_goes_even_from_a_release_that_cannot_be_read(release, root, cli):
    (release / "release.json").write_text("{")
    report = cli("withdraw", NAME, "--yes").out
    assert not files_holding(root, HER_AUDIO[:16].tobytes())
    assert f"Still holds their name: {release / 'manifest.jsonl'}" in report


def test_an_older_copy_of_the_release_cannot_be_rebuilt_with_her_in_it(release, cli, tmp_path):
    published = shutil.copytree(release, tmp_path / "published")
    wav.write_blocks(tmp_path / "en2.wav", [HER_AUDIO])
    cli("withdraw", NAME, "--yes")
    results = cli("rebuild", published, tmp_path / "out", "--sources", tmp_path / "en2.wav", "--json", status=1)
    assert {row["cause"] for row in results.json_lines() if row["name"] == "en2.wav"} == {"Its speaker has withdrawn."}
