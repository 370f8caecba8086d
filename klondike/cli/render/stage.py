"""A whole window: the table, as large as will fit, between a heading and some lines of text."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Final, NamedTuple

from klondike.cli.render.board import WIDTH
from klondike.cli.render.display import Display, Span, Spans, width_of
from klondike.cli.render.felt import BAR, FELT, OTHER_FELT, Felt, on_background
from klondike.cli.render.layout import Layout
from klondike.cli.render.plain import Plain
from klondike.cli.render.text import USUAL_COLUMNS, centred, indented
from klondike.cli.render.theme import NARROW_SIZES, Faces, Marks, Size, Theme
from klondike.values.state import Position

#: Plain cards stay small, so in a taller window the text would drift too far below them.
MOST_PLAIN_ROWS: Final = 34


class Sidebar(NamedTuple):
    """A strip to the right of the table. `lines` is told how many rows it has."""

    width: int
    lines: Callable[[int], Sequence[Spans]]


class Stage:
    """Puts the table of cards in a window, with lines of text above and below it.

    `size` is the window's columns and rows, or None for a picture that is printed and so has no
    edges. If the last line of `above` is blank, a tall column may take its row. `keys` are the last
    lines of all. For `note` and `is_game`, see `scene.Table`.

    With `may_crowd`, a tall column may have two cards to a row. `borrowed_rows` are those that a
    long message has taken from the table. The cards shrink for them only if they must.
    """

    def __init__(
        self,
        display: Display,
        size: tuple[int, int] | None,
        above: Sequence[Spans],
        below: Sequence[Spans],
        keys: Sequence[Spans] = (),
        *,
        note: Span | None = None,
        sidebar: Sidebar | None = None,
        is_game: bool = True,
        may_crowd: bool = False,
        borrowed_rows: int = 0,
    ) -> None:
        self._size, self._keys = size, keys
        self._note, self._sidebar, self._may_crowd = note, sidebar, may_crowd
        self._borrowed_rows = borrowed_rows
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
            rows = size[1] if display.felt else min(size[1], MOST_PLAIN_ROWS)
            self._room = rows - len(above) - len(below) - len(keys)

    def show(
        self, position: Position, marks: Marks = (), faces: Faces | None = None
    ) -> list[Spans] | None:
        """Return the whole window, or None if it is too small for the table."""
        layout = self.fitted_layout(position, marks, faces)
        return self.around(layout, layout.height) if layout else None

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
            above, below = _bars(self._above, columns), _bars([*self._below, *self._keys], columns)
            return [*above, *table, *below]
        return self._plain_window(table, margin=max(0, layout.width - WIDTH) // 2)

    def _largest_layout(
        self, position: Position, marks: Marks, faces: Faces | None
    ) -> Layout | None:
        """Try each size of card from the largest down, and return the first layout that fits."""
        theme, room = self._theme, self._room
        if self._size is None or room is None:
            return Layout(position, theme, theme.sizes[-1], WIDTH, marks=marks, faces=faces)
        columns = self._size[0] - (self._sidebar.width if self._sidebar else 0)
        for card_size, is_crowded in self._sizes_to_try(columns, room):
            layout = Layout(position, theme, card_size, columns, room, marks, faces, is_crowded)
            if layout.height <= room + self._spare_rows_above:
                return layout
        return None

    def _sizes_to_try(self, columns: int, rows: int) -> list[tuple[Size, bool]]:
        """Return the sizes of card for a table, best first, each with whether it is crowded."""
        sizes = [size for size in self._theme.sizes if size.table_width <= columns]
        if not sizes:
            sizes = [size for size in NARROW_SIZES if size.table_width <= columns][:1]
        choices = [(size, False) for size in sizes if size.rows <= rows + self._borrowed_rows]
        if self._may_crowd:
            choices.append((sizes[-1], True))
        return choices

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
        window_width = self._size[0] if self._size else USUAL_COLUMNS
        # A table that is too tall takes the place of the blank line above it.
        is_too_tall = self._room is not None and len(table) > self._room
        above = self._above[:-1] if is_too_tall else self._above
        window = [indented(line, margin, window_width) for line in above]
        window += table
        # A long line needs a smaller margin, and the other lines keep in step with it.
        margin = min(margin, window_width - max(map(width_of, self._below), default=0))
        window += [indented(line, margin, window_width) for line in self._below]
        for line in self._keys:
            window.append(
                centred(line, window_width) if self._size else indented(line, 1, window_width)
            )
        return window


def _bars(lines: Sequence[Spans], columns: int) -> list[Spans]:
    """Return lines of text as they are shown beside the felt: centred, on a dark bar."""
    return [on_background(centred(line, columns), BAR, columns) for line in lines if line]
