"""What the review and adjudication screens share: the layout, listening, and marking stretches."""

from collections.abc import Callable, Sequence
from functools import partial

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.containers import Container, Horizontal, Vertical
from textual.screen import Screen
from textual.strip import Strip

from curator.errors import CuratorError
from curator.review.assignment import Guidelines
from curator.review.times import parse_span, parse_time, show_span
from curator.review.transport import Transport
from curator.rules import spans
from curator.rules.languages import language_name
from curator.rules.spans import RATE, Span
from curator.text import clock
from curator.tui import keys, palette, panels
from curator.tui.dialogs import Choice, Page, Picker, Prompt, Sheet
from curator.tui.lines import Lines, Painter, words, wrapped
from curator.tui.spectrogram import paint_spectrogram
from curator.tui.timeline import paint_timeline, sample_at

TICK_SECONDS = 0.1
LEGEND = (
    "x and k take the stretch from your mark to the playhead, or ask for times.",
    "Heard: ● played, ○ still to come in the audition. Kept: x is excluded.",
    "Flags, which are a machine's guesses: V voiced speech, M music, N noise,",
    "C clipping, B narrow bandwidth, L a loop.",
)


class ListeningScreen(Screen[None]):
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (120, "-wide")]
    VERTICAL_BREAKPOINTS = [(0, "-short"), (38, "-tall")]
    BINDINGS = keys.bindings(keys.LISTEN, keys.MARK, keys.LEAVE)

    JUDGE: tuple[keys.Key, ...] = ()
    WITHOUT_A_CLIP = {"help", "leave"}  # the actions that make sense once the queue is empty

    def __init__(self, guidelines: Guidelines) -> None:
        super().__init__()
        self.guidelines = guidelines
        self.sheet = Sheet()
        self._mark: tuple[Transport, int] | None = None
        self._message = Text()
        self._painted: object = None

    # What each screen supplies.

    @property
    def transport(self) -> Transport | None:
        raise NotImplementedError

    @property
    def excluded(self) -> Sequence[Span]:
        raise NotImplementedError

    def exclude(self, stretches: Sequence[Span]) -> None:
        raise NotImplementedError

    def correct_language(self, code: str) -> None:
        raise NotImplementedError

    def paint_header(self, width: int, height: int) -> list[Text]:
        raise NotImplementedError

    def paint_ending(self, width: int, height: int) -> list[Text]:
        raise NotImplementedError

    def compose_side(self) -> ComposeResult:
        raise NotImplementedError

    # Drawing.

    def compose(self) -> ComposeResult:
        def moving(name: str, paint: Callable[[Transport, int, int], Sequence[Text | Strip]], title: str = "") -> Lines:
            return Lines(self.with_clip(paint), name, title, "moving panel" if title else "moving")

        colour = not self.app.no_color and self.app.console.color_system in ("256", "truecolor")
        sound = Vertical(
            moving("status", lambda transport, width, _: [panels.status_line(transport, width)]),
            moving("spectrogram", partial(paint_spectrogram, colour=colour)),
            moving("timeline", lambda transport, width, _: paint_timeline(transport, self.excluded, self.mark, width)),
            id="sound",
            classes="panel",
        )
        excerpts = moving("excerpts", panels.excerpt_lines, "Audition")
        lists = Horizontal(excerpts, moving("flags", panels.flag_lines, "Flags"), id="lists")
        yield Lines(self.paint_header, "header")
        yield Container(Vertical(sound, lists, id="main"), Container(*self.compose_side(), id="side"), id="body")
        yield Lines(self.paint_ending, "ending")
        yield Lines(lambda width, _: self._notices(width), "notice", classes="moving")
        yield Lines(self._paint_footer, "footer")
        yield self.sheet

    def with_clip(self, paint: Callable[[Transport, int, int], Sequence[Text | Strip]]) -> Painter:
        return lambda width, height: paint(self.transport, width, height) if self.transport else []

    def on_mount(self) -> None:
        self.set_interval(TICK_SECONDS, self.follow_playhead)
        self.repaint()

    def on_resize(self) -> None:
        self.repaint()

    def follow_playhead(self) -> None:
        transport = self.transport
        state = transport and (transport.place, transport.playing, str(transport.fault))
        if state != self._painted:
            self._painted = state
            self.repaint(".moving")

    def repaint(self, selector: str = "Lines") -> None:
        self.set_class(self.transport is None, "-finished")
        notice = self.query_one("#notice")
        rows = len(self._notices(self.app.size.width - 2))
        if notice.size.height != rows:
            notice.styles.height = rows
        for lines in self.query(selector).results(Lines):
            lines.repaint()

    def say(self, *parts: str | tuple[str, str] | Text) -> None:
        self._message = words(*parts)

    def add_remark(self, remark: str) -> None:
        if remark not in self._message.plain:
            self.say((remark, palette.WARNING), " ", self._message)
            self.repaint()

    def advice(self) -> Text:
        """Say what to press next, for as long as something is half done."""
        if self.mark is None:
            return Text()
        advice = "At the other end, x excludes and k keeps only this; m cancels."
        return words((f"Marked {clock(self.mark / RATE)}.", palette.WARNING), f" {advice}")

    def caution(self) -> str:
        """Say why this clip may not be worth hearing."""
        return ""

    def _notices(self, width: int) -> list[Text]:
        fault = self.transport and self.transport.fault
        message = self._message or self.advice()
        if caution := self.caution():
            message = words((caution, palette.WARNING), " ", message)
        if not fault:
            return wrapped(message, width, 4)
        remedy = fault.hint if self.transport and self.transport.audio_fault else f"{fault.hint} Space tries again."
        rows = wrapped(words((fault.message, f"bold {palette.BAD}"), f" {remedy}"), width, 2)
        return rows + (wrapped(message, width, 4) if message else [])

    def _paint_footer(self, width: int, height: int) -> list[Text]:
        rows = (*self.JUDGE, *keys.MARK), (*keys.LISTEN, *keys.LEAVE)
        usable = [[key for key in row if any(map(self._is_usable, key.actions.values()))] for row in rows]
        return [keys.footer_line(row, width) for row in usable]

    def _is_usable(self, action: str) -> bool:
        return self.transport is not None or action.partition("(")[0] in self.WITHOUT_A_CLIP

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return self.sheet.dialog is None and self._is_usable(action)

    # Listening.

    @property
    def _clip(self) -> Transport:
        assert self.transport
        return self.transport

    def action_play(self) -> None:
        self._clip.toggle()

    def action_seek(self, seconds: int) -> None:
        self._clip.seek(self._clip.position + seconds * RATE)

    def action_excerpt(self, step: int) -> None:
        self._clip.step_excerpt(step)

    def action_audition(self) -> None:
        self._clip.play_excerpt(0)

    def action_listen_on(self) -> None:
        self._clip.listen_from(self._clip.position)

    def action_flag(self, step: int) -> None:
        self._clip.step_suspicion(step)

    def action_whisper(self, step: int) -> None:
        self._clip.step_whisper(step)

    def action_volume(self, step_db: int) -> None:
        self._clip.change_volume(step_db)

    def action_go_to(self) -> None:
        def go(typed: str) -> None:
            self._clip.listen_from(parse_time(typed, self._clip.samples))

        advice = f"A time such as 1:30. The clip ends at {clock(self._clip.samples / RATE)}."
        self.sheet.open(Prompt("Go to", advice, go))

    def on_click(self, event: events.Click) -> None:
        timeline = self.query_one("#timeline")
        if self.check_action("seek", ()) and (spot := event.get_content_offset(timeline)) and event.widget is timeline:
            self._clip.listen_from(sample_at(spot.x, timeline.size.width, self._clip.samples))
            self.repaint()

    # Marking.

    @property
    def mark(self) -> int | None:
        return self._mark[1] if self._mark and self._mark[0] is self.transport else None

    def action_mark(self) -> None:
        if self.mark is not None:
            self._mark = None
            return
        position = self._clip.position
        self._mark = self._clip, position
        self._clip.seek(position)  # the audition would jump away from the stretch

    def action_stretch(self, keep: bool) -> None:
        def apply(span: Span) -> None:
            self.exclude(spans.complement([span], self._clip.samples) if keep else [span])
            self._mark = None
            self.say(f"{'Keeping only' if keep else 'Excluded'} {show_span(span)}.")

        if self.mark is None:
            title = "Keep only" if keep else "Exclude"
            position = self._clip.position
            advice = f"A stretch such as 1:30-2:00 or 1:30-end. The playhead is at {clock(position / RATE)}."
            for flag in self._clip.suspicions:
                if flag.start <= position < flag.end:
                    advice += f" Flagged here: {flag.words}, {show_span((flag.start, flag.end))}."
            self.sheet.open(Prompt(title, advice, lambda typed: apply(parse_span(typed, self._clip.samples))))
        elif self.mark == self._clip.position:
            raise CuratorError("The stretch is empty.", "Move the playhead to its other end first.")
        else:
            apply((min(self.mark, self._clip.position), max(self.mark, self._clip.position)))

    def action_language(self) -> None:
        def named(code: str) -> str:
            return f"{code:3} {language_name(code)}"

        codes, claimed = self.guidelines.languages, self._clip.clip.info.language
        choices, start = [Choice(code, named(code)) for code in codes], codes.index(claimed) if claimed in codes else 0
        self.sheet.open(Picker("Language", choices, lambda code: words(named(code)), self.correct_language, start))

    def action_help(self) -> None:
        criteria = [words(f"{number}. {each.text}") for number, each in enumerate(self.guidelines.criteria.values(), 1)]
        lines = [*keys.help_lines(self.JUDGE), Text(), *map(words, LEGEND), Text(), words(("Criteria", "bold"))]
        self.sheet.open(Page("Keys", lines + criteria))

    def action_leave(self) -> None:
        self.app.exit()
