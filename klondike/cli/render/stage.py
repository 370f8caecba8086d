"""A whole window: the table, as large as will fit, between a heading and some lines of text."""

from __future__ import annotations

import textwrap
from collections.abc import Callable, Sequence
from typing import Final, NamedTuple

from klondike.cli.render.board import WIDTH
from klondike.cli.render.display import Display, Span, Spans, indented, width_of
from klondike.cli.render.felt import BAR, FELT, OTHER_FELT, Felt, on_background
from klondike.cli.render.layout import Layout
from klondike.cli.render.plain import Plain
from klondike.cli.render.theme import Faces, Marks, Theme
from klondike.values.state import Position

#: A window this tall holds any board.
ENOUGH_ROWS: Final = 24
#: One this tall holds most, and a shorter one shows only that it is too small.
FEWEST_ROWS: Final = 20
#: Plain cards stay small, so in a taller window the text would drift too far below them.
_MOST_PLAIN_ROWS: Final = 34
_PRINTED_WIDTH: Final = 80
#: The most blank cells that are added to each side of a page's panel.
_PANEL_PADDING: Final = 3


class Sidebar(NamedTuple):
    """A strip to the right of the table. `lines` is told how many rows it has."""

    width: int
    lines: Callable[[int], Sequence[Spans]]


class Stage:
    """Puts the table of cards in a window, with lines of text above and below it.

    `size` is the window's columns and rows, or None for a picture that is printed and so has no
    edges. If the last line of `above` is blank, a tall column may take its row. `keys` is the last
    line of all. For `note`, `is_game` and `may_crowd`, see `scene.Table`.
    """

    def __init__(
        self,
        display: Display,
        size: tuple[int, int] | None,
        above: Sequence[Spans],
        below: Sequence[Spans],
        keys: Spans = (),
        *,
        note: Span | None = None,
        sidebar: Sidebar | None = None,
        is_game: bool = True,
        may_crowd: bool = False,
    ) -> None:
        self._size, self._keys = size, keys
        self._note, self._sidebar, self._may_crowd = note, sidebar, may_crowd
        self._is_felt = display.felt
        self._cloth = FELT if is_game else OTHER_FELT
        self._theme: Theme = Felt(display) if display.felt else Plain(display)
        if display.felt:
            # The bars above and below the felt set the text apart, so blank lines are not needed.
            above = [line for line in above if line]
            below = [line for line in below if line]
        self._above, self._below = above, below
        #: 1 if the line above the table is blank, so that a tall column may take its row.
        self._spare_rows_above = 0 if above[-1] else 1
        #: The rows that are left for the table, or None if there is no limit.
        self._room: int | None = None
        if size:
            rows = size[1] if display.felt else min(size[1], _MOST_PLAIN_ROWS)
            self._room = rows - len(above) - len(below) - (1 if keys else 0)

    def show(
        self, position: Position, marks: Marks = (), faces: Faces | None = None
    ) -> list[Spans]:
        """Return the whole window, or a notice if it is too small for the table."""
        if layout := self.fitted_layout(position, marks, faces):
            # The table is not cut off if it can grow into the blank line above it.
            height = None if self._spare_rows_above else self._room
            return self.around(layout, height)
        assert self._size
        text = f"Window too small: {WIDTH}x{ENOUGH_ROWS} is enough. Q quits."
        return [[Span(row)] for row in textwrap.wrap(text, self._size[0])]

    def fitted_layout(
        self, position: Position, marks: Marks = (), faces: Faces | None = None
    ) -> Layout | None:
        """Return the table with the largest cards that fit, or None if even the smallest do not."""
        layout = self._largest_layout(position, marks, faces)
        if layout and self._note:
            layout.lay_note(self._note)
        return layout

    def around(self, layout: Layout, height: int | None) -> list[Spans]:
        """Return the whole window: the table, cut off at `height` rows, with its text around it."""
        table, columns = layout.lines()[:height], layout.width
        if self._is_felt:
            table = [on_background(line, self._cloth, columns) for line in table]
        if self._sidebar:
            table = self._with_sidebar(table, self._sidebar)
            columns += self._sidebar.width
        if self._is_felt:
            above, below = _bars(self._above, columns), _bars([*self._below, self._keys], columns)
            return [*above, *table, *below]
        return self._plain_window(table, margin=(layout.width - WIDTH) // 2)

    def _largest_layout(
        self, position: Position, marks: Marks, faces: Faces | None
    ) -> Layout | None:
        """Try each size of card from the largest down, and return the first layout that fits.

        The last resort, if crowding is allowed, is the smallest size with two cards to a row.
        """
        theme, room = self._theme, self._room
        if self._size is None or room is None:
            return Layout(position, theme, theme.sizes[-1], WIDTH, marks=marks, faces=faces)
        columns, rows = self._size
        if rows < FEWEST_ROWS:
            return None
        if self._sidebar:
            columns -= self._sidebar.width
        choices = [(card_size, False) for card_size in theme.sizes]
        if self._may_crowd:
            choices.append((theme.sizes[-1], True))
        for card_size, is_crowded in choices:
            if card_size.table_width <= columns and card_size.rows <= room:
                layout = Layout(position, theme, card_size, columns, room, marks, faces, is_crowded)
                if layout.height <= room + self._spare_rows_above:
                    return layout
        return None

    def _with_sidebar(self, table: list[Spans], sidebar: Sidebar) -> list[Spans]:
        """Return the table's lines, each with the sidebar's line to its right."""
        strip = list(sidebar.lines(len(table)))
        missing_rows = len(table) - len(strip)
        strip += [[] for _ in range(missing_rows)]
        if self._is_felt:
            strip = [on_background(line, BAR, sidebar.width) for line in strip]
        return [[*line, *beside] for line, beside in zip(table, strip, strict=False)]

    def _plain_window(self, table: list[Spans], margin: int) -> list[Spans]:
        """Return the window of the plain theme, whose text begins at the table's left edge."""
        window_width = self._size[0] if self._size else _PRINTED_WIDTH
        # A table that is too tall takes the place of the blank line above it.
        is_too_tall = self._room is not None and len(table) > self._room
        above = self._above[:-1] if is_too_tall else self._above
        window = [indented(line, margin, window_width) for line in above]
        window += table
        window += [indented(line, margin, window_width) for line in self._below]
        if self._keys:
            window.append(
                _centred(self._keys, window_width)
                if self._size
                else indented(self._keys, 1, window_width)
            )
        return window


def page(display: Display, size: tuple[int, int] | None, lines: Sequence[Spans]) -> list[Spans]:
    """Return a window that shows lines of text in place of the table.

    Each line must be narrower than `WIDTH`.
    """
    columns, rows = size or (WIDTH, 0)
    margin = (columns - WIDTH) // 2
    if not display.felt or margin < 0:
        return [indented(line, margin + 1, columns) for line in lines]
    # The felt theme puts the text on a dark panel in the middle of the window. Where there is room,
    # the panel is padded with a blank row above and below, and a few blank cells on each side.
    if rows - len(lines) >= 2:
        lines = [[], *lines, []]
    padding = min(margin, _PANEL_PADDING)
    panel_width = WIDTH + 2 * padding
    left_of_panel = Span(" " * (margin - padding))
    indent = Span(" " * (padding + 1))
    panel = [[left_of_panel, *on_background([indent, *line], BAR, panel_width)] for line in lines]
    window: list[Spans] = [[] for _ in range(rows)]
    top = max(0, rows - len(panel)) // 2
    window[top : top + len(panel)] = panel
    return [on_background(line, FELT, columns) for line in window[:rows]]


def _bars(lines: Sequence[Spans], columns: int) -> list[Spans]:
    """Return lines of text as they are shown beside the felt: centred, on a dark bar."""
    return [on_background(_centred(line, columns), BAR, columns) for line in lines if line]


def _centred(line: Spans, columns: int) -> Spans:
    return indented(line, (columns - width_of(line)) // 2, columns)
