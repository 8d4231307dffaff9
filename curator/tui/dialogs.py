"""Dialogs: a line of text, a choice from a list, and the help."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Input

from curator.errors import CuratorError
from curator.review.cases import MAX_NOTE_LENGTH
from curator.rules.names import folded
from curator.text import inert
from curator.tui import palette
from curator.tui.lines import Lines, cut, first_shown, words, wrapped


class Prompt(ModalScreen[None]):
    """Hands what was typed to `accept`. When that refuses it, the text stays for mending."""

    AUTO_FOCUS = None
    BINDINGS = [Binding("enter", "accept", priority=True), Binding("escape", "dismiss", priority=True)]

    def __init__(self, title: str, advice: str, accept: Callable[[str], None], text: str = "") -> None:
        super().__init__()
        self._title, self._accept = title, accept
        self._advice = words((advice, palette.MUTED))
        self.input = Input(inert(text), compact=True, max_length=MAX_NOTE_LENGTH, select_on_focus=False)
        self.input.cursor_blink = False
        self.body = Lines(self.paint_body, "dialog-body")

    def compose(self) -> ComposeResult:
        box = Vertical(self.input, self.body, classes="dialog")
        box.border_title, box.border_subtitle = Content(self._title), "enter confirms · esc cancels"
        yield box

    def on_mount(self) -> None:
        self.set_focus(self.input, scroll_visible=False)
        self.input.cursor_position = len(self.input.value)

    def paint_body(self, width: int, height: int) -> list[Text]:
        return wrapped(self._advice, width, height)

    async def action_accept(self) -> None:
        typed_in = asyncio.Event()  # Enter overtakes the letters that still wait in the input's queue
        self.input.call_later(typed_in.set)
        await typed_in.wait()
        try:
            self._accept(self.input.value.strip())
        except CuratorError as error:
            self._advice = words((str(error), f"bold {palette.BAD}"))
            self.body.repaint()
        else:
            self.dismiss()


@dataclass(frozen=True)
class Choice:
    value: str
    text: str  # what typing is matched against
    draw: Callable[[], Text]


class Picker(Prompt):
    BINDINGS = [
        Binding(key, f"move({step})", priority=True)
        for key, step in {"up": -1, "down": 1, "pageup": -10, "pagedown": 10}.items()
    ]

    def __init__(self, title: str, choices: Sequence[Choice], choose: Callable[[str], None], start: int = 0) -> None:
        super().__init__(title, "", self._choose_present)
        self.input.placeholder = "Type to narrow the list, or move with ↑ and ↓"
        self.body.styles.height = min(max(len(choices), 2), 14)
        self._all = self._shown = choices
        self._choose, self._present, self._typed = choose, start, ""

    def paint_body(self, width: int, height: int) -> list[Text]:
        if self._advice or not self._shown:
            return wrapped(self._advice or words(("Nothing matches.", palette.MUTED)), width, height)
        first = first_shown(len(self._shown), self._present, height)
        rows = []
        for index, choice in enumerate(self._shown[first : first + height], first):
            rows.append(cut(words(("► " if index == self._present else "  ", palette.KEY), choice.draw()), width))
            rows[-1].stylize("bold" if index == self._present else "")
        return rows

    def on_input_changed(self) -> None:
        self.action_move(0)

    def action_move(self, step: int) -> None:
        self._narrow()
        self._present = max(min(self._present + step, len(self._shown) - 1), 0)
        self._advice = Text()
        self.body.repaint()

    def _narrow(self) -> None:
        typed = folded(self.input.value)
        if typed != self._typed:
            # `en` must offer English before French.
            found = (choice for choice in self._all if typed in choice.text.casefold())
            self._shown = sorted(found, key=lambda choice: not choice.text.casefold().startswith(typed))
            self._typed, self._present = typed, 0

    def _choose_present(self, _: str) -> None:
        self._narrow()
        if not self._shown:
            raise CuratorError("Nothing matches.")
        self._choose(self._shown[self._present].value)


class Help(ModalScreen[None]):
    BINDINGS = [
        Binding("escape,question_mark,q,enter", "dismiss", priority=True),
        Binding("up", "scroll(-1)", priority=True),
        Binding("down,space", "scroll(1)", priority=True),
    ]

    def __init__(self, title: str, left: Sequence[Text], right: Sequence[Text], below: Sequence[Text]) -> None:
        super().__init__()
        self._columns, self._below, self._first = (left, right), below, 0
        self._body = Lines(self._paint, "help", title, "dialog")
        self._body.border_subtitle = "↓↑ scroll · esc closes"

    def compose(self) -> ComposeResult:
        yield self._body

    def _paint(self, width: int, height: int) -> list[Text]:
        rows = []
        for row in range(max(map(len, self._columns))):
            left, right = (cut(column[row], width // 2) if row < len(column) else Text() for column in self._columns)
            rows.append(left + Text(" " * (width // 2 - left.cell_len)) + right)
        rows += [row for line in self._below for row in wrapped(line, width)]
        self._first = max(min(self._first, len(rows) - height), 0)
        return rows[self._first :]

    def action_scroll(self, step: int) -> None:
        self._first += 3 * step
        self._body.repaint()
