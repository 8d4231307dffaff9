"""Every loader reads a moved release's utterances, each with its own samples and text."""

import json
import re
import shutil
import tarfile
from pathlib import Path

import numpy as np
import pytest
from praatio import textgrid

import curator as api
from curator.audio import wav
from curator.errors import CuratorError
from curator.project import ProjectFolder
from curator.release.schema import FORMATS
from curator.rules.spans import RATE
from tests.release.corpora import files_holding, manifest, put_transcripts, rows_of, samples_of, untidy
from tests.support import edit_settings, noise

SPLITS = {"train": "train", "dev": "validation", "test": "test"}
TEXT = 'Zoé dit "=1+1",\nencore <b>\x1b'
MODEL = "someone/whisper-test"


@pytest.fixture(scope="module")
def project(curator, tmp_path_factory):
    """Three people, of whom only Una has transcripts, so that two splits have none."""
    root = tmp_path_factory.mktemp("utterances") / "project"
    curator("init", root)
    edit_settings(root, "min_seconds = 120", "min_seconds = 2")
    whisper = [(2.5, 20), (20.4, 39), (45.33, 46.27), (48.5, 49.5)]
    put_transcripts(
        root, untidy(root, "una.wav", "Una", 50, [(0, 2, "music"), (40, 45, "voiced")], whisper=whisper), TEXT, MODEL
    )
    for person in ("Bo", "Cy"):
        untidy(root, f"{person}.wav", person, 8, [(3, 4, "no_speech")])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("curator.release.formats.datasets.PER_ARCHIVE", 3)
        curator("-C", root, "export", "all", *(f"--format={name}" for name in FORMATS))
    curator("-C", root, "export", "plain")
    return root


@pytest.fixture(scope="module")
def moved(project, tmp_path_factory):
    return shutil.copytree(project / "releases", tmp_path_factory.mktemp("moved") / "else where") / "all"


@pytest.fixture
def datasets(monkeypatch, tmp_path):
    module = pytest.importorskip("datasets")
    monkeypatch.setattr(module.config, "HF_HUB_OFFLINE", True)
    monkeypatch.setattr(module.config, "HF_DATASETS_CACHE", tmp_path / "cache")
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    return module


def listed(release, split=None):
    rows = map(json.loads, (release / "utterances.jsonl").read_text().splitlines())
    return [row for row in rows if split in (None, row["split"])]


def assert_sound(release, row, audio):
    expected = samples_of(release / row["path"])[round(row["start"] * RATE) : round(row["end"] * RATE)]
    assert len(audio) == round((row["end"] - row["start"]) * RATE)
    assert np.array_equal(np.asarray(audio) * 32_768, expected)


def test_utterances_are_cut_at_pauses_and_their_text_is_labelled(moved):
    starts = {row["path"]: row["start"] for row in rows_of(moved, "una.wav")}
    hers = [row for row in listed(moved) if row["path"] in starts]
    edges = [starts[row["path"]] + row[edge] for row in hers for edge in ("start", "end")]
    assert edges == pytest.approx([2.5, 20, 20.4, 39, 45.33, 46.27, 48.5, 49.5], abs=0.35)
    assert {(row["text"], row["machine_made"], row["model"], row["confidence"]) for row in listed(moved)} == {
        (TEXT, True, MODEL, 0.75),
        (None, None, None, None),
    }
    for name in ("README.md", "DATASHEET.md"):
        assert f"**The transcripts are machine-made**, by {MODEL}" in (moved / name).read_text("utf-8")


def test_the_python_reader(moved):
    release = api.Release(str(moved))
    for split in SPLITS:
        for utterance, row in zip(release.utterances(split=split), listed(moved, split), strict=True):
            assert_sound(moved, row, utterance.audio())
            assert (utterance.text, utterance.person, utterance.language) == (row["text"], row["person"], "en")
    with pytest.raises(CuratorError, match="The splits are train, dev, test"):
        release.utterances(split="validation")


def test_the_reader_cuts_a_release_that_lists_no_utterances(tmp_path):
    with tarfile.open(Path(__file__).with_name("format-1.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="data")
    rows = [row | {"whisper": [[0.1, 0.4]]} for row in manifest(tmp_path / "1.0")]
    (tmp_path / "1.0/manifest.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    assert [len(each.audio()) for each in api.Release(tmp_path / "1.0").utterances()] == [RATE // 2] * 3


def test_hugging_face_datasets(moved, datasets):
    corpus = datasets.load_dataset(str(moved), "utterances")
    for split, name in SPLITS.items():
        for loaded, row in zip(corpus[name].sort("id"), listed(moved, split), strict=True):
            assert_sound(moved, row, loaded["audio"].get_all_samples().data[0])
            assert all(loaded[key] == row[key] for key in ("id", "text", "model", "confidence", "machine_made"))
    for wavs in (datasets.load_dataset(str(moved)), datasets.load_dataset("audiofolder", data_dir=str(moved))):
        assert sum(map(len, wavs.values())) == len(manifest(moved))


@pytest.mark.parametrize("version", ["all", "plain"])
def test_the_code_in_the_card_runs(moved, datasets, monkeypatch, version):
    monkeypatch.chdir(release := moved.with_name(version))
    names = {}
    for code in re.findall(r"(?s)```python\n(.*?)```", Path("README.md").read_text("utf-8")):
        exec(code, names)
    rows = listed(release, "train")
    assert {each["id"]: each["text"] for each in names["utterances"]} == {row["id"]: row["text"] for row in rows}
    if version == "plain":
        assert_sound(release, rows[-1], names["utterances"][-1]["audio"])
    else:
        assert len(list(names["cuts"])) == len(rows)


@pytest.mark.parametrize("split", SPLITS)
def test_lhotse_and_kaldi(moved, monkeypatch, split):
    lhotse = pytest.importorskip("lhotse")
    monkeypatch.chdir(moved)
    own = [lhotse.load_manifest(f"lhotse/{name}_{split}.jsonl") for name in ("recordings", "utterances")]
    kaldi = lhotse.load_kaldi_data_dir(f"kaldi/{split}", RATE)[:2]
    for recordings, supervisions in (own, kaldi):
        lhotse.validate_recordings_and_supervisions(recordings, supervisions, read_data=True)
        cuts = lhotse.CutSet.from_manifests(recordings, supervisions).trim_to_supervisions()
        for cut, row in zip(cuts, listed(moved, split), strict=True):
            assert_sound(moved, row, cut.load_audio()[0])
            (said,) = cut.supervisions
            assert (said.speaker, said.language, bool(said.text)) == (row["person"], "en", bool(row["text"]))
    assert {each.custom.get("model") for each in own[1]} == {row["model"] for row in listed(moved, split)}


def test_kaldis_files_are_sorted_and_its_text_is_one_line_with_a_label(moved):
    for path in moved.glob("kaldi/*/*"):
        assert path.read_bytes().splitlines() == sorted(path.read_bytes().splitlines())
    assert (moved / "kaldi/train/text").read_text("utf-8").count('Zoé dit "=1+1", encore <b>\ufffd\n') == 4
    assert (moved / "kaldi/train/utt2model").read_text().count(f" machine-made {MODEL}\n") == 4


def test_textgrids(moved):
    for entry in manifest(moved):
        grid = textgrid.openTextgrid(moved / "textgrids" / entry["path"].replace(".wav", ".TextGrid"), False)
        rows = [row for row in listed(moved) if row["path"] == entry["path"]]
        assert [*map(tuple, grid.getTier("utterance").entries)] == [(it["start"], it["end"], it["id"]) for it in rows]
        assert grid.maxTimestamp == entry["seconds"]
        if rows[0]["text"]:
            assert grid.getTier(f"text (machine-made by {MODEL})").entries[0].label.startswith('Zoé dit "=1+1", ')


def test_croissant(moved):
    records = pytest.importorskip("mlcroissant").Dataset(moved / "croissant.json").records("utterances")
    found = [(each["utterances/end"], each["utterances/text"]) for each in records]
    assert found == [(row["end"], row["text"] and row["text"].encode()) for row in listed(moved)]


def test_a_withdrawal_takes_her_sound_and_words_out_of_every_format(project, curator, tmp_path):
    root = shutil.copytree(project, tmp_path / "project")
    release = root / "releases/all"
    clip, sound = rows_of(release, "una.wav")[0]["clip"], noise(50, "una.wav")[5 * RATE :][:16].tobytes()
    assert release / "utterances/train-0000.zip" in files_holding(release, sound)
    curator("-C", root, "withdraw", "Una", "--yes")
    assert not files_holding(root, sound) and not files_holding(root, b"=1+1")
    assert {path.name for path in files_holding(release, clip.encode())} == {"DATASHEET.md", "release.json"}
    assert len(listed(release)) == 4 and "This release has no transcripts" in (release / "DATASHEET.md").read_text(
        "utf-8"
    )
    curator("verify", release)


def test_a_rebuilt_release_has_the_utterances_in_every_format(project, moved, curator, tmp_path):
    root = shutil.copytree(project, tmp_path / "project")
    curator("-C", root, "export", "ids", "--no-audio", *(f"--format={name}" for name in FORMATS))
    with pytest.raises(CuratorError, match="curator rebuild"):
        api.Release(root / "releases/ids").utterances()[0].audio()
    for name, seconds in (("una.wav", 50), ("Bo.wav", 8), ("Cy.wav", 8)):
        wav.write_blocks(tmp_path / name, [noise(seconds, name)])
    curator("-C", root, "rebuild", "ids", tmp_path / "out")
    curator("verify", tmp_path / "out")
    for name in ("utterances.jsonl", "purity.jsonl", "utterances/dev-0000.zip", "kaldi/dev/segments"):
        assert (tmp_path / "out" / name).read_bytes() == (moved / name).read_bytes()


def test_export_transcribes_just_what_ships_and_stops_if_it_cannot(project, curator, tmp_path, monkeypatch):
    root = shutil.copytree(project, tmp_path / "project")
    edit_settings(root, "# max_minutes_a_person = 20", "max_minutes_a_person = 0.05")
    monkeypatch.setenv("CURATOR_TRANSCRIPT_MODEL", str(tmp_path))
    curator("-C", root, "export", "capped", "--transcripts", status=1)
    assert {path.name for path in (root / "releases").iterdir()} == {"all", "plain"}

    monkeypatch.setenv("CURATOR_TRANSCRIPT_MODEL", "tiny")
    curator("-C", root, "export", "capped", "--transcripts")
    with ProjectFolder(root).reading() as db:
        tried = db.exec_driver_sql("SELECT clip_id, start, end FROM transcripts WHERE model LIKE '%tiny'").all()
    rows = listed(root / "releases/capped")
    assert rows and {row["id"] for row in rows} == {f"{clip}-{start:010}-{end:010}" for clip, start, end in tried}
    assert TEXT not in {row["text"] for row in rows}
