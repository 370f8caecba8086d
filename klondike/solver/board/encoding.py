"""Translating the engine's positions and rules into the solver's masks.

The solver gives cards other bits than the engine does. `masks` describes their order.
"""

from __future__ import annotations

from collections.abc import Iterable
from itertools import pairwise
from typing import Final

from klondike.solver.board.position import Layout, Node
from klondike.values.cards import DECK, KING, Card
from klondike.values.state import STOCK_SIZE, Position, cards_at_home


def _place_in_mask(card: Card) -> int:
    """Return the index of a card's bit. Each rank has four: two twins for each of two chains."""
    chain = (card.rank - 1 + card.is_red) % 2
    twin = 1 if card.suit in "SH" else 0
    return 4 * (card.rank - 1) + 2 * chain + twin


BIT_OF: Final = {card: 1 << _place_in_mask(card) for card in DECK}
CARD_OF: Final = {bit: card for card, bit in BIT_OF.items()}
_BIT_BY_NUMBER: Final = [BIT_OF[card] for card in DECK]


def bit_of(card: Card) -> int:
    """Return a card's bit. Compiled, this is quicker than BIT_OF."""
    return _BIT_BY_NUMBER[card.number]


def mask_of(cards: Iterable[Card]) -> int:
    """Return the mask of some cards."""
    mask = 0
    for card in cards:
        mask |= bit_of(card)
    return mask


def encode(position: Position, ordered: int = STOCK_SIZE) -> tuple[Layout, Node]:
    """Return a position's layout, and the node that a search starts from.

    Only the first `ordered` stock cards keep their order, and none if it cannot matter. The rest
    form the reserve.
    """
    columns = _dealt_cards(position)
    stock = position.waste + position.stock
    root = Node()
    for column in columns:
        for bit in column:
            root.dealt |= bit
        root.anchored |= column[-1]
    root.stock = mask_of(stock)
    root.home = mask_of(cards_at_home(position.foundations))
    if not position.rules.pull_back:
        root.pulls = 0
    limited = is_limited(position)
    if limited:
        root.turns = position.recycles_left or 0
    in_order = stock[:ordered] if position.draw > 1 or limited else ()
    if in_order:
        drawn, undrawn = in_order[: len(position.waste)], in_order[len(position.waste) :]
        this_pass = _tops_in_this_pass(drawn, undrawn, position.draw)
        fresh_pass = mask_of(in_order[position.draw - 1 :: position.draw])
        root.reach = this_pass if limited else this_pass | fresh_pass
        if limited and root.turns:
            root.next_pass = fresh_pass & ~this_pass
    return _layout(position, columns, root.stock & ~mask_of(in_order)), root


def is_limited(position: Position) -> bool:
    """Return whether the limit on passes can matter. It cannot with a turn left for each card."""
    left = position.recycles_left
    return left is not None and left < len(position.stock) + len(position.waste)


def encode_for_counting(position: Position) -> tuple[Layout, Node]:
    """Return the layout and root for the search for best lines.

    That search counts draws, so it has no reserve.
    """
    _, root = encode(position)
    root.waste = mask_of(position.waste)
    for column in position.columns:
        for under, card in pairwise(column.up):
            # A card is crossed if it lies on the twin of the card one rank above it in the mask.
            if bit_of(card) << 4 != bit_of(under):
                root.crossed |= bit_of(card)
    return _layout(position, _dealt_cards(position), 0), root


def _dealt_cards(position: Position) -> list[list[int]]:
    """Return the bits of each column's face-down cards and of the card that lies on them."""
    columns = []
    for column in position.columns:
        # A king on the bare table counts as loose.
        if column.down or (column.up and column.up[0].rank != KING):
            columns.append([bit_of(card) for card in (*column.down, column.up[0])])
    return columns


def _layout(position: Position, columns: list[list[int]], reserve: int) -> Layout:
    stock = [bit_of(card) for card in position.waste + position.stock]
    return Layout(columns, stock, reserve, position.draw)


def _tops_in_this_pass(waste: tuple[Card, ...], stock: tuple[Card, ...], draw: int) -> int:
    """Return the mask of the cards that are on top of the waste now, or later in this pass."""
    tops = mask_of(stock[draw - 1 :: draw])
    if waste:
        tops |= bit_of(waste[-1])
    if stock:
        tops |= bit_of(stock[-1])
    return tops
