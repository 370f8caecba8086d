"""A depth-first search that runs for so many nodes at a time, and can be resumed."""

from __future__ import annotations

from klondike.solver.kernel import bits, board, judges, masks, steps
from klondike.solver.kernel.board import Layout, Node
from klondike.solver.kernel.judges import Judge
from klondike.solver.kernel.ordering import Ordering
from klondike.solver.kernel.steps import Steps
from klondike.solver.kernel.table import Table


class Traversal:
    """Each step uses something up for good, so no line meets itself.

    The table therefore holds only positions that are proved lost, and outlives a restart.
    """

    def __init__(self, layout: Layout, max_bytes: int, prune: bool) -> None:
        self._layout = layout
        self._steps = Steps(layout, prune)
        self._steps.stack.append(Node())
        self._ordering = Ordering(layout)
        self._lost = Table(max_bytes)
        #: For each position on the line being searched: its slot, and where its steps start.
        #: Entry 0 stands before the root, which is followed by at most two steps for each card
        #: and two for each that comes back from home.
        self._slots = [0] * 232
        self._firsts = [0] * 232
        #: If set, it is asked about each position before that is searched.
        self.judge: Judge | None = None
        #: If set, it holds positions that count as won, with the stock cards that they win by.
        self.won: Table | None = None
        #: The last position of a winning line, once one is found.
        self.win: Node | None = None
        self.nodes = 0

    def start(self, root: Node, noise: int) -> None:
        """Search from `root`, keeping the losses. Any `noise` but 0 shakes the order of steps."""
        start = self._steps.stack[0]
        start.begin_at(root)
        start.promise = 0
        self._steps.top = 1
        self._ordering.noise = bits.scramble(noise)
        self._most_turns = root.turns
        self._depth = 0
        self.win = None

    def run(self, budget: int) -> bool:
        """Search about `budget` more nodes, and say whether the search is over."""
        limit = self.nodes + budget
        while self.win is None and self.nodes < limit:
            slot = self._most_promising()
            if slot >= 0:
                self._try(slot, limit - self.nodes)
            elif self._depth:
                self._leave()
            else:
                return True
        return self.win is not None

    def _most_promising(self) -> int:
        best = -1
        promise = steps.VARIANT
        for slot in range(self._firsts[self._depth], self._steps.top):
            node = self._steps.stack[slot]
            if node.promise > promise:
                best = slot
                promise = node.promise
        return best

    def _try(self, slot: int, budget: int) -> None:
        node = self._steps.stack[slot]
        self._layout.arrive(node)
        if self._is_won(node):
            self.win = node
        elif not self._narrow_to_untried(node):
            node.promise = steps.TRIED
        elif self.judge is None:
            self._enter(slot)
        else:
            before = self.judge.nodes
            verdict = self.judge.judge(node, budget)
            self.nodes += self.judge.nodes - before
            if verdict == judges.LOST:
                node.promise = steps.TRIED
            elif verdict == judges.WON:
                self._enter(slot)

    def _is_won(self, node: Node) -> bool:
        to_hand = node.stock & self._layout.to_hand
        # With nothing hidden or out of reach, the lowest card left can always go home.
        if not node.dealt & ~node.anchored and node.stock == to_hand:
            return True
        if self.won is not None and self.won.has(node.dealt | node.stock, node.home):
            return not self.won.value or (self.won.value & node.reach) != 0
        goal = self._layout.goal
        return goal < 52 and bits.count(masks.unbroken_runs(node.home | to_hand)) >= goal

    def _narrow_to_untried(self, node: Node) -> bool:
        """Take out of the node's reach what is known to lose, and say if there is more to try."""
        # Where the stock stands matters only for the first card played from it. So if these cards
        # have lost before, the only new lines start with a card that was out of reach then.
        seen = self._recall(node, node.turns)
        lost = self._lost.value if seen else 0
        if node.turns != board.FREE:
            # What loses with more turns to spare loses with fewer.
            if node.turns < self._most_turns and self._recall(node, node.turns + 1):
                seen = True
                lost |= self._lost.value
            node.later &= ~lost
            if node.later and self._recall(node, node.turns - 1):
                seen = True
                node.later &= ~self._lost.value
        node.reach &= ~lost
        return not seen or (node.reach | node.later) != 0

    def _recall(self, node: Node, turns: int) -> bool:
        return self._lost.has(node.dealt | node.stock, _standing(node, turns))

    def _enter(self, slot: int) -> None:
        node = self._steps.stack[slot]
        node.promise = steps.TRIED
        self.nodes += 1
        self._depth += 1
        self._slots[self._depth] = slot
        self._firsts[self._depth] = self._steps.top
        self._steps.expand(node)
        self._ordering.rate(node, self._steps.stack, self._firsts[self._depth], self._steps.top)
        if self.judge is None and self._layout.goal == 52:
            return
        for other in range(self._firsts[self._depth], self._steps.top):
            node = self._steps.stack[other]
            if node.promise != steps.VARIANT:
                # In a long search nearly every step is tried, and most of the time is memory's.
                self._layout.arrive(node)
                self._lost.expect(node.dealt | node.stock, _standing(node, node.turns))
            elif self._layout.goal < 52 and self._is_won(node):
                self.win = node

    def _leave(self) -> None:
        """Every step from the deepest position has lost, so it and its variants are lost."""
        node = self._steps.stack[self._slots[self._depth]]
        self._record_loss(node)
        for slot in range(self._firsts[self._depth], self._steps.top):
            node = self._steps.stack[slot]
            if node.promise == steps.VARIANT:
                self._record_loss(node)
        self._steps.top = self._firsts[self._depth]
        self._depth -= 1

    def _record_loss(self, node: Node) -> None:
        self._lost.add(node.dealt | node.stock, _standing(node, node.turns), node.reach)
        if node.later:
            self._lost.add(node.dealt | node.stock, _standing(node, node.turns - 1), node.later)


def _standing(node: Node, turns: int) -> int:
    """The second half of a key: the cards at home, and above them what is left to spend."""
    allowances = turns << 6 | node.pulls
    return allowances << 52 | node.home
