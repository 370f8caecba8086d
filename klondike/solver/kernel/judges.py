"""Easier games, which a search asks about a position before it spends any effort there.

An easier game allows every real line, so a loss in it is a loss. A win in it says nothing.
"""

from __future__ import annotations

from klondike.solver.kernel.board import Node

LOST = 0
WON = 1
UNDECIDED = 2


class Judge:
    def __init__(self) -> None:
        self.nodes = 0
        #: How many positions it has ruled out.
        self.losses = 0

    def judge(self, node: Node, budget: int) -> int:
        """LOST, WON, or UNDECIDED after `budget` nodes. Asking again carries on from there."""
        raise NotImplementedError


class Panel(Judge):
    """Asks the easiest game first, since that answers soonest."""

    def __init__(self, judges: list[Judge]) -> None:
        super().__init__()
        self._judges = judges

    def judge(self, node: Node, budget: int) -> int:
        for judge in self._judges:
            before = judge.nodes
            verdict = judge.judge(node, budget)
            self.nodes += judge.nodes - before
            if verdict != WON:
                judge.losses += verdict == LOST
                return verdict
        return WON
