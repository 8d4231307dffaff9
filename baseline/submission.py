"""Score anyone's predictions by the protocol that scores our own models."""

from collections import Counter
from collections.abc import Iterator
from pathlib import PureWindowsPath

import numpy as np

from baseline.chunks import RATE, chunk_length
from baseline.errors import BaselineError
from baseline.evidence import JsonObject, assess, describe
from baseline.examples import Positions, positions_in, require_every_language
from baseline.release import Release

START_TOLERANCE_SECONDS = 0.0051  # a spreadsheet may have rounded to two decimals


class Submission:
    """The answers for every test chunk, or for every test WAV where there is no chunk length."""

    def __init__(self, release: Release, seconds: float | None, *, whisper_only: bool, all_splits: bool) -> None:
        self.release = release
        self.left_out = 0
        tested = [index for index, wav in enumerate(release.wavs) if all_splits or wav.split == "test"]
        if seconds is None:
            self.positions = Positions(np.array(tested, np.intp), np.zeros(len(tested), np.intp), 0)
        else:
            self.positions = positions_in(release, tested, chunk_length(seconds), whisper_only)
        require_every_language(release, self.positions, "test")
        places = zip(self.positions.wavs.tolist(), self.positions.starts.tolist(), strict=True)
        self._answers: dict[tuple[int, int], int | None] = dict.fromkeys(places)
        names = [PureWindowsPath(wav.path).name for wav in release.wavs]
        shared = {name for name, count in Counter(names).items() if count > 1}
        self._wavs = {name: index for index, name in enumerate(names) if name not in shared}
        self._wavs |= {wav.path: index for index, wav in enumerate(release.wavs)}

    def wanted(self) -> Iterator[tuple[str, float]]:
        """Yield the path and start of everything that needs an answer."""
        return ((self.release.wavs[wav].path, start / RATE) for wav, start in self._answers)

    def answer(self, path: str, start_seconds: float, language: str) -> None:
        """Take one prediction. Those for chunks that the protocol does not score are counted and left out."""
        wav = self._wav_at(path)
        place = (wav, self._start(wav, start_seconds))
        if place not in self._answers:
            self.left_out += 1
        elif self._answers[place] is not None:
            hint = "Keep one row for each; for a row a chunk, give a `start` column and --seconds."
            raise BaselineError(f"{self._name(*place)} is predicted twice.", hint)
        else:
            self._answers[place] = self.release.languages.index(language)

    def scores(self) -> JsonObject:
        if missing := [place for place, answer in self._answers.items() if answer is None]:
            message = (
                f"{len(missing):,} of {len(self._answers):,} predictions are missing, first {self._name(*missing[0])}."
            )
            raise BaselineError(message, "Leaving any out would bias the score. --template lists them all.")
        votes = np.eye(len(self.release.languages))[np.array(list(self._answers.values()))]
        if not self.positions.length:  # in naming a recording, each of its WAVs counts by its length
            votes *= np.array([self.release.wavs[wav].samples for wav in self.positions.wavs])[:, None]
        return describe(self.release) | assess(self.release, self.positions, [votes])

    def _wav_at(self, path: str) -> int:
        parts = PureWindowsPath(path).parts  # reads either kind of slash
        for first in range(max(0, len(parts) - 4), len(parts)):
            if (wav := self._wavs.get("/".join(parts[first:]))) is not None:
                return wav
        raise BaselineError(f"the release has no {path!r}.", "Use the `path` values of its manifest.jsonl.")

    def _start(self, wav: int, seconds: float) -> int:
        length = self.positions.length
        if not length:
            return 0
        if 0 <= seconds <= (self.release.wavs[wav].samples - length) / RATE + START_TOLERANCE_SECONDS:
            start = round(seconds * RATE / (length // 2)) * (length // 2)
            if abs(start / RATE - seconds) <= START_TOLERANCE_SECONDS:
                return start
        message = f"no chunk of {length / RATE:g} s starts {seconds:g} s into {self.release.wavs[wav].path}."
        raise BaselineError(message, "Check --seconds. --template lists the chunks.")

    def _name(self, wav: int, start: int) -> str:
        return self.release.wavs[wav].path + (f" at {start / RATE:g} s" if self.positions.length else "")
