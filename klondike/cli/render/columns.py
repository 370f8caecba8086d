"""What shows of each card in a column, and how a tall column is made to fit."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from klondike.cli.render.display import Spans
from klondike.cli.render.highlights import Highlights, first_mark
from klondike.cli.render.theme import Mark, Picture, Size, Theme
from klondike.values.cards import Card
from klondike.values.state import Column


class _Drawn(NamedTuple):
    """One card of a column as a whole, before any other covers it."""

    picture: Picture
    marks: Sequence[Mark] = ()
    #: The card, if its name shows.
    card: Card | None = None
    #: Whether it has a name or a count, which must stay in view.
    has_writing: bool = False


class Layer(NamedTuple):
    """What shows of one card in a pile."""

    rows: Sequence[Spans]
    marks: Sequence[Mark]
    #: Which of the rows has the card's name.
    name_row: int
    #: The card, if its name shows.
    card: Card | None = None


class ColumnFitter:
    """Draws columns as layers that fit in `room` rows if they can. None means any number."""

    def __init__(self, theme: Theme, size: Size, highlights: Highlights, room: int | None) -> None:
        self._theme, self._size = theme, size
        self._highlights = highlights
        self._room = room

    def fitted(self, columns: Sequence[Column]) -> list[list[Layer]]:
        """Return the layers of each column, squeezed if any column is too tall.

        All the columns are squeezed together, so that one with more cards always stands taller.
        """
        loose = [self._layers(index, column, tight=False) for index, column in enumerate(columns)]
        if all(self._excess_rows(layers) <= 0 for layers in loose):
            return loose
        return [self._squeezed_column(index, column) for index, column in enumerate(columns)]

    def cards_to_pair(self, layers: list[Layer]) -> list[Card]:
        """Return the covered cards that must go two to a row for a squeezed column to fit."""
        if self._room is None:
            return []
        # No back may come between the two cards of a pair.
        named = takewhile(lambda layer: layer.card, reversed(layers[:-1]))
        covered = [layer.card for layer in named if layer.card][::-1]
        rows_to_save = max(0, len(layers) - self._room)
        pairs = min(rows_to_save, len(covered) // 2)
        return covered[: 2 * pairs]

    def _squeezed_column(self, index: int, column: Column) -> list[Layer]:
        """Return the visible part of each card in a column, overlapped as tightly as possible.

        If that is still too tall, some face-down cards become one back with a count, such as "x4".
        """
        layers = self._layers(index, column, tight=True)
        excess = self._excess_rows(layers)
        backs = sum(card not in self._highlights.faces for card in column.down)
        # Each back that is folded away saves one row, but the back with the count takes some too.
        rows_for_count = 1 + self._size.rim
        if excess <= 0 or backs <= rows_for_count:
            return layers
        return self._layers(index, column, tight=True, folded=min(backs, excess + rows_for_count))

    def _excess_rows(self, layers: list[Layer]) -> int:
        """Return by how many rows a column is too tall. It is 0 or less if the column fits."""
        if self._room is None:
            return 0
        return sum(len(layer.rows) for layer in layers) - self._room

    def _layers(self, index: int, column: Column, *, tight: bool, folded: int = 0) -> list[Layer]:
        """Return what shows of each card in a column, once the later cards cover it.

        `tight` leaves out the top edge of each card that lies on one whose name shows. The first
        `folded` face-down cards are drawn as one back with a count.
        """
        cards = self._drawn_cards(str(index + 1), column, folded)
        layers = []
        beneath: _Drawn | None = None
        for drawn in cards:
            rows = drawn.picture.rows
            if beneath is not None:
                is_tight = tight and beneath.card is not None
                rows = self._theme.overlapping(beneath.picture, drawn.picture, self._size, is_tight)
            rows_lost = len(drawn.picture.rows) - len(rows)
            name_row = self._size.rim - rows_lost
            # A covered card shows down to its name or count, or one row if it has neither.
            if drawn is not cards[-1]:
                rows = rows[: name_row + 1] if drawn.has_writing else rows[:1]
            layers.append(Layer(rows, drawn.marks, name_row, drawn.card))
            beneath = drawn
        return layers

    def _drawn_cards(self, key: str, column: Column, folded: int) -> list[_Drawn]:
        """Draw each card of a column whole. The first `folded` become one back with a count."""
        theme, size = self._theme, self._size
        cards = []
        if folded:
            cards.append(_Drawn(theme.back(size, label=f"x{folded}"), has_writing=True))
        for card in column.down[folded:]:
            if card in self._highlights.faces:
                marks = self._highlights.on_card(card)
                picture = theme.revealed(card, size, first_mark(marks))
                cards.append(_Drawn(picture, marks, card, has_writing=True))
            else:
                cards.append(_Drawn(theme.back(size)))
        for index, card in enumerate(column.up):
            marks = self._highlights.on_card(
                card, self._highlights.on_pile(key, depth=len(column.up) - index)
            )
            picture = theme.face(card, size, first_mark(marks))
            cards.append(_Drawn(picture, marks, card, has_writing=True))
        if not cards:
            marks = self._highlights.on_pile(key)
            cards.append(_Drawn(theme.empty_place(size, first_mark(marks)), marks))
        return cards
