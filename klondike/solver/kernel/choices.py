"""The ways to turn up the next card, which are a fair player's only real decisions."""

from __future__ import annotations

from klondike.solver.kernel import steps
from klondike.solver.kernel.board import Layout, Node
from klondike.solver.kernel.steps import Steps
from klondike.solver.kernel.table import Table

_TABLE_BYTES = 1 << 24


def ways_to_turn_up(layout: Layout, root: Node, enough: int, patience: int) -> list[Node]:
    """Lines from `root` that end by turning up a card, shortest first.

    Once there is one, the search stops at `enough` of them or after `patience` positions.
    """
    tree = Steps(layout, True)
    seen = Table(_TABLE_BYTES)
    ways: list[Node] = []
    start = Node()
    start.begin_at(root)
    # Each position goes with the cards that could have been moved for nothing on the way to it.
    # Moving one of those now would only put off seeing what is under it.
    queue = [(start, 0)]
    for searched, (node, passed_over) in enumerate(queue):
        if ways and (len(ways) >= enough or searched >= patience):
            break
        layout.arrive(node)
        if seen.has(node.dealt | node.stock, node.home) and not node.reach & ~seen.value:
            continue
        seen.add(node.dealt | node.stock, node.home, node.reach)
        first = tree.top
        tree.expand(node)
        onward = []
        free = 0
        for child in tree.stack[first : tree.top]:
            if not child.card & layout.covers & node.anchored:
                if child.promise != steps.VARIANT:
                    onward.append(child)
            elif not child.card & passed_over and not _is_outdone(child, ways, layout):
                ways.append(child)
                if child.stock == node.stock and child.home_before == node.home:
                    free |= child.card
        if node.anchored & layout.covers & ~(passed_over | free):
            queue += [(child, passed_over | free) for child in onward]
    return ways


def _is_outdone(way: Node, earlier: list[Node], layout: Layout) -> bool:
    """Whether an earlier way does the same, or does it with fewer of the cards that are to hand."""
    for other in earlier:
        if other.card != way.card or way.stock & ~other.stock or way.reach != other.reach:
            continue
        saved = other.stock & ~way.stock
        if saved & ~layout.to_hand or way.dealt & ~other.dealt:
            continue
        # Going home may be worth the stock cards that have to go first.
        if way.went_home and not other.went_home and other.parent is way.parent:
            continue
        if saved or other.home == way.home or other.dealt != way.dealt:
            return True
    return False
