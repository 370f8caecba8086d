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
        #: Set this to something new whenever the cards are laid afresh.
        self.guess = 0
        #: Playouts in one guess often meet. Each of these is a position's hash, and then a byte
        #: each for how it came out: the cards home, the regrets, and whether it was won.
        self._outcomes = [0] * 1024

    def wins(self, start: Node, unseen: int, most_nodes: int, most_regrets: int) -> bool:
        self._lost.clear()
        self._steps.top = 0
        self._limit = self.nodes + most_nodes
        self._most_regrets = most_regrets
        self.regrets = 0
        #: The most cards home before any regret.
        self.home = 0
        return self._recall(start, unseen)

    def _recall(self, node: Node, unseen: int) -> bool:
        """Search, unless another playout in this guess has done so from here."""
        code = bits.scramble(bits.scramble(node.dealt | node.stock) ^ standing_of(node, unseen))
        code = bits.scramble(bits.scramble(code ^ node.reach) ^ self.guess)
        slot = code % 1024
        outcome = self._outcomes[slot]
        fair = self.regrets == 0
        if outcome >> 24 == code >> 24:
            home = outcome >> 16 & 0xFF
            self.home = max(self.home, home) if fair else self.home
            self.regrets += outcome >> 8 & 0xFF
            return outcome & 1 != 0 and self.regrets <= self._most_regrets
        won = self._search(node, unseen)
        if fair and (won or self.regrets):
            self._outcomes[slot] = code >> 24 << 24 | self.home << 16 | self.regrets << 8 | won
        return won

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
                if self._recall(step, unseen):
                    return True
                self.regrets += turns_up(self._layout, node, step, self._unknown)
            elif may_draw:
                may_draw = False
                # The steps are made already, so the node itself can move on.
                if self._recall(node, draw(self._layout, node, unseen)):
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
