import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from scipy import signal

from curator.rules.spans import RATE
from curator.screening import detector
from curator.screening.measure import measure
from tests.screening.sounds import hiss, saved, tune, voiced, whisper
from training import signals, sounds


@pytest.fixture
def inspect(curator, tmp_path):
    def inspected(samples, decibels=-30):
        return curator("inspect", "--json", saved(tmp_path / "clip.wav", samples, decibels)).json()

    return inspected


def share(found, label, start, end):
    spans = [span for span in found["spans"] if span["label"] == label]
    return sum(max(0, min(end, span["end"]) - max(start, span["start"])) for span in spans) / (end - start)


def scene():
    tapping = signals.unit(sounds.taps(np.random.default_rng(0), 10 * RATE)).clip(-9, 9)
    return np.r_[whisper(10), voiced(10, 1), tune(10), tapping]


def test_the_timeline_tells_the_four_kinds_apart(inspect):
    found = inspect(scene())
    for part, label in enumerate(["whisper", "voiced", "music", "other"]):
        assert share(found, label, 10 * part + 1, 10 * part + 9) > 0.8, label
    assert found["seconds"] == 40
    assert found["whisper_seconds"] == pytest.approx(10, abs=1.5)
    assert [span["start"] for span in found["spans"]] == [0, *(span["end"] for span in found["spans"][:-1])]
    assert found["spans"][-1]["end"] == 40


def test_a_quiet_recording_measures_the_same(inspect):
    loud, quiet = inspect(scene()), inspect(scene(), decibels=-58)
    for label in ("whisper", "voiced", "music", "other"):
        assert share(quiet, label, 0, 40) == pytest.approx(share(loud, label, 0, 40), rel=0.05)
    assert [flag["kind"] for flag in quiet["flags"]] == [flag["kind"] for flag in loud["flags"]]


def test_clean_whisper_has_no_flags(inspect):
    assert inspect(whisper(60) + hiss(60) * 0.01)["flags"] == []


FAULTS = {
    "music": lambda part: part + tune(15) * 10 ** (-15 / 20),
    "noise": lambda part: part + hiss(15),
    "clipping": lambda part: (part * 3).clip(-3, 3),
    "narrow_bandwidth": lambda part: signal.sosfilt(signal.ellip(8, 0.5, 70, 3600, fs=RATE, output="sos"), part),
    "loop": lambda part: whisper(60)[RATE + 77 :][: len(part)],
}


@pytest.mark.parametrize("kind", FAULTS)
def test_a_flag_points_at_its_fault(inspect, kind):
    samples = whisper(60).copy()
    samples[30 * RATE : 45 * RATE] = FAULTS[kind](samples[30 * RATE : 45 * RATE])
    (flag,) = [flag for flag in inspect(samples)["flags"] if flag["kind"] == kind]
    assert 30 < flag["listen_at"] < 45
    assert (flag["start"], flag["end"]) == pytest.approx((30, 45), abs=5)


def test_mains_hum_is_not_music(inspect):
    time = np.arange(30 * RATE) / RATE
    hum = sum(np.sin(2 * np.pi * 50 * n * time) / n for n in range(1, 9))
    assert "music" not in [flag["kind"] for flag in inspect(whisper(30) + hum * 0.15)["flags"]]


def test_a_long_loop_is_one_flag_from_its_second_round(inspect):
    (flag,) = inspect(np.tile(whisper(21)[137:], 20))["flags"]
    assert (flag["kind"], flag["start"], flag["end"]) == ("loop", pytest.approx(21, abs=3), pytest.approx(420, abs=3))


def test_batches_and_block_sizes_leave_no_seams(monkeypatch):
    samples = np.tile(scene(), 5).astype(np.float32) * 0.03
    in_batches = measure(np.array_split(samples, 37))
    monkeypatch.setattr(detector, "BATCH_STEPS", 10**6)
    at_once = measure([samples])
    assert replace(in_batches, fingerprints=()) == replace(at_once, fingerprints=())
    assert list(map(bytes, in_batches.fingerprints)) == list(map(bytes, at_once.fingerprints))


@pytest.mark.parametrize("length", [1, 300, 2560, 2561, 3 * RATE])
@pytest.mark.parametrize("level", [0, 1])
def test_silence_and_scraps_are_measured(inspect, length, level):
    found = inspect(hiss(3)[:length] * level)
    assert found["whisper_seconds"] == 0
    assert found["spans"] == [{"start": 0, "end": length / RATE, "label": "other"}]


def test_a_bad_file_is_named_and_the_rest_come_in_order(curator, tmp_path):
    (tmp_path / "bad.webm").write_text("not sound")
    long, short = saved(tmp_path / "long.wav", whisper(30)), saved(tmp_path / "short.wav", whisper(2))
    run = curator("inspect", "--json", long, tmp_path / "bad.webm", tmp_path / "absent.wav", short, status=1)
    assert [found["file"] for found in run.json_lines()] == [str(long), str(short)]
    assert "bad.webm" in run.err
    assert "absent.wav" in run.err


def test_the_terminal_shows_the_timeline_and_where_to_listen(curator, tmp_path):
    out = curator("inspect", saved(tmp_path / "[b]\x1b[2J.wav", scene())).out
    assert "[b]" in out
    assert "\x1b" not in out
    strip = out.splitlines()[1]
    assert strip.index("www") < strip.index("VVV") < strip.index("mmm") < strip.index("......")
    assert "listen at 0:2" in out


def test_plot_draws_each_file_and_never_over_a_recording(curator, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "other").mkdir()
    first, second = (saved(tmp_path / folder / "耳语 $^$.wav", whisper(3)) for folder in (".", "other"))
    before = first.read_bytes()
    curator("inspect", "--plot", first, second)
    assert first.read_bytes() == before
    assert [path.read_bytes()[:4] for path in tmp_path.glob("*.png")] == [b"\x89PNG"] * 2
    assert "folder" in curator("inspect", first, second, "--plot", "one.png", status=2).err
    curator("inspect", first, "--plot", "one.pdf")
    assert (tmp_path / "one.pdf").read_bytes().startswith(b"%PDF")


def test_measuring_needs_neither_torch_nor_scipy():
    script = """import sys, numpy
from curator.screening.inspection import screen_sound
screen_sound([numpy.ones(16000, "f4")])
sys.exit(bool({"torch", "scipy", "sqlalchemy"} & set(sys.modules)))"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_the_weights_are_under_two_megabytes():
    assert detector.WEIGHTS.stat().st_size < 2_000_000
