"""The application around a listening screen: its look, its guard against held keys, and its errors."""

import gc
import os
from collections.abc import Callable
from typing import Any

from textual import events
from textual.app import App
from textual.binding import Binding

from curator.audio.playback import Player, native_messages_hidden
from curator.errors import CuratorError
from curator.tui import palette
from curator.tui.listening import ListeningScreen

# A terminal reports no release, only repeats, and systems by default wait up to 0.66 s before the first.
HOLD_SECONDS = 0.9
GUARDED_KEYS = {"v", "i", "u", "z", "ctrl+z", "enter"}


class ListeningApp(App[None]):
    TITLE = "asmr-curator"
    CSS_PATH = "screens.tcss"
    ENABLE_COMMAND_PALETTE = False
    AUTO_FOCUS = None
    # These come before the screen's own keys, and apply only while a dialog is open.
    BINDINGS = [
        Binding("ctrl+c", "quit", priority=True),
        Binding("enter", "dialog_accept", priority=True),
        Binding("escape", "dialog_close", priority=True),
        Binding("question_mark,q", "dialog_close_page", priority=True),
        Binding("up", "dialog_move(-1)", priority=True),
        Binding("down", "dialog_move(1)", priority=True),
        Binding("pageup", "dialog_move(-10)", priority=True),
        Binding("pagedown", "dialog_move(10)", priority=True),
    ]

    def __init__(self, main: ListeningScreen) -> None:
        super().__init__(ansi_color=True if "NO_COLOR" in os.environ else None)
        self.main = main
        self.register_theme(palette.THEME)
        self.theme = "ansi-dark" if self.no_color else palette.THEME.name
        self._last_key, self._last_key_at = "", 0.0

    def get_default_screen(self) -> ListeningScreen:
        return self.main

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key) and not event.is_forwarded:
            held = event.key == self._last_key and event.time - self._last_key_at < HOLD_SECONDS
            self._last_key, self._last_key_at = event.key, event.time
            typing = self.main.sheet.dialog and event.key != "enter"
            if held and event.key in GUARDED_KEYS and not typing:
                self.main.add_remark("A held key counts once.")
                return
            self.main.say()
        await super().on_event(event)

    async def run_action(self, *arguments: Any, **options: Any) -> bool:
        """Every key comes through here, so this is where a refusal is shown and the screen brought up to date."""
        try:
            handled = await super().run_action(*arguments, **options)
        except CuratorError as error:
            self.main.say((error.message, f"bold {palette.BAD}"), f" {error.hint}")
            handled = True
        if handled:
            self.main.repaint()
        return handled

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        dialog = self.main.sheet.dialog
        if action == "dialog_close_page":
            return dialog is not None and dialog.text is None
        return dialog is not None or not action.startswith("dialog_")

    async def action_dialog_accept(self) -> None:
        await self.main.sheet.accept()

    async def action_dialog_move(self, step: int) -> None:
        await self.main.sheet.move(step)

    def action_dialog_close(self) -> None:
        self.main.sheet.close()

    action_dialog_close_page = action_dialog_close


def run_screen(main: ListeningScreen, player: Player, begin: Callable[[], None]) -> None:
    """Open the sound device, let `begin` start the first clip, and show the screen until the user quits."""
    with native_messages_hidden():
        player.connect()
        try:
            begin()
            if "SSH_CONNECTION" in os.environ and not player.fault:
                main.say(
                    ("Over SSH, the sound plays on the far computer. A packet brings it to yours.", palette.WARNING)
                )
            app = ListeningApp(main)
            gc.freeze()  # a full collection over the libraries' objects would hold up the sound
            app.run()
        finally:
            player.close()
    if app.return_code:
        raise SystemExit(app.return_code)
