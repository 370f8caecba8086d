"""The table as text: where each pile lies, and how a tall column is made to fit."""

from __future__ import annotations

import textwrap
from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Final, TypeAlias

from klondike.cli.render.cards import CARD_WIDTH, Mark, back, face, vacancy
from klondike.cli.render.display import (
    BOLD,
    DIM,
    GREEN,
    PLAIN,
    Display,
    Span,
    Spans,
    Spot,
    mixed,
    width_of,
)
from klondike.cli.render.words import amount, score_name
from klondike.values.cards import SUITS, Card, card_of
from klondike.values.state import COLUMNS, Column, Position, State

_PITCH: Final = 10
_FAN_STEP: Final = 5
_FIRST_FOUNDATION: Final = COLUMNS - len(SUITS)
# One cell on each side is left for the pointers at a marked card.
WIDTH: Final = _PITCH * (COLUMNS - 1) + CARD_WIDTH + 2
#: A window this tall holds any board, and one of the fewest rows holds most.
ENOUGH_ROWS: Final = 24
FEWEST_ROWS: Final = 20
#: In a taller window the words would drift too far below the cards.
MOST_ROWS: Final = 34
_CARD_HEIGHT: Final = 4
#: From this many rows up, the cards are a row taller and the piles further apart.
_ROOMY_HEIGHT: Final = 26

#: What stands out, by the keys of its pile ("d", "w", "3", "bh"): how, and how many cards deep.
Marks: TypeAlias = Mapping[str, tuple[Mark, int]]
_UNMARKED: Final = (Mark.NONE, 0)


def board_text(
    position: Position, display: Display, *, reveal: bool = False, best: int | None = None
) -> str:
    """The board for printing, under its figures if it is a State. `reveal` shows every card."""
    heading = [figures(position, best), []] if isinstance(position, State) else []
    return display.text([*heading, *board_lines(position, display, reveal=reveal)])


def figures(state: State, best: int | None = None, width: int = 80) -> Spans:
    """Seed, score and the other numbers, on one line."""
    rules = state.rules
    values = {
        "Seed": "none" if state.seed is None else state.seed,
        "Draw": state.draw,
        score_name(rules).title(): amount(state.score, rules),
        "Best": None if best is None else amount(best, rules),
        "Moves": state.moves,
        "Stock": len(state.stock),
        "Turns left": state.recycles_left,
    }
    shown = {name: str(value) for name, value in values.items() if value is not None}
    for least_needed in ("Draw", "Best", "Stock"):
        if sum(len(f" {name} {value}") for name, value in shown.items()) > width:
            shown.pop(least_needed, None)
    pairs = [(Span(f"{name} ", DIM), Span(value, BOLD)) for name, value in shown.items()]
    spare = width - 1 - sum(map(width_of, pairs))
    gap = Span(" " * max(1, min(4, spare // (len(pairs) - 1))))
    return [Span(" "), *[span for pair in pairs for span in (gap, *pair)][1:]]


def board_lines(
    position: Position,
    display: Display,
    *,
    height: int | None = None,
    marks: Marks | None = None,
    reveal: bool = False,
) -> list[Spans]:
    """The piles and their keys, `WIDTH` cells wide.

    Columns are squeezed towards `height` rows, but never so far that a face-up card is hidden.
    """
    roomy = height is not None and height >= _ROOMY_HEIGHT
    grid = _Grid(display, marks or {}, _CARD_HEIGHT + roomy)
    grid.lay_stock(position)
    grid.lay_waste(position)
    grid.lay_foundations(position)
    top = grid.card_height + 2 + roomy
    for index, column in enumerate(position.columns):
        grid.lay_column(index, column, top, None if height is None else height - top, reveal)
    if position.won:
        grid.lay_banner(top)
    lines = grid.lines()
    if reveal:
        lines += _listed("Stock, next card first", position.stock, display)
        lines += _listed("Waste, top card last", position.waste, display)
    return lines


def too_small(columns: int) -> list[Spans]:
    text = f"Window too small: {WIDTH}x{ENOUGH_ROWS} is enough. Q quits."
    return [[Span(row)] for row in textwrap.wrap(text, columns)]


def _listed(title: str, cards: Sequence[Card], display: Display) -> list[Spans]:
    per_row = 12
    names = [display.spell(card).rjust(4) for card in cards]
    rows = [[Span("".join(names[at : at + per_row]))] for at in range(0, len(names), per_row)]
    return [[], [Span(f" {title}:", DIM)], *rows] if cards else []


def _left_of(slot: int) -> int:
    return 1 + slot * _PITCH


class _Grid:
    """A grid of cells on which later cards cover earlier ones."""

    def __init__(self, display: Display, marks: Marks, card_height: int) -> None:
        self.card_height = card_height
        self._display = display
        self._marks = marks
        self._rows: list[list[tuple[str, str, Spot | None]]] = []

    def lines(self) -> list[Spans]:
        return [
            [
                Span("".join([cell[0] for cell in cells]), *manner)
                for manner, cells in groupby(row, key=lambda cell: cell[1:])
            ]
            for row in self._rows
        ]

    def lay_stock(self, position: Position) -> None:
        mark, _ = self._marks.get("d", _UNMARKED)
        if position.stock:
            picture = back(self._display, self.card_height, mark)
        else:
            label = "no more" if position.recycles_left == 0 else "turn over"
            label = label if position.waste else ""
            picture = vacancy(self._display, self.card_height, mark, label)
        self._label(_left_of(0), 0, "D", " stock", Spot("d"))
        self._card(_left_of(0), 1, picture, Spot("d"), mark)

    def lay_waste(self, position: Position) -> None:
        mark, _ = self._marks.get("w", _UNMARKED)
        x = _left_of(1)
        self._label(x, 0, "W", " waste", Spot("w"))
        for card in position.waste[-position.draw : -1]:
            self._put(x, 1, face(card, self._display, self.card_height), Spot("w", covered=True))
            x += _FAN_STEP
        top = position.waste[-1] if position.waste else None
        self._card(x, 1, self._top_card(top, mark), Spot("w"), Mark.NONE)
        self._point(_left_of(1), x, 1, mark)

    def lay_foundations(self, position: Position) -> None:
        self._label(_left_of(_FIRST_FOUNDATION), 0, "F", " home", None)
        for slot, (suit, rank) in enumerate(zip(SUITS, position.foundations, strict=True)):
            keys = f"b{suit.lower()}"
            mark, _ = self._marks.get(keys, _UNMARKED)
            top = card_of(rank, suit) if rank else None
            picture = self._top_card(top, mark, self._display.suit(suit))
            self._card(_left_of(_FIRST_FOUNDATION + slot), 1, picture, Spot(keys), mark)

    def lay_column(
        self, index: int, column: Column, y: int, room: int | None, reveal: bool
    ) -> None:
        x, key = _left_of(index), str(index + 1)
        mark, depth = self._marks.get(key, _UNMARKED)
        self._label(x, y - 1, key.center(CARD_WIDTH), "", Spot(key))
        # The bare table under a column is as good a place to drop a card as the column itself.
        self._put(x, y, [[Span(" " * CARD_WIDTH)]] * (room or 0), Spot(key))
        labels = [f"<{self._display.spell(card)}>" if reveal else "" for card in column.down]
        excess = 0 if room is None else len(labels) + len(column.up) + self.card_height - 1 - room
        if excess > 0 and len(labels) > 1:
            folded = min(len(labels), excess + 1)
            labels[:folded] = [f" x{folded} "]
        for label in labels:
            picture = back(self._display, self.card_height, label=label)
            self._put(x, y, picture[:1], Spot(key, covered=True))
            y += 1
        for place, card in enumerate(column.up[:-1]):
            its_mark = mark if len(column.up) - place <= depth else Mark.NONE
            picture = face(card, self._display, self.card_height, its_mark)
            self._card(x, y, picture[:1], Spot(key, covered=True), its_mark)
            y += 1
        picture = self._top_card(column.up[-1] if column.up else None, mark)
        # Last of all the top card gives up its middle, and then its lower edge.
        while room is not None and len(picture) > max(1, len(self._rows) - y):
            del picture[1]
        self._card(x, y, picture, Spot(key), mark)

    def lay_banner(self, y: int) -> None:
        for slot, letter in enumerate("YOU WON"):
            picture = vacancy(self._display, self.card_height, label=letter, ink=mixed(BOLD, GREEN))
            self._put(_left_of(slot), y, picture, None)

    def _top_card(self, card: Card | None, mark: Mark, label: str = "") -> list[Spans]:
        if card is None:
            return vacancy(self._display, self.card_height, mark, label)
        return face(card, self._display, self.card_height, mark)

    def _label(self, x: int, y: int, key: str, name: str, spot: Spot | None) -> None:
        self._put(x, y, [[Span(key, BOLD), Span(name, DIM)]], spot)

    def _card(self, x: int, y: int, picture: list[Spans], spot: Spot, mark: Mark) -> None:
        self._put(x, y, picture, spot)
        self._point(x, x, y, mark)

    def _point(self, first_x: int, last_x: int, y: int, mark: Mark) -> None:
        if mark is not Mark.NONE:
            self._put(first_x - 1, y, [[Span(mark.value[0], BOLD)]], None)
            self._put(last_x + CARD_WIDTH, y, [[Span(mark.value[1], BOLD)]], None)

    def _put(self, x: int, y: int, picture: Sequence[Spans], spot: Spot | None) -> None:
        while len(self._rows) < y + len(picture):
            self._rows.append([(" ", PLAIN, None)] * WIDTH)
        for row, line in zip(self._rows[y:], picture, strict=False):
            cells = [(character, span.style, spot) for span in line for character in span.text]
            row[x : x + len(cells)] = cells
