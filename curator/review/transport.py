"""Move about in one clip: the audition, the cuts, free listening, and the record of what was heard."""

from collections.abc import Sequence

from curator.audio.playback import Player, Run
from curator.errors import CuratorError
from curator.review import audition
from curator.review.audition import Excerpt, Suspicion
from curator.review.cuts import Cuts, Edge, index_at
from curator.review.open_clip import OpenClip
from curator.rules import spans
from curator.rules.spans import RATE, Span

BESIDE_AN_EDGE = 2 * RATE


class Transport:
    def __init__(self, player: Player, present: OpenClip) -> None:
        self.open, self.shown, self.samples = present, present.presentation, present.info.samples
        self.excerpts = audition.follow(self.shown.plan, present.kept, self.samples)
        self.edge: Edge = "start"
        self._player = player
        self._run: Run | None = None
        self._heard = list(present.marks.heard)
        self._chosen: int | None = None  # a sample inside the cut that was stepped to, which outlasts an edit
        # Where the present run began, or where the next will.
        self._excerpt = 0 if self.excerpts else None
        self._position = self.excerpts[0].start if self.excerpts else 0

    def follow(self, present: OpenClip) -> None:
        """Take the same clip with new marks. The audition goes on over what is now kept."""
        before, self.open = self.open, present
        if present.marks.excluded == before.marks.excluded:
            return
        excerpts = audition.follow(self.shown.plan, present.kept, self.samples)
        if self._excerpt is None or excerpts == self.excerpts:
            self.excerpts = excerpts
            return
        resume = self.playing
        self.pause()
        passed, self.excerpts = [each.span for each in self.excerpts[: self._excerpt + 1]], excerpts
        here = [index for index, each in enumerate(excerpts) if each.start <= self._position < each.end]
        ahead = [index for index, each in enumerate(excerpts) if not spans.intersect([each.span], passed)]
        self._excerpt = next(iter(here + ahead), None)
        if self._excerpt is not None:
            self._position = self._position if here else excerpts[self._excerpt].start
            if resume:
                self.play()

    # Where it is.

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
    def excerpt(self) -> Excerpt | None:
        return None if (index := self.place[0]) is None else self.excerpts[index]

    @property
    def suspicion(self) -> Suspicion | None:
        """The strongest at the playhead."""
        here = (each for each in self.shown.suspicions if each.start <= self._inside < each.end)
        return max(here, key=lambda each: each.strength, default=None)

    @property
    def suggested_cut(self) -> tuple[str, Span | None]:
        """What someone who cuts now most likely means, in words and in time: the flag here, or else the excerpt."""
        flag, excerpt = self.suspicion, self.excerpt
        if flag and flag.end - flag.start < self.samples:
            return f"this flag, {flag.words}", (flag.start, flag.end)
        return ("this excerpt", excerpt.span) if excerpt and excerpt.kind != "whole" else ("", None)

    @property
    def cut_here(self) -> int | None:
        return index_at(self.open.cuts, self._inside)

    @property
    def selected(self) -> int | None:
        """The cut that was stepped to, or else the one at the playhead."""
        return self.cut_here if self._chosen is None else index_at(self.open.cuts, self._chosen)

    @property
    def _inside(self) -> int:
        """The playhead, except that the end of what was just played still belongs to it."""
        excerpt, position = self.place
        ended = position == self.excerpts[excerpt].end if excerpt is not None else bool(self._run and self._run.ended)
        return position - ended

    @property
    def playing(self) -> bool:
        return self._run is not None and not self._run.ended and self._player.fault is None

    @property
    def audition_is_over(self) -> bool:
        return bool(self.excerpts) and self.place == (len(self.excerpts) - 1, self.excerpts[-1].end)

    @property
    def fault(self) -> CuratorError | None:
        return self.open.audio_fault or (self._run.fault if self._run else None) or self._player.fault

    @property
    def heard(self) -> list[Span]:
        return spans.union([*self._heard, *(self._run.heard if self._run else ())])

    # Playing.

    def pause(self) -> None:
        self._player.run = None
        (self._excerpt, self._position), self._heard, self._run = self.place, self.heard, None

    def play(self, until: int | None = None) -> None:
        """Go on from here: through the rest of the audition, or else to the clip's end."""
        self.pause()
        if self.audition_is_over:
            self._excerpt = None
        if self._excerpt is None:
            ahead = [(self._position, self.samples if until is None else min(until, self.samples))]
        else:
            if self._position == self.excerpts[self._excerpt].end:
                self._excerpt += 1
                self._position = self.excerpts[self._excerpt].start
            present, *later = self.excerpts[self._excerpt :]
            ahead = [(self._position, present.end), *(excerpt.span for excerpt in later)]
        if self._position < ahead[0][1] and not self.open.audio_fault:
            self._run = self._player.run = Run(self.open.clip.recording, ahead, self._player.volume_db)

    def toggle(self) -> None:
        if self.playing:
            self.pause()
            return
        if self._player.fault:
            self._player.connect()
        if self.position == self.samples and (self._excerpt is None or self.audition_is_over):
            self.seek(0)
        self.play()

    def seek(self, position: int) -> None:
        """Listen freely from this sample. A paused listener stays paused, to place a mark."""
        resume = self._run is not None
        self.pause()
        self._excerpt, self._position = None, min(max(position, 0), self.samples)
        if self.cut_here not in (None, self.selected):
            self._chosen = self._position
        if resume:
            self.play()

    def listen_from(self, position: int, until: int | None = None) -> None:
        self.pause()
        self.seek(position)
        self.play(until)

    def change_volume(self, step_db: int) -> None:
        self._player.change_volume(step_db)
        if self.playing:
            self.play()

    # Stepping.

    def play_excerpt(self, index: int) -> None:
        if not self.excerpts:
            raise CuratorError("Nothing is kept, so there is no audition.")
        self.pause()
        self._excerpt, self._position, self._chosen = index, self.excerpts[index].start, None
        self.play()

    def step_excerpt(self, step: int) -> None:
        """In free listening, go back to the audition at the excerpt that is next in time."""
        excerpt, position = self.place
        if excerpt is not None:
            self.play_excerpt(min(max(excerpt + step, 0), len(self.excerpts) - 1))
        else:
            self.play_excerpt(_neighbour([each.start for each in self.excerpts] or [0], position, step))

    def step_suspicion(self, step: int) -> None:
        self._step(self.shown.flag_starts, step, "flag")

    def step_whisper(self, step: int) -> None:
        self._step(self.shown.whisper_starts, step, "whisper")

    def _step(self, starts: Sequence[int], step: int, sought: str) -> None:
        if not starts:
            raise CuratorError(f"The machine found no {sought} here." if self.shown.assisted else "No hints are shown.")
        self.listen_from(starts[_neighbour(starts, self.position, step)])

    def step_cut(self, step: int) -> None:
        """Go from the cut that was stepped to, or from the playhead. From the audition, start at the clip's ends."""
        listed = self.cuts
        if self._chosen is not None and self.selected is not None:
            self.choose_cut((self.selected + step) % len(listed))
        else:
            origin = self.position if self._excerpt is None else -1
            self.choose_cut(_neighbour([cut.start for cut in listed], origin, step))

    def choose_cut(self, index: int) -> None:
        cut = self.cuts[index]
        self.listen_from(cut.start, cut.end)
        self._chosen, self.edge = cut.start, "start" if cut.start else "end"

    def play_edge(self, index: int, edge: Edge) -> None:
        """Play the kept side of the edge, which shows whether it falls inside a word or lets a fault through."""
        cut = self.cuts[index]
        if edge == "start":
            self.listen_from(cut.start - BESIDE_AN_EDGE, cut.start)
        else:
            self.listen_from(cut.end, cut.end + BESIDE_AN_EDGE)
        self._chosen, self.edge = cut.start, edge

    @property
    def cuts(self) -> Cuts:
        if not self.open.cuts:
            raise CuratorError("This clip has no cuts.", "Press x to make one.")
        return self.open.cuts


def _neighbour(starts: Sequence[int], position: int, step: int) -> int:
    """Return which start is next, or before, going round. One that has only just played does not count as before."""
    if step > 0:
        return starts.index(min((start for start in starts if start > position), default=min(starts)))
    return starts.index(max((start for start in starts if start < position - RATE), default=max(starts)))
