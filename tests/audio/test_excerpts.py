import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from curator.audio import wav
from curator.audio.excerpts import CEILING_DBFS, COMFORT_DBFS, GAP_MS, Recording, pieces
from curator.errors import CuratorError
from curator.rules.spans import RATE
from tests.support import noise


def recording_of(folder, samples):
    wav.write_blocks(folder / "clip.wav", [samples.astype(np.int16)])
    return Recording(folder / "clip.wav", len(samples))


def rendered(recording, stretches=None, extra_db=0):
    parts = pieces(recording, stretches or [(0, recording.samples)], extra_db)
    return np.frombuffer(b"".join(piece.sound for piece in parts), np.int16).astype(float)


def dbfs(value):
    return 20 * np.log10(value / wav.FULL_SCALE)


@pytest.mark.parametrize("level_db", [12, 0, -28, -45])
def test_loud_and_quiet_whisper_play_at_one_level(tmp_path, level_db):
    sound = rendered(recording_of(tmp_path, np.round(noise(6, 1) * 0.7 * 10 ** (level_db / 20))))
    assert dbfs(sound.std()) == pytest.approx(COMFORT_DBFS - 2, abs=2)


@pytest.mark.parametrize("tap_at", [2 * RATE - 3, 2 * RATE + 5, 2 * RATE + 7777])
@pytest.mark.parametrize("extra_db", [0, 24])
def test_a_tap_in_quiet_whisper_stays_under_the_ceiling(tmp_path, tap_at, extra_db):
    samples = noise(5, 2) // 30
    samples[tap_at : tap_at + 4] = [32767, -32768, 32767, -32768]
    sound = rendered(recording_of(tmp_path, samples), extra_db=extra_db)
    assert dbfs(np.abs(sound).max()) <= CEILING_DBFS + 0.01
    assert dbfs(sound[3 * RATE : 4 * RATE].std()) > COMFORT_DBFS - 6


def test_the_limiter_turns_down_without_clipping_and_leaves_no_seams(tmp_path):
    time = np.arange(8 * RATE)
    tone = np.sin(2 * np.pi * 500 * time / RATE) * np.where(time < 6.5 * RATE, 100, 30_000)
    sound = rendered(recording_of(tmp_path, np.round(tone)))[round(6.75 * RATE) : round(7.75 * RATE)]
    power = np.abs(np.fft.rfft(sound)) ** 2
    assert power[500] / power.sum() > 0.9999


def test_excerpts_are_faded_and_parted_by_a_gap(tmp_path):
    sound = rendered(recording_of(tmp_path, np.full(9 * RATE, 1000)), [(5 * RATE, 7 * RATE), (RATE, 2 * RATE)])
    gap = GAP_MS * RATE // 1000
    assert len(sound) == 3 * RATE + gap
    assert not sound[2 * RATE : 2 * RATE + gap].any()
    assert np.abs(np.diff(sound, prepend=0, append=0)).max() < 0.01 * sound.max()


def test_silence_stays_silent(tmp_path):
    assert not rendered(recording_of(tmp_path, np.zeros(RATE))).any()


@pytest.fixture(scope="module")
def recording(tmp_path_factory):
    return recording_of(tmp_path_factory.mktemp("excerpts"), noise(4, 3))


@given(st.lists(st.integers(0, 4 * RATE), min_size=2, max_size=2, unique=True).map(sorted))
def test_pieces_tile_any_stretch(recording, edges):
    parts = list(pieces(recording, [edges]))
    assert [edges[0], *(part.end for part in parts)] == [*(part.start for part in parts), edges[1]]
    assert all(0 <= len(part.sound) // 2 - (part.end - part.start) < 32 for part in parts)


def test_a_missing_or_cut_file_is_named(tmp_path):
    recording = recording_of(tmp_path, noise(2, 4))
    recording.path.write_bytes(recording.path.read_bytes()[:5000])
    with pytest.raises(CuratorError, match="ends early"):
        recording.read(0, RATE)
    recording.path.unlink()
    with pytest.raises(CuratorError, match=r"clip\.wav can't be read"):
        recording.read(0, RATE)
