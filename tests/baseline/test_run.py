import json
import re
import shutil
from types import SimpleNamespace

import numpy as np
import pytest
from safetensors.numpy import load_file

from baseline.cache import Cache
from baseline.errors import BaselineError
from baseline.models import ivector
from baseline.plan import Settings
from curator.release import caches
from tests.baseline.releases import (
    SEVEN,
    cut_up,
    make_release,
    put_audio,
    read_manifest,
    run_here,
    voice,
    write_manifest,
)


@pytest.fixture
def release(tmp_path):
    return make_release(tmp_path / "release", tones=True)


def test_the_default_is_the_papers_twelve_cells():
    cells = {(cell.model, cell.features, cell.seconds) for cell in Settings().cells}
    assert cells == {(m, f, s) for m in ("cnn", "lstm") for f in ("logmel", "mfcc") for s in (0.5, 1, 2)}


def test_every_model_finds_a_tone_planted_in_each_language(tmp_path):
    release = make_release(tmp_path / "release", SEVEN, ("train", "train", "dev", "test"), 12, tones=True)
    cells = run_here(release, models=("cnn", "lstm", "bilstm", "ivector"), epochs=14).scores["cells"]
    assert {cell["model"]: cell["uar"] for cell in cells if cell["uar"] < 0.9} == {}


def test_the_test_splits_audio_and_labels_change_no_weight_and_no_choice(release, tmp_path):
    other = shutil.copytree(release, tmp_path / "other")
    swapped = {"en": "es", "es": "fr", "fr": "en"}
    write_manifest(
        other,
        [
            put_audio(other, row | {"language": swapped[row["language"]]}, voice(row["path"], 9, tone=50) * 3)
            if row["split"] == "test"
            else row
            for row in read_manifest(other)
        ],
    )
    before, after = (run_here(folder, models=("cnn", "lstm", "ivector")) for folder in (release, other))
    assert before.scores["best"] == after.scores["best"]
    assert before.scores["cells"][0]["uar"] > after.scores["cells"][0]["uar"]
    for old, new in zip(before.scores["cells"], after.scores["cells"], strict=True):
        assert old["trials"] == new["trials"]
        assert before.models[old["name"]] != after.models[old["name"]]
        np.testing.assert_equal(load_file(before.models[old["name"]]), load_file(after.models[old["name"]]))


def test_a_seed_fixes_the_scores_and_a_finished_cell_is_never_trained_again(release, tmp_path, capsys):
    first = run_here(release, seeds=2)
    trials = first.scores["cells"][0]["trials"]
    assert trials[0]["curve"] != trials[1]["curve"]
    assert run_here(release, tmp_path / "fresh", seeds=2).scores == first.scores
    written = first.models["cnn-mfcc-0.5s"].stat().st_mtime_ns
    capsys.readouterr()
    wider = run_here(release, seconds=(0.5, 0.73), features=("mfcc", "logmel"))
    assert wider.models["cnn-mfcc-0.5s"].stat().st_mtime_ns == written
    messages = capsys.readouterr().err
    assert "1 of 4 are kept" in messages
    assert "Extracting" not in messages  # one pass of openSMILE served both feature sets


@pytest.mark.parametrize("hum", [None, "fr"])
def test_the_pauses_control_raises_the_alarm_for_a_hum_and_not_for_the_speech(tmp_path, hum):
    release = make_release(tmp_path / "release", seconds=12, tones=True, hum=hum)
    finished = run_here(release, controls=True, seconds=(2,), epochs=1)
    majority, shuffled, pauses = finished.scores["controls"]
    assert (majority["uar"], majority["alarm"], shuffled["alarm"]) == (pytest.approx(1 / 3), None, None)
    assert "give away fr:" in pauses["alarm"] if hum else pauses["alarm"] is None
    assert ("Alarm." in (finished.folder / "report.html").read_text()) == bool(hum)


def test_clips_that_are_cut_into_short_wavs_count_as_one_recording_each(tmp_path, monkeypatch):
    release = cut_up(make_release(tmp_path / "release", seconds=12, tones=True, hum="fr"), 4.5, 0.01, 3, 1, 3)
    learned_from, fit = [], ivector.fit
    monkeypatch.setattr(ivector, "fit", lambda train, *rest: learned_from.append(train) or fit(train, *rest))
    scores = run_here(release, models=("ivector",), seconds=(2,), controls=True).scores
    assert len(set(learned_from[0].recordings)) == 6
    assert (scores["cells"][0]["chunks"], scores["cells"][0]["recordings"]["count"]) == (6 * (3 + 2 + 2), 6)
    assert scores["controls"][-1]["seconds"] == 4
    assert "give away fr:" in scores["controls"][-1]["alarm"]


def test_with_shuffled_labels_no_interval_lies_above_chance(tmp_path):
    release = make_release(tmp_path / "release", seconds=8, tones=True)
    scores = run_here(release, models=("cnn", "ivector"), folds=5, controls=True).scores
    assert all(cell["interval"][0] > 1 / 3 and len(cell["people"]) == 15 for cell in scores["cells"])
    shuffled = [control for control in scores["controls"] if control["control"] == "shuffled labels"]
    assert [control["interval"][0] <= 1 / 3 for control in shuffled] == [True, True]


def test_the_report_is_whole_and_keeps_text_as_text(release, tmp_path):
    (release / "release.json").write_text(json.dumps({"format": 1, "version": "<script>|_&\\input{x}"}))
    finished = run_here(release)
    html, markdown, latex, saved = (
        (finished.folder / name).read_text("utf-8") for name in ("report.html", "report.md", "table.tex", "scores.json")
    )
    assert finished.folder.parent == release / "scores"
    assert "<script>" not in html
    assert re.findall(r'(?:src|href)="(.{15})', html) == ["data:image/png;"] * 3
    assert r"\<script\>\|\_\&\\input{x}" in markdown
    assert r"\_\&\textbackslash{}input\{x\}" in latex
    assert all((finished.folder / name).is_file() for name in re.findall(r"\]\((.+)\)", markdown))
    for text in (html, markdown, latex, saved):
        assert finished.scores["manifest_sha256"] in text
        assert str(tmp_path) not in text
    assert "85.74% UAR" in html
    assert "other data" in html
    assert {path.suffix for path in release.rglob("*.*")}.isdisjoint({".npy", ".npz", ".safetensors"})


def test_a_leak_found_after_the_export_is_an_alarm_in_every_later_report(release):
    (release / "scores").mkdir()
    (release / "scores" / "TAINTED.md").write_text("# These scores are tainted\n\nOne voice is in two splits\n")
    folder = run_here(release).folder
    for name in ("report.html", "report.md", "table.tex", "scores.json"):
        assert "One voice is in two splits" in (folder / name).read_text("utf-8")


def test_forgetting_a_wav_removes_its_features_and_every_model_that_met_it(release, tmp_path):
    run_here(release)
    cache, hashes = Cache(tmp_path / "cache"), [row["sha256"] for row in read_manifest(release)]
    project = SimpleNamespace(cache=cache.folder)
    assert caches.derived_from(project, ["0" * 64]) == []
    for folder in caches.derived_from(project, hashes[:1]):
        caches.delete(folder)
    assert {path.parent.name for path in cache.folder.rglob("[!.]*.*")} == set(hashes[1:])


def edit(**changes):
    def damage(folder):
        rows = read_manifest(folder)
        write_manifest(folder, [*rows[:-1], rows[-1] | changes])

    return damage


def write(name, content):
    return lambda folder: (folder / name).write_bytes(content)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (write("release.json", b'{"format": 2}'), "format 2"),
        (write("manifest.jsonl", b'{"path'), "Line 1 of manifest.jsonl is damaged"),
        (write("manifest.jsonl", b""), "fewer than two languages"),
        (write("dev/en-2.wav", b"RIFF"), "en-2.wav is damaged"),
        (lambda folder: (folder / "dev/en-2.wav").unlink(), "en-2.wav is missing"),
        (lambda folder: (folder / "manifest.jsonl").unlink(), "is not a release"),
        (lambda folder: shutil.copy(folder / "dev/fr-2.wav", folder / "dev/en-2.wav"), "not the audio"),
        (edit(path="test/../../elsewhere.wav"), r"Line 15 of manifest.jsonl is damaged \(path"),
        (edit(person="p-fr-0"), "person 'p-fr-0' in more than one split"),
        (edit(group="p-fr-0"), "group 'p-fr-0' in more than one split"),
        (edit(language="ko"), "test people have no chunk|training people have no chunk of 0.5 s in ko"),
    ],
)
def test_a_release_that_would_give_a_wrong_score_is_refused(release, damage, message):
    damage(release)
    with pytest.raises(BaselineError, match=message):
        run_here(release)
    assert list(release.glob("scores/*")) == []
