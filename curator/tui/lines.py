"""The one widget that all panels are made of, and the ways in which they lay out text."""

from collections.abc import Callable, Iterable, Sequence

from rich.console import Console
from rich.text import Text
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from curator.errors import CuratorError
from curator.text import sanitize
from curator.tui import palette

Painter = Callable[[int, int], Sequence[Text | Strip]]

_CONSOLE = Console()


class Lines(Widget):
    """Shows what its painter returns for its width and height, and redraws only the rows that changed.

    Nothing is ever parsed as markup, so a title such as `[no talking]` is shown as typed.
    """

    ALLOW_SELECT = False

    def __init__(self, painter: Painter, id: str, title: str = "", classes: str = "") -> None:
        super().__init__(id=id, classes=classes)
        self._painter = painter
        self._lines: Sequence[Text | Strip] = ()
        self.border_title = title or None

    def on_resize(self) -> None:
        self.repaint()

    def repaint(self) -> None:
        width, height = self.size
        if not width or not height:
            return
        before, self._lines = self._lines, self._painter(width, height)
        for row in range(height):
            if list(before[row : row + 1]) != list(self._lines[row : row + 1]):
                self.refresh(Region(0, row, width, 1))

    def render_line(self, y: int) -> Strip:
        line = self._lines[y] if y < len(self._lines) else Text()
        strip = line if isinstance(line, Strip) else Strip(Text.assemble(line).render(_CONSOLE))
        return strip.adjust_cell_length(self.size.width).apply_style(self.rich_style)


def words(*parts: str | tuple[str, str] | Text) -> Text:
    """Join plain and styled parts into a line in which no character can steer the terminal."""
    line = Text()
    for part in parts:
        if isinstance(part, Text):
            line.append_text(part)
        else:
            text, style = (part, "") if isinstance(part, str) else part
            line.append(sanitize(text[:2000]), style)
    return line


def refusal(error: CuratorError) -> Text:
    return words((error.message, f"bold {palette.BAD}"), f" {error.hint}")


def shortened(line: Text, width: int) -> Text:
    line = line.copy()
    line.truncate(max(width, 1), overflow="ellipsis")
    return line


def wrapped(line: Text, width: int, most: int = 100, lead: Text | None = None) -> list[Text]:
    """Wrap to at most this many rows, which hang beside the lead."""
    lead = lead or Text()
    room = max(width - lead.cell_len, 2)
    rows = list(line.wrap(_CONSOLE, room))
    for row in rows:
        row.rstrip()
    if len(rows) > most:
        rows = [*rows[: most - 1], shortened(Text(" ").join(rows[most - 1 : most + 1]), room)]
    return [(Text(" " * lead.cell_len) if number else lead) + row for number, row in enumerate(rows)]


def spread(left: Text, right: Text, width: int) -> Text:
    left = shortened(left, width - right.cell_len - 1)
    return left + Text(" " * (width - left.cell_len - right.cell_len)) + right


def centred(lines: Sequence[Text], width: int, height: int) -> list[Text]:
    above = [Text()] * ((height - len(lines)) // 2)
    return above + [Text(" " * ((width - line.cell_len) // 2)) + line for line in lines]


def rows_shown(count: int, focus: int, height: int) -> range:
    """Return which rows of a list fit, with one of them near the middle."""
    first = max(0, min(focus - height // 2, count - height))
    return range(first, min(first + height, count))


def joined(parts: Iterable[str | None]) -> str:
    return " · ".join(filter(None, parts))
