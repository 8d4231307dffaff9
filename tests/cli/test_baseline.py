import csv
import json
import os
import re
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import psutil
import pytest
from safetensors.numpy import save_file
from scipy.io import wavfile

import baseline
from baseline.features import extractor
from tests.baseline.releases import RATE, cut_up, make_release, run_here, voice
from tests.screening import sounds
from tests.support import CURATOR, is_alive

FIRST_FORMAT = Path(__file__).parents[1] / "baseline" / "format-1.safetensors"  # a CNN with random weights
CELLS = ["--features", "mfcc", "--seconds", "0.5", "--epochs", "6"]


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    project = tmp_path_factory.mktemp("project")
    (project / "curator.toml").touch()
    return make_release(project / "releases" / "1.0", tones=True)


@pytest.fixture(scope="module")
def trained(release):
    """The CNN's and the LSTM's scores, from the real command on its own pool of processes."""
    done = subprocess.run([*CURATOR, "baseline", release, *CELLS, "--json"], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "Next: open" in done.stderr
    return json.loads(done.stdout)


def results(scores):
    return [{key: value for key, value in cell.items() if key != "saved_model"} for cell in scores["cells"]]


def test_json_has_the_contracts_keys_and_models_stay_in_the_projects_cache(release, trained):
    cells = [(cell["model"], cell["features"], cell["seconds"]) for cell in trained["cells"]]
    assert cells == [("cnn", "mfcc", 0.5), ("lstm", "mfcc", 0.5)]
    cnn = trained["cells"][0]
    assert 0.9 <= cnn["uar"] <= 1
    assert 0.9 <= cnn["accuracy"] <= 1
    assert Path(cnn["saved_model"]).is_relative_to(release.parent.parent / "cache")
    assert (Path(trained["folder"]) / "confusion.png").read_bytes().startswith(b"\x89PNG")


def test_a_releases_own_runner_gives_the_same_scores_without_curator_even_after_a_kill(release, trained, tmp_path):
    copy = shutil.copytree(release, tmp_path / "copy", ignore=shutil.ignore_patterns("scores"))
    shutil.copytree(Path(baseline.__file__).parent, copy / "baseline")
    (copy / "curator.py").write_text("raise ImportError('a recipient has no curator')")
    command = [sys.executable, "-m", "baseline", ".", *CELLS, "--cache", tmp_path / "cache", "--json"]
    with psutil.Popen(command, cwd=copy, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as killed:
        while not any(tmp_path.glob("cache/features/*/[!.]*.npy")) and killed.poll() is None:
            time.sleep(0.01)
        workers = killed.children()
        killed.kill()
    deadline = time.monotonic() + 60
    while any(map(is_alive, workers)) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert not any(map(is_alive, workers))
    done = subprocess.run(command, cwd=copy, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert results(json.loads(done.stdout)) == results(trained)
    assert [path.name for path in (copy / "scores").iterdir()] == [Path(trained["folder"]).name]


def test_two_runs_of_one_command_both_finish_beside_a_users_own_baseline_py(release, tmp_path):
    (tmp_path / "baseline.py").write_text("raise SystemExit('my own script')")
    options = ["--model", "ivector", "--features", "mfcc", "--seconds", "2", "--out", "scores", "--cache", "cache"]
    command = [sys.executable, "-m", "curator", "baseline", release, *options]
    runs = [subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) for _ in range(2)]
    said = "".join(run.communicate()[1] for run in runs)
    assert [run.returncode for run in runs] == [0, 0], said
    assert said.count("1 of 1 are kept") == 1
    (folder,) = (tmp_path / "scores").iterdir()
    assert len([*folder.glob("report.html"), *folder.glob("predictions/*.csv")]) == 2


def test_a_cluster_that_loses_a_worker_midway_gives_the_local_scores(curator, release, trained, dask_cluster, tmp_path):
    options = ["--cache", tmp_path / "cache", "--out", tmp_path / "scores", "--scheduler", dask_cluster.address]
    with ThreadPoolExecutor(1) as background:
        running = background.submit(curator, "baseline", release, *CELLS, "--json", *options)
        while not (training := [each for each in dask_cluster.workers if is_training(each)]):
            assert not running.done(), running.result().err
            time.sleep(0.01)
        training[0].kill()
    assert results(running.result().json()) == results(trained)


def is_training(worker):
    return any(file.path.endswith(".ticks") for file in psutil.Process(worker.pid).open_files())


def test_the_requirements_pin_every_library_that_the_runner_imports():
    folder = Path(baseline.__file__).parent
    source = "\n".join(path.read_text("utf-8") for path in folder.rglob("*.py"))
    imported = set(re.findall(r"^\s*(?:import (?=\w+(?: as \w+)?$)|from (?=\S+ import))(\w+)", source, re.MULTILINE))
    pinned = re.findall(r"^([\w-]+)==", (folder / "requirements.txt").read_text(), re.MULTILINE)
    modules = {{"scikit-learn": "sklearn"}.get(name, name.replace("-", "_")) for name in pinned}
    assert imported - set(sys.stdlib_module_names) - {"baseline"} == modules


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--seconds", "20"], "no chunk of 20 s in en, es, fr"),
        (["--seconds", "nan"], "from 0.2 to 30 seconds"),
        (["--folds", "40"], "15 people cannot fill 40 folds"),
        (["--encoder", "openai/whisper-tiny"], "Add --model whisper"),
        (["--model", "whisper", "--features", "mfcc"], "Leave out --features"),
        (["--model", "whisper", "--encoder", "./absent"], "There is no folder"),
        (["--out", os.devnull + "/scores"], "Name another folder with --out"),
    ],
)
def test_options_that_cannot_work_are_explained(curator, release, options, message):
    assert message in curator("baseline", release, *options, status=1).err


def test_the_cache_may_not_be_inside_the_release(curator, release):
    assert "inside the release" in curator("baseline", release, "--cache", release / "cache", status=1).err


def predictions_of(trained):
    with (Path(trained["folder"]) / "predictions" / "lstm-mfcc-0.5s-seed0.csv").open() as table:
        return list(csv.reader(table))


def test_predict_agrees_with_the_report_and_goes_on_past_bad_files(curator, release, trained, tmp_path, monkeypatch):
    monkeypatch.setattr(extractor, "PIECE_SAMPLES", 21_000)
    wavfile.write(tmp_path / "brief.wav", RATE, voice("brief", 0.3))
    wavfile.write(tmp_path / "silent.wav", RATE, np.zeros(RATE, np.int16))
    files = [tmp_path / "brief.wav", tmp_path / "silent.wav", tmp_path / "absent.wav", release / "test/fr-3.wav"]
    done = curator("predict", trained["cells"][1]["saved_model"], *files, "--json", status=1)
    assert "needs 0.5 s" in done.err
    assert "silent" in done.err
    assert "3 items failed" in done.err
    reported = np.mean([list(map(float, row[3:])) for row in predictions_of(trained) if row[0] == "test/fr-3.wav"], 0)
    assert done.json()["probabilities"] == pytest.approx(dict(zip(["en", "es", "fr"], reported, strict=True)), abs=1e-3)


@pytest.mark.parametrize("speak", [sounds.whisper, sounds.voiced])
def test_predict_weighs_speech_alone(curator, trained, tmp_path, speak):
    speech = sounds.pcm(speak(8))
    hum = (3000 * np.sin(2 * np.pi * 900 * np.arange(20 * RATE) / RATE)).astype(np.int16)  # French, to this model
    parts = {"speech": [speech], "mixed": [hum, speech, sounds.pcm(sounds.hiss(20))], "none": [hum]}
    for name, sound in parts.items():
        wavfile.write(tmp_path / f"{name}.wav", RATE, np.concatenate(sound))
    done = curator(
        "predict", trained["cells"][0]["saved_model"], *(tmp_path / f"{name}.wav" for name in parts), "--json"
    )
    alone, mixed, none = map(json.loads, done.out.splitlines())
    assert mixed["probabilities"] == pytest.approx(alone["probabilities"], abs=0.03)
    assert none["probabilities"] != pytest.approx(alone["probabilities"], abs=0.12)
    assert (mixed["speech_seconds"], none["speech_seconds"]) == (pytest.approx(8, abs=1), 0)
    assert re.findall(r"No speech was heard in .*?(\w+)\.wav", done.err) == ["none"]


def test_predict_reads_other_formats_with_any_kind_of_model(curator, release, tmp_path):
    flac = tmp_path / "stereo.flac"
    subprocess.run(
        ["ffmpeg", "-v", "error", "-i", release / "test/es-4.wav", "-ar", "44100", "-ac", "2", flac], check=True
    )
    for model in run_here(release, tmp_path / "cache", models=("cnn", "ivector"), epochs=6).models.values():
        assert curator("predict", model, flac).out.splitlines()[1].split()[1] == "es"


def test_predict_finds_the_best_model_of_a_release_or_a_run(curator, release, trained, tmp_path):
    file = release / "test/en-3.wav"
    assert f"Using {trained['best']}" in curator("predict", trained["folder"], file).err
    assert curator("predict", release, file, "--json").json()["language"] == "en"
    assert "holds no model" in curator("predict", tmp_path, file, status=1).err


def test_predict_refuses_pickles_and_newer_or_damaged_models(curator, release, tmp_path):
    import torch

    def refusal(model):
        return curator("predict", model, release / "test/en-3.wav", status=1).err

    torch.save({"weight": torch.zeros(2)}, tmp_path / "model.pt")
    assert "not a model that the baseline saved" in refusal(tmp_path / "model.pt")
    assert "no model file" in refusal(tmp_path / "absent")
    save_file({}, tmp_path / "newer", {"asmr-curator": '{"format": 3}'})
    assert "Upgrade" in refusal(tmp_path / "newer")
    (tmp_path / "damaged").write_bytes(FIRST_FORMAT.read_bytes()[:-8] + bytes(8))
    assert "its weights have changed" in refusal(tmp_path / "damaged")


def test_a_model_saved_in_the_first_format_still_gives_its_answer(curator, tmp_path):
    wavfile.write(tmp_path / "tone.wav", RATE, voice("anyone", 2, tone=500))
    probabilities = curator("predict", FIRST_FORMAT, tmp_path / "tone.wav", "--json").json()["probabilities"]
    assert probabilities == pytest.approx({"en": 0.88, "es": 0.12, "fr": 0}, abs=0.02)


def score(curator, release, folder, rows, *options, status=0, **dialect):
    with (folder / "mine.csv").open("w", newline="", encoding="utf-8-sig") as table:
        csv.writer(table, **dialect).writerows(rows)
    return curator("score", release, folder / "mine.csv", "--json", *options, status=status)


def test_score_gives_our_own_predictions_our_own_scores_however_they_are_saved(curator, release, trained, tmp_path):
    header, *rows = predictions_of(trained)
    names = {"en": "English", "es": "ES", "fr": "fra"}
    typed = [["C:\\data\\" + row[0].replace("/", "\\"), row[1].replace(".", ","), names[row[2]]] for row in rows[::-1]]
    clean = score(curator, release, tmp_path, [header, *rows], "--seconds", "0.5").json()
    messy = [["File", "Start", "Predicted"], *typed, ["en-0.wav", "0", "fr"]]
    assert score(curator, release, tmp_path, messy, "--seconds", "0.5", delimiter=";").json() == clean
    for key in ("uar", "accuracy", "interval", "confusion", "people"):
        assert clean[key] == trained["cells"][1][key]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda rows: rows[:-2], "2 of 138 predictions are missing, first test/fr-4.wav at 5.25 s"),
        (lambda rows: [*rows, rows[1]], "line 140: test/en-3.wav at 0 s is predicted twice"),
        (lambda rows: [*rows, ["test/en-3.wav", "0.1", "en"]], "no chunk of 0.5 s starts 0.1 s"),
        (lambda rows: [*rows, ["test/en-3.wav", "nan", "en"]], "no chunk of 0.5 s starts nan s"),
        (lambda rows: [*rows, ["test/en-3.wav", "soon", "en"]], "is not a number"),
        (lambda rows: [*rows, ["test/nobody.wav", "0", "en"]], "the release has no 'test/nobody.wav'"),
        (lambda rows: [*rows, ["test/en-3.wav", "0", "German"]], "They are en, es, fr"),
    ],
)
def test_score_refuses_predictions_that_would_bias_it(curator, release, trained, tmp_path, change, message):
    assert (
        message in score(curator, release, tmp_path, change(predictions_of(trained)), "--seconds", "0.5", status=1).err
    )


def test_a_template_filled_in_for_whole_wavs_is_scored(curator, release, tmp_path):
    curator("score", release, tmp_path / "blank.csv", "--template", "--all-splits")
    assert "already exists" in curator("score", release, tmp_path / "blank.csv", "--template", status=1).err
    header, *rows = csv.reader((tmp_path / "blank.csv").read_text().splitlines())
    filled = [header, *([path, start, "en" if "/en" in path else "fr"] for path, start, _ in rows)]
    scores = score(curator, release, tmp_path, filled, "--all-splits").json()
    assert (scores["chunks"], scores["recall"]) == (15, {"en": 1, "es": 0, "fr": 1})


def test_in_naming_a_recording_its_wavs_count_by_their_length(curator, tmp_path):
    release = cut_up(make_release(tmp_path / "release", splits=("train", "dev", "test")), 0.5, 5, 0.5)
    rows = [
        [f"test/{code}-2-{start}.wav", code if start == "00.50" else "en"]
        for code in ("en", "es", "fr")
        for start in ("00.00", "00.50", "05.50")
    ]
    scores = score(curator, release, tmp_path, [["path", "prediction"], *rows]).json()
    assert (scores["accuracy"], scores["recordings"]["accuracy"]) == (pytest.approx(5 / 9), 1)
