"""The waste and the stock as rows of names, with signs on the cards that come to the top.

This decides each card's place and sign, and `layout.py` draws them.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Final, NamedTuple

from klondike.cli.render.groups import next_pass, this_pass, tops
from klondike.cli.render.theme import Size
from klondike.values.cards import Card
from klondike.values.state import Position

#: Six names fit to the left of home, and four such rows hold the stock of a deal.
_NAMES_BESIDE_HOME: Final = 6
#: The grid takes the places of the stock, the waste and the empty slot beside them.
_SLOTS: Final = 3
#: With narrow cards it takes the table's whole width, and three rows of nine hold that stock.
_NAMES_ACROSS_TABLE: Final = 9
_ENDS_GROUP: Final = "+"
#: This marks a card that comes up in this pass, where the next pass groups the cards differently.
_THIS_PASS: Final = "^"


class Cell(NamedTuple):
    """A card in the grid. `x` and `y` count from the top left corner of the stock's place."""

    card: Card
    x: int
    y: int
    #: What is written after the card's name, if anything.
    sign: str
    #: Whether the next card in the row belongs to the same group.
    joins_next: bool


class StockGrid:
    """The waste and then the stock, in the order of drawing, grouped as the next pass draws them.

    In the last pass, only the stock has groups. At draw 1 there are none.
    """

    def __init__(self, position: Position, size: Size) -> None:
        self._cards = (*position.waste, *position.stock)
        self._size = size
        groups = (next_pass(position) or this_pass(position)) if position.draw > 1 else []
        self._covered = {card for group in groups for card in group[:-1]}
        self._signs = dict.fromkeys(tops(groups), _ENDS_GROUP)
        #: What the signs mean, in few enough words to go above the grid.
        self.legend = f" {_ENDS_GROUP} comes up" if groups else ""
        in_this_pass = tops(this_pass(position))
        if groups and in_this_pass != [card for card in tops(groups) if card in position.stock]:
            self._signs |= dict.fromkeys(in_this_pass, _THIS_PASS)
            self.legend = f"{_THIS_PASS}now {_ENDS_GROUP}next"
        #: The step from one name to the next in a row.
        self.pitch = _SLOTS * size.pitch // _NAMES_BESIDE_HOME
        most_in_a_row = _NAMES_BESIDE_HOME
        if size.is_narrow:
            self.pitch = size.table_width // _NAMES_ACROSS_TABLE
            most_in_a_row = _NAMES_ACROSS_TABLE
        self._per_row = self._names_per_row(position.draw, most_in_a_row)
        rows = math.ceil(len(self._cards) / self._per_row)
        has_room_for_gaps = not size.is_narrow and 2 * rows - 1 <= size.height - size.rim
        self._row_pitch = 2 if has_room_for_gaps else 1
        #: The rows that the grid takes. Beside home, they are at least as many as a card's.
        self.height = rows if size.is_narrow else max(size.height, size.rim + rows)

    def cells(self) -> Iterator[Cell]:
        """Yield each card with its place and its sign."""
        for index, card in enumerate(self._cards):
            row, slot = divmod(index, self._per_row)
            x, y = slot * self.pitch, self._size.rim + row * self._row_pitch
            joins_next = card in self._covered and slot < self._per_row - 1
            yield Cell(card, x, y, self._signs.get(card, ""), joins_next)

    def _names_per_row(self, draw: int, most: int) -> int:
        """Return the length of a row, which holds whole groups if there is room for that."""
        in_whole_groups = most // draw * draw
        rows = self._size.height - self._size.rim
        return in_whole_groups if len(self._cards) <= in_whole_groups * rows else most
