"""Each key is declared once, and gives its binding, its place in the footer and its line of help."""

import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from rich.text import Text
from textual.binding import Binding, BindingType

from curator.tui import palette
from curator.tui.lines import words

# What the same keys type in a Chinese or Japanese input mode, and on the Korean layout.
_SAME_KEY = str.maketrans(
    "。、「」【】《》ーㅂㅈㄷㄱㅅㅛㅕㅑㅐㅔㅁㄴㅇㄹㅎㅗㅓㅏㅣㅋㅌㅊㅍㅠㅜㅡ", ".,[][]<>-qwertyuiopasdfghjklzxcvbnm"
)


@dataclass(frozen=True)
class Key:
    shown: str
    actions: dict[str, str]
    help: str
    footer: str = ""


VOLUME = Key("- +", {"minus": "volume(-3)", "plus,equals_sign": "volume(3)"}, "Quieter or louder")
LISTEN = (
    Key("space", {"space": "play"}, "Play or pause", "play"),
    Key(", .", {"comma": "excerpt(-1)", "full_stop": "excerpt(1)"}, "Previous or next excerpt"),
    Key("a", {"a": "audition"}, "The audition again"),
    Key("o", {"o": "listen_on"}, "Listen on freely from here"),
    Key("←→", {"left": "seek(-5)", "right": "seek(5)"}, "Back or on 5 s"),
    Key("↓↑", {"down": "seek(-60)", "up": "seek(60)"}, "Back or on a minute"),
    Key("f w", {"f": "flag", "w": "whisper"}, "Next flag; next whisper"),
    Key("p", {"p": "previous"}, "The previous one"),
    Key("g", {"g": "go_to"}, "Go to a time, or click it"),
    Key("d", {"d": "zoom"}, "Zoom (or the mouse wheel)"),
    VOLUME,
)
CUT = (
    Key(
        "[ ]",
        {"left_square_bracket,pageup": "step_cut(-1)", "right_square_bracket,pagedown": "step_cut(1)"},
        "Previous or next cut (PgUp, PgDn)",
    ),
    Key("j", {"j": "jump"}, "Jump to a cut by its letter"),
    Key("t", {"t": "toggle_cut"}, "Restore the cut, or cut it again"),
    Key("e", {"e": "other_edge"}, "Take its other edge, and hear it"),
    Key(
        "< >",
        {"less_than_sign,shift+left": "nudge(-1)", "greater_than_sign,shift+right": "nudge(1)"},
        "Nudge that edge by 0.5 s",
    ),
    Key("h", {"h": "edge_here"}, "Move that edge to the playhead"),
    Key("x k", {"x": "stretch(False)", "k": "stretch(True)"}, "Cut, or keep only, some stretches"),
    Key("m", {"m": "mark"}, "Mark one end of such a stretch"),
    Key("c", {"c": "clear"}, "Clear your changes to the cuts"),
)
LANGUAGE = Key("l", {"l": "language"}, "Correct the language")
LEAVE = (
    Key("?", {"question_mark,f1": "help"}, "This help", "help"),
    Key("q", {"q": "leave"}, "Quit", "quit"),
)


def plain(character: str) -> str:
    """Return what the key would have typed with no Caps Lock and no input mode."""
    narrow = unicodedata.normalize("NFKC", character.translate(_SAME_KEY)).lower()
    return narrow if len(narrow) == 1 and narrow.isascii() else character


def bindings(*groups: Sequence[Key]) -> list[BindingType]:
    """Priority bindings run before the next key is read, so typing that follows `n` can only reach the note."""
    return [
        Binding(names, action, key.footer, show=bool(key.footer) and not place, key_display=key.shown, priority=True)
        for group in groups
        for key in group
        for place, (names, action) in enumerate(key.actions.items())
    ]


def hints(*pairs: tuple[str, str]) -> Text:
    return Text("  ").join(words((key, palette.KEY), (f" {does}", palette.TEXT)) for key, does in pairs)


def help_lines(*columns: Mapping[str, Sequence[Key]]) -> list[Text]:
    """Lay out titled groups of keys in two columns."""

    def lines(title: str, keys: Sequence[Key]) -> list[Text]:
        return [words((title, "bold")), *(words((f"{key.shown:6}", palette.KEY), key.help) for key in keys)]

    laid = ([line for group in column.items() for line in lines(*group)] for column in columns)
    return [left + " " * (40 - left.cell_len) + right for left, right in zip_longest(*laid, fillvalue=Text())]
