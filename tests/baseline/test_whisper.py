import shutil

import numpy as np
import pytest
import torch
import transformers
from scipy.io import wavfile

from baseline.errors import BaselineError
from baseline.examples import Chunks, Examples
from baseline.features import forward, whisper
from baseline.features.encoder import Encoder, find_encoder
from baseline.models import Job, whisper_head, zero_shot
from baseline.plan import Cell
from baseline.predict import with_its_encoder, zero_shot_model
from tests.baseline.releases import RATE, TINY, make_release, run_here, voice


def test_on_thirty_seconds_our_forward_pass_is_the_librarys(tiny, monkeypatch):
    monkeypatch.setattr(whisper, "fast_dtype", lambda device: torch.float32)
    monkeypatch.setattr(Encoder, "stretches", (1.0,))
    signal = voice("anyone", 30).astype(np.float32)
    signal *= forward.LEVEL / signal.std()
    ours = whisper.Whisper(tiny, torch.device("cpu")).rows(torch.from_numpy(signal * 0.01)[None])
    stock = transformers.WhisperForConditionalGeneration.from_pretrained(tiny.folder(), dtype=torch.float32)
    frames = transformers.WhisperFeatureExtractor()(signal, sampling_rate=RATE, return_tensors="pt").input_features
    with torch.no_grad():
        logits = stock(frames, decoder_input_ids=torch.tensor([[stock.config.decoder_start_token_id]])).logits[0, 0]
    for language in ("en", "ko", "zh"):
        expected = logits[stock.generation_config.lang_to_id[f"<|{language}|>"]].item()
        assert ours[0, tiny.column_of(language)] == pytest.approx(expected, abs=0.01)


def test_the_head_learns_what_zero_shot_cannot_and_is_tied_to_its_encoder(curator, tiny, tmp_path):
    release = make_release(tmp_path / "release", splits=("train", "train", "dev", "test"), seconds=4, tones=True)
    finished = run_here(release, models=("whisper", "whisper-zero-shot"), seconds=(1,), encoder=TINY, seeds=3)
    head, peer = finished.scores["cells"]
    assert head["uar"] >= 0.9 > peer["uar"]
    assert len(head["trials"]) == 1
    assert finished.scores["settings"]["encoder"] == f"{TINY}@{tiny.revision[:12]}"

    model, file = finished.models["whisper-1s"], release / "test/es-3.wav"
    assert curator("predict", model, file, "--json").json()["language"] == "es"
    other = shutil.copytree(tiny.folder(), tmp_path / "other", ignore=shutil.ignore_patterns("*.safetensors"))
    assert "not a multilingual Whisper" in curator("predict", model, file, "--encoder", other, status=1).err
    (other / "model.safetensors").write_bytes(b"other weights")
    assert "was trained on" in curator("predict", model, file, "--encoder", other, status=1).err
    assert "cannot be loaded" in curator("predict", "whisper-zero-shot", file, "--encoder", other, status=1).err


def test_zero_shot_predicts_from_a_folder_among_the_languages_named(curator, tiny, tmp_path):
    wavfile.write(tmp_path / "short.wav", RATE, voice("anyone", 0.77)[:-1])
    options = ["--encoder", tiny.folder(), "--language", "French", "--language", "ko", "--json"]
    probabilities = curator("predict", "whisper-zero-shot", tmp_path / "short.wav", *options).json()["probabilities"]
    assert set(probabilities) == {"fr", "ko"}
    assert sum(probabilities.values()) == pytest.approx(1)


def test_zero_shot_takes_the_iso_codes_that_whisper_spells_otherwise(curator, tiny, tmp_path):
    wavfile.write(tmp_path / "short.wav", RATE, voice("anyone", 0.5))
    command = ["predict", "whisper-zero-shot", tmp_path / "short.wav", "--encoder", TINY, "--json"]
    everything = curator(*command).json()["probabilities"]
    named = curator(*command, *(f"--language={code}" for code in ("jv", "nob", "fil", "iw", "cmn"))).json()
    shares = {
        ours: everything[theirs]
        for ours, theirs in {"jv": "jv", "nb": "no", "fil": "tl", "he": "he", "cmn": "zh"}.items()
    }
    assert named["probabilities"] == pytest.approx({k: v / sum(shares.values()) for k, v in shares.items()}, abs=1e-4)


def test_a_large_encoder_gets_a_long_silence_but_a_saved_model_keeps_what_it_learned_with(tiny, tmp_path):
    shutil.copyfile(tiny.folder() / "generation_config.json", tmp_path / "generation_config.json")
    (tmp_path / "config.json").write_text('{"model_type": "whisper", "encoder_layers": 32}')
    (tmp_path / "model.safetensors").write_bytes(b"never loaded")
    large = find_encoder(str(tmp_path))
    assert (tiny.silence_seconds, large.silence_seconds) == (0.4, 4)
    frames = [forward.mel_power(torch.randn(1, RATE), torch.ones(1, 201), it.silence_seconds) for it in (tiny, large)]
    assert [each.shape[2] for each in frames] == [140, 500]

    earlier = Encoder(large.source, large.revision, large.languages)
    assert with_its_encoder(zero_shot_model(earlier, ["en", "fr"]), None).encoder == earlier


def simulated(seed, guess, states):
    """Rows in which Whisper's two logits, and the states, tell three languages apart by these margins."""
    random, labels = np.random.default_rng(seed), np.arange(600) % 3
    signal = np.hstack([guess * np.eye(3)[labels, :2], states * np.eye(3, 20)[labels]])
    return Examples(
        Chunks(signal + random.standard_normal(signal.shape), np.arange(600), 1), labels, np.arange(600) % 12
    )


def job_for(*languages):
    return Job(Cell("whisper", "whisper", 2), languages, Encoder("any", "0", ("en", "fr")))


def test_the_development_people_decide_how_far_whispers_own_guess_is_trusted():
    job = job_for("en", "fr-CA", "tlh")
    wary, trusting = (whisper_head.fit(simulated(0, guess, 3), simulated(1, guess, 3), job) for guess in (0, 3))
    assert wary.chosen["zero_shot"] < 0.3 < 1 < trusting.chosen["zero_shot"]
    unseen = simulated(2, 0, 3)
    assert (whisper_head.classify(wary.weights, unseen.chunks, job).argmax(1) == unseen.labels).mean() > 0.93


def test_a_leaning_of_whispers_toward_one_language_changes_no_answer_of_the_head():
    job, answers = job_for("en", "fr", "tlh"), []
    for leaning in (0, 6):
        train, dev, test = parts = [simulated(seed, 2, 1) for seed in range(3)]
        for part in parts:
            part.chunks.rows[:, 0] += leaning
        answers.append(whisper_head.classify(whisper_head.fit(train, dev, job).weights, test.chunks, job))
    assert answers[1] == pytest.approx(answers[0], abs=0.01)


@pytest.mark.parametrize("languages", [("en", "tlh"), ("fr-CA", "fr-FR")])
def test_zero_shot_refuses_languages_that_whisper_cannot_name(languages):
    with pytest.raises(BaselineError, match="no name of its own"):
        zero_shot.classify({}, simulated(0, 1, 1).chunks, job_for(*languages))
