"""Which cards drawing can reach."""

from __future__ import annotations

from klondike.values.cards import Card
from klondike.values.state import Position


def reachable_in_stock(position: Position) -> set[Card]:
    """The cards that drawing alone can bring to the top of the waste."""
    return reachable_by_drawing(position.waste, position.stock, position.draw)


def reachable_by_drawing(waste: tuple[Card, ...], stock: tuple[Card, ...], draw: int) -> set[Card]:
    cards = waste + stock
    this_pass = cards[len(waste) - 1 :: draw] if waste else ()
    return {*this_pass, *cards[draw - 1 :: draw], *cards[-1:]}
