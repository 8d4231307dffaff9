"""Mix channels to mono without cancelling or dropping what either ear hears.

Averaging is right for most sound, but binaural sound reaches one ear late or inverted, and the average then
has deep notches or is silent. So the mix is chosen afresh every 128 ms, from the 640 ms around that moment:

- Where no band cancels, the ears are added, at the level of the louder one.
- Where a band would cancel, the louder ear leads. The other is left out if it only repeats the leader,
  and is kept 8 dB down if it has sound of its own.

The weights glide from one choice to the next, and nothing is filtered.
"""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from curator.audio.spectrum import Floats

STEP = 2_048  # samples between two choices of weights
FRAME = 256  # samples in one spectrum
BANDS = 60  # of 125 Hz each, from 62 Hz up
REACH = 2  # steps on each side that are measured together
HOLD = 3  # steps on each side over which a cancellation still counts, so that its edges are covered
MARGIN = REACH + HOLD + 1

ALIKE = 0.99  # the correlation from which two ears count as one sound
AUDIBLE = 1e-4  # a band counts when it is within 40 dB of the strongest
CANCELLING = (0.35, 0.65)  # power of the ears' sum over the sum of their powers: from plainly cancelling to safe
OWN_SOUND = (0.03, 0.07)  # share of one ear that the other does not explain: from a mere copy to a sound of its own
FOLLOWER_WEIGHT = 0.4  # at worst this cancels 4.4 dB of the leader, and it costs the follower 8 dB
LEAD_CHANGE = 2.0  # the other ear takes the lead when it has this many times the power

_WINDOW = np.hanning(FRAME).astype(np.float32)
_GLIDE = np.arange(STEP, dtype=np.float32) / STEP
_TINY = 1e-20


def downmix(blocks: Iterable[Floats], channels: int) -> Iterator[Floats]:
    """Turn blocks of shape (samples, channels) into mono. More than two channels are mixed in pairs, repeatedly."""
    while channels > 1:
        blocks = _halved(blocks, channels)
        channels = (channels + 1) // 2
    return (block[:, 0] for block in blocks)


def _halved(blocks: Iterable[Floats], channels: int) -> Iterator[Floats]:
    pairs = [_Pair() for _ in range(channels // 2)]
    for stretch, length in _with_margins(blocks, channels):
        mixed = [pair.mix(stretch[2 * index : 2 * index + 2]) for index, pair in enumerate(pairs)]
        if channels % 2:
            mixed.append(stretch[-1, MARGIN * STEP : -MARGIN * STEP])
        yield np.stack(mixed)[:, :length].T


def _with_margins(blocks: Iterable[Floats], channels: int) -> Iterator[tuple[Floats, int]]:
    """Yield whole steps, a row to a channel, with their context on both sides, and how many samples are real."""
    margin = MARGIN * STEP
    held = np.zeros((channels, margin), np.float32)
    for block in blocks:
        grown = np.empty((channels, held.shape[1] + len(block)), np.float32)
        held = np.concatenate([held, block.T], axis=1, out=grown)
        ready = (held.shape[1] - 2 * margin) // STEP * STEP
        if ready > 0:
            yield held[:, : ready + 2 * margin], ready
            held = held[:, ready:]
    if rest := held.shape[1] - margin:
        yield np.pad(held, ((0, 0), (0, margin + -rest % STEP))), rest


class _Pair:
    """Two channels, and which of them leads."""

    def __init__(self) -> None:
        self.right_leads = False

    def mix(self, ears: Floats) -> Floats:
        """Mix all but the margins."""
        steps = ears.reshape(2, -1, STEP)
        weights = self._weights(steps)
        gliding = np.diff(weights)[:, :, None] * _GLIDE
        gliding += weights[:, :-1, None]
        gliding *= steps[:, MARGIN:-MARGIN]
        return (gliding[0] + gliding[1]).ravel()

    def _weights(self, steps: Floats) -> Floats:
        """Return each ear's weight at the start of every step inside the margins, and at the end of the last."""
        steps = steps[:, :-1]
        loudness = _pooled(np.vecdot(steps, steps)[..., None].astype(float))[:, HOLD:-HOLD, 0] + _TINY
        weights = np.tile(np.sqrt(loudness.max(axis=0)) / np.sqrt(loudness).sum(axis=0), (2, 1))
        right_leads = self._leads(loudness)
        if not (_alike(steps) and _alike(np.diff(steps))):  # the slope tells what loud bass would hide
            danger, follower = _cancellation(steps)
            weights += danger * (np.where([~right_leads, right_leads], 1, follower) - weights)
        return weights.astype(np.float32)

    def _leads(self, loudness: NDArray[np.float64]) -> NDArray[np.bool_]:
        """The lead is sticky, because each change passes through the very average that is being avoided."""
        leads = []
        for left, right in loudness.T.tolist():
            if max(left, right) > LEAD_CHANGE * min(left, right):
                self.right_leads = right > left
            leads.append(self.right_leads)
        return np.array(leads)


def _alike(steps: Floats) -> bool:
    """Say whether the ears are one sound throughout, as in most recordings; no spectra are needed then."""
    left, right = np.vecdot(steps, steps).astype(float)
    return bool(np.all(np.vecdot(steps[0], steps[1]) >= ALIKE * np.sqrt(left * right)))


def _cancellation(steps: Floats) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Return, by step, how surely adding the ears would cancel a band (0 to 1), and the follower's weight if so."""
    powers, cross = _band_powers(steps)
    both = powers.sum(axis=0) + _TINY
    audible = both >= AUDIBLE * both.max(axis=1, keepdims=True)
    survival = np.where(audible, 1 + 2 * cross.real / both, 1).min(axis=1)
    danger = sliding_window_view(np.interp(survival, CANCELLING, (1, 0)), 2 * HOLD + 1).max(axis=1)
    unexplained = 1 - np.abs(cross) ** 2 / (powers[0] * powers[1] + _TINY**2)
    own_sound = (unexplained * audible).sum(axis=1) / audible.sum(axis=1)
    return danger, np.interp(own_sound[HOLD:-HOLD], OWN_SOUND, (0, FOLLOWER_WEIGHT))


def _band_powers(steps: Floats) -> tuple[NDArray[np.float64], NDArray[np.complex128]]:
    """Return each ear's power and their cross-power, by step and band, for all but REACH steps at each end."""
    spectra = np.fft.rfft(steps.reshape(2, -1, STEP // FRAME, FRAME) * _WINDOW, norm="forward")
    parts = spectra.view(np.float32)
    squares = np.einsum("esfb,esfb->esb", parts, parts)[..., 2 : 2 + 4 * BANDS]
    powers = squares[..., 0::4] + squares[..., 1::4] + squares[..., 2::4] + squares[..., 3::4]
    products = (spectra[0] * spectra[1].conj()).sum(axis=1)[:, 1 : 1 + 2 * BANDS]
    cross = products[:, 0::2] + products[:, 1::2]
    return _pooled(powers.astype(np.float64)), _pooled(cross.astype(np.complex128))


def _pooled(by_step: NDArray) -> NDArray:
    count = by_step.shape[-2] - 2 * REACH
    return np.sum([by_step[..., shift : shift + count, :] for shift in range(2 * REACH + 1)], axis=0)
