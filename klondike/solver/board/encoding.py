"""From the engine's positions and rules to the solver's masks."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import pairwise
from typing import Final

from klondike.solver.board.position import Layout, Node
from klondike.values.cards import DECK, KING, Card
from klondike.values.state import STOCK_SIZE, Position, cards_at_home


def _bit(card: Card) -> int:
    """Return the mask that holds only `card`.

    Each rank has four bits, two for each colour. The colours swap places from rank to rank, so that
    a card fits on the card four bits above it, and on the other card of that rank and colour.
    """
    colour_slot = (card.rank - 1 + card.is_red) % 2
    suit_slot = 1 if card.suit in "SH" else 0
    return 1 << (4 * (card.rank - 1) + 2 * colour_slot + suit_slot)


BIT_OF: Final = {card: _bit(card) for card in DECK}
CARD_OF: Final = {bit: card for card, bit in BIT_OF.items()}


def mask_of(cards: Iterable[Card]) -> int:
    """Return the bit mask for a set of cards."""
    return sum(map(BIT_OF.__getitem__, cards))


def encode(position: Position, ordered: int = STOCK_SIZE) -> tuple[Layout, Node]:
    """Return a position in the solver's form: its fixed layout, and the node to search from.

    Only the first `ordered` stock cards keep their order, and the rest may be played at any time.
    At draw 1 with enough passes the order cannot matter, so no card keeps it.
    """
    columns, stock = _dealt_cards(position), position.waste + position.stock
    root = Node()
    root.dealt = sum(map(sum, columns))
    root.anchored = sum(column[-1] for column in columns)
    root.stock = mask_of(stock)
    root.home = mask_of(cards_at_home(position.foundations))
    if not position.rules.pull_back:
        root.pulls = 0
    limited = is_limited(position)
    if limited:
        root.turns = position.recycles_left or 0
    front = stock[:ordered] if position.draw > 1 or limited else ()
    if front:
        waste, undrawn = front[: len(position.waste)], front[len(position.waste) :]
        root.reach = mask_of(_reachable(waste, undrawn, position.draw, can_recycle=not limited))
        if limited and root.turns:
            in_either_pass = _reachable(waste, undrawn, position.draw, can_recycle=True)
            root.next_pass = mask_of(in_either_pass) & ~root.reach
    return _layout(position, columns, root.stock - mask_of(front)), root


def is_limited(position: Position) -> bool:
    """Return whether the limit on passes can matter.

    Reaching a card takes at most one turn of the waste, so a turn for each card is always enough.
    """
    left = position.recycles_left
    return left is not None and left < len(position.stock) + len(position.waste)


def encode_for_counting(position: Position) -> tuple[Layout, Node]:
    """Return the layout and the first node for the best-line search, which counts every move.

    Unlike `encode`, it keeps the whole stock in order, and records the waste and which card each
    face-up card lies on.
    """
    _, root = encode(position)
    root.waste = mask_of(position.waste)
    for column in position.columns:
        for under, card in pairwise(column.up):
            # A card fits on two cards. It is "crossed" unless it lies on the one four bits above.
            if BIT_OF[card] << 4 != BIT_OF[under]:
                root.crossed |= BIT_OF[card]
    return _layout(position, _dealt_cards(position), reserve=0), root


def _dealt_cards(position: Position) -> list[list[int]]:
    """Return the bits of each column's face-down cards and lowest face-up card, lowest first."""
    return [
        [BIT_OF[card] for card in (*column.down, column.up[0])]
        for column in position.columns
        # A king on the bare table is left out, since it covers nothing and so need never move.
        if column.down or (column.up and column.up[0].rank != KING)
    ]


def _layout(position: Position, columns: list[list[int]], reserve: int) -> Layout:
    """Return the layout in which the stock cards in `reserve` may be played at any time."""
    stock = [BIT_OF[card] for card in position.waste + position.stock]
    return Layout(columns, stock, reserve, position.draw)


def _reachable(
    waste: tuple[Card, ...], stock: tuple[Card, ...], draw: int, can_recycle: bool
) -> set[Card]:
    """Return the cards that drawing alone can bring to the top of the waste."""
    this_pass = *waste[-1:], *stock[draw - 1 :: draw], *stock[-1:]
    return {*this_pass, *((waste + stock)[draw - 1 :: draw] if can_recycle else ())}
