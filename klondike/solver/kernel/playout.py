"""Plays on in one guess at the hidden cards, by instinct and with a little hindsight."""

from __future__ import annotations

from klondike.solver.kernel import bits, board, steps
from klondike.solver.kernel.board import Layout, Node
from klondike.solver.kernel.features import Features
from klondike.solver.kernel.instinct import Instinct
from klondike.solver.kernel.steps import Steps
from klondike.solver.kernel.table import Table

_TABLE_BYTES = 1 << 20


class Playout:
    """A depth-first search, in which to take back the sight of an unknown card is a *regret*.

    Up to its first regret it has done only what a player could.
    """

    def __init__(self, layout: Layout, instinct: Instinct, unknown: int) -> None:
        self._layout = layout
        self._instinct = instinct
        self._features = Features(layout)
        self._unknown = unknown
        self._steps = Steps(layout, True)
        self._lost = Table(_TABLE_BYTES)
        self.nodes = 0

    def wins(self, start: Node, unseen: int, most_nodes: int, most_regrets: int) -> bool:
        self._lost.clear()
        self._steps.top = 0
        self._limit = self.nodes + most_nodes
        self._most_regrets = most_regrets
        self.regrets = 0
        #: The most cards home before any regret.
        self.home = 0
        return self._search(start, unseen)

    def _search(self, node: Node, unseen: int) -> bool:
        self.nodes += 1
        if is_won(self._layout, node):
            return True
        if not self.regrets:
            self.home = max(self.home, bits.count(node.home))
        offered = node.reach | node.later
        standing = standing_of(node, unseen)
        if self._lost.has(node.dealt | node.stock, standing) and not offered & ~self._lost.value:
            return False
        first = self._steps.top
        self._steps.expand(node)
        self._instinct.rate(self._features, node, unseen, self._steps.stack, first, self._steps.top)
        may_draw = unseen != 0
        while self.nodes < self._limit and self.regrets <= self._most_regrets:
            step = self._most_promising(first, 0 if may_draw else steps.VARIANT)
            if step is not None:
                step.promise = steps.TRIED
                arrive(self._layout, step, unseen)
                if self._search(step, unseen):
                    return True
                self.regrets += turns_up(self._layout, node, step, self._unknown)
            elif may_draw:
                may_draw = False
                # The steps are made already, so the node itself can move on.
                if self._search(node, draw(self._layout, node, unseen)):
                    return True
                self.regrets += 1
            else:
                self._lost.add(node.dealt | node.stock, standing, offered)
                break
        self._steps.top = first
        return False

    def _most_promising(self, first: int, least: int) -> Node | None:
        best = None
        for slot in range(first, self._steps.top):
            step = self._steps.stack[slot]
            if step.promise > least:
                best = step
                least = step.promise
        return best


def is_won(layout: Layout, node: Node) -> bool:
    return not (node.dealt & ~node.anchored or node.stock & ~layout.to_hand)


def standing_of(node: Node, unseen: int) -> int:
    """The second half of a table's key."""
    counts = node.turns << 6 | bits.count(unseen)
    return counts << 52 | node.home


def turns_up(layout: Layout, node: Node, step: Node, cards: int) -> bool:
    """Whether a step from `node` turns up one of these cards."""
    return step.card & node.anchored != 0 and layout.beneath[bits.index(step.card)] & cards != 0


def arrive(layout: Layout, node: Node, unseen: int) -> None:
    layout.arrive(node)
    if unseen:
        offer(layout, node, unseen)


def draw(layout: Layout, node: Node, unseen: int) -> int:
    """Draw once from the unseen cards, and return those that are left."""
    for _ in range(layout.draw):
        unseen ^= layout.first_drawn(unseen)
    offer(layout, node, unseen)
    return unseen


def offer(layout: Layout, node: Node, unseen: int) -> None:
    """Set the stock cards that may be played, when all but the `unseen` are in the waste."""
    top = layout.last_drawn(node.stock & ~unseen)
    node.reach = node.later = 0
    if not unseen or node.turns == board.FREE:
        layout.set_reach(node, node.stock, node.stock)
    node.reach |= top
