"""The application around a screen: its look, what it makes of a key, and its errors."""

import gc
import os
from typing import Any

from textual import events
from textual.app import App
from textual.binding import Binding
from textual.keys import _character_to_key

from curator.audio.playback import native_messages_hidden
from curator.errors import CuratorError
from curator.tui import keys, palette
from curator.tui.sound_screen import SoundScreen

# A terminal reports no release, only repeats, and systems by default wait up to 0.66 s before the first.
HOLD_SECONDS = 0.9
GUARDED_KEYS = {"v", "i", "u", "z", "ctrl+z", "enter"}


class ListeningApp(App[None]):
    TITLE = "asmr-curator"
    CSS_PATH = "screens.tcss"
    ENABLE_COMMAND_PALETTE = False
    BINDINGS = [Binding("ctrl+c", "quit", show=False, priority=True)]

    def __init__(self, main: SoundScreen) -> None:
        super().__init__(ansi_color=True if "NO_COLOR" in os.environ else None)
        self.main = main
        self.animation_level = "none"
        self.register_theme(palette.THEME)
        self.theme = "ansi-dark" if self.no_color else palette.THEME.name
        self._last_key, self._last_key_at = "", 0.0

    def get_default_screen(self) -> SoundScreen:
        return self.main

    def on_mount(self) -> None:
        self.main.sync_with_session()  # a key can come before the screen's own mounting, but not before this

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key) and not event.is_forwarded:
            typing = bool(self.focused and self.focused.check_consume_key(event.key, event.character))
            if event.character and event.is_printable and not typing:
                event.character = keys.plain(event.character)
                event.key = _character_to_key(event.character)
            held = event.key == self._last_key and event.time - self._last_key_at < HOLD_SECONDS
            self._last_key, self._last_key_at = event.key, event.time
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
            self.main.refuse(error)
            handled = True
        if handled:
            self.main.repaint()
        return handled


def run_screen(main: SoundScreen) -> None:
    """Open the sound device, and show the screen until the user quits."""
    with native_messages_hidden():
        main.player.connect()
        try:
            if "SSH_CONNECTION" in os.environ and not main.player.fault:
                main.add_remark("Over SSH, the sound plays on the far computer. A packet brings it to yours.")
            app = ListeningApp(main)
            gc.freeze()  # a full collection over the libraries' objects would hold up the sound
            app.run()
        finally:
            main.player.close()
    if app.return_code:
        raise SystemExit(app.return_code)
