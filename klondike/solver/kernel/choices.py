"""The ways to see the next unknown card, which are a fair player's only real decisions."""

from __future__ import annotations

from heapq import heappop, heappush

from klondike.solver.kernel import bits, masks, playout, steps
from klondike.solver.kernel.board import Layout, Node
from klondike.solver.kernel.features import Features
from klondike.solver.kernel.instinct import Instinct
from klondike.solver.kernel.steps import Steps
from klondike.solver.kernel.table import Table

_TABLE_BYTES = 1 << 24
_MOST_POSITIONS = 10_000
#: A line's *doubt* is all the promise that it passes up, and this for each step.
_DOUBT_PER_STEP = 2000


class Ways:
    """Lines that end by turning up an unknown card, uncovering one in the waste, or drawing.

    While the stock or waste holds unknown cards, only the waste's top card is played, and a draw is
    a way of its own: a node that moves no card. `undrawn` is then the stock without the waste.
    """

    def __init__(
        self, layout: Layout, root: Node, unknown: int, undrawn: int, instinct: Instinct
    ) -> None:
        self._layout = layout
        self._unknown = unknown
        self._in_the_dark = root.stock & unknown != 0
        self._undrawn = undrawn if self._in_the_dark else 0
        self._instinct = instinct
        self._features = Features(layout)
        self._steps = Steps(layout, True)
        self._seen = Table(_TABLE_BYTES)
        start = Node()
        start.begin_at(root)
        # Each line goes with the cards that could have been moved for nothing on the way. Moving
        # one of those later would only put off seeing what is under it.
        self._queue = [(0, 0, start, 0, False)]
        self._queued = 0
        #: Those of the ways found, in their order.
        self.doubts: list[int] = []
        #: Whether to draw unseen cards before any step that is not sure.
        self.looks_first = False

    def likeliest(self, enough: int, patience: int) -> list[Node]:
        """The least doubtful first. It looks at `patience` positions, or more to find any way."""
        ways: list[Node] = []
        searched = 0
        while self._queue and len(ways) < enough:
            doubt, _, node, passed_over, is_way = heappop(self._queue)
            if is_way and not _is_outdone(node, ways, self._layout):
                self.doubts.append(doubt)
                ways.append(node)
            elif not is_way and searched < (patience if ways else _MOST_POSITIONS):
                searched += 1
                self._go_on(node, doubt, passed_over)
        return ways

    def _go_on(self, node: Node, doubt: int, passed_over: int) -> None:
        layout = self._layout
        layout.arrive(node)
        if self._in_the_dark:
            node.reach = layout.last_drawn(node.stock & ~self._undrawn) & ~self._unknown
            node.later = 0
        offered = node.reach | node.later
        standing = playout.standing_of(node, 0)
        if self._seen.has(node.dealt | node.stock, standing) and not offered & ~self._seen.value:
            return
        self._seen.add(node.dealt | node.stock, standing, offered)

        first = self._steps.top
        self._steps.expand(node)
        stack = self._steps.stack
        self._instinct.rate(self._features, node, self._undrawn, stack, first, self._steps.top)
        children = []
        free = 0
        for child in stack[first : self._steps.top]:
            if child.promise != steps.VARIANT and not child.card & passed_over:
                children.append(child)
                if child.stock == node.stock and child.home_before == node.home:
                    free |= (
                        child.card if playout.turns_up(layout, node, child, self._unknown) else 0
                    )
        if self._in_the_dark and (self._undrawn or node.turns) and not self._is_sure(children):
            child = Node()
            child.begin_at(node)
            children = [child] if self.looks_first else [*children, child]
        best = steps.VARIANT
        for child in children:
            best = max(best, child.promise)
        passed_over |= free
        for child in children:
            is_way = self._reveals(node, child)
            if is_way or self._in_the_dark or node.anchored & layout.covers & ~passed_over:
                self._queued += 1
                more = _DOUBT_PER_STEP + best - child.promise
                heappush(self._queue, (doubt + more, self._queued, child, passed_over, is_way))

    def _is_sure(self, children: list[Node]) -> bool:
        """Whether the only step sends home a card that nothing needs, and shifts no other."""
        if len(children) != 1:
            return False
        step = children[0]
        assert step.parent is not None
        shifts = self._layout.draw > 1 and step.stock != step.parent.stock
        return not shifts and is_safe_home(step, step.card)

    def _reveals(self, node: Node, step: Node) -> bool:
        if self._in_the_dark and step.card & node.stock:
            return self._layout.last_drawn(step.stock & ~self._undrawn) & self._unknown != 0
        return not step.card or playout.turns_up(self._layout, node, step, self._unknown)


def is_safe_home(node: Node, card: int) -> bool:
    """Whether a card is home, and nothing will need to lie on it."""
    return card & node.home & masks.safe_for_home(node.home) != 0


def with_card_unseen(step: Node) -> Node:
    """A step that turned up a card, less what a search then did in the knowledge of that card."""
    before = step.parent
    assert before is not None
    way = Node()
    way.begin_at(before)
    way.card = step.card
    way.went_home = step.went_home
    way.stock = step.stock
    way.home_before = step.home_before
    way.home = step.home_before | (step.card if step.went_home else 0)
    return way


def with_card_played(way: Node, card: int, home: bool) -> Node | None:
    """Where a way would end if a stock card to hand were played too, or None if it has no place."""
    before = way.parent
    assert before is not None
    other = Node()
    other.copy_from(way)
    other.parent = before
    other.card = way.card
    other.stock = way.stock & ~card
    if home:
        other.home |= card
        return other if card & masks.next_for_home(way.home) else None
    loose = masks.pack_without(before.dealt & ~way.card | other.stock | other.home)
    if bits.count(masks.kings_in(loose)) > masks.columns_for_kings(before.anchored):
        return None
    return None if masks.overloaded(before.anchored & ~way.card | loose, loose) else other


def _is_outdone(way: Node, earlier: list[Node], layout: Layout) -> bool:
    """Whether an earlier way does the same, or does it with fewer of the cards that are to hand."""
    for other in earlier:
        if other.card != way.card or way.stock & ~other.stock or way.turns > other.turns:
            continue
        saved = other.stock & ~way.stock
        if saved & ~layout.to_hand or way.reach != other.reach:
            continue
        if way.dealt != other.dealt and (way.dealt & ~other.dealt or not layout.to_hand):
            continue
        # Going home may be worth the stock cards that have to go first.
        if way.went_home and not other.went_home and other.parent is way.parent:
            continue
        if saved or other.home == way.home or other.dealt != way.dealt:
            return True
    return False
