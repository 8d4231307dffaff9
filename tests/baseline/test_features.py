import numpy as np
import opensmile
import pytest
from hypothesis import given
from hypothesis import strategies as st

from baseline.chunks import PAPER_SECONDS, chunk_count, chunk_length
from baseline.errors import BaselineError
from baseline.examples import Chunks, chunk_starts, positions_in
from baseline.features import extractor
from baseline.features.smile import CONFIGS, SMILE_SETS
from baseline.release import Release, Wav
from tests.baseline.releases import RATE, voice


@given(st.integers(0, 200_000), st.sampled_from([*PAPER_SECONDS, 0.33, 3.1415]))
def test_chunks_overlap_by_half_and_only_the_tail_is_dropped(samples, seconds):
    length = chunk_length(seconds)
    expected = [start for start in range(0, samples, length // 2) if start + length <= samples]
    assert chunk_starts(samples, length).tolist() == expected
    assert chunk_count(samples, length) == len(expected)


def test_the_rule_explains_the_differences_between_the_papers_counts():
    clip = round(37_955 / 38 * RATE)
    counts = [38 * chunk_count(clip, chunk_length(seconds)) for seconds in PAPER_SECONDS]
    assert counts == pytest.approx([151_765, 75_853, 37_898], abs=38)


@pytest.mark.parametrize("seconds", [0, -1, 0.19, 31, float("nan"), float("inf")])
def test_impossible_lengths_are_refused(seconds):
    with pytest.raises(BaselineError, match=r"from 0\.2 to 30 seconds"):
        chunk_length(seconds)


def rows_of(features, pcm):
    return np.concatenate([features.extractor.extract(pcm, piece) for piece in features.extractor.pieces(len(pcm))])


@pytest.mark.parametrize(("name", "config", "values"), [("logmel", "logmel26", 78), ("mfcc", "mfcc13", 39)])
def test_a_chunk_equals_opensmile_on_that_chunk_alone(name, config, values, monkeypatch):
    monkeypatch.setattr(extractor, "PIECE_SAMPLES", 21_000)  # so that chunks straddle pieces
    pcm, features = voice("anyone", 4.3), SMILE_SETS[name]
    smile = opensmile.Smile(str(CONFIGS / f"{config}_d_dd.conf"), "lld")
    rows = rows_of(features, pcm)
    exact = rows[:, slice(*features.columns)]
    np.testing.assert_array_equal(exact, smile(pcm / np.float32(32768), RATE)[0].T)
    for seconds, frames in zip(PAPER_SECONDS, (48, 98, 198), strict=True):
        length = chunk_length(seconds)
        starts = chunk_starts(len(pcm), length)
        chunks, halved = (features.chunks(each, 0, starts, length).read() for each in (exact, features.select(rows)))
        assert chunks.shape == (len(starts), frames, values)
        for start, chunk in zip(starts, chunks, strict=True):
            alone = smile(pcm[start : start + length] / np.float32(32768), RATE)[0].T
            np.testing.assert_array_equal(chunk[4:-4], alone[4:-4])
        np.testing.assert_allclose(halved, chunks, rtol=2**-11, atol=1e-6)


@pytest.mark.parametrize(("name", "values"), [("compare", 65), ("egemaps", 25)])
def test_the_standard_descriptors_fill_the_same_grid_and_survive_half_precision(name, values):
    pcm = np.concatenate([voice("anyone", 1), np.zeros(RATE // 2, np.int16), voice("loud", 0.5, tone=900) * 4])
    rows = SMILE_SETS[name].select(rows_of(SMILE_SETS[name], pcm))
    assert rows.shape == (198, values)
    assert np.isfinite(rows).all()


def test_the_scale_comes_only_from_rows_that_the_chunks_cover():
    rows = np.random.default_rng(0).normal(5, 3, (100, 2))
    mean, deviation = Chunks(rows, np.array([10, 15, 80, 90]), 10).scale()
    covered = np.concatenate([rows[10:25], rows[80:]])
    np.testing.assert_allclose([mean, deviation], [covered.mean(0), covered.std(0)], rtol=1e-5)


def whispered_starts(spans):
    wav = Wav("train/a.wav", "a", "en", "p", "p", "train", "0" * 64, 10 * RATE, spans)
    return (positions_in(Release(None, "", "", (wav,)), [0], 2 * RATE, True).starts / RATE).tolist()


def test_whisper_only_keeps_chunks_that_are_at_least_half_whisper():
    assert whispered_starts([(0.5, 2.9), (7, 7.6), (8, 8.6)]) == [0, 1, 7]
    assert whispered_starts([]) == []
    with pytest.raises(BaselineError, match="does not say where"):
        whispered_starts(None)
