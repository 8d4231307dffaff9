"""Each key is declared once, and gives its binding, its place in the footer and its line of help."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

from rich.text import Text
from textual.binding import Binding, BindingType

from curator.tui import palette
from curator.tui.lines import words


@dataclass(frozen=True)
class Key:
    shown: str
    actions: dict[str, str]
    help: str
    footer: str = ""
    rank: int = 0  # when the footer is short of room, the highest ranks go first


LISTEN = (
    Key("space", {"space": "play"}, "Play or pause", "play"),
    Key("←→", {"left": "seek(-5)", "right": "seek(5)"}, "Back or on 5 s", "seek"),
    Key("↓↑", {"down": "seek(-60)", "up": "seek(60)"}, "Back or on a minute", "minute", 3),
    Key(", .", {"comma": "excerpt(-1)", "full_stop": "excerpt(1)"}, "Previous or next excerpt", "excerpt"),
    Key("a", {"a": "audition"}, "The audition again", "audition", 2),
    Key("o", {"o": "listen_on"}, "Listen on freely from here", "listen on", 1),
    Key("f", {"f": "flag(1)", "F": "flag(-1)"}, "Next flag (F: previous)", "flag"),
    Key("w", {"w": "whisper(1)", "W": "whisper(-1)"}, "Next whisper (W: previous)", "whisper", 2),
    Key("g", {"g": "go_to"}, "Go to a time, or click it", "go to", 3),
    Key("- +", {"minus": "volume(-3)", "plus,equals_sign": "volume(3)"}, "Quieter or louder", "volume", 3),
)
MARK = (
    Key("l", {"l": "language"}, "Correct the language", "language", 1),
    Key("m", {"m": "mark"}, "Mark one end of a stretch", "mark", 2),
    Key("x", {"x": "stretch(False)"}, "Exclude a stretch", "exclude", 1),
    Key("k", {"k": "stretch(True)"}, "Keep only a stretch", "keep only", 2),
    Key("c", {"c": "clear"}, "Clear your exclusions", "clear", 3),
)
LEAVE = (
    Key("?", {"question_mark,f1": "help"}, "This help", "help"),
    Key("q", {"q": "leave"}, "Quit", "quit"),
)


def bindings(*groups: Sequence[Key]) -> list[BindingType]:
    """Priority bindings run before the next key is read, so typing that follows `n` can only reach the note."""
    pairs = [pair for group in groups for key in group for pair in key.actions.items()]
    return [Binding(keys, action, priority=True) for keys, action in pairs]


def footer_line(keys: Sequence[Key], width: int) -> Text:
    shown = [key for key in keys if key.footer]
    while len(shown) > 1 and sum(len(key.shown) + len(key.footer) + 3 for key in shown) - 2 > width:
        shown.remove(max(reversed(shown), key=lambda key: key.rank))
    return Text("  ").join(words((key.shown, palette.KEY), f" {key.footer}") for key in shown)


def help_lines(judge: Sequence[Key]) -> list[Text]:
    def column(title: str, keys: Sequence[Key]) -> list[Text]:
        return [words((title, "bold")), *(words((f"{key.shown:6}", palette.KEY), key.help) for key in keys)]

    columns = column("Decide", judge) + column("Mark", MARK), column("Listen", LISTEN) + column("", LEAVE)
    return [left + " " * (40 - left.cell_len) + right for left, right in zip_longest(*columns, fillvalue=Text())]
