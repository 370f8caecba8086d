"""A rung: the real game with only the front of its stock in order, and no limits.

The front is the hardest part to reach, and taking a later card never shifts it. So a rung allows
every real line, and has far fewer positions.
"""

from __future__ import annotations

from klondike.solver.kernel import bits, board, judges, masks
from klondike.solver.kernel.board import Layout, Node
from klondike.solver.kernel.judges import Judge
from klondike.solver.kernel.table import Table
from klondike.solver.kernel.traversal import Traversal


class Rung(Judge):
    """It remembers wins as well as losses, since it is asked about many positions alike."""

    def __init__(self, layout: Layout, max_bytes: int, easier: Judge) -> None:
        super().__init__()
        self._layout = layout
        self._won = Table(max_bytes // 2)
        self._search = Traversal(layout, max_bytes // 2, True)
        self._search.judge = easier
        self._search.won = self._won
        self._eased = Node()
        self._root = Node()
        self._under_way = False

    def judge(self, node: Node, budget: int) -> int:
        self._ease(node)
        if not (self._under_way and _alike(self._eased, self._root)):
            self._root.copy_from(self._eased)
            self._search.start(self._root, 0)
        self._under_way = not self._search.run(budget)
        self.nodes = self._search.nodes
        if self._under_way:
            return judges.UNDECIDED
        if self._search.win is None:
            return judges.LOST
        self._remember(self._search.win)
        return judges.WON

    def _ease(self, node: Node) -> None:
        """Make the rung's position for `node`, with every card to hand that nothing rests on."""
        eased = self._eased
        to_hand = self._layout.to_hand
        eased.copy_from(node)
        eased.later = 0
        eased.turns = eased.pulls = board.FREE
        # A card that loses if played first has left the node's reach, but may follow one to hand.
        self._layout.set_reach(eased, node.stock, node.stock)
        eased.reach |= (node.reach | node.later) & ~to_hand
        eased.settle()
        while True:
            loose = eased.loose()
            bare = loose & masks.with_room(eased.anchored | loose, loose)
            card = bits.lowest((bare | masks.tops_of(eased.home)) & to_hand)
            if not card:
                break
            eased.stock |= card
            eased.home &= ~card

    def _remember(self, win: Node) -> None:
        """Mark each position of a line as won, by the first ordered card played from there."""
        card = self._won.value & win.reach if self._won.has(win.dealt | win.stock, win.home) else 0
        step = win
        before = step.parent
        while before is not None and before is not self._root:
            if step.card & before.reach:
                card = step.card
            self._won.add(before.dealt | before.stock, before.home, card)
            step = before
            before = step.parent


def _alike(one: Node, other: Node) -> bool:
    same_cards = one.dealt == other.dealt and one.stock == other.stock and one.home == other.home
    return same_cards and one.reach == other.reach
