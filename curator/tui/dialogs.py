"""Dialogs: a line of text, a choice from a list, and a page to read. They rise over the foot of the screen."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.widgets import Input

from curator.errors import CuratorError
from curator.review.assignment import MAX_NOTE_LENGTH
from curator.rules.names import folded
from curator.text import inert
from curator.tui import palette
from curator.tui.lines import Lines, cut, first_shown, words, wrapped


class Dialog:
    keys = "enter confirms · esc cancels"
    text: str | None = ""  # what the input starts with; None for no input
    rows = 2

    def __init__(self, title: str) -> None:
        self.title = title

    def paint(self, typed: str, width: int, height: int) -> list[Text]:
        raise NotImplementedError

    def move(self, typed: str, step: int) -> None:
        pass

    def accept(self, typed: str) -> None:
        pass


class Prompt(Dialog):
    def __init__(self, title: str, advice: str, use: Callable[[str], None], text: str = "") -> None:
        super().__init__(title)
        self.text, self._advice, self._use = text, advice, use

    def paint(self, typed: str, width: int, height: int) -> list[Text]:
        return wrapped(words((self._advice, palette.MUTED)), width, height)

    def accept(self, typed: str) -> None:
        self._use(typed)


@dataclass(frozen=True, slots=True)
class Choice:
    value: str
    text: str  # what typing is matched against


class Picker(Dialog):
    keys = "type to narrow · ↓↑ move · enter chooses · esc cancels"

    def __init__(
        self,
        title: str,
        choices: Sequence[Choice],
        draw: Callable[[str], Text],
        choose: Callable[[str], None],
        start: int = 0,
    ) -> None:
        super().__init__(title)
        self.rows = min(max(len(choices), 2), 14)
        self._all = self._shown = choices
        self._draw, self._choose, self._present, self._typed = draw, choose, start, ""

    def paint(self, typed: str, width: int, height: int) -> list[Text]:
        self.move(typed, 0)
        first, rows = first_shown(len(self._shown), self._present, height), []
        for index, choice in enumerate(self._shown[first : first + height], first):
            rows.append(words(("► " if index == self._present else "  ", palette.KEY), self._draw(choice.value)))
            rows[-1].stylize("bold" if index == self._present else "")
        return [cut(row, width) for row in rows] or [words(("Nothing matches.", palette.MUTED))]

    def move(self, typed: str, step: int) -> None:
        if (sought := folded(typed)) != self._typed:
            found = (choice for choice in self._all if sought in choice.text.casefold())
            # `en` must offer English before French.
            self._shown = sorted(found, key=lambda choice: not choice.text.casefold().startswith(sought))
            self._typed, self._present = sought, 0
        self._present = max(min(self._present + step, len(self._shown) - 1), 0)

    def accept(self, typed: str) -> None:
        self.move(typed, 0)
        if not self._shown:
            raise CuratorError("Nothing matches.")
        self._choose(self._shown[self._present].value)


class Page(Dialog):
    keys = "↓↑ scroll · esc closes"
    text = None
    rows = 26

    def __init__(self, title: str, lines: Sequence[Text]) -> None:
        super().__init__(title)
        self._lines, self._first = lines, 0

    def paint(self, typed: str, width: int, height: int) -> list[Text]:
        rows = [row for line in self._lines for row in wrapped(line, min(width, 100))]
        self._first = max(min(self._first, len(rows) - height), 0)
        return rows[self._first :]

    def move(self, typed: str, step: int) -> None:
        self._first += 3 * step


class Sheet(Vertical):
    """Holds the open dialog. It stays mounted, since pushing a modal screen takes several frames."""

    def __init__(self) -> None:
        super().__init__()
        self.dialog: Dialog | None = None
        self._refusal, self._refused = Text(), ""
        self._input = Input(compact=True, max_length=MAX_NOTE_LENGTH, select_on_focus=False)
        self._input.cursor_blink = False
        self._body = Lines(self._paint, "dialog")

    def compose(self) -> ComposeResult:
        yield self._input
        yield self._body

    def open(self, dialog: Dialog) -> None:
        self.dialog, self._refusal = dialog, Text()
        self.border_title, self.border_subtitle = dialog.title, dialog.keys
        self.styles.height = dialog.rows + (2 if dialog.text is None else 4)
        self.display, self._input.display = True, dialog.text is not None
        if dialog.text is not None:
            self._input.value = inert(dialog.text)
            self._input.cursor_position = len(self._input.value)
            self.screen.set_focus(self._input, scroll_visible=False)

    def close(self) -> None:
        self.dialog, self.display = None, False
        self.screen.set_focus(None)

    async def move(self, step: int) -> None:
        if self.dialog:
            self.dialog.move(await self._typed(), step)

    async def accept(self) -> None:
        """When the dialog refuses what was typed, it stays open for mending."""
        try:
            if self.dialog:
                self.dialog.accept(await self._typed())
        except CuratorError as error:
            self._refusal = words((error.message, f"bold {palette.BAD}"), f" {error.hint}")
            self._refused = self._input.value.strip()
        else:
            self.close()

    def on_input_changed(self) -> None:
        self._body.repaint()

    async def _typed(self) -> str:
        """Wait for the letters in the input's queue, which Enter and the arrows overtake."""
        caught_up = asyncio.Event()
        self._input.call_later(caught_up.set)
        await caught_up.wait()
        return self._input.value.strip()

    def _paint(self, width: int, height: int) -> list[Text]:
        typed = self._input.value.strip()
        if self._refusal and typed == self._refused:
            return wrapped(self._refusal, width, height)
        return self.dialog.paint(typed, width, height) if self.dialog else []
