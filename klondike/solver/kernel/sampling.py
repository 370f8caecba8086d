"""Rates a choice by playing on from it in guesses at the unknown cards."""

from __future__ import annotations

from klondike.solver.kernel import bits, board, playout
from klondike.solver.kernel.board import Layout, Node
from klondike.solver.kernel.instinct import Instinct
from klondike.solver.kernel.playout import Playout

_NODES_PER_GUESS = 300
#: Where face-down cards are known, a long search is no hindsight.
_NODES_PER_KNOWN_CARD = 300
#: A playout with regrets has used what a player could not know in time. Full credit for such wins
#: would favour choices that only a clairvoyant can follow up.
_MOST_REGRETS = 3
_DISCOUNT_PER_REGRET = 0.6
#: Under a limit on passes each draw taken back is a regret too, so more are allowed.
_MOST_REGRETS_LIMITED = 10
_DISCOUNT_PER_REGRET_LIMITED = 0.3


class Sampler:
    """Takes over `layout`, and lays its `unknown` cards afresh for each guess.

    `stock` lists the waste and then the stock, which starts at place `drawn`.
    """

    def __init__(
        self,
        layout: Layout,
        root: Node,
        stock: list[int],
        drawn: int,
        unknown: int,
        instinct: Instinct,
        seed: int,
    ) -> None:
        self._layout = layout
        self._root = root
        self._stock = stock
        self._drawn = drawn
        self._unknown = unknown
        self._counter = seed
        self.playout = Playout(layout, instinct, unknown)
        self.start = Node()
        self._pack = [0] * 52
        self._size = bits.count(unknown)
        self._cut = 0
        cards = unknown
        for place in range(self._size):
            self._pack[place] = bits.lowest(cards)
            cards &= cards - 1
        #: The dealt cards, column by column from the table up, with a 0 after each column.
        self._dealt: list[int] = []
        cards = root.anchored
        while cards:
            card = bits.lowest(cards)
            cards ^= card
            self._dealt.insert(0, 0)
            while card:
                self._dealt.insert(0, card)
                card = self._layout.beneath[bits.index(card)]
        known = bits.count(root.dealt & ~root.anchored & ~unknown)
        self.most_nodes = _NODES_PER_GUESS + _NODES_PER_KNOWN_CARD * known
        limited = root.turns != board.FREE
        self._most_regrets = _MOST_REGRETS_LIMITED if limited else _MOST_REGRETS
        self._discount = _DISCOUNT_PER_REGRET_LIMITED if limited else _DISCOUNT_PER_REGRET
        #: What each card home is worth in a game that is lost, where a win is worth 1.
        self.consolation = 0.0

    def rate(self, choices: list[Node], guesses: int) -> list[list[float]]:
        """Each choice's worth in each guess. All get the same guesses, which evens out luck."""
        worths: list[list[float]] = [[] for _ in choices]
        for _ in range(guesses):
            self.shuffle()
            for number, choice in enumerate(choices):
                worths[number].append(self._worth(choice))
        return worths

    def shuffle(self) -> None:
        """Lay the next guess.

        Each shuffle is cut at every place in turn, so each card comes up equally often everywhere.
        """
        layout = self._layout
        if not self._cut:
            self._cut = self._size
            for place in range(self._size):
                self._counter += 1
                other = (bits.scramble(bits.scramble(self._counter)) >> 32) % (place + 1)
                self._pack[place], self._pack[other] = self._pack[other], self._pack[place]
        self._cut = self._next = self._cut - 1
        self.playout.guess += 1
        under = self._guessed_down = layout.covers = 0
        for card in self._dealt:
            if card & self._unknown:
                card = self._pick()
                self._guessed_down |= card
            if card:
                layout.lay(card, under)
            under = card
        if self._root.stock & self._unknown:
            self._shuffle_stock()

    def _shuffle_stock(self) -> None:
        layout = self._layout
        earlier = self._undrawn = 0
        for place, card in enumerate(self._stock):
            if card & self._unknown:
                card = self._pick()
            layout.stock_order[place] = card
            layout.earlier[bits.index(card)] = earlier
            earlier |= card
            if place >= self._drawn:
                self._undrawn |= card
        if layout.to_hand:
            layout.to_hand = earlier

    def _pick(self) -> int:
        self._next = (self._next + 1) % self._size
        return self._pack[self._next]

    def _worth(self, choice: Node) -> float:
        unseen = self.begin(choice)
        won = self.playout.wins(self.start, unseen, self.most_nodes, self._most_regrets)
        lost = self.consolation * self.playout.home
        hindsight = 1 + self._discount * self.playout.regrets
        return lost + (1 - lost) / hindsight if won else lost

    def begin(self, choice: Node) -> int:
        """Make `start` what the choice leads to in this guess, and return the unseen stock."""
        start = self.start
        before = choice.parent
        assert before is not None
        start.copy_from(choice)
        start.card = choice.card
        # What the choice turns up depends on the guess, so that part of it is done again.
        start.dealt = before.dealt & ~self._unknown | self._guessed_down
        start.anchored = before.anchored
        start.stock = choice.stock & ~self._unknown | self._unknown & ~self._guessed_down
        if choice.card & before.anchored:
            self._layout.lift(start, choice.card)
        if not self._root.stock & self._unknown:
            self._layout.arrive(start)
            return 0
        start.card = 0
        self._layout.arrive(start)
        unseen = self._undrawn
        if choice.card:
            playout.offer(self._layout, start, unseen)
        elif unseen:
            unseen = playout.draw(self._layout, start, unseen)
        else:
            # The stock is empty, so the waste is turned over first.
            start.turns -= start.turns != board.FREE
            unseen = playout.draw(self._layout, start, start.stock)
        # With no limit on passes, the stock can be looked through before anything is decided.
        return 0 if start.turns == board.FREE else unseen
