"""Shared instances of the events that name a single card.

Most events are of that kind, and there are only a few thousand of them. An event never changes,
so each is made once, which saves much of the cost of a move.
"""

from __future__ import annotations

from typing import Final

from klondike.events.types import Drew, Moved, TurnedUp
from klondike.values.cards import DECK, Card
from klondike.values.moves import MOVES, Move
from klondike.values.state import COLUMNS

# The last index of each table is the card's number.
_DREW: Final = [Drew((card,)) for card in DECK]
_TURNED_UP: Final = [[TurnedUp(column, card) for card in DECK] for column in range(COLUMNS)]
# This table is filled as it is used, since filling it all would delay every command's start.
_MOVED: Final[list[list[Moved | None]]] = [[None] * len(DECK) for _ in MOVES]


def drew(cards: tuple[Card, ...]) -> Drew:
    """Return the event of drawing these cards."""
    if len(cards) > 1:
        return Drew(cards)
    card = cards[0]
    return _DREW[card.number]


def moved(move: Move, cards: tuple[Card, ...]) -> Moved:
    """Return the event of a move that takes these cards."""
    assert move.source is not None
    if len(cards) > 1:
        return Moved(move.source, move.target, cards)
    card = cards[0]
    by_card = _MOVED[move.number]
    event = by_card[card.number]
    if event is None:
        event = by_card[card.number] = Moved(move.source, move.target, cards)
    return event


def turned_up(column: int, card: Card) -> TurnedUp:
    """Return the event of this card turning face up."""
    return _TURNED_UP[column][card.number]
