"""The fixed front end of the detector. It is exported with the network, so training and screening share it."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from curator.audio.spectrum import BIN_HERTZ, HOP, STEP, WINDOW
from curator.screening.detector import FINE_BINS

MEL_BANDS = 64
FRAMES_A_STEP = STEP // HOP
PITCH_RANGES_HERTZ = ((60, 700), (60, 1600), (900, 3000))
PITCH_FEATURES = len(PITCH_RANGES_HERTZ) + 1
TONE_VIEWS = 3
_PITCH_BINS, _LAGS = 128, 64
_TINY = 1e-18


def _mel_filters() -> np.ndarray:
    edges = np.geomspace(50 + 700, 7700 + 700, MEL_BANDS + 2) - 700
    return np.stack([np.interp(np.arange(HOP) * BIN_HERTZ, edges[i : i + 3], [0, 1, 0]) for i in range(MEL_BANDS)], 1)


def _pitch_combs(low: float, high: float) -> np.ndarray:
    """Return a column for each pitch that correlates a spectrum with its harmonics, then one that sums the band."""
    hertz = np.arange(_PITCH_BINS) * BIN_HERTZ
    taper = np.interp(hertz, [low - 25, low + 25, low * 0.4 + high * 0.6, high], [0, 1, 1, 0])
    periods = np.linspace(1 / 420, 1 / 65, _LAGS - 1) if low < 500 else np.linspace(1 / 380, 1 / 130, _LAGS - 1)
    combs = np.cos(2 * np.pi * np.outer(hertz, periods))
    combs -= np.average(combs, axis=0, weights=taper)
    return taper[:, None] * np.c_[combs, np.ones(_PITCH_BINS)]


def mean_over_time(values: Tensor, reach: int) -> Tensor:
    """Average (batch, channel, time) over neighbouring times."""
    return functional.avg_pool1d(values, 2 * reach + 1, 1, reach, count_include_pad=False)


def _shifted(values: Tensor, steps: int) -> tuple[Tensor, Tensor]:
    """Return (batch, time, bin) as it was some steps before and will be some steps after; the ends stand still."""
    return (
        torch.cat([values[:, :steps], values[:, :-steps]], 1),
        torch.cat([values[:, steps:], values[:, -steps:]], 1),
    )


def spectra(samples: Tensor) -> tuple[Tensor, Tensor]:
    """Return for a batch what screening gives the detector: `spectrogram` and `fine_spectrogram`."""

    def magnitudes(frames: Tensor, bins: int) -> Tensor:
        window = torch.hann_window(frames.shape[2], periodic=False, device=frames.device)
        return torch.fft.rfft(frames * window, norm="forward")[..., :bins].abs()

    overlapping = functional.pad(samples, (HOP, 0)).unfold(1, WINDOW, HOP)
    return magnitudes(overlapping, HOP), magnitudes(samples.unflatten(1, (-1, STEP)), FINE_BINS)


class Features(nn.Module):
    """Turn magnitudes into a mel spectrogram, measures of pitch and views of held tones, all free of level."""

    mel: Tensor
    combs: Tensor

    def __init__(self) -> None:
        super().__init__()
        tables = {"mel": _mel_filters(), "combs": np.hstack([_pitch_combs(*limits) for limits in PITCH_RANGES_HERTZ])}
        for name, table in tables.items():
            self.register_buffer(name, torch.tensor(table, dtype=torch.float32))

    def forward(self, coarse: Tensor, fine: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Take two of (batch, time, bin). The mel spectrogram and the pitch are (batch, channel, time)."""
        bands = (coarse * coarse) @ self.mel
        level = bands[:, :, 6:].sum(2).reshape(coarse.shape[0], 1, -1, FRAMES_A_STEP).mean(3)
        nearby = functional.max_pool1d(torch.log(level + _TINY), 17, 1, 8)
        reference = torch.exp(mean_over_time(nearby, 2)).transpose(1, 2)
        each_frame = reference.expand(-1, -1, FRAMES_A_STEP).reshape(coarse.shape[0], -1, 1)
        mel = torch.log(bands / each_frame + 1e-7) * 0.25 + 2
        pitch = self._pitch(coarse[:, :, :_PITCH_BINS] * torch.rsqrt(each_frame))
        tones = self._tones(fine * fine * (STEP / WINDOW / reference))
        return mel.transpose(1, 2), pitch.transpose(1, 2), tones

    def _pitch(self, spectrum: Tensor) -> Tensor:
        # Music's harmonics hold still and a voice's move, so one measure looks only at what has changed.
        moving = torch.relu(spectrum - torch.minimum(*_shifted(spectrum, 6)))
        scores = torch.cat([spectrum @ self.combs, moving @ self.combs[:, _LAGS : 2 * _LAGS]], 2)
        scores = scores.reshape(spectrum.shape[0], -1, PITCH_FEATURES, _LAGS)
        return 4 * scores[..., :-1].amax(3) / (scores[..., -1] + 0.01) - 1

    def _tones(self, power: Tensor) -> Tensor:
        """Return (batch, view, time, bin): the level, how far it stands over its neighbours, and that over a second."""
        level = torch.log(power + 1e-7)[:, None]
        coarse = functional.avg_pool2d(level, (1, 8))
        around = functional.avg_pool2d(coarse, (1, 3), 1, (0, 1), count_include_pad=False)
        peak = level - functional.interpolate(around, scale_factor=(1, 8))
        lasting = functional.avg_pool2d(peak, (7, 1), 1, (3, 0), count_include_pad=False)
        return torch.cat([level * 0.2 + 2, peak * 0.5, lasting], 1)
