"""The layout and the listening that the review and adjudication screens share."""

from collections.abc import Callable, Sequence
from functools import partial

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.containers import Container, Horizontal, Vertical
from textual.strip import Strip

from curator.audio.playback import Player
from curator.errors import CuratorError
from curator.review.captions import Captions
from curator.review.open_clip import ClipSession
from curator.review.times import parse_time
from curator.review.transport import Transport
from curator.rules.spans import RATE
from curator.text import clock
from curator.tui import keys, panels, timeline
from curator.tui.dialogs import Page, Prompt
from curator.tui.footer import KeyFooter
from curator.tui.lines import Lines, Painter, shortened, words
from curator.tui.sound_screen import SoundScreen
from curator.tui.spectrogram import paint_spectrogram

LEGEND = (
    "Heard: ● played, ○ still to come in the audition. Kept: ━ kept, x cut.",
    "Flags and captions are a machine's guesses. Flags: V voiced speech, M music,",
    "S a second voice, O another language, N noise, C clipping, L a loop,",
    "B narrow bandwidth, ? perhaps no speech.",
)


class ListeningScreen(SoundScreen):
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (120, "-wide")]
    VERTICAL_BREAKPOINTS = [(0, "-cramped"), (30, "-short"), (38, "-tall")]

    JUDGE: tuple[keys.Key, ...] = ()

    def __init__(self, session: ClipSession, player: Player, captions: Captions | None = None) -> None:
        super().__init__(player)
        self.session, self.guidelines, self.captions = session, session.guidelines, captions or Captions()
        self.transport: Transport | None = None
        self.mark: int | None = None  # one end of a stretch to cut or keep
        self._zoom = 0
        self._step_back: Callable[[Transport, int], None] = Transport.step_suspicion

    # What each screen supplies.

    def paint_header(self, width: int, height: int) -> list[Text]:
        raise NotImplementedError

    def paint_ending(self, width: int, height: int) -> list[Text]:
        raise NotImplementedError

    def compose_side(self) -> ComposeResult:
        raise NotImplementedError

    def follow_session(self) -> None:
        present = self.session.open
        if present and self.transport and present.presentation is self.transport.shown:
            self.transport.follow(present)
        else:
            if self.transport:
                self.transport.pause()
            self.transport, self.mark, self._zoom = Transport(self.player, present) if present else None, None, 0
            if self.transport:
                self.transport.play()
        self.set_class(not (present and present.cuts), "-uncut")

    def has_sound(self) -> bool:
        return self.transport is not None

    def playhead(self) -> object:
        return self.transport and (self.transport.place, self.transport.playing, self.captions.of(self.transport))

    def sound_fault(self) -> CuratorError | None:
        return self.transport.fault if self.transport else None

    # Drawing.

    def compose(self) -> ComposeResult:
        def moving(name: str, paint: Callable[[Transport, int, int], Sequence[Text | Strip]], title: str = "") -> Lines:
            return Lines(self.with_clip(paint), name, title, "moving panel" if title else "moving")

        colour = not self.app.no_color and self.app.console.color_system in ("256", "truecolor")
        sound = Vertical(
            moving("status", lambda transport, width, _: [panels.status_line(transport, self.player.volume_db, width)]),
            moving("captions", lambda clip, *size: panels.caption_lines(clip, self.captions.of(clip), *size)),
            moving("spectrogram", partial(paint_spectrogram, colour=colour)),
            moving("timeline", lambda transport, width, _: timeline.paint(transport, self._zoom, self.mark, width)),
            id="sound",
            classes="panel",
        )
        sound.border_subtitle = keys.hints(
            (", .", "excerpt"), ("←→", "seek"), ("f", "flag"), ("x", "cut"), ("d", "zoom")
        )
        cuts = moving("cuts", panels.cut_lines, "Cuts")
        cuts.border_subtitle = keys.hints(("[ ] j", "choose"), ("t", "restore"), ("e < >", "nudge"))
        lists = Horizontal(moving("excerpts", panels.excerpt_lines, "Audition"), cuts, id="lists")
        side = Container(
            Lines(self.with_clip(self._paint_clip), "clip", "Clip", "panel"), *self.compose_side(), id="side"
        )
        yield Lines(self.paint_header, "header")
        yield Container(Vertical(sound, lists, id="main"), side, id="body")
        yield Lines(self.paint_ending, "ending")
        yield self.notice
        yield KeyFooter(compact=True)

    def _paint_clip(self, transport: Transport, width: int, height: int) -> list[Text]:
        return panels.clip_lines(transport.open, self.guidelines, width, height)

    def paint_context(self, width: int, height: int) -> list[Text]:
        if not self.transport:
            return []
        info, status = self.clip.open.info, panels.status_line(self.clip, self.player.volume_db, width)
        title = shortened(words((info.title or info.name, "bold")), width)
        return [title, status, *timeline.paint(self.clip, self._zoom, self.mark, width)]

    def with_clip(self, paint: Callable[[Transport, int, int], Sequence[Text | Strip]]) -> Painter:
        return lambda width, height: paint(self.transport, width, height) if self.transport else []

    # Listening.

    @property
    def clip(self) -> Transport:
        assert self.transport
        return self.transport

    def action_play(self) -> None:
        self.clip.toggle()

    def action_seek(self, seconds: int) -> None:
        self.clip.seek(self.clip.position + seconds * RATE)

    def action_excerpt(self, step: int) -> None:
        self.clip.step_excerpt(step)

    def action_audition(self) -> None:
        self.clip.play_excerpt(0)

    def action_listen_on(self) -> None:
        self.clip.listen_from(self.clip.position)

    def action_flag(self) -> None:
        self._step_back = Transport.step_suspicion
        self.clip.step_suspicion(1)

    def action_whisper(self) -> None:
        self._step_back = Transport.step_whisper
        self.clip.step_whisper(1)

    def action_previous(self) -> None:
        self._step_back(self.clip, -1)

    def action_volume(self, step_db: int) -> None:
        self.clip.change_volume(step_db)

    def action_zoom(self) -> None:
        widths = timeline.zooms(self.clip.samples)
        self._zoom = (self._zoom + 1) % len(widths)
        self.say(f"The lanes show {clock(widths[self._zoom] / RATE) if self._zoom else 'the whole clip'}.")

    async def action_go_to(self) -> None:
        async def go(typed: str) -> None:
            self.clip.listen_from(parse_time(typed, self.clip.samples))

        advice = f"A time such as 1:30. The clip ends at {clock(self.clip.samples / RATE)}."
        await self.ask(Prompt("Go to", advice, go))

    def on_click(self, event: events.Click) -> None:
        widget = event.widget
        if not (self.transport and widget and (spot := event.get_content_offset(widget))):
            return
        if widget.id == "timeline":
            self.clip.listen_from(timeline.sample_at(self.clip, self._zoom, spot.x, widget.size.width))
        elif widget.id == "cuts" and spot.y < len(rows := panels.cuts_shown(self.clip, widget.size.height)):
            self.clip.choose_cut(rows[spot.y])
        self.repaint()

    def on_mouse_scroll_up(self) -> None:
        self._scroll_zoom(1)

    def on_mouse_scroll_down(self) -> None:
        self._scroll_zoom(-1)

    def _scroll_zoom(self, step: int) -> None:
        if self.transport:
            self._zoom = min(max(self._zoom + step, 0), len(timeline.zooms(self.clip.samples)) - 1)
            self.repaint()

    async def action_help(self) -> None:
        columns = {"Decide": self.JUDGE, "Cut": keys.CUT}, {"Listen": keys.LISTEN, "": keys.LEAVE}
        criteria = [words(f"{number}. {each.text}") for number, each in enumerate(self.guidelines.criteria.values(), 1)]
        lines = [*keys.help_lines(*columns), Text(), *map(words, LEGEND), Text(), words(("Criteria", "bold"))]
        await self.ask(Page("Keys", lines + criteria))
