"""A depth-first search that runs for so many nodes at a time, and can be resumed."""

from __future__ import annotations

from klondike.solver.kernel import bits, relaxed, steps
from klondike.solver.kernel.board import Layout, Node
from klondike.solver.kernel.relaxed import Relaxed
from klondike.solver.kernel.steps import Steps
from klondike.solver.kernel.table import Table

_RELAX_AFTER = 200
_FIRST_RESTART = 1000


class Traversal:
    """Searches from `root`. Steps cannot be taken back, so no line meets itself or passes 52."""

    def __init__(self, layout: Layout, root: Node, max_bytes: int, prune: bool) -> None:
        self.layout = layout
        self._steps = Steps(layout, prune)
        self._relaxed = Relaxed(layout, max_bytes // 4)
        self._lost = Table(max_bytes // 2)
        #: For each position on the line being searched: its slot, and where its steps start.
        self._slots = [0] * 54
        self._firsts = [0] * 54
        self._steps.stack.append(Node())
        self._root = root
        self.expanded = 0
        self._noise = 0
        self._restart_at = _FIRST_RESTART
        #: The last position of a winning line, once one is found.
        self.win: Node | None = None
        self._restart()

    def nodes(self) -> int:
        return self.expanded + self._relaxed.nodes

    def run(self, budget: int) -> bool:
        """Search about `budget` more nodes, and say whether the search is over."""
        limit = self.nodes() + budget
        while self.win is None and self.nodes() < limit:
            if self.expanded >= self._restart_at:
                self._restart_at += _FIRST_RESTART + self._restart_at // 16
                self._noise = bits.scramble(self._noise + 1)
                self._restart()
            slot = self._most_promising()
            if slot >= 0:
                self._enter(slot, limit - self.nodes())
            elif self._depth:
                self._leave()
            else:
                return True
        return self.win is not None

    def _restart(self) -> None:
        start = self._steps.stack[0]
        start.copy_from(self._root)
        start.home_before = start.home
        start.parent = self._root
        start.promise = 0
        self._steps.top = 1
        self._depth = 0

    def _most_promising(self) -> int:
        best = -1
        promise = steps.CLOSED
        for slot in range(self._firsts[self._depth], self._steps.top):
            node = self._steps.stack[slot]
            if node.promise > promise:
                best = slot
                promise = node.promise
        return best

    def _enter(self, slot: int, budget: int) -> None:
        node = self._steps.stack[slot]
        node.settle()
        if not node.dealt & ~node.anchored and (self.layout.draw == 1 or not node.stock):
            self.win = node
            return
        parent = node.parent
        assert parent is not None
        if node.stock != parent.stock:
            node.reach = self.layout.reach_after(parent.stock, parent.stock ^ node.stock)
        if self._lost.has(node.dealt | node.stock, node.home):
            # Only lines that start with a stock card not tried here before can be new.
            node.reach &= ~self._lost.value
            if not node.reach:
                node.promise = steps.CLOSED - 1
                return
        if self._steps.prune and self.expanded > _RELAX_AFTER:
            verdict = self._relaxed.judge(node, budget)
            if verdict == relaxed.LOST:
                node.promise = steps.CLOSED - 1
            if verdict != relaxed.WON:
                return
        node.promise = steps.CLOSED - 1
        self.expanded += 1
        self._depth += 1
        self._slots[self._depth] = slot
        self._firsts[self._depth] = self._steps.top
        self._steps.expand(node)
        for slot in range(self._firsts[self._depth], self._steps.top):
            child = self._steps.stack[slot]
            if child.promise != steps.CLOSED:
                child.promise = self._promise(node, child)

    def _promise(self, node: Node, child: Node) -> int:
        promise = 0
        if child.card & node.anchored:
            promise += 100 + 10 * self.layout.depth[bits.index(child.card)]
        promise += 30 * child.went_home
        promise -= 15 * bits.count(node.stock ^ child.stock) + 5 * bits.count(
            node.home & ~child.home
        )
        if self._noise:
            promise += (
                bits.scramble(bits.scramble(self._noise ^ child.card) ^ child.went_home) & 127
            )
        return promise

    def _leave(self) -> None:
        """Every step from the deepest position has lost, so it and its variants are lost."""
        node = self._steps.stack[self._slots[self._depth]]
        self._record_loss(node)
        for slot in range(self._firsts[self._depth], self._steps.top):
            node = self._steps.stack[slot]
            if node.promise == steps.CLOSED:
                self._record_loss(node)
        self._steps.top = self._firsts[self._depth]
        self._depth -= 1

    def _record_loss(self, node: Node) -> None:
        tried = node.reach
        if self._lost.has(node.dealt | node.stock, node.home):
            tried |= self._lost.value
        self._lost.put(node.dealt | node.stock, node.home, tried)
