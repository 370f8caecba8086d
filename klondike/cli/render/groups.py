"""The groups in which the stock is drawn, and so which cards a pass brings to the top."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeAlias

from klondike.values.cards import Card
from klondike.values.state import Position

#: The cards of one draw. The last of them ends on top of the waste.
Group: TypeAlias = Sequence[Card]


def this_pass(position: Position) -> list[Group]:
    """Return the groups that are still to be drawn before the waste is turned over."""
    return _grouped(position.stock, position.draw)


def next_pass(position: Position) -> list[Group]:
    """Return the groups of the next pass if no card is played, or none if this pass is the last."""
    if position.recycles_left == 0:
        return []
    return _grouped((*position.waste, *position.stock), position.draw)


def tops(groups: Sequence[Group]) -> list[Card]:
    """Return the card that each group brings to the top of the waste."""
    return [group[-1] for group in groups]


def _grouped(cards: Sequence[Card], draw: int) -> list[Group]:
    return [cards[start : start + draw] for start in range(0, len(cards), draw)]
