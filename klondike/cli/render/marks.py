"""Which cards stand out, and why. Each theme has its own way of showing it."""

from __future__ import annotations

from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple, TypeAlias

from klondike.events.types import Drew, Event, Moved, Recycled
from klondike.values.cards import Card
from klondike.values.moves import HOME, Pile


class Mark(Enum):
    PICKED = auto()
    #: Somewhere that the picked card can go.
    PLACE = auto()
    HINTED = auto()
    LOSING = auto()
    CURSOR = auto()


class Marking(NamedTuple):
    """The top `depth` cards of the pile that `keys` name: "d", "w", "3" or "bh"."""

    keys: str
    mark: Mark
    depth: int = 1


#: Of two marks on one card, the first gives its colour and left pointer, the last its right one.
Marks: TypeAlias = Sequence[Marking]


def keys_of(pile: Pile, card: Card) -> str:
    """The keys of the pile that `card` leaves or joins."""
    if isinstance(pile, int):
        return str(pile + 1)
    return f"b{card.suit.lower()}" if pile == HOME else "w"


def move_marks(event: Event, mark: Mark) -> list[Marking]:
    """Both ends of a move that has not been made, from its first event."""
    match event:
        case Moved(source, target, cards):
            return [
                Marking(keys_of(source, cards[0]), mark, len(cards)),
                Marking(keys_of(target, cards[0]), mark),
            ]
        case Drew() | Recycled():
            return [Marking("d", mark)]
    return []
