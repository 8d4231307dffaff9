"""Mix stems into labelled scenes, as some room and microphone would pass them on. No scene is made twice."""

from typing import NamedTuple

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor
from torch.nn import functional

from curator.audio.spectrum import STEP, Floats
from curator.rules.spans import RATE
from training import signals
from training.features import mean_over_time
from training.signals import FRAME, between, colour, high_pass, low_pass
from training.stems import IGNORED, LENGTH, NO_SPEECH, STEPS, Stems

VARIETY = 1024  # how many rooms, microphones and so on are made to choose from


class Scenes(NamedTuple):
    samples: Tensor
    speech: Tensor  # a class for each step
    music: Tensor  # 1, 0 or IGNORED for each step


def _room(rng: Generator) -> Floats:
    impulse = np.eye(1, RATE, dtype=np.float32)[0]
    if rng.random() < 0.35:
        return impulse
    return signals.reverberant(rng, impulse, between(rng, 0.05, 0.9), rng.uniform(-22, 3))


def _microphone(rng: Generator) -> Floats:
    response = colour(rng, rng.uniform(0, 4.5))
    if rng.random() < 0.3:  # a directional microphone, close up
        response += signals.gain(low_pass(between(rng, 100, 700), 1)) * rng.uniform(4, 18)
    if rng.random() < 0.25:
        response += high_pass(between(rng, 60, 450), rng.uniform(1, 4))
    if rng.random() < 0.2:
        response += low_pass(rng.uniform(3200, 7800), between(rng, 3, 30))
    return response.clip(-80)


def _hiss_colour(rng: Generator) -> Floats:
    return low_pass(between(rng, 30, 8000), rng.uniform(0.3, 1.2)) + colour(rng, 2)


def _unit(samples: Tensor) -> Tensor:
    return samples / (samples.std(1, keepdim=True) + 1e-9)


def _scaled(samples: Tensor, gains: Tensor) -> Tensor:
    """Apply a gain for each step, or for each of any other equal parts."""
    return (samples.unflatten(1, (gains.shape[1], -1)) * gains[..., None]).flatten(1)


def _nearby(values: Tensor, reach: int) -> Tensor:
    return mean_over_time(values.float(), reach)


class Mixer:
    """Makes batches of scenes on the device that holds the stems."""

    def __init__(self, stems: Stems, count: int, seed: int) -> None:
        self._stems, self._count, self._device = stems, count, stems["whisper"].device
        rng = np.random.default_rng(seed)
        self._rooms, self._microphones, self._hisses, self._colours = (
            torch.tensor(np.array([make(rng) for _ in range(VARIETY)]), dtype=torch.float32, device=self._device)
            for make in (_room, _microphone, _hiss_colour, lambda rng: colour(rng, rng.uniform(0, 3)))
        )
        self._steps = torch.arange(STEPS, device=self._device)

    def batch(self) -> Scenes:
        front, speech = self._foreground()
        under = self._stem("sound")[0] * self._gain(-28, 3, share=0.4)
        under = _scaled(under, self._stretch(12, 3 * STEPS))
        room = torch.fft.rfft(self._pick(self._rooms), LENGTH)
        room = room / room.abs().square().mean(1, keepdim=True).sqrt()
        front = torch.fft.irfft(torch.fft.rfft(front) * room * self._response(self._colours))
        rest = torch.fft.irfft(torch.fft.rfft(under) * room) + self._background()
        tune, playing = self._music(speech)
        speech = torch.where((speech > NO_SPEECH) & ~self._words_audible(front, rest + tune), IGNORED, speech)
        music = torch.where(playing & ~self._notes_audible(tune, front + rest), IGNORED, playing.long())
        samples = self._processed(_unit(self._filtered(front + rest + tune, self._microphones)))
        return self._edited(Scenes(samples, speech, music))

    def _uniform(self, low: float, high: float) -> Tensor:
        return torch.empty(self._count, 1, device=self._device).uniform_(low, high)

    def _sometimes(self, share: float) -> Tensor:
        return self._uniform(0, 1) < share

    def _gain(self, low_decibels: float, high_decibels: float, share: float = 1) -> Tensor:
        return 10 ** (self._uniform(low_decibels, high_decibels) / 20) * self._sometimes(share)

    def _rows(self, table: Tensor) -> Tensor:
        return torch.randint(len(table), (self._count,), device=self._device)

    def _pick(self, table: Tensor) -> Tensor:
        return table[self._rows(table)]

    def _response(self, table: Tensor) -> Tensor:
        gains = 10 ** (self._pick(table)[:, None] / 20)
        return functional.interpolate(gains, LENGTH // 2 + 1, mode="linear", align_corners=True)[:, 0]

    def _filtered(self, samples: Tensor, table: Tensor) -> Tensor:
        return torch.fft.irfft(torch.fft.rfft(samples) * self._response(table))

    def _stretch(self, shortest: int, longest: int) -> Tensor:
        """Mark one run of steps in each scene. It may reach past either end."""
        half = self._uniform(np.log(shortest), np.log(longest)).exp() / 2
        return (self._steps - self._uniform(0, STEPS)).abs() < half

    def _stem(self, kind: str) -> tuple[Tensor, Tensor]:
        rows = self._rows(self._stems[kind])
        classes = self._stems.get(f"{kind} classes")
        speech = torch.zeros_like(self._steps).expand(self._count, -1) if classes is None else classes[rows]
        return self._stems[kind][rows].float(), speech

    def _take(self, whisper: float, voiced: float) -> tuple[Tensor, Tensor]:
        """Choose whisper, voiced speech, or else a sound or now and then nothing."""
        draw = self._uniform(0, 1)
        samples, speech = self._stem("sound")
        samples = samples * self._gain(-10, 6, share=0.92)
        for kind, limit, louder in (("voiced", whisper + voiced, 10), ("whisper", whisper, 0)):
            chosen, classes = self._stem(kind)
            samples = torch.where(draw < limit, chosen * self._gain(0, louder), samples)
            speech = torch.where(draw < limit, classes, speech)
        return samples, speech

    def _foreground(self) -> tuple[Tensor, Tensor]:
        """One take, often broken into by another in the same room, with or without a pause on each side."""
        (first, speech), (second, other) = self._take(0.52, 0.14), self._take(0.3, 0.3)
        in_second = self._stretch(8, 120) & self._sometimes(0.55)
        reach = self._uniform(-4, 12).clamp(min=0)[..., None]
        apart = (self._steps[:, None] - self._steps).abs() <= reach
        in_first = ~(apart & in_second[:, None]).any(2)
        samples = _scaled(first, in_first) + _scaled(second, in_second) * self._gain(-6, 6)
        return samples, torch.where(in_second, other, torch.where(in_first, speech, IGNORED))

    def _background(self) -> Tensor:
        hiss = _unit(self._filtered(torch.randn(self._count, LENGTH, device=self._device), self._hisses))
        level = torch.where(self._sometimes(0.5), self._gain(-22, 3), self._gain(-55, -18))
        steady = self._stem("background")[0] * self._gain(-35, 5, share=0.5)
        return hiss * level + steady + self._stem("background")[0] * self._gain(-35, -5, share=0.2)

    def _music(self, speech: Tensor) -> tuple[Tensor, Tensor]:
        playing = self._stretch(25, 6 * STEPS) & self._sometimes(0.33)
        alone = (speech <= NO_SPEECH).all(1, keepdim=True) & self._sometimes(0.6)
        level = torch.where(alone, self._gain(0, 40), self._gain(-25, 2))
        return _scaled(self._filtered(self._stem("music")[0], self._colours), playing * level), playing

    def _words_audible(self, words: Tensor, rest: Tensor) -> Tensor:
        """A label that the sound can't bear out would teach the network to guess."""
        power = [_power(track, FRAME)[..., 8:200].unflatten(2, (-1, 6)).sum(3) for track in (words, rest)]
        clear = (power[0] > 1.5 * power[1]).float().mean(2).unflatten(1, (STEPS, -1)).mean(2)
        return _nearby(clear, 4) > 0.04

    def _notes_audible(self, tune: Tensor, rest: Tensor) -> Tensor:
        power = [_nearby(_power(track, STEP)[..., 8:640].transpose(1, 2), 1) for track in (tune, rest)]
        return _nearby((power[0] > 4 * power[1]).sum(1), 3) > 5

    def _processed(self, samples: Tensor) -> Tensor:
        """Pass some scenes through noise reduction, a compressor or a gate, and clipping."""
        few = max(1, self._count // 8)
        samples[:few] = _unit(_denoised(samples[:few], self._uniform(1, 6)[:few]))
        loudness = _nearby(_nearby(samples.abs().unflatten(1, (-1, 64)).mean(2), 8), 8)
        exponent = self._uniform(-0.6, 0.9) * self._sometimes(0.2)
        samples = _unit(_scaled(samples, (loudness + 0.02).clamp(max=1.5) ** exponent))
        limit = torch.where(self._sometimes(0.06), self._uniform(1, 6), torch.inf)
        return samples.clamp(-limit, limit)

    def _edited(self, scenes: Scenes) -> Scenes:
        """Cut some scenes to another one at another level, and blank a part of some, as an editor does."""
        cut = self._stretch(20, 160) & self._sometimes(0.25)
        kept = ~(self._stretch(1, 40) & self._sometimes(0.15))
        inserted = _scaled(scenes.samples.roll(1, 0), cut * kept * self._gain(-22, 22))
        samples = _scaled(scenes.samples, ~cut * kept) + inserted
        speech, music = (torch.where(cut, labels.roll(1, 0), labels) for labels in scenes[1:])
        blank = torch.where(_nearby(kept, 3) > 0, IGNORED, NO_SPEECH)
        return Scenes(samples, torch.where(kept, speech, blank), torch.where(kept, music, blank))


def _power(samples: Tensor, frame: int) -> Tensor:
    window = torch.hann_window(frame, device=samples.device)
    return torch.fft.rfft(samples.unflatten(1, (-1, frame)) * window).abs().square()


def _denoised(samples: Tensor, strength: Tensor) -> Tensor:
    """Subtract the noise from the spectrum, which leaves warbling islands in it."""
    window = torch.hann_window(FRAME, device=samples.device)
    spectra = torch.stft(samples, FRAME, window=window, return_complex=True)
    power = functional.avg_pool2d(spectra.abs().square(), 3, 1, 1)
    noise = power[..., ::8].quantile(0.2, dim=2, keepdim=True) * strength[..., None] + 1e-12
    return torch.istft(spectra * (power / (power + noise)).clamp(min=0.2) ** 2, FRAME, window=window, length=LENGTH)
