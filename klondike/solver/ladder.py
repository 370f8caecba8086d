"""Shares a search's effort between looking for a win and looking for a cheap proof of loss."""

from __future__ import annotations

from typing import Final

from klondike.solver.encoding import encode
from klondike.solver.kernel.board import Node
from klondike.solver.kernel.relaxed import Relaxed
from klondike.solver.kernel.traversal import Traversal
from klondike.values.state import STOCK_SIZE, Position

#: Most positions are won within this many nodes, sooner than any other tool could help.
_FIRST_TURN: Final = 200
#: Later turns last this long, plus a share of all that has been spent.
_TURN: Final = 500
_TURN_SHARE: Final = 32
#: How many stock cards keep their order on each rung.
_RUNGS: Final = (3, 9, 15)


class Attempt:
    """One game's search, begun again from time to time with the steps in another order.

    An early mistake can hide a win behind millions of lost positions. Proved losses are kept, so
    a restart costs little when there is no win.
    """

    def __init__(self, position: Position, ordered: int, max_bytes: int, prune: bool) -> None:
        self.layout, self._root = encode(position, ordered)
        self.traversal = Traversal(self.layout, max_bytes, prune)
        self.traversal.start(self._root, 0)
        self.restarts = 0
        self._restart_at = _FIRST_TURN

    def run(self, budget: int) -> bool:
        """Search for `budget` nodes or until the next restart, and say whether it is over."""
        traversal = self.traversal
        if traversal.run(min(budget, self._restart_at - traversal.nodes)):
            return True
        if traversal.nodes >= self._restart_at:
            self.restarts += 1
            self._restart_at = traversal.nodes + _TURN + traversal.nodes // _TURN_SHARE
            traversal.start(self._root, self.restarts)
        return False


class Ladder:
    """The real game's search, and beside it one of an easier game that can only prove a loss.

    On a rung, the first few stock cards come in threes and the rest are always to hand. That
    allows every real line and has far fewer positions. If it is won, the next rung is tried.
    """

    def __init__(self, position: Position, max_bytes: int, prune: bool) -> None:
        self._position = position
        self._max_bytes = max_bytes // 4
        self._prune = prune
        self.real = Attempt(position, STOCK_SIZE, self._max_bytes, prune)
        stock = len(position.stock) + len(position.waste)
        self._rungs = [n for n in _RUNGS if n < stock] if prune and position.draw == 3 else []
        self._rung: Attempt | None = None
        self._rung_nodes = 0

    @property
    def nodes(self) -> int:
        return self.real.traversal.nodes + self._rung_nodes

    @property
    def win(self) -> Node | None:
        return self.real.traversal.win

    def run(self, budget: int) -> bool:
        """Search about `budget` more nodes, and say whether the search is over."""
        limit = self.nodes + budget
        real = self.real.traversal
        while self.nodes < limit:
            if self._prune and self.real.restarts and real.relaxed is None:
                real.relaxed = Relaxed(self.real.layout, self._max_bytes)
            if self._rungs and self.real.restarts > 1 and self._rung_nodes < real.nodes:
                if self._climb(limit - self.nodes):
                    return True
            elif self.real.run(limit - self.nodes):
                return True
        return False

    def _climb(self, budget: int) -> bool:
        """Work on the current rung, and say whether it is lost."""
        if self._rung is None:
            self._rung = Attempt(self._position, self._rungs[0], self._max_bytes, True)
            self._rung.traversal.relaxed = self.real.traversal.relaxed
        traversal = self._rung.traversal
        before = traversal.nodes
        over = self._rung.run(budget)
        self._rung_nodes += traversal.nodes - before
        if traversal.win is not None:
            self._rung = None
            del self._rungs[0]
        return over and traversal.win is None
