import shutil
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from tests.release.corpora import accept, manifest, samples_of
from tests.support import edit_settings

SPLITS = ("train", "dev", "test")


@pytest.fixture(scope="module")
def moved(screened_template, curator, tmp_path_factory):
    """A release with every format, moved out of its project, with scores, and a language that YAML reads as false."""
    folder = tmp_path_factory.mktemp("loaders")
    root = shutil.copytree(screened_template, folder / "project")
    edit_settings(root, "[languages.zh]", "[languages.no]\n[languages.zh]")
    edit_settings(root, '"Whispered speech corpus"', '"Whispers: #1 \\"é\\" 🌙"')
    for person in ("Nora", "Nina", "Noor"):
        accept(root, f"{person}.wav", "no", person, license="CC0-1.0")
    curator("-C", root, "export", "1.0", "--format", "lhotse", "--format", "audformat")
    release = (root / "releases/1.0").rename(folder / "moved")
    shutil.rmtree(root)
    (release / "scores/run/predictions").mkdir(parents=True)
    (release / "scores/run/predictions/cnn-test.csv").write_text("path,language\n")
    return release


def expected(release, split):
    rows = [row for row in manifest(release) if row["split"] == split]
    return Counter((row["language"], row["person"], round(row["seconds"] * 16_000)) for row in rows)


@pytest.mark.parametrize("by_card", [False, True])
def test_hugging_face_datasets(moved, tmp_path, monkeypatch, by_card):
    datasets = pytest.importorskip("datasets")
    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", True)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    source = {"path": str(moved)} if by_card else {"path": "audiofolder", "data_dir": str(moved)}
    corpus = datasets.load_dataset(**source, cache_dir=str(tmp_path))
    assert set(corpus) == {"train", "validation", "test"}
    for split, name in zip(SPLITS, ("train", "validation", "test"), strict=True):
        decoded = [(row, row["audio"].get_all_samples()) for row in corpus[name]]
        assert {audio.sample_rate for _, audio in decoded} == {16_000}
        found = Counter((row["language"], row["person"], audio.data.shape[1]) for row, audio in decoded)
        assert found == expected(moved, split)


def test_the_dataset_card_keeps_its_text(moved):
    from huggingface_hub import DatasetCard

    card = DatasetCard.load(moved / "README.md").data
    assert (card.pretty_name, card.language) == ('Whispers: #1 "é" 🌙 1.0', ["en", "fr", "no"])
    assert card.license == ["cc-by-4.0", "cc0-1.0"]


def test_lhotse(moved):
    lhotse = pytest.importorskip("lhotse")
    for split in SPLITS:
        recordings = lhotse.load_manifest(moved / f"lhotse/recordings_{split}.jsonl").with_path_prefix(moved)
        supervisions = lhotse.load_manifest(moved / f"lhotse/supervisions_{split}.jsonl")
        lhotse.validate_recordings_and_supervisions(recordings, supervisions, read_data=True)
        found = Counter()
        for each in supervisions:
            audio = recordings[each.recording_id].load_audio()[0]
            assert np.array_equal(audio * 32_768, samples_of(moved / split / f"{each.id}.wav"))
            found[each.language, each.speaker, len(audio)] += 1
        assert found == expected(moved, split)


def test_audformat(moved):
    import audformat

    database = audformat.Database.load(str(moved))
    assert database.is_portable
    assert database.languages == ["eng", "fra", "nor"]
    for split in SPLITS:
        found = Counter()
        for (file, start, end), row in database[split].get().iterrows():
            assert database.files_duration([file]).iloc[0] == end - start
            found[row.language, row.person, round(end.total_seconds() * 16_000)] += 1
        assert found == expected(moved, split)


def test_croissant(moved):
    mlcroissant = pytest.importorskip("mlcroissant")
    dataset = mlcroissant.Dataset(moved / "croissant.json")
    assert not dataset.metadata.issues.errors
    records = list(dataset.records("wavs"))
    for key in ("path", "language", "person", "split"):
        assert [record[f"wavs/{key}"].decode() for record in records] == [row[key] for row in manifest(moved)]
    assert [record["wavs/seconds"] for record in records] == [row["seconds"] for row in manifest(moved)]


def test_the_release_carries_the_runner_as_it_is(moved):
    import baseline

    installed = Path(baseline.__file__).parent
    for name in ("requirements.txt", "__main__.py", "smile/mfcc13_d_dd.conf"):
        assert (moved / "baseline" / name).read_bytes() == (installed / name).read_bytes()
