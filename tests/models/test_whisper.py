import json
import multiprocessing
import shutil
from dataclasses import replace

import numpy as np
import pytest

from benchmarks.sentences import sentences
from curator.errors import CuratorError
from curator.models import whisper_files
from curator.models.hub import HubModel, ModelUnavailable, cached_model
from curator.models.mel import log_mel
from curator.models.whisper import Whisper, load_whisper
from curator.models.whisper_files import FILES, REVISIONS, TINY, TURBO, our_code, prepare_whisper, prepared_whisper
from tests.screening.speech import MORE_ENGLISH, needs_recordings, whispered


@pytest.fixture(scope="module")
def tiny():
    return prepare_whisper("tiny", "")


@pytest.mark.parametrize("bands", [80, 128])
def test_the_spectrogram_is_the_one_that_the_model_was_trained_on(bands):
    from transformers import WhisperFeatureExtractor

    sound = whispered(MORE_ENGLISH)[:48_000] * np.float32(0.05)
    expected = WhisperFeatureExtractor(bands)(sound, sampling_rate=16_000, padding="longest").input_features[0]
    np.testing.assert_allclose(log_mel(sound, bands), expected, atol=2e-3)


def test_our_language_codes_are_mapped_to_the_models(tiny):
    ours = ["fr", "zh-tw", "cmn", "fra", "nb", "jv", "fil", "yue", "kab", "rm-sursilv"]
    assert [tiny.code_for(code) for code in ours] == ["fr", "zh", "zh", "fr", "no", "jw", "tl", "zh", None, None]
    assert all(tiny.code_for(our_code(code)) == code for code in tiny.languages)
    assert our_code("jw") == "jv"


def test_a_folder_is_converted_once_and_its_path_is_not_its_name(tiny, tmp_path, monkeypatch):
    folder = shutil.copytree(cached_model(HubModel(TINY, REVISIONS[TINY], FILES)), tmp_path / "our model")
    monkeypatch.setattr("huggingface_hub.constants.HF_ASSETS_CACHE", str(tmp_path / "assets"))
    assert prepared_whisper(str(folder)) is None
    model = prepare_whisper(str(folder), "")
    assert (model.name, len(model.revision), prepared_whisper(str(folder))) == ("our model", 64, model)
    sound = whispered(MORE_ENGLISH)
    assert Whisper(model).identify(sound) == load_whisper(tiny).identify(sound)


@needs_recordings
def test_turbo_does_not_take_every_short_phrase_for_english():
    if not (turbo := prepared_whisper(TURBO)):
        pytest.skip("whisper-large-v3-turbo is too large to download for one test")
    sound = next(sentences("fr")).sound[8_000:48_000]
    assert next(iter(Whisper(turbo).identify(sound))) == "fr"


def test_a_folder_with_something_else_is_refused_with_the_cause(tmp_path):
    (tmp_path / "generation_config.json").write_text(json.dumps({"is_multilingual": False}))
    with pytest.raises(CuratorError, match="not a multilingual Whisper model"):
        prepare_whisper(str(tmp_path), "")
    with pytest.raises(CuratorError, match="no model at mediun"):
        prepare_whisper("mediun", "")


def test_with_no_network_a_model_is_unavailable(tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    assert prepared_whisper("base") is None
    with pytest.raises(ModelUnavailable, match=r"whisper-base could not be downloaded.*Go online"):
        prepare_whisper("base", "Go online.")


def test_a_worker_with_another_cache_finds_its_own_copy(tiny, tmp_path):
    assert Whisper(replace(tiny, folder=tmp_path / "elsewhere")).model == whisper_files.prepared_whisper(TINY)


def test_a_gpu_that_does_not_work_gives_way_to_the_processor(tiny, monkeypatch):
    import ctranslate2

    real = ctranslate2.models.Whisper

    def without_cublas(folder, device, **options):
        if device == "cuda":
            raise RuntimeError("Library libcublas.so.12 is not found")
        return real(folder, device, **options)

    monkeypatch.setattr(ctranslate2, "get_cuda_device_count", lambda: 1)
    monkeypatch.setattr(ctranslate2.models, "Whisper", without_cublas)
    whisper = Whisper(tiny)
    assert "libcublas" in whisper.gpu_failure
    assert next(iter(whisper.identify(whispered(MORE_ENGLISH)))) == "en"


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="this system can't fork")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_forked_worker_does_not_hang_on_its_parents_model(tiny):
    def use():
        load_whisper(tiny).identify(whispered(MORE_ENGLISH))

    use()
    worker = multiprocessing.get_context("fork").Process(target=use, daemon=True)
    worker.start()
    worker.join(60)
    assert worker.exitcode == 0
