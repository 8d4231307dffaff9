"""Dialogs: a line of text, a choice from a list, a question, and a page to read."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from string import ascii_lowercase

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical, VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import Input, OptionList, Static

from curator.errors import CuratorError
from curator.review.assignment import MAX_NOTE_LENGTH
from curator.text import sanitize
from curator.tui import palette
from curator.tui.lines import Lines, Painter, refusal, words

MOST_CHOICES = 40  # typing narrows a longer list

Use = Callable[[str], Awaitable[None]]


class Dialog(ModalScreen[None]):
    """Its keys have priority, so that it has closed before the next key is read.

    It is opaque, under a few live rows about the sound. To see the whole screen through it takes twice as long.
    """

    BINDINGS = [Binding("escape", "close", priority=True)]
    KEYS = "enter confirms · esc cancels"

    def __init__(self, heading: str) -> None:
        super().__init__()
        self._heading = heading
        self.paint_context: Painter = lambda width, height: []

    def compose(self) -> ComposeResult:
        yield Lines(self.paint_context, "context", classes="moving")
        with Vertical() as box:
            box.border_title, box.border_subtitle = words(self._heading), words(self.KEYS)
            yield from self.compose_body()

    def compose_body(self) -> ComposeResult:
        raise NotImplementedError

    def on_screen_resume(self, event: events.ScreenResume) -> None:
        event.refresh_styles = False  # a dialog is shown only once, just after it was styled

    async def action_close(self) -> None:
        with self.app.batch_update():  # or the screen underneath is painted twice
            await self.dismiss()


class Prompt(Dialog):
    """When `use` refuses what was typed, the dialog stays open for mending."""

    BINDINGS = [Binding("enter", "accept", priority=True)]

    def __init__(self, heading: str, advice: str, use: Use, text: str = "", replaced_by_typing: bool = False) -> None:
        super().__init__(heading)
        self._use = use
        self._input = Input(
            sanitize(text), compact=True, max_length=MAX_NOTE_LENGTH, select_on_focus=replaced_by_typing
        )
        self._input.cursor_blink = False
        self._advice = Static(words((advice, palette.MUTED)))

    def compose_body(self) -> ComposeResult:
        yield self._input
        yield self._advice

    def on_mount(self) -> None:
        self.set_focus(self._input, scroll_visible=False)

    async def typed(self) -> str:
        """Wait for the letters in the input's queue, which Enter and the arrows overtake."""
        caught_up = asyncio.Event()
        self._input.call_later(caught_up.set)
        await caught_up.wait()
        return self._input.value.strip()

    async def answer(self) -> str:
        return await self.typed()

    async def action_accept(self) -> None:
        try:
            await self._use(await self.answer())
        except CuratorError as error:
            self._advice.update(refusal(error))
        else:
            await self.action_close()


@dataclass(frozen=True)
class Choice:
    value: str
    text: Text


class Picker(Prompt):
    BINDINGS = [
        Binding("up", "move(-1)", priority=True),
        Binding("down", "move(1)", priority=True),
        Binding("pageup", "move(-10)", priority=True),
        Binding("pagedown", "move(10)", priority=True),
    ]
    KEYS = "type to narrow · ↓↑ move · enter chooses · esc cancels"

    def __init__(self, heading: str, search: Callable[[str], Iterable[Choice]], use: Use) -> None:
        super().__init__(heading, "", use)
        self._search, self._sought = search, ""
        self._choices = list(islice(search(""), MOST_CHOICES))
        self._list = OptionList(*(choice.text for choice in self._choices), compact=True)
        self._list.can_focus = False

    def compose_body(self) -> ComposeResult:
        yield from super().compose_body()
        yield self._list

    def on_input_changed(self) -> None:
        if (sought := self._input.value.strip()) != self._sought:
            self._sought, self._choices = sought, list(islice(self._search(sought), MOST_CHOICES))
            self._list.set_options(choice.text for choice in self._choices).action_first()
            self._advice.update(words(("" if self._choices else "Nothing matches.", palette.MUTED)), layout=False)

    async def action_move(self, step: int) -> None:
        await self.typed()
        self.on_input_changed()
        self._list.highlighted = max((self._list.highlighted or 0) + step, 0)

    async def answer(self) -> str:
        await self.action_move(0)
        if not self._choices:
            raise CuratorError("Nothing matches.")
        return self._choices[self._list.highlighted or 0].value

    def on_option_list_option_selected(self) -> None:
        self.app.simulate_key("enter")


class LetterMenu(Dialog):
    """A list in which one letter chooses a row."""

    BINDINGS = [
        *(Binding(letter, f"choose({index})", priority=True) for index, letter in enumerate(ascii_lowercase)),
        Binding("enter", "choose", priority=True),
    ]
    KEYS = "a letter chooses · ↓↑ enter · esc cancels"

    def __init__(self, heading: str, rows: Sequence[Text], choose: Callable[[int], None]) -> None:
        super().__init__(heading)
        self._choose, self._list = choose, OptionList(*rows, compact=True)

    def compose_body(self) -> ComposeResult:
        yield self._list

    async def action_choose(self, index: int | None = None) -> None:
        index = self._list.highlighted or 0 if index is None else index
        if index < self._list.option_count:
            self._choose(index)
            await self.action_close()

    def on_option_list_option_selected(self) -> None:
        self.app.simulate_key("enter")


class Question(Dialog):
    BINDINGS = [
        Binding("enter,y,v", "yes", priority=True),
        Binding("n,space", "close", priority=True),
        Binding("q", "app.quit", priority=True),
    ]
    KEYS = "enter, y or v: yes · esc or n: no"

    def __init__(self, heading: str, text: str, yes: Callable[[], Awaitable[None]]) -> None:
        super().__init__(heading)
        self._text, self._yes = text, yes

    def compose_body(self) -> ComposeResult:
        yield Static(words(self._text))

    async def action_yes(self) -> None:
        await self.action_close()
        await self._yes()


class Page(Dialog):
    BINDINGS = [Binding("question_mark,q,enter", "close", priority=True)]
    KEYS = "↓↑ scroll · esc closes"

    def __init__(self, heading: str, lines: Sequence[Text]) -> None:
        super().__init__(heading)
        self._lines = lines

    def compose_body(self) -> ComposeResult:
        yield VerticalScroll(Static(Text("\n").join(self._lines)))
