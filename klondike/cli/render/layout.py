"""Where each pile lies on the table, in any theme and size."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cache
from typing import Final

from klondike.cli.render.canvas import Canvas
from klondike.cli.render.columns import ColumnFitter, Layer
from klondike.cli.render.display import BOLD, DIM, PLAIN, Span, Spans, Spot
from klondike.cli.render.highlights import Highlights, first_mark
from klondike.cli.render.stock_grid import Cell, StockGrid
from klondike.cli.render.theme import (
    NAME_WIDTH,
    SHORT_NAME_WIDTH,
    Faces,
    Mark,
    Marks,
    Picture,
    Size,
    Theme,
    shows_stock,
)
from klondike.values.cards import SUITS, Card, card_of
from klondike.values.state import COLUMNS, Column, Position

#: The piles along the top stand in slots, one above each column. Home starts at this slot.
_FIRST_FOUNDATION: Final = COLUMNS - len(SUITS)
#: The most cells that show of a card in the waste's fan.
_FAN_STEP: Final = 5
#: The fan leaves up to this many cells free before home, for two pointers and a gap.
_FAN_MARGIN: Final = 3
#: This stands between the waste and the stock, when they are shown card by card.
_BAR: Final = Span("|", BOLD)
#: This splits text into runs of spaces and runs of other characters.
_SPACES_OR_WORD: Final = re.compile(r" +|\S+")


class Layout(Canvas):
    """A position, laid out in the middle of `width` cells.

    Columns are squeezed towards `height` rows, but never so far that a face-up card is hidden.
    If `crowded`, one that is still too tall has cards two to a row.
    """

    def __init__(
        self,
        position: Position,
        theme: Theme,
        size: Size,
        width: int,
        height: int | None = None,
        marks: Marks = (),
        faces: Faces | None = None,
        crowded: bool = False,
    ) -> None:
        super().__init__(width)
        self.theme, self.size = theme, size
        #: The top left cell of each card in view.
        self.places: dict[Card, tuple[int, int]] = {}
        self._highlights = Highlights(theme, marks, faces)
        grid = StockGrid(position, size) if shows_stock(position, faces) else None
        # Narrow cards leave no room for the grid beside home, so home gets one row above it.
        self._is_home_flat = grid is not None and size.is_narrow
        # Both the top piles and the columns have a row of labels above them.
        self._top = 2 if self._is_home_flat else size.above + 1
        self._columns_top = self._top + (grid.height if grid else size.height) + size.between + 1
        #: The rows that a column should fit in, or None if there is no limit.
        self._room = None if height is None else height - self._columns_top

        if grid:
            self._lay_grid_title(position, grid.legend)
            self._lay_grid(position, grid)
        else:
            self._lay_stock(position)
            self._lay_waste(position)
        self._lay_foundations(position)
        fitter = ColumnFitter(theme, size, self._highlights, self._room)
        for index, layers in enumerate(fitter.fitted(position.columns)):
            paired = fitter.cards_to_pair(layers) if crowded else []
            self._lay_column(index, position.columns[index], layers, paired)
        if position.won:
            self.lay_banner()

    def lay_banner(self) -> None:
        """Spell YOU WON in the places of the columns."""
        for slot, letter in enumerate("YOU WON"):
            picture = self.theme.letter(letter, self.size)
            self.put(self._left_of(slot), self._columns_top, picture.rows)

    def lay_note(self, note: Span) -> None:
        """Write a few words in the top right corner of the table, which no pile uses."""
        right = self._left_of(COLUMNS - 1) + self.size.width
        self.put(right - len(note.text), self._top - 1, [[note]])

    def _left_of(self, slot: int) -> int:
        """Return the x of the left edge of a column, or of the pile above it."""
        margin = (self.width - self.size.table_width) // 2
        # The table's first cell is kept for a pointer.
        return margin + 1 + slot * self.size.pitch

    def _lay_stock(self, position: Position) -> None:
        """Lay out the stock as a card's back, or as an empty place."""
        x, marks = self._left_of(0), self._highlights.on_pile("d")
        if position.stock:
            picture = self.theme.back(self.size, first_mark(marks))
        else:
            picture = self.theme.empty_place(
                self.size, first_mark(marks), _empty_stock_label(position)
            )
        name = " stock" if self.size.pitch > len("D stock") else ""
        self._put_label(x, self._top, "D", name, Spot("d"))
        self._put_card(x, self._top, Layer(picture.rows, marks, self.size.rim), Spot("d"))

    def _lay_waste(self, position: Position) -> None:
        """Lay out the waste's top card, with the other cards of its draw fanned out to its left."""
        size, marks = self.size, self._highlights.on_pile("w")
        left = self._left_of(1)
        # The fan may use the empty slot beside the waste.
        fan_width = 2 * size.pitch - size.width - min(_FAN_MARGIN, size.gap + 1)
        # In draw one there is no fan, unless the top card is moved over to show the one beneath.
        shows_card_beneath = self._highlights.is_waste_lifted and position.draw == 1
        cards_in_view = 2 if shows_card_beneath else position.draw
        covered = position.waste[-cards_in_view:-1]
        most_fanned = fan_width // self.theme.narrowest_fanned
        fanned = covered[-most_fanned:]
        left_out = len(covered) - len(fanned)
        name = f" waste +{left_out}" if left_out else " waste"
        self._put_label(left, self._top, "W", name, Spot("w"))

        # In draw one the fan lies where the top card was before it moved over, so a click there
        # counts as a click on the top card, and not on a covered one.
        x = self._lay_fan(fanned, left, fan_width, Spot("w", covered=not shows_card_beneath))
        top = position.waste[-1] if position.waste else None
        self.put(x, self._top, self._face_or_place(top, marks).rows, Spot("w"))
        self._put_pointers(left, x + size.width, self._top + size.rim, marks)
        if top:
            self.places[top] = x, self._top

    def _lay_fan(self, cards: Sequence[Card], left: int, width: int, spot: Spot) -> int:
        """Lay out the edges of the waste's covered cards, and return the x of the top card."""
        x = left
        for index, card in enumerate(cards):
            depth = len(cards) - index
            step = min(_FAN_STEP, width // len(cards))
            # A card gets at least two cells if there is room for all the later ones to have two.
            cells_left = left + width - x
            if cells_left >= 2 * depth:
                step = max(step, 2)
            self.put(x, self._top, self.theme.fanned(card, self.size, step, depth).rows, spot)
            x += step
        return x

    def _lay_grid_title(self, position: Position, legend: str) -> None:
        """Write "waste | stock" and a legend. A word takes its pile's highlight if it is empty."""
        x, y = self._left_of(0), self._top - 1
        title = f"waste | stock {legend}"
        self.put(x, y, [[Span(title, DIM)]])
        for name, key, cards in ("waste", "w", position.waste), ("stock", "d", position.stock):
            left = x + title.index(name)
            self.put(left, y, [[Span(name, DIM)]], Spot(key))
            if not cards:
                self._put_pointers(left, left + len(name), y, self._highlights.on_pile(key))

    def _lay_grid(self, position: Position, grid: StockGrid) -> None:
        """Lay out the waste and the stock card by card, with a bar between the two piles."""
        cells = [
            cell._replace(x=self._left_of(0) + cell.x, y=self._top + cell.y)
            for cell in grid.cells()
        ]
        pile_marks = dict.fromkeys(position.waste[-1:], self._highlights.on_pile("w"))
        pile_marks |= dict.fromkeys(position.stock[:1], self._highlights.on_pile("d"))
        marks = [
            self._highlights.on_card(cell.card, pile_marks.get(cell.card, [])) for cell in cells
        ]
        for cell, card_marks in zip(cells, marks, strict=True):
            self._put_cell(position, cell, grid.pitch, first_mark(card_marks))
        # Pointers go in the gaps between the names, so they are drawn after all of those.
        for cell, card_marks in zip(cells, marks, strict=True):
            self._put_pointers(cell.x, cell.x + grid.pitch - 1, cell.y, card_marks)
        if position.stock:
            x, y = self.places[position.stock[0]]
            self.put(x - 1, y, [[_BAR]])
        else:
            x, y = self.places[position.waste[-1]]
            self.put(x + grid.pitch - 1, y, [[_BAR]])

    def _put_cell(self, position: Position, cell: Cell, pitch: int, mark: Mark | None) -> None:
        """Draw a card of the grid as its name and sign. The cards of one group touch each other."""
        card = cell.card
        is_covered = card not in position.waste[-1:]
        known_card = card if card in self._highlights.faces else None
        # Each name leaves one cell for its sign, and one for a gap.
        width = min(NAME_WIDTH, pitch - 2)
        name = self.theme.name_only(known_card, width, mark, face_down=is_covered)
        text = f"{name.text}{cell.sign:1}".center(pitch - 1) + (" " if cell.joins_next else "")
        spot = Spot("d") if card in position.stock else Spot("w", covered=is_covered)
        self.put(cell.x, cell.y, [[Span(text, name.style)]], spot)
        self.places[card] = cell.x, cell.y

    def _lay_foundations(self, position: Position) -> None:
        """Lay out the top card of each foundation, under or beside one label for them all."""
        pile_keys = [f"b{suit.lower()}" for suit in SUITS]
        pile_marks = [self._highlights.on_pile(keys) for keys in pile_keys]
        is_destination = any(Mark.DESTINATION in marks for marks in pile_marks)
        label_x, label_y, y = self._left_of(_FIRST_FOUNDATION), self._top, self._top
        if self._is_home_flat:
            label_x, label_y, y = label_x - len(" F home  "), 1, 0
        self._put_label(label_x, label_y, "F", " home", None, is_destination)
        for index, (suit, rank) in enumerate(zip(SUITS, position.foundations, strict=True)):
            x = self._left_of(_FIRST_FOUNDATION + index)
            top = card_of(rank, suit) if rank else None
            marks = self._highlights.on_card(top, pile_marks[index])
            rows = self._face_or_place(top, marks, suit).rows
            if self._is_home_flat:
                # Only one row is kept: a card's name, or the suit in the middle of an empty place.
                rows = [rows[0] if top else rows[len(rows) // 2]]
            self._put_card(x, y, Layer(rows, marks, self.size.rim), Spot(pile_keys[index]))
            if top:
                self.places[top] = x, y

    def _lay_column(
        self, index: int, column: Column, layers: list[Layer], paired: list[Card]
    ) -> None:
        """Lay out a column's label and then the visible part of each card, working downwards.

        The `paired` cards are shown as just their names, two to a row.
        """
        x, y = self._left_of(index), self._columns_top
        key, width = str(index + 1), self.size.width
        is_destination = Mark.DESTINATION in self._highlights.on_pile(key)
        self._put_label(x, y, key.center(width), "", Spot(key), is_destination)
        # A dragged card may be dropped anywhere below the label.
        self.put(x, y, [[Span(" " * width)]] * (self._room or 0), Spot(key, bare=True))
        for layer in layers:
            card, is_last = layer.card, layer is layers[-1]
            spot = Spot(key, covered=not is_last, card=card or "")
            if card and card in paired:
                is_on_right = paired.index(card) % 2 == 1
                self._put_half_row(x, y, card, layer.marks, card in column.down, spot, is_on_right)
                if is_on_right:
                    y += 1
                continue
            if is_last and self._room is not None:
                layer = self._cut_at_table_edge(layer, y)
            self._put_card(x, y, layer, spot)
            if card:
                self.places[card] = x, y + layer.name_row - self.size.rim
            y += len(layer.rows)

    def _cut_at_table_edge(self, layer: Layer, y: int) -> Layer:
        """Return a column's last card without the rows below the table. Its name always stays."""
        height = min(len(layer.rows), max(layer.name_row + 1, self.height - y))
        return layer._replace(rows=self.theme.shortened(layer.rows, height))

    def _face_or_place(self, card: Card | None, marks: Sequence[Mark], label: str = "") -> Picture:
        """Draw a pile's top card, or its empty place if it has none."""
        if card is None:
            return self.theme.empty_place(self.size, first_mark(marks), label)
        return self.theme.face(card, self.size, first_mark(marks))

    def _put_half_row(
        self,
        column_x: int,
        y: int,
        card: Card,
        marks: Sequence[Mark],
        face_down: bool,
        spot: Spot,
        is_on_right: bool,
    ) -> None:
        """Draw a card as just its name, in the left or the right half of a column's row."""
        column_width = self.size.width
        width = NAME_WIDTH if column_width > 2 * NAME_WIDTH else SHORT_NAME_WIDTH
        x = column_x + column_width - width if is_on_right else column_x
        self.put(x, y, [[self.theme.name_only(card, width, first_mark(marks), face_down)]], spot)
        self.places[card] = x, y
        if column_width > 2 * width:
            self._put_pointers(x, x + width, y, marks)
        elif is_on_right:
            # The two names touch, so each has a pointer only on its outer side.
            self._put_pointers(None, x + width, y, marks)
        else:
            self._put_pointers(x, None, y, marks)

    def _put_label(
        self,
        x: int,
        pile_y: int,
        key: str,
        name: str,
        spot: Spot | None,
        is_destination: bool = False,
    ) -> None:
        """Draw a pile's key and name above it.

        If `is_destination`, the picked card can go to this pile, so the label may be highlighted.
        """
        label = self.theme.label(key, name, Mark.DESTINATION if is_destination else None)
        self.put(x, pile_y - 1, [_clickable_label(tuple(label), spot, is_destination)])

    def _put_card(self, x: int, y: int, layer: Layer, spot: Spot) -> None:
        self.put(x, y, layer.rows, spot)
        self._put_pointers(x, x + self.size.width, y + layer.name_row, layer.marks)

    def _put_pointers(
        self, left: int | None, right: int | None, y: int, marks: Sequence[Mark]
    ) -> None:
        """Draw the characters that flank a highlighted card, such as > and <.

        The first of `marks` gives the left one, and the last gives the right one. Nothing is drawn
        if there are no marks, or if the theme has no pointers for the first, as for a dimmed card.
        """
        if marks and marks[0] in self.theme.pointers:
            left_pointer, _ = self.theme.pointers[marks[0]]
            _, right_pointer = self.theme.pointers[marks[-1]]
            if left is not None:
                self.put(left - 1, y, [[left_pointer]])
            if right is not None:
                self.put(right, y, [[right_pointer]])


def _empty_stock_label(position: Position) -> str:
    """Return the words for an empty stock, which say whether the waste can be turned over."""
    if not position.waste:
        return ""
    return "no more" if position.recycles_left == 0 else "turn over"


@cache
def _clickable_label(label: tuple[Span, ...], spot: Spot | None, is_highlighted: bool) -> Spans:
    """Return a pile's label with `spot` as the click target of its words.

    Its spaces count as bare table, where a card can be dropped but a click plays none. The
    exception is a highlighted label's coloured badge, which can be clicked anywhere.
    """
    bare_spot = spot._replace(bare=True) if spot else None
    spans = []
    for span in label:
        is_badge = is_highlighted and span.style != PLAIN
        for text in _SPACES_OR_WORD.findall(span.text):
            is_bare = text.isspace() and not is_badge
            spans.append(Span(text, span.style, bare_spot if is_bare else spot))
    return spans
