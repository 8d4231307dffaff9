import json
from concurrent.futures import ThreadPoolExecutor
from itertools import repeat

import numpy as np
import pytest
import torch
import transformers
from safetensors import safe_open
from safetensors.numpy import save_file as save_arrays
from safetensors.torch import load_file, save_file

from baseline import trials
from baseline.errors import BaselineError
from baseline.features import encoder as encoders
from baseline.features import whisper
from baseline.features.forward import encode
from baseline.models import saved
from curator.files import sha256_of
from tests.baseline.releases import RATE, TINY, make_release, run_here, voice
from training.adapter import fit, network, simulation

CPU = torch.device("cpu")


@pytest.fixture
def trained(tiny, tmp_path, monkeypatch):
    """An adapter for whisper-tiny that has learned one batch, in the place of the shipped ones."""
    monkeypatch.setattr(whisper, "fast_dtype", lambda device: torch.float32)
    monkeypatch.setattr(fit, "MATCHED_LAYERS", slice(2, None))
    monkeypatch.setattr(fit, "LEARNING_RATE", 3e-4)
    monkeypatch.setattr(network, "ADAPTED_LAYERS", 2)
    monkeypatch.setattr(network, "STRENGTH", 1)
    torch.manual_seed(0)
    stock = whisper.Whisper(tiny, CPU)
    original = stock.encoder.requires_grad_(False)
    batch = fit.draw(original, stock.mel_filters, torch.from_numpy(voice("anyone", 8).astype(np.float32)), 3)
    adapted = network.with_adapter(original)
    losses = list(fit.fit(adapted, repeat(batch), 4))
    save_file(network.adapter_of(adapted), tmp_path / "tiny-1.safetensors")
    monkeypatch.setattr(encoders, "ADAPTER_FOLDER", tmp_path)
    monkeypatch.setattr(encoders, "ADAPTERS", {tiny.weights_sha256(): "tiny-1"})
    return adapted, batch, losses


def test_the_merged_weights_give_the_states_that_training_learned(tiny, trained):
    adapted, batch, losses = trained
    assert losses[-1] < losses[0]
    with torch.no_grad():
        stock, merged, learned = (
            encode(encoder, batch.whispered)[-1]
            for encoder in (whisper.Whisper(tiny, CPU).encoder, whisper.Whisper(tiny.adapted(), CPU).encoder, adapted)
        )
    assert (merged - learned).norm() < 0.01 * (stock - learned).norm()


def test_the_head_has_the_adapter_zero_shot_has_not_and_a_saved_model_keeps_its_own(curator, trained, tmp_path):
    release = make_release(tmp_path / "release", splits=("train", "dev", "test"), seconds=2, tones=True)
    finished = run_here(release, models=("whisper", "whisper-zero-shot"), seconds=(1,), encoder=TINY)
    assert finished.scores["settings"]["adapter"] == "tiny-1"
    assert [saved.load_model(path).encoder.adapter for path in finished.models.values()] == ["tiny-1", None]

    def answer(model):
        return curator("predict", model, release / "test/es-2.wav", "--json").json()["probabilities"]

    (scored,) = finished.folder.glob("predictions/whisper-1s-*.csv")
    rows = np.genfromtxt(scored, delimiter=",", names=True, dtype=None, encoding="utf-8")
    model = finished.models["whisper-1s"]
    assert answer(model)["es"] == pytest.approx(rows[rows["path"] == "test/es-2.wav"]["p_es"].mean(), abs=0.01)

    with safe_open(model, "numpy") as file:
        card = json.loads(file.metadata()[saved.KEY]) | {"format": 1}
    del card["encoder"]["adapter"]
    save_arrays(saved.load_model(model).weights, tmp_path / "first", {saved.KEY: json.dumps(card)})
    assert answer(tmp_path / "first") != pytest.approx(answer(model), rel=0.01, abs=0)


@pytest.mark.parametrize(("options", "adapter"), [([], "tiny-1"), (["--no-adapter"], None)])
def test_the_adapter_can_be_left_out(curator, trained, tmp_path, monkeypatch, options, adapter):
    monkeypatch.setattr(trials, "narrowed", lambda executor: ThreadPoolExecutor(1))  # other processes lack our adapter
    release = make_release(tmp_path / "release", splits=("train", "dev", "test"), seconds=1, tones=True)
    scores = curator(
        "baseline", release, "--model=whisper", "--seconds=1", "--encoder", TINY, "--json", *options
    ).json()
    assert scores["settings"]["adapter"] == adapter


def test_an_adapter_goes_only_with_the_weights_that_it_was_trained_on(tiny):
    assert tiny.adapted() == tiny
    with pytest.raises(BaselineError, match="no adapter named"):
        encoders.Encoder(TINY, tiny.revision, tiny.languages, "../elsewhere").adapter_file()


def test_the_shipped_adapter_is_unchanged_and_fits_whisper_small():
    file = encoders.Encoder("any", "0", (), "whisper-small-1").adapter_file()
    assert sha256_of(file) == "6e12592bfba45d351096cfe5dfa6f24afab3359fefa77930a473bb02e30786b2"
    config = transformers.WhisperConfig(d_model=768, encoder_layers=12, encoder_ffn_dim=3072)
    with torch.device("meta"):
        expected = network.with_adapter(transformers.WhisperModel(config).encoder.requires_grad_(False))
    shapes = {name: value.shape for name, value in expected.named_parameters() if value.requires_grad}
    assert {name: value.shape for name, value in load_file(file).items()} == shapes


def test_simulated_whisper_has_lost_its_pitch(monkeypatch):
    monkeypatch.setattr(simulation, "VOICED_SHARE", 0)
    torch.manual_seed(0)
    period = RATE // 200
    pulses = (torch.arange(RATE) % period == 0).float().repeat(8, 1)
    whispered = simulation.whispered(pulses)
    assert ((whispered[:, period:] * whispered[:, :-period]).mean(1).abs() < 0.2).all()
