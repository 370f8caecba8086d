"""Shared instances of events.

An event never changes, so it can be made once and used again, which saves much of the cost of a
move. Most events name a single card, and there are only a few thousand of those, so tables hold
them all. An event that names several cards is made afresh.
"""

from __future__ import annotations

from typing import Final

from klondike.events.types import Drew, Moved, Recycled, TurnedUp
from klondike.values.cards import DECK, Card
from klondike.values.moves import MOVES, Move
from klondike.values.state import COLUMNS

RECYCLED: Final = Recycled()

# The last index of each table is the card's number.
_ALONE: Final = [(card,) for card in DECK]
_DREW: Final = [Drew(cards) for cards in _ALONE]
_TURNED_UP: Final = [[TurnedUp(column, card) for card in DECK] for column in range(COLUMNS)]
# This table is filled as it is used, since filling it all would delay every command's start.
_MOVED: Final[list[list[Moved | None]]] = [[None] * len(DECK) for _ in MOVES]


def drew(cards: tuple[Card, ...]) -> Drew:
    """Return the event of drawing these cards. For a single card it is a cached instance."""
    if len(cards) > 1:
        return Drew(cards)
    card = cards[0]
    return _DREW[card.number]


def moved(move: Move, cards: tuple[Card, ...]) -> Moved:
    """Return the event of `move` moving `cards`. For a single card it is a cached instance."""
    if len(cards) > 1:
        return _new_moved(move, cards)
    card = cards[0]
    by_card = _MOVED[move.number]
    event = by_card[card.number]
    if event is None:
        event = by_card[card.number] = _new_moved(move, _ALONE[card.number])
    return event


def _new_moved(move: Move, cards: tuple[Card, ...]) -> Moved:
    assert move.source is not None
    return Moved(move.source, move.target, cards)


def turned_up(column: int, card: Card) -> TurnedUp:
    """Return the event of this card turning face up."""
    return _TURNED_UP[column][card.number]
