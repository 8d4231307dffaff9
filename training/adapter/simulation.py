"""Batches of speech, and the same speech as simulated whisper in a random room, computed where the network runs."""

import torch
from torch import Tensor
from torch.nn import functional

RATE = 16_000
FRAME, HOP, FFT = 400, 100, 512
BINS = FFT // 2 + 1
VOICED_SHARE = 0.1  # what Whisper already hears well must stay as it is


def excerpts(speech: Tensor, count: int, length: int) -> Tensor:
    """Cut chunks at random places and speeds. A change of speed also moves the formants, as another voice would."""
    factor = 0.85 + 0.3 * torch.rand(1).item()
    source = 320 * round(length * factor / 320)
    starts = torch.randint(len(speech) - source, (count, 1), device=speech.device)
    chunks = speech[starts + torch.arange(source, device=speech.device)]
    return _unit(torch.fft.irfft(torch.fft.rfft(chunks), length))


def whispered(chunks: Tensor) -> Tensor:
    """Fill each frame's envelope with noise. The envelope, its tilt and its formants vary as whisperers do."""
    hertz = torch.linspace(0, RATE / 2, BINS, device=chunks.device)
    emphasised = chunks - _between(chunks, 0.5, 0.98)[:, 0] * functional.pad(chunks, (1, -1))
    power = _analyse(emphasised).abs().square() + 1e-9
    envelope = torch.where(_between(chunks, 0, 1) < 0.6, _predicted_envelope(power), _smoothed_envelope(power))
    loudness = power.sum(2, keepdim=True)
    # Without a voice, vowels stand out less from consonants, and the lowest formants rise.
    low_share = power[:, :, hertz < 2500].sum(2, keepdim=True) / loudness
    loudness = loudness * 10 ** (-low_share * _between(chunks, -8, 10).clamp(min=0) / 10)
    envelope = _raised(envelope, _between(chunks, -120, 220).clamp(min=0), hertz)
    shaped = _analyse(torch.randn_like(chunks)) * (envelope * loudness / envelope.sum(2, keepdim=True)).sqrt()
    shaped = shaped * (1 + (_between(chunks, 150, 750) / (hertz + 1)) ** 4).rsqrt()
    window = torch.hann_window(FRAME, device=chunks.device)
    unvoiced = _unit(torch.istft(shaped.mT, FFT, HOP, FRAME, window, length=chunks.shape[1]))
    return torch.where(_between(chunks, 0, 1)[:, 0] < VOICED_SHARE, chunks, unvoiced)


def recorded(chunks: Tensor) -> Tensor:
    """Pass each chunk through a microphone, a third of them through a room too, and add a noise floor."""
    length = chunks.shape[1]
    seconds = torch.arange(RATE // 2, device=chunks.device) / RATE
    echo = torch.randn(len(chunks), len(seconds), device=chunks.device)
    echo = functional.normalize(echo * 1000 ** (-seconds / _between(chunks, 0.1, 0.6)[:, 0]))
    echo = echo * (10 ** (_between(chunks, -22, -4) / 20) * (_between(chunks, 0, 1) < 1 / 3))[:, 0]
    spectrum = torch.fft.rfft(chunks, 2 * length) * (1 + torch.fft.rfft(echo, 2 * length))
    sound = _unit(torch.fft.irfft(spectrum * _colour(spectrum, 4))[:, :length])
    hiss = torch.fft.rfft(torch.randn_like(chunks))
    slope = torch.linspace(0.01, 1, hiss.shape[1], device=chunks.device) ** _between(chunks, -1.2, 0)[:, 0]
    floor = _unit(torch.fft.irfft(hiss * slope * _colour(hiss, 4), length))
    return sound + floor * 10 ** (_between(chunks, -55, -18)[:, 0] / 20)


def _between(batch: Tensor, low: float, high: float) -> Tensor:
    """Draw a number for each member of the batch, shaped to multiply its frames and bins."""
    return low + (high - low) * torch.rand(len(batch), 1, 1, device=batch.device)


def _unit(chunks: Tensor) -> Tensor:
    return chunks / chunks.std(1, keepdim=True).clamp(min=1e-6)


def _analyse(chunks: Tensor) -> Tensor:
    return torch.stft(chunks, FFT, HOP, FRAME, torch.hann_window(FRAME, device=chunks.device), return_complex=True).mT


def _colour(spectra: Tensor, decibels: float) -> Tensor:
    knots = decibels * torch.randn(len(spectra), 1, 7, device=spectra.device)
    return 10 ** (functional.interpolate(knots, spectra.shape[1], mode="linear", align_corners=True)[:, 0] / 20)


def _predicted_envelope(power: Tensor) -> Tensor:
    """Linear prediction by Levinson's recursion, with the formants widened."""
    order = int(torch.randint(14, 25, ()))
    lags = torch.fft.irfft(power)[..., : order + 1].double()
    polynomial, error = torch.ones_like(lags[..., :1]), lags[..., :1] * 1.0001
    for step in range(1, order + 1):
        reflection = -(polynomial * lags[..., 1 : step + 1].flip(2)).sum(2, keepdim=True) / error
        polynomial = functional.pad(polynomial, (0, 1))
        polynomial, error = polynomial + reflection * polynomial.flip(2), error * (1 - reflection**2)
    widened = polynomial.float() * _between(power, 0.97, 0.998) ** torch.arange(order + 1, device=power.device)
    return 1 / (torch.fft.rfft(widened, FFT).abs().square() + 1e-9)


def _smoothed_envelope(power: Tensor) -> Tensor:
    """Blur the harmonics away."""
    bins = torch.arange(BINS, device=power.device)
    blur = (-0.5 * ((bins[:, None] - bins) / _between(power, 3, 6)) ** 2).exp()
    return (power.sqrt() @ blur).square()


def _raised(envelope: Tensor, shift_hertz: Tensor, hertz: Tensor) -> Tensor:
    """Move what lies near the first formant up by this much, and what lies higher by less."""
    sources = (hertz - shift_hertz * hertz / 700 * (1 - hertz / 700).exp()) / hertz[1]
    below = sources.floor().clamp(0, BINS - 2)
    index = below.long().expand_as(envelope)
    return torch.lerp(envelope.gather(2, index), envelope.gather(2, index + 1), sources - below)
