"""What every screen that plays sound shares: its notices, its clock, and work that must not hold it up."""

import asyncio
from collections.abc import Callable
from typing import TypeVar

from rich.text import Text
from textual import events
from textual.screen import Screen
from textual.worker import WorkerFailed

from curator.audio.playback import Player
from curator.errors import CuratorError
from curator.tui import palette
from curator.tui.dialogs import Dialog
from curator.tui.lines import Lines, refusal, words, wrapped

Result = TypeVar("Result")

TICK_SECONDS = 0.1
SLOW_SECONDS = 0.4
_WAITING = "Waiting for the disk, or another command…"
_MODIFIERS = ("shift", "control", "alt", "super", "hyper", "meta", "lock")  # some terminals report these alone


class SoundScreen(Screen[None]):
    AUTO_FOCUS = ""
    WITHOUT_SOUND = {"help", "leave"}  # the actions that make sense once the queue is empty

    def __init__(self, player: Player) -> None:
        super().__init__()
        self.player = player
        self.notice = Lines(lambda width, _: self._notices(width), "notice", classes="moving")
        self._message = Text()
        self._one_at_a_time = asyncio.Lock()
        self._painted: object = None

    # What each screen supplies.

    def follow_session(self) -> None:
        """Take up what the session now has open. Panels paint from the screen's own copy, which no worker changes."""
        raise NotImplementedError

    def has_sound(self) -> bool:
        raise NotImplementedError

    def playhead(self) -> object:
        """Return something that changes whenever the moving parts need painting."""
        raise NotImplementedError

    def paint_context(self, width: int, height: int) -> list[Text]:
        """Return the rows to show above a dialog."""
        return []

    def sound_fault(self) -> CuratorError | None:
        return self.player.fault

    def advice(self) -> Text:
        """Say what to press next, for as long as something is half done."""
        return Text()

    def caution(self) -> str:
        """Say what the user should know for as long as it holds."""
        return ""

    # Work.

    async def work(self, job: Callable[[], Result]) -> Result:
        """Run the job in a thread, while the screen goes on painting. Later keys wait, and so keep their order."""
        async with self._one_at_a_time:
            slow = self.set_timer(SLOW_SECONDS, lambda: self.add_remark(_WAITING))
            try:
                return await self.run_worker(job, thread=True, exit_on_error=False).wait()
            except WorkerFailed as failed:
                raise failed.error from None
            finally:
                slow.stop()
                if self._message.plain.startswith(_WAITING):
                    self.say()
                self.sync_with_session()

    def sync_with_session(self) -> None:
        self.follow_session()
        if self.has_sound() == self.has_class("-finished"):
            self.toggle_class("-finished").refresh_bindings()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return self.has_sound() or action in self.WITHOUT_SOUND

    async def ask(self, dialog: Dialog) -> None:
        """Open the dialog, and return once it is ready for the next key."""
        dialog.paint_context = self.paint_context
        with self.app.batch_update():  # or its empty frame is painted first
            await self.app.push_screen(dialog)

    # Drawing.

    def on_mount(self) -> None:
        self.set_interval(TICK_SECONDS, self.follow_playhead)

    def on_resize(self) -> None:
        self.repaint()

    def follow_playhead(self) -> None:
        if (state := (self.playhead(), str(self.sound_fault()))) != self._painted:
            self._painted = state
            self.repaint(".moving")

    def repaint(self, selector: str = "Lines") -> None:
        if self.app.screen is self:  # what a dialog hides is painted when that closes
            rows = max(len(self._notices(self.app.size.width - 2)), 1)
            if self.notice.size.height != rows:
                self.notice.styles.height = rows
        for lines in self.app.screen.query(selector).results(Lines):
            lines.repaint()

    def say(self, *parts: str | tuple[str, str] | Text) -> None:
        self._message = words(*parts)

    def refuse(self, error: CuratorError) -> None:
        self.say(refusal(error))

    def add_remark(self, remark: str) -> None:
        if remark not in self._message.plain:
            self.say((remark, palette.WARNING), " ", self._message)
            if self.is_mounted:
                self.repaint(".moving")

    def on_key(self, event: events.Key) -> None:
        """Only a key that no binding took comes here."""
        if not event.key.endswith(_MODIFIERS) and event.key not in ("<ignore>", "escape"):
            name = event.character if event.character and event.character.strip() and event.is_printable else event.key
            mode = "" if name.isascii() else " Switch to a Latin keyboard layout."
            self.add_remark(f"The key {name} does nothing here.{mode} ? lists the keys.")

    def _notices(self, width: int) -> list[Text]:
        message = self._message or self.advice()
        if caution := self.caution():
            message = words(message, " " * bool(message), (caution, palette.WARNING))
        rows = wrapped(message, width, 4) if message else []
        if fault := self.sound_fault():
            return wrapped(words(refusal(fault), " Space tries again." * bool(self.player.fault)), width, 2) + rows
        return rows

    def action_leave(self) -> None:
        self.app.exit()
