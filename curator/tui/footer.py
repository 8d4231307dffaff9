"""The row of keys at the foot of a screen."""

from textual.screen import Screen
from textual.widgets import Footer


class KeyFooter(Footer):
    """Textual rebuilds its footer, and repaints the screen twice, each time that a dialog opens or closes.

    This one is rebuilt only when its keys have changed.
    """

    _shown: list[str] | None = None

    def bindings_changed(self, screen: Screen[object]) -> None:
        shown = [key for key, active in screen.active_bindings.items() if active.binding.show]
        if shown != self._shown:
            self._shown = shown if self.app.app_focus else None  # Textual puts it off until the window has focus
            super().bindings_changed(screen)
