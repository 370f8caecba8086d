"""Which cards drawing can reach."""

from __future__ import annotations

from klondike.values.cards import Card
from klondike.values.state import Position


def reachable_in_stock(position: Position) -> set[Card]:
    """The cards that drawing alone can bring to the top of the waste."""
    can_recycle = position.recycles_left != 0
    return reachable_by_drawing(position.waste, position.stock, position.draw, can_recycle)


def reachable_by_drawing(
    waste: tuple[Card, ...], stock: tuple[Card, ...], draw: int, can_recycle: bool
) -> set[Card]:
    this_pass = *waste[-1:], *stock[draw - 1 :: draw], *stock[-1:]
    return {*this_pass, *((waste + stock)[draw - 1 :: draw] if can_recycle else ())}
