"""Boards whose columns run down the page, as they do on a table:

    1   2   3
    8D  AD  AS
        TD  7S
            9S

Each line of such a board is a row. This module gathers the rows into a line for each pile.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import pairwise, takewhile
from typing import Final

from klondike.errors import DealError
from klondike.formats.deals.piles import OPENING_SIZES
from klondike.formats.deals.types import (
    GATHERED,
    NUMBER_ONLY,
    SIMPLEST_FORM,
    Line,
    Order,
    Role,
    WrittenCard,
)
from klondike.values.cards import SUITS
from klondike.values.state import COLUMNS

#: The label under which Solvitaire prints its stock and waste side by side.
_STOCK_AND_WASTE: Final = "stock | waste"
#: A cell of a row: a card, an empty place "[ ]", or a column's name such as "3" or "Pile 3".
_CELL: Final = re.compile(r"\[ *\]|(?:[a-zA-Z]{3,} )?[^\s|,;]+")
_CELL_SEPARATORS: Final = "\t,;|"
#: Rows that start at more indents than this look like the staircase of an opening deal.
_MOST_INDENTS_OF_COLUMNS: Final = 3


def must_be_upright(lines: list[Line]) -> bool:
    """Return whether a board has a heading that only columns down the page have."""
    return any(_is_row_of_names(line) or line.label == _STOCK_AND_WASTE for line in lines)


def may_be_upright(lines: list[Line]) -> bool:
    """Return whether the columns may run down the page: the first row has a cell for each."""
    for line in lines:
        if line.cards and _may_be_row(line):
            return _may_be_top_row(line)
    return False


def looks_like_staircase(lines: list[Line]) -> bool:
    """Return whether the lines without labels start at many different indents."""
    indents = {line.cards[0].middle for line in lines if line.is_bare and line.cards}
    return len(indents) > _MOST_INDENTS_OF_COLUMNS


def gather_piles(lines: list[Line]) -> list[Line]:
    """Return a board's lines, with its rows of cards regrouped into one line for each pile."""
    start = _index_of_top_row(lines)
    rows = _rows_above_gap(list(takewhile(_may_be_row, lines[start:])))
    above, below = lines[:start], lines[start + len(rows) :]
    names = above[-1] if above and _is_row_of_names(above[-1]) else None
    # The solver MinimalKlondike calls its columns F to L, and has a layout of its own.
    if names and names.text.split()[0] == "F":
        return _gather_minimal_klondike(above[:-1], names, rows, below)
    below = _gather_solvitaire_stock(below)
    return [*above, *_gather_columns(rows, names), *below]


def _is_row_of_names(line: Line) -> bool:
    """Return whether a line is the columns' numbers or letters, such as "1 2 3 4 5 6 7"."""
    return line.role is Role.HEADING and line.label == NUMBER_ONLY


def _may_be_row(line: Line) -> bool:
    """Return whether a line has no label, and no more than a card for each column."""
    return line.is_bare and len(line.cards) <= COLUMNS


def _may_be_top_row(line: Line) -> bool:
    """Return whether a line is a row with a card or an empty cell for each column."""
    if not _may_be_row(line):
        return False
    cells = len(_CELL.findall(line.text))
    cells_between_tabs = line.text.count("\t") + 1
    return COLUMNS in (len(line.cards), cells, cells_between_tabs)


def _index_of_top_row(lines: list[Line]) -> int:
    """Return where the rows start: under the last heading, or else at the first full row."""
    headings = [index for index, line in enumerate(lines) if line.role is Role.HEADING]
    if headings:
        return headings[-1] + 1
    for index, line in enumerate(lines):
        if _may_be_top_row(line):
            return index
    return len(lines)


def _rows_above_gap(rows: list[Line]) -> list[Line]:
    """Return the rows above the blank line that ends the columns, or all if there is none.

    A board may be double-spaced, so only a gap wider than the narrowest one ends the columns.
    """
    distances = [lower.number - upper.number for upper, lower in pairwise(rows)]
    for count, distance in enumerate(distances, 1):
        if distance > min(distances):
            return rows[:count]
    return rows


def _gather_solvitaire_stock(lines: list[Line]) -> list[Line]:
    """Return the lines, with any rows under "Stock | Waste" regrouped into those two piles.

    The solver Solvitaire prints its stock and its waste side by side, down the page.
    """
    for index, line in enumerate(lines):
        if line.label == _STOCK_AND_WASTE:
            stock, waste = _piles_in_rows(lines[index + 1 :], names=None, count=2)
            return [*lines[:index], _gathered(Role.STOCK, stock), _gathered(Role.WASTE, waste)]
    return lines


def _gather_minimal_klondike(
    above: list[Line], names: Line, rows: list[Line], below: list[Line]
) -> list[Line]:
    """Return the piles of a board that MinimalKlondike printed.

    Above the columns are the waste's top card and the four foundations, under the letters A to E.
    Below them are the stock, and then the rest of the waste, whose cards have a "+".
    """
    top_names = above[0] if above else None
    top_of_waste, *foundations = _piles_in_rows(above[1:], top_names, count=1 + len(SUITS))
    stock: list[WrittenCard] = []
    waste = list(top_of_waste)
    for row in below:
        if "+" in row.text:
            waste += row.cards
        else:
            stock += row.cards
    return [
        *_gather_columns([_face_down_without_plus(row) for row in rows], names),
        *(_gathered(Role.HOME, cards) for cards in foundations),
        _gathered(Role.STOCK, stock, order=Order.TOP_FIRST),
        _gathered(Role.WASTE, waste, order=Order.TOP_FIRST),
    ]


def _face_down_without_plus(row: Line) -> Line:
    """Return a row of MinimalKlondike's, with each card marked face down unless it has a "+"."""
    cards = []
    for written in row.cards:
        # In "+8D", `middle` is the index of the "D", so the plus is two characters before it.
        is_face_up = row.text.startswith("+", written.middle - 2)
        cards.append(written._replace(down_signs=0 if is_face_up else 1, brackets=0))
    return row._replace(cards=cards)


def _gather_columns(rows: list[Line], names: Line | None) -> list[Line]:
    """Return a line for each of the seven columns in some rows."""
    if _is_opening_staircase(rows):
        # Each row starts one column further on, so the cards need not line up exactly.
        piles: list[list[WrittenCard]] = [[] for _ in range(COLUMNS)]
        for first_column, row in enumerate(rows):
            for column, written in enumerate(row.cards, first_column):
                piles[column].append(written)
    else:
        piles = _piles_in_rows(rows, names, COLUMNS)
    return [_gathered(Role.COLUMN, cards, pile=number) for number, cards in enumerate(piles, 1)]


def _is_opening_staircase(rows: list[Line]) -> bool:
    """Return whether the rows have seven cards down to one, each starting further to the right."""
    if [len(row.cards) for row in rows] != OPENING_SIZES[::-1]:
        return False
    return all(upper.cards[0].middle < lower.cards[0].middle for upper, lower in pairwise(rows))


def _gathered(
    role: Role, cards: list[WrittenCard], *, pile: int | None = None, order: Order = Order.TOP_LAST
) -> Line:
    """Return a Line for a pile that has no line of its own in the file."""
    return Line(number=0, role=role, text="", label=GATHERED, pile=pile, cards=cards, order=order)


def _piles_in_rows(rows: list[Line], names: Line | None, count: int) -> list[list[WrittenCard]]:
    """Return `count` piles, made by reading rows of cards down the page.

    Each card joins the pile that it lines up with best. The piles stand under `names`, a heading
    such as "1 2 3 4 5 6 7", or else under the cards of the first row.
    """
    piles: list[list[WrittenCard]] = [[] for _ in range(count)]
    if not rows:
        return piles
    header = (names or rows[0]).text
    separator = _cell_separator(header, count)
    pile_offsets = _pile_offsets(header, rows[0], separator, count)
    for depth, row in enumerate(rows):
        for written in row.cards:
            offset = _offset(row.text, written.middle, separator)
            distances = [abs(offset - pile_offset) for pile_offset in pile_offsets]
            nearest = piles[distances.index(min(distances))] if distances else None
            # A pile must have had exactly one card from each row above this one.
            if nearest is None or len(nearest) != depth:
                raise DealError(
                    f"line {row.number} does not line up with the columns: {SIMPLEST_FORM}"
                )
            nearest.append(written)
    return piles


def _cell_separator(header: str, count: int) -> str | None:
    """Return the sign between a header's `count` cells, or None if spaces line them up."""
    for separator in _CELL_SEPARATORS:
        # The separator may also stand before the first cell and after the last.
        if count - 1 <= header.count(separator) <= count + 1:
            return separator
    return None


def _pile_offsets(header: str, top_row: Line, separator: str | None, count: int) -> Sequence[int]:
    """Return how far across the page each of `count` piles is, or an empty list if unclear.

    The header's cells show this if there is one for each pile, or else the top row's cards do.
    Failing both, a table with a `separator` is taken to have one pile in each cell from the left.
    """
    middles = [(cell.start() + cell.end()) // 2 for cell in _CELL.finditer(header)]
    if len(middles) != count:
        middles = [written.middle for written in top_row.cards]
    if len(middles) == count:
        return [_offset(header, middle, separator) for middle in middles]
    return range(count) if separator else []


def _offset(text: str, index: int, separator: str | None) -> int:
    """Return how far across the page `text[index]` is.

    The distance is counted in cells if a `separator` such as "," divides them, or else in
    characters.
    """
    if separator:
        return text.count(separator, 0, index)
    return len(text[:index].expandtabs())
