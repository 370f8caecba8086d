"""Drawing a sheet of text in place of the table, such as the help or the options."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from klondike.cli.frontends.scrolling import Viewport
from klondike.cli.render.display import BOLD, GREEN, Button, Display, Span, Spans, mixed
from klondike.cli.render.felt import BAR, FELT, on_background
from klondike.cli.render.text import button_lines, indented, padded
from klondike.cli.scene import Sheet

_WIDEST_TEXT: Final = 72
#: The most blank cells on each side of the text, on the felt theme's panel.
_PANEL_PADDING: Final = 2
_GREEN_BUTTON: Final = mixed(BOLD, GREEN)


def text_width(columns: int) -> int:
    """Return the width of a sheet's text in a window, which keeps a margin on each side."""
    return min(_WIDEST_TEXT, columns - 2)


def rows_for_body(sheet: Sheet, rows: int) -> int:
    """Return how many lines of a sheet's body a window of so many rows can show."""
    # One row comes between the body and the foot.
    return rows - len(sheet.title) - 1 - len(sheet.foot)


def sheet_window(
    sheet: Sheet, viewport: Viewport, display: Display, columns: int, rows: int
) -> list[Spans]:
    """Return the window of a sheet, with the part of its body that is in view."""
    width = text_width(columns)
    has_spare_row = viewport.total < rows_for_body(sheet, rows)
    title = [*sheet.title, []] if sheet.title and has_spare_row else sheet.title
    scroll_row = padded(button_lines(_scroll_buttons(viewport, display), width), 1)
    lines = [*title, *viewport.part_of(sheet.body), *scroll_row, *sheet.foot]
    if display.felt:
        return _on_panel(lines, columns, rows)
    return [indented(line, (columns - width) // 2, columns) for line in lines]


def _scroll_buttons(viewport: Viewport, display: Display) -> list[Button]:
    """Return a button for each direction in which there is more to see."""
    down, up = ("↓", "↑") if display.unicode else ("Down:", "Up:")
    buttons = []
    if viewport.has_more_below:
        buttons.append(Button(down, "more below", "pagedown", _GREEN_BUTTON))
    if viewport.first > 0:
        buttons.append(Button(up, "more above", "pageup", _GREEN_BUTTON))
    return buttons


def _on_panel(lines: Sequence[Spans], columns: int, rows: int) -> list[Spans]:
    """Return a window of felt, with some lines on a dark panel in its middle."""
    if rows - len(lines) >= 2:
        lines = [[], *lines, []]
    margin = (columns - text_width(columns)) // 2
    padding = min(margin, _PANEL_PADDING)
    left_of_panel, indent = Span(" " * (margin - padding)), Span(" " * padding)
    panel_width = columns - 2 * (margin - padding)
    panel = [[left_of_panel, *on_background([indent, *line], BAR, panel_width)] for line in lines]
    window = padded([*padded([], (rows - len(panel)) // 2), *panel], rows)
    # A panel that is as wide as the window also takes its whole height.
    surround = BAR if panel_width == columns else FELT
    return [on_background(line, surround, columns) for line in window]
