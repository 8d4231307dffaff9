import csv

import numpy as np
import onnxruntime
from click.testing import CliRunner

from tests.screening.sounds import hiss, saved, tune, voiced
from training import examples, recordings
from training.__main__ import main


def test_training_reads_only_open_rows_and_writes_weights_that_run(tmp_path, monkeypatch):
    rows = [
        {"path": "absent.wav", "kind": "speech", "open": "no"},
        {"path": "absent.wav", "kind": "whisper", "open": "yes"},
    ]
    for kind, samples in {"speech": voiced(10), "sound": hiss(5), "music": tune(10)}.items():
        rows += [
            {"path": saved(tmp_path / f"{kind}{n}.wav", samples).name, "kind": kind, "open": "yes"} for n in (0, 1)
        ]
    with (tmp_path / "manifest.csv").open("w", newline="") as manifest:
        writer = csv.DictWriter(manifest, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    monkeypatch.setattr(examples, "TAKES_A_SHARD", 6)
    monkeypatch.setattr(recordings, "SYNTHETIC_LANGUAGES", ("ko",))
    options = ["--out", tmp_path / "new.onnx", "--work", tmp_path / "work", "--shards", 2, "--epochs", 2]
    assert CliRunner().invoke(main, list(map(str, [tmp_path, *options])), catch_exceptions=False).exit_code == 0

    inputs = {"coarse": np.ones((1, 320, 320), "f4"), "fine": np.ones((1, 40, 640), "f4")}
    (probabilities,) = onnxruntime.InferenceSession(tmp_path / "new.onnx").run(None, inputs)
    assert probabilities.shape == (1, 40, 3)
    assert ((probabilities >= 0) & (probabilities <= 1)).all()


def test_a_third_of_the_open_sounds_and_music_is_held_out():
    rows = [{"path": f"{kind}/{n}", "kind": kind, "open": "yes"} for kind in ("sound", "music") for n in range(9)]
    learned, held_out = recordings.split(rows)
    assert (len(learned), len(held_out)) == (12, 6)
    assert sorted(row["path"] for row in learned + held_out) == sorted(row["path"] for row in rows)
