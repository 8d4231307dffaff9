"""Choose which of a file's audio tracks is the recording."""

from collections.abc import Callable, Iterator, Sequence
from itertools import zip_longest

import numpy as np

from curator.audio.downmix import Floats
from curator.audio.probe import AudioTrack
from curator.errors import CuratorError
from curator.rules.languages import same_language
from curator.rules.spans import RATE

AUDIBLE = 1e-4  # of full scale, a little above dither
SAME_SOUND = 0.9  # the least correlation of two encodings of one sound, in every window
WINDOW = 4 * RATE
WAVEFORM_HERTZ = 3_000  # above this, codecs put noise of their own in place of a hiss
MAX_LAG = RATE // 4  # codecs delay their sound by different amounts

Listen = Callable[[AudioTrack], Iterator[Floats]]


def choose_track(tracks: Sequence[AudioTrack], language: str | None, listen: Listen) -> AudioTrack:
    """Take the track in this language. Tracks that are silent, undecodable or the same sound again are no choice."""
    if len(tracks) == 1:
        return tracks[0]
    ranked = sorted(tracks, key=lambda track: (track.is_extra, not track.is_default))
    fitting = [track for track in ranked if not language or same_language(track.language, language)]
    if chosen := next((track for track in fitting if _has_sound(track, listen)), None):
        return chosen
    others = [track for track in ranked if track not in fitting and _has_sound(track, listen)]
    if not others or (fitting and any(track.language for track in others)):
        return (fitting or ranked)[0]  # decoding it will name its fault
    if all(_same_sound(listen(others[0]), listen(track)) for track in others[1:]):
        return others[0]
    listed = ", ".join(f"{track.number}: {track.language or 'untagged'}" for track in tracks)
    raise CuratorError(
        f"None of its {len(tracks)} audio tracks is tagged {language} ({listed}), and they differ.",
        "Check the language, or copy track N out with `ffmpeg -i FILE -map 0:a:N -c copy track.mka` and add that.",
    )


def _has_sound(track: AudioTrack, listen: Listen) -> bool:
    try:
        return any(np.abs(block).max(initial=0) > AUDIBLE for block in listen(track))
    except CuratorError:
        return False


def _same_sound(first: Iterator[Floats], second: Iterator[Floats]) -> bool:
    for one, other in zip_longest(_windows(first), _windows(second), fillvalue=np.zeros(WINDOW, np.float32)):
        if max(one.std(), other.std()) > AUDIBLE and _likeness(one, other) < SAME_SOUND:
            return False
    return True


def _windows(blocks: Iterator[Floats]) -> Iterator[Floats]:
    """Yield whole windows; a recording that is shorter than one is padded to it."""
    held, is_short = np.empty(0, np.float32), True
    for block in blocks:
        held = np.concatenate([held, block])
        while len(held) >= WINDOW:
            yield held[:WINDOW]
            held, is_short = held[WINDOW:], False
    if is_short:
        yield np.pad(held, (0, WINDOW - len(held)))


def _likeness(one: Floats, other: Floats) -> float:
    """Return the correlation of the middle of one window with the other, at the lag where it is highest."""
    low, other_low = np.fft.irfft(np.fft.rfft([one, other])[:, : WAVEFORM_HERTZ * WINDOW // RATE], WINDOW)
    middle = low[MAX_LAG:-MAX_LAG]
    products = np.fft.irfft(np.fft.rfft(other_low) * np.fft.rfft(middle, WINDOW).conj())
    lag = int(np.abs(products[: 2 * MAX_LAG + 1]).argmax())
    matched = other_low[lag : lag + len(middle)]
    return float(abs(products[lag]) / (np.linalg.norm(middle) * np.linalg.norm(matched) + 1e-20))
