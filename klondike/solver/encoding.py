"""From the engine's positions to the kernel's masks."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Final

from klondike.solver.kernel.board import Layout, Node
from klondike.values.cards import DECK, KING, Card
from klondike.values.state import STOCK_SIZE, Position, cards_at_home
from klondike.values.stock import reachable_in_stock


def _bit(card: Card) -> int:
    chain = (card.rank - 1 + card.is_red) % 2
    return 1 << 4 * (card.rank - 1) + 2 * chain + (card.suit in "SH")


BIT_OF: Final = {card: _bit(card) for card in DECK}
CARD_OF: Final = {bit: card for card, bit in BIT_OF.items()}


def mask_of(cards: Iterable[Card]) -> int:
    return sum(map(BIT_OF.__getitem__, cards))


def encode(position: Position, ordered: int = STOCK_SIZE) -> tuple[Layout, Node]:
    """At draw 3, only the first `ordered` stock cards keep their order: all, in the real game."""
    columns = [
        [BIT_OF[card] for card in (*column.down, column.up[0])]
        for column in position.columns
        # A king on the bare table counts as loose.
        if column.down or (column.up and column.up[0].rank != KING)
    ]
    stock = [BIT_OF[card] for card in position.waste + position.stock]
    root = Node()
    root.dealt = sum(map(sum, columns))
    root.anchored = sum(column[-1] for column in columns)
    root.stock = sum(stock)
    root.home = mask_of(cards_at_home(position.foundations))
    front = stock[:ordered] if position.draw == 3 else []
    root.reach = mask_of(reachable_in_stock(position)) & sum(front) | sum(front[-1:])
    return Layout(columns, stock, len(front)), root
