"""Tell whether a new recording holds a withdrawn one, of which only the fingerprint is left."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

from curator.audio.fingerprint import PITCHES, Fingerprint, fingerprints_at
from curator.audio.matching import matches
from curator.rules.copies import SHARED_SPEECH, Overlap, Speech
from curator.rules.spans import RATE, total_samples
from curator.screening.copies import speech_in

SHARED_SOUND = 30 * RATE  # longer than a jingle
SOME_SPEECH = 5 * RATE  # more than the ends of shared music can take in
NEARLY_ALL = 0.95


def holds_any(wav_path: Path, withdrawn: Iterable[bytes]) -> bool:
    ours = fingerprints_at(PITCHES, wav_path)

    @cache
    def speech() -> Speech:
        from curator.screening.recording import wav_recording

        measured = wav_recording(wav_path).measured
        return speech_in(measured.spans, measured.seconds)

    for theirs in map(Fingerprint.parse, withdrawn):
        shared = [Overlap("", "", *match) for match in matches(ours, [theirs])]
        here, there = [each.here for each in shared], total_samples(each.there for each in shared)
        length = max(total_samples(here), there)
        is_long = length >= min(SHARED_SOUND, ours[0].samples / 2, theirs.samples / 2)
        if not shared or (length < SHARED_SPEECH and not is_long):
            continue
        if there >= NEARLY_ALL * theirs.samples or speech().within(here) >= SHARED_SPEECH:
            return True
        # Two people can open with the same stock music, and then each go on to speak.
        is_only_music = speech().within(here) < SOME_SPEECH <= speech().total - speech().within(here)
        if is_long and not is_only_music:
            return True
    return False
