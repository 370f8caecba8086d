"""Listing the legal moves quickly. `decide` has the rules, and a test checks that the two agree.

A set of cards is a mask here: an integer with one bit for each card's number.
"""

from __future__ import annotations

from typing import Any, Final

from klondike.values.cards import BUILDERS, DECK, KING, KINGS, SUITS, Card
from klondike.values.moves import DRAW, HOME, WASTE, Move, Pile, move_between
from klondike.values.state import COLUMNS, Position


def _moves_to_columns(source: Pile, suit: str | None = None) -> list[Move | None]:
    """Return the move from `source` to each column, with None for a column's move to itself."""
    return [
        None if target == source else move_between(source, target, suit)
        for target in range(COLUMNS)
    ]


#: A row of moves for each pile that a card may leave: the columns, the waste and the foundations.
_TO_COLUMN: Final[list[list[Any]]] = [
    *[_moves_to_columns(column) for column in range(COLUMNS)],
    _moves_to_columns(WASTE),
    *[_moves_to_columns(HOME, suit) for suit in SUITS],
]
_WASTE_ROW: Final = COLUMNS
_FIRST_FOUNDATION_ROW: Final = COLUMNS + 1
_SUIT_COUNT: Final = len(SUITS)
_ROWS: Final = len(_TO_COLUMN)

_COLUMN_TO_HOME: Final = [move_between(column, HOME) for column in range(COLUMNS)]
_WASTE_TO_HOME: Final = move_between(WASTE, HOME)
# Compiled, this has 64 bits, whereas a plain 1 would have too few to shift.
_ONE: Final = 1


def legal_moves(state: Position) -> list[Move]:
    """Return every legal move but collect, which is a shorthand for several others.

    The draw comes first, then the moves home, then the moves to each column in turn.
    """
    waste, columns, foundations = state.waste, state.columns, state.foundations
    due = due_home(foundations)
    if not due:
        return []
    moves = []
    # `offers` has a bit mask of the cards that may leave each of 12 piles: the 7 columns, the waste
    # and the 4 foundations. `takes` has a bit mask of the cards that fit on each column. The sizes
    # are literals, so that the lists compile to C arrays.
    offers, takes = [0] * 12, [0] * 7

    if state.stock or (waste and can_recycle(state)):
        moves.append(DRAW)
    if waste:
        offers[_WASTE_ROW] = _bit(waste[-1])
        if offers[_WASTE_ROW] & due:
            moves.append(_WASTE_TO_HOME)
    for index in range(COLUMNS):
        column = columns[index]
        up = column.up
        offers[index] = mask_of(up)
        takes[index] = fitting_on(up)
        if offers[index] & due and _bit(up[-1]) & due:
            moves.append(_COLUMN_TO_HOME[index])
    if state.rules.pull_back:
        for suit in range(_SUIT_COUNT):
            height = foundations[suit]
            if height:
                offers[_FIRST_FOUNDATION_ROW + suit] = _ONE << (suit * KING + height - 1)
    _add_moves_to_columns(moves, offers, takes)
    return moves


def _add_moves_to_columns(moves: list[Move], offers: list[int], takes: list[int]) -> None:
    """Append to `moves` every legal move onto a column, ordered by column and then by card.

    `offers` has a bit mask for each source pile, of the cards that may leave it. `takes` has a bit
    mask for each column, of the cards that fit on it.
    """
    offered = 0
    for row in range(_ROWS):
        offered |= offers[row]
    for target in range(COLUMNS):
        fitting = takes[target] & offered
        while fitting:
            card = lowest(fitting)
            # Find the pile that offers this card. `_TO_COLUMN` has a row of moves for each pile.
            row = 0
            while not offers[row] & card:
                row += 1
            moves_from_pile = _TO_COLUMN[row]
            moves.append(moves_from_pile[target])
            fitting &= ~card


def can_recycle(position: Position) -> bool:
    """Return whether the limit on passes allows another turn of the waste."""
    return position.recycles_left != 0


def _bit(card: Card) -> int:
    return _ONE << card.number


def mask_of(cards: tuple[Card, ...]) -> int:
    """Return the cards as a bit mask, in which bit `card.number` is set for each."""
    mask = 0
    for card in cards:
        mask |= _bit(card)
    return mask


def lowest(cards: int) -> int:
    """Return the lowest bit of a mask."""
    return cards & ~(cards - 1)


#: The mask of the cards that fit on each card, by its number.
_BUILDERS: Final = [mask_of(BUILDERS[card]) for card in DECK]
_KINGS: Final = mask_of(KINGS)


def fitting_on(up: tuple[Card, ...]) -> int:
    """Return the mask of the cards that may go to a column with these cards face up."""
    if not up:
        return _KINGS
    top = up[-1]
    return _BUILDERS[top.number]


def due_home(foundations: tuple[int, ...]) -> int:
    """Return the mask of the cards that go home next."""
    due = 0
    for suit in range(_SUIT_COUNT):
        height = foundations[suit]
        if height < KING:
            due |= _ONE << (suit * KING + height)
    return due


def drawable(waste: tuple[Card, ...], stock: tuple[Card, ...], draw: int, recycling: bool) -> int:
    """Return the mask of the cards that drawing alone can bring to the top of the waste.

    `recycling` says whether the waste may be turned over for another pass.
    """
    this_pass = _ending_draws(stock, 0, draw)
    if waste:
        this_pass |= _bit(waste[-1])
    if stock:
        this_pass |= _bit(stock[-1])
    if not recycling:
        return this_pass
    next_pass = _ending_draws(waste, 0, draw) | _ending_draws(stock, len(waste), draw)
    return this_pass | next_pass


def _ending_draws(cards: tuple[Card, ...], before: int, draw: int) -> int:
    """Return a bit mask of the `cards` that land on top of the waste, drawing `draw` at a time.

    `before` is how many other cards are drawn ahead of them in the pass. A last draw of fewer than
    `draw` cards is not counted.
    """
    mask = 0
    index = draw - 1 - before % draw
    while index < len(cards):
        mask |= _bit(cards[index])
        index += draw
    return mask
