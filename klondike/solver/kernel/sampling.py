"""Rates a choice by playing on from it in guesses at the face-down cards."""

from __future__ import annotations

from klondike.solver.kernel import bits
from klondike.solver.kernel.board import Layout, Node
from klondike.solver.kernel.traversal import Traversal

_TABLE_BYTES = 1 << 20
_NODES_PER_GUESS = 300
#: A search that takes back a turned-up card has used what a player could not know in time. Full
#: credit for such wins would favour choices that only a clairvoyant can follow up.
_MOST_REGRETS = 10
_DISCOUNT_PER_REGRET = 0.3


class Sampler:
    """Takes over `layout`, and lays its face-down cards afresh for each guess."""

    def __init__(self, layout: Layout, root: Node, seed: int) -> None:
        self._layout = layout
        self._root = root
        self._counter = seed
        self._traversal = Traversal(layout, _TABLE_BYTES, True)
        self._start = Node()
        self._hidden = [0] * 52

    def rate(self, choices: list[Node], guesses: int) -> list[float]:
        """Each choice's total worth. All are tried on the same guesses, which evens out luck."""
        totals = [0.0] * len(choices)
        for _ in range(guesses):
            self._shuffle()
            for number, choice in enumerate(choices):
                totals[number] += self._worth(choice)
        return totals

    def _shuffle(self) -> None:
        left = 0
        cards = self._root.dealt & ~self._root.anchored
        while cards:
            self._hidden[left] = bits.lowest(cards)
            cards &= cards - 1
            left += 1
        covers = self._root.anchored & self._layout.covers
        while covers:
            under = 0
            for _ in range(self._layout.depth[bits.index(covers)]):
                self._counter += 1
                pick = (bits.scramble(bits.scramble(self._counter)) >> 32) % left
                left -= 1
                card = self._hidden[pick]
                self._hidden[pick] = self._hidden[left]
                self._layout.lay(card, under)
                under = card
            self._layout.lay(bits.lowest(covers), under)
            covers &= covers - 1

    def _worth(self, choice: Node) -> float:
        # What the choice turns up depends on the guess, so that part of it is done again.
        before = choice.parent
        assert before is not None
        self._start.copy_from(choice)
        self._start.dealt = before.dealt
        self._start.anchored = before.anchored
        self._layout.lift(self._start, choice.card)

        search = self._traversal
        search.forget()
        search.start(self._start, 0)
        limit = search.nodes + _NODES_PER_GUESS
        over = False
        while not over and search.nodes < limit and search.regrets <= _MOST_REGRETS:
            over = search.run(1)
        return 0.0 if search.win is None else 1 / (1 + _DISCOUNT_PER_REGRET * search.regrets)
