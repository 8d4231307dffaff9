"""Run a Whisper model with CTranslate2: on an NVIDIA GPU where one works, and otherwise on the processor."""

import os
from collections.abc import Sequence
from concurrent.futures import CancelledError
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import ctranslate2
import numpy as np

from curator.audio.spectrum import Floats
from curator.errors import CuratorError
from curator.models.mel import log_mel
from curator.models.whisper_files import WhisperModel, prepare_whisper
from curator.rules.spans import RATE

WINDOW = 30 * RATE  # the most that the model hears at once, and the only length that it was trained on
MAX_TOKENS = 224  # the most that it writes for one window
LEVEL = 0.05  # it was trained on ordinary speech, and whisper can be far quieter
# By the model's mel bands. After a short silence, whisper-large-v3-turbo calls nearly everything English.
SILENCE_TO_IDENTIFY = {80: RATE // 2, 128: 4 * RATE}


@dataclass(frozen=True)
class Decoded:
    text: str
    confidence: float  # the geometric mean of the tokens' probabilities
    no_speech: float  # the model's probability that nobody speaks
    finished: bool  # False if it was stopped at the limit of tokens


class Whisper:
    """A loaded model. As many threads as it has `lanes` can use it at once, and they share its weights."""

    def __init__(self, model: WhisperModel, lanes: int = 1, threads: int = 1) -> None:
        if not model.folder.is_dir():  # a cluster's worker has a cache of its own
            model = prepare_whisper(model.source, "Every worker needs the network once, or a copy of the model.")
        self.model, self.gpu_failure = model, ""
        self.stopped = False  # set it to make the other threads give up their batches
        if ctranslate2.get_cuda_device_count():
            try:
                self._network = ctranslate2.models.Whisper(str(model.folder), "cuda", compute_type="auto")
                self.encode([np.zeros(RATE, np.float32)], RATE)
                return
            except (RuntimeError, ValueError) as error:  # too little memory, or no cuBLAS, which shows at first use
                self.gpu_failure = str(error)
        try:
            self._network = ctranslate2.models.Whisper(
                str(model.folder), "cpu", compute_type="auto", inter_threads=lanes, intra_threads=threads
            )
        except (RuntimeError, ValueError) as error:
            hint = f"Delete {model.folder} and run this again."
            raise CuratorError(f"{model.name} can't be loaded ({error}).", hint) from None

    def encode(self, sounds: Sequence[Floats], length: int) -> Any:
        """Encode each sound, padded with silence to `length`. The time taken grows faster than the length."""
        levelled = (sound * np.float32(LEVEL / (sound.std() + 1e-9)) for sound in sounds)
        padded = (np.pad(sound, (0, length - len(sound))) for sound in levelled)
        features = np.stack([log_mel(sound, self._network.n_mels) for sound in padded])
        if self._network.device != "cpu":
            return self._network.encode(_storage_view(features))
        # On the processor only the decoder gains from a batch, and the encoder's would take much memory.
        return _storage_view(np.concatenate([np.array(self._encode_one(each)) for each in features]))

    def _encode_one(self, features: Floats) -> Any:
        if self.stopped:
            raise CancelledError
        return self._network.encode(_storage_view(features[None]))

    def identify(self, sound: Floats) -> dict[str, float]:
        """Return the probability of each language, by Whisper's own codes, the likeliest first."""
        silence = SILENCE_TO_IDENTIFY[self._network.n_mels]
        (shares,) = self._network.detect_language(self.encode([sound], min(WINDOW, len(sound) + silence)))
        return {token[2:-2]: share for token, share in shares}

    def decode(
        self, encoded: Any, languages: Sequence[str], max_tokens: int = MAX_TOKENS, beams: int = 1
    ) -> list[Decoded]:
        """Write down each sound in its language. With no earlier text as context, one error can't spread."""
        results = self._network.generate(
            encoded,
            [["<|startoftranscript|>", f"<|{code}|>", "<|transcribe|>", "<|notimestamps|>"] for code in languages],
            beam_size=beams,
            max_length=2 * max_tokens,  # it keeps half for a prompt
            return_scores=True,
            return_no_speech_prob=True,
        )
        return [
            Decoded(
                self._tokenizer.decode(result.sequences_ids[0]).strip(),
                float(np.exp(result.scores[0])),
                result.no_speech_prob,
                len(result.sequences_ids[0]) < max_tokens,
            )
            for result in results
        ]

    @cached_property
    def _tokenizer(self) -> Any:
        from tokenizers import Tokenizer

        return Tokenizer.from_file(str(self.model.folder / "tokenizer.json"))


def _storage_view(array: Floats) -> Any:
    return ctranslate2.StorageView.from_array(np.ascontiguousarray(array, np.float32))


def load_whisper(model: WhisperModel, lanes: int = 1) -> Whisper:
    """Return the model on one thread a lane, loading it once in each process."""
    return _loaded(model, lanes, os.getpid())


@cache
def _loaded(model: WhisperModel, lanes: int, _process: int) -> Whisper:
    """A forked worker inherits its parent's models without their threads: to use or to free one would hang."""
    return Whisper(model, lanes)
