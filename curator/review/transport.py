"""Move about in one clip: the audition, free listening, and the record of what was heard."""

from collections.abc import Sequence

from curator.audio.playback import Player, Run
from curator.errors import CuratorError
from curator.review.assignment import ReviewClip
from curator.review.audition import labelled, plan_audition, stretches, suspicions, without_hints
from curator.rules import spans
from curator.rules.spans import RATE, Span

VOLUME_RANGE_DB = 24


class Transport:
    def __init__(
        self, player: Player, clip: ReviewClip, assisted: bool, heard: Sequence[Span] = (), volume_db: int = 0
    ) -> None:
        self.clip = clip
        self.samples = clip.info.samples
        self.volume_db = volume_db
        self.hints = clip.measurements if assisted else None
        excerpts = plan_audition(self.samples, clip.info.sha256, clip.measurements)
        self.excerpts = excerpts if assisted else without_hints(excerpts)
        self.suspicions = sorted(suspicions(self.hints), key=lambda suspicion: suspicion.listen_at)
        self.whisper = labelled(self.hints, "whisper")
        self._player = player
        self._run: Run | None = None
        self._heard = list(heard)
        # Where the present run began, or where the next will.
        self._excerpt: int | None = 0
        self._position = self.excerpts[0].start
        self.audio_fault: CuratorError | None = None
        try:
            clip.recording.read(self.samples - 1, self.samples)
        except CuratorError as error:
            self.audio_fault = error

    @property
    def place(self) -> tuple[int | None, int]:
        """The excerpt, which is None in free listening, and the next sample to go to the device."""
        if self._run is None:
            return self._excerpt, self._position
        stretch, position = self._run.place
        return None if self._excerpt is None else self._excerpt + stretch, position

    @property
    def position(self) -> int:
        return self.place[1]

    @property
    def playing(self) -> bool:
        return self._run is not None and not self._run.ended and self._player.fault is None

    @property
    def audition_is_over(self) -> bool:
        return self.place == (len(self.excerpts) - 1, self.excerpts[-1].end)

    @property
    def fault(self) -> CuratorError | None:
        return self.audio_fault or (self._run.fault if self._run else None) or self._player.fault

    @property
    def heard(self) -> list[Span]:
        return spans.union([*self._heard, *(self._run.heard if self._run else ())])

    def pause(self) -> None:
        self._player.run = None
        (self._excerpt, self._position), self._heard, self._run = self.place, self.heard, None

    def play(self) -> None:
        """Go on from here: through the rest of the audition, or else to the clip's end."""
        self.pause()
        if self.audition_is_over:
            self._excerpt = None
        if self._excerpt is None:
            ahead = [(self._position, self.samples)]
        else:
            if self._position == self.excerpts[self._excerpt].end:
                self._excerpt += 1
                self._position = self.excerpts[self._excerpt].start
            present, *later = self.excerpts[self._excerpt :]
            ahead = [(self._position, present.end), *((excerpt.start, excerpt.end) for excerpt in later)]
        if self._position < self.samples and not self.audio_fault:
            self._run = self._player.run = Run(self.clip.recording, ahead, self.volume_db)

    def toggle(self) -> None:
        if self.playing:
            self.pause()
            return
        if self._player.fault:
            self._player.connect()
        if self.position == self.samples:
            self.seek(0)
        self.play()

    def seek(self, position: int) -> None:
        """Listen freely from this sample. A paused listener stays paused, to place a mark."""
        resume = self._run is not None
        self.pause()
        self._excerpt, self._position = None, min(max(position, 0), self.samples)
        if resume:
            self.play()

    def listen_from(self, position: int) -> None:
        self.seek(position)
        self.play()

    def play_excerpt(self, index: int) -> None:
        self.pause()
        self._excerpt, self._position = index, self.excerpts[index].start
        self.play()

    def step_excerpt(self, step: int) -> None:
        """In free listening, go back to the audition at the excerpt that is next in time."""
        excerpt, position = self.place
        if excerpt is None:
            start = _neighbour([each.start for each in self.excerpts], position, step)
            self.play_excerpt([each.start for each in self.excerpts].index(start))
        else:
            self.play_excerpt(min(max(excerpt + step, 0), len(self.excerpts) - 1))

    def step_suspicion(self, step: int) -> None:
        if not self.suspicions:
            raise self._nothing("flag")
        starts = [max(each.start, each.listen_at - 2 * RATE) for each in self.suspicions]
        self.listen_from(_neighbour(starts, self.position, step))

    def step_whisper(self, step: int) -> None:
        if not self.whisper:
            raise self._nothing("whisper")
        self.listen_from(_neighbour([group[0][0] for group in stretches(self.whisper)], self.position, step))

    def _nothing(self, sought: str) -> CuratorError:
        return CuratorError(f"The machine found no {sought} here." if self.hints else "No hints are shown.")

    def change_volume(self, step_db: int) -> None:
        self.volume_db = min(max(self.volume_db + step_db, -VOLUME_RANGE_DB), VOLUME_RANGE_DB)
        if self.playing:
            self.play()


def _neighbour(starts: list[int], position: int, step: int) -> int:
    """Return the next start or the one before, going round. One that has only just played does not count as before."""
    if step > 0:
        return min((start for start in starts if start > position), default=min(starts))
    return max((start for start in starts if start < position - RATE), default=max(starts))
