import csv

import numpy as np
import onnxruntime
import pytest
import torch
from click.testing import CliRunner

from curator.audio.spectrum import STEP, spectrogram
from curator.rules.spans import RATE
from curator.screening import detector
from tests.screening.sounds import hiss, saved, tune, voiced
from training import features, fit, recordings, scenes, stems, voices
from training.__main__ import main


def write_table(path, rows):
    with path.open("w", newline="") as table:
        writer = csv.DictWriter(table, rows[0])
        writer.writeheader()
        writer.writerows(rows)


def test_training_reads_only_open_rows_and_writes_weights_that_run(tmp_path, monkeypatch):
    rows = [
        {"path": "absent.wav", "kind": "speech", "open": "no"},
        {"path": "absent.wav", "kind": "whisper", "open": "yes"},
    ]
    for kind, samples in {"speech": voiced(10), "sound": hiss(5), "music": tune(10)}.items():
        rows += [
            {"path": saved(tmp_path / f"{kind}{n}.wav", samples).name, "kind": kind, "open": "yes"} for n in (0, 1)
        ]
    write_table(tmp_path / "manifest.csv", rows)
    (tmp_path / "voices").mkdir()
    languages = [saved(tmp_path / "voices" / f"{language}.wav", voiced(10)).name for language in ("en", "fr")]
    write_table(tmp_path / "voices/index.csv", [{"path": name, "start": 1, "end": 6} for name in languages])
    monkeypatch.setattr(stems, "SHARD", dict.fromkeys(stems.SHARD, 1))
    monkeypatch.setattr(scenes, "VARIETY", 4)
    monkeypatch.setattr(fit, "SCORED_BATCHES", 1)
    options = ["--out", tmp_path / "new.onnx", "--work", tmp_path / "work", "--shards", 1, "--updates", 2, "--batch", 2]
    assert CliRunner().invoke(main, list(map(str, [tmp_path, *options])), catch_exceptions=False).exit_code == 0

    inputs = {"coarse": np.ones((1, 320, 320), "f4"), "fine": np.ones((1, 40, 640), "f4")}
    (probabilities,) = onnxruntime.InferenceSession(tmp_path / "new.onnx").run(None, inputs)
    assert probabilities.shape == (1, 40, 3)
    assert ((probabilities >= 0) & (probabilities <= 1)).all()
    assert (tmp_path / "new.onnx").stat().st_size == pytest.approx(detector.WEIGHTS.stat().st_size, rel=0.02)


def test_changed_recordings_get_new_stems(tmp_path):
    rows = [{"path": saved(tmp_path / "a.wav", hiss(1)).name, "kind": "sound"}]
    first = stems.folder_for(tmp_path, tmp_path, rows)
    assert stems.folder_for(tmp_path, tmp_path, rows) == first
    assert stems.folder_for(tmp_path, tmp_path, [rows[0] | {"kind": "music"}]) != first
    saved(tmp_path / "a.wav", voiced(1))
    assert stems.folder_for(tmp_path, tmp_path, rows) != first


def test_whole_files_are_held_out_and_common_voice_is_read_from_one_place():
    rows = [{"path": f"music/{n}", "kind": "music", "open": "yes"} for n in range(9)]
    rows += [{"path": f"voices/{n % 12}", "kind": "sentence", "open": "yes"} for n in range(36)]
    repeated = {"path": "speech/1", "kind": "speech", "open": "yes", "corpus": "Common Voice 6.1 en"}
    learned, held_out = ([row["path"] for row in side] for side in recordings.split([*rows, repeated]))
    assert (len(learned), len(held_out)) == (39, 6)
    assert not set(learned) & set(held_out)


def test_training_sees_the_spectra_that_screening_makes():
    samples = voiced(3)[: 16 * STEP]
    coarse, fine = features.spectra(torch.tensor(samples)[None])
    assert np.allclose(coarse[0], spectrogram(samples), atol=1e-5)
    assert np.allclose(fine[0], detector.fine_spectrogram(samples), atol=1e-5)


@pytest.mark.parametrize("seed", range(4))
def test_labels_follow_the_words_through_slowing_and_pauses(seed, monkeypatch):
    monkeypatch.setattr(voices, "_close_up", lambda _rng, speech, *_, **__: speech)
    speech = np.r_[voiced(3), hiss(5) * 1e-3, voiced(8, 1)][: 16 * RATE]
    samples, active = voices.whisper(np.random.default_rng(seed), speech)
    power = np.square(samples).reshape(len(active), -1).mean(axis=1)
    assert power[active == voices.SPOKEN].sum() > 0.9 * power.sum()
    assert power[active == voices.SILENT].size > 0
    assert power[active == voices.SILENT].mean() < 0.01 * power[active == voices.SPOKEN].mean()
