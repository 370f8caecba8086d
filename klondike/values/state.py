"""Where the cards lie, and how a game stands."""

from __future__ import annotations

from collections import Counter
from itertools import pairwise
from typing import Final

from attrs import frozen

from klondike.errors import DealError
from klondike.values.cards import DECK, KING, SUIT_INDEX, SUITS, Card, card_of

COLUMNS: Final = 7
STOCK_SIZE: Final = 24
DRAWS: Final = (1, 3)
ALL_HOME: Final = (KING,) * len(SUITS)


@frozen
class Column:
    """Face-down and face-up cards, each from the bottom of the pile to its top."""

    down: tuple[Card, ...]
    up: tuple[Card, ...]


@frozen
class Position:
    """Every card's place, and how many cards a draw turns.

    The stock starts with the next card drawn and the waste ends with the playable one.
    Foundations are heights, in the order clubs, diamonds, hearts, spades.
    """

    draw: int
    columns: tuple[Column, ...]
    stock: tuple[Card, ...]
    waste: tuple[Card, ...]
    foundations: tuple[int, ...]

    @property
    def won(self) -> bool:
        return self.foundations == ALL_HOME

    @property
    def cards_home(self) -> int:
        return sum(self.foundations)

    @property
    def position(self) -> Position:
        """The cards alone: equal for any two states with the same board."""
        return Position(self.draw, self.columns, self.stock, self.waste, self.foundations)


@frozen
class State(Position):
    """A position in a game. Only the reducer makes one. A deal from a file has no seed."""

    seed: int | None
    score: int
    moves: int
    recycles: int


def can_go_home(card: Card, foundations: tuple[int, ...]) -> bool:
    return foundations[SUIT_INDEX[card.suit]] + 1 == card.rank


def cards_at_home(foundations: tuple[int, ...]) -> list[Card]:
    return [card for card in DECK if card.rank <= foundations[SUIT_INDEX[card.suit]]]


def foundation_tops(foundations: tuple[int, ...]) -> list[Card]:
    return [card_of(rank, suit) for suit, rank in zip(SUITS, foundations, strict=True) if rank]


def check_draw(draw: int) -> None:
    if type(draw) is not int or draw not in DRAWS:
        raise DealError(f"draw must be 1 or 3, not {draw!r:.24}")


def check_position(position: Position) -> None:
    """Raise DealError, naming the cause, unless a game can be played from `position`."""
    check_draw(position.draw)
    if len(position.columns) != COLUMNS:
        raise DealError(f"a deal has {COLUMNS} columns, not {len(position.columns)}")
    heights = position.foundations
    if len(heights) != len(SUITS) or any(type(h) is not int or not 0 <= h <= KING for h in heights):
        raise DealError(f"foundations must be four heights from 0 to {KING}")
    _check_deck(position)
    for number, column in enumerate(position.columns, 1):
        _check_column(number, column)
    if (size := len(position.stock) + len(position.waste)) > STOCK_SIZE:
        raise DealError(f"stock and waste hold {size} cards, but only {STOCK_SIZE} are dealt there")


def _check_deck(position: Position) -> None:
    counts = Counter(cards_at_home(position.foundations))
    counts.update(position.stock + position.waste)
    for column in position.columns:
        counts.update(column.down + column.up)
    faults = [
        f"{fault} {' '.join(cards)}"
        for fault, cards in (
            ("repeated:", [card for card in DECK if counts[card] > 1]),
            ("missing:", [card for card in DECK if not counts[card]]),
        )
        if cards
    ]
    if faults:
        count = "" if counts.total() == len(DECK) else f"{counts.total()} cards, not {len(DECK)}; "
        raise DealError(f"not a whole deck ({count}{'; '.join(faults)})")


def _check_column(number: int, column: Column) -> None:
    if column.down and not column.up:
        raise DealError(f"column {number} is impossible: its top card is face down")
    if len(column.down) >= COLUMNS:
        raise DealError(
            f"column {number} is impossible: it has {len(column.down)} face-down cards, "
            f"and no column is dealt more than {COLUMNS - 1}"
        )
    for lower, upper in pairwise(column.up):
        if not upper.fits_on(lower):
            raise DealError(f"column {number} is impossible: {upper} cannot lie on {lower}")
