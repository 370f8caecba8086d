"""Ways that use face-down cards which the player knows, where instinct would not look."""

from __future__ import annotations

from collections.abc import Collection
from random import Random
from typing import Final

from attrs import evolve

from klondike.solver.encoding import mask_of
from klondike.solver.kernel.board import Node
from klondike.solver.kernel.choices import with_card_unseen
from klondike.solver.search import BETWEEN_KEYS, Search
from klondike.values.cards import Card
from klondike.values.state import Column, Position

_GUESSES: Final = 8


def foreseen_ways(
    position: Position, unknown: Collection[Card], seed: int, nodes: int
) -> list[Node]:
    """How the solver's wins begin, in a few guesses. All the unknown cards are in the columns."""
    rng = Random(seed)
    covers = mask_of(
        above
        for column in position.columns
        for card, above in zip(column.down, (*column.down, *column.up)[1:], strict=False)
        if card in unknown
    )
    ways = {}
    for _ in range(_GUESSES):
        cards = rng.sample(sorted(unknown), len(unknown))
        columns = tuple(
            Column(tuple(cards.pop() if card in unknown else card for card in each.down), each.up)
            for each in position.columns
        )
        search = Search(evolve(position, columns=columns), BETWEEN_KEYS)
        search.run(nodes // _GUESSES)
        if (step := _first_to_move(search.win, covers & ~mask_of(unknown))) is not None:
            way = with_card_unseen(step)
            ways[way.card, way.stock, way.home, way.dealt] = way
    return list(ways.values())


def _first_to_move(step: Node | None, cards: int) -> Node | None:
    first = None
    while step is not None:
        first = step if step.card & cards else first
        step = step.parent
    return first
