"""What the other programs' formats share: a column is one list, with face-down cards marked."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import takewhile

from klondike.errors import DealError
from klondike.values.cards import Card
from klondike.values.state import Column


def column_of(number: int, marked: Sequence[tuple[Card, bool]]) -> Column:
    """A column from its cards, bottom first, each with whether it is face down."""
    down = tuple(card for card, _ in takewhile(lambda pair: pair[1], marked))
    for card, face_down in marked[len(down) :]:
        if face_down:
            raise DealError(f"column {number} is impossible: {card} is face down on a face-up card")
    return Column(down, tuple(card for card, _ in marked[len(down) :]))
