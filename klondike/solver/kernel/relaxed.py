"""A relaxed game, which is lost only if the real one is, and is far smaller.

Cards pass freely between home and the columns, and any stock card is to hand at any time. What
remains of a position is the dealt cards, and the *stranded* ones: loose cards that cannot be
home yet because a lower card of their suit is still dealt, and so must have a place.
"""

from __future__ import annotations

from klondike.solver.kernel import bits, judges, masks
from klondike.solver.kernel.board import Layout, Node
from klondike.solver.kernel.judges import Judge
from klondike.solver.kernel.table import Table

_NO_WAY = 1 << 52


class Relaxed(Judge):
    def __init__(self, layout: Layout, max_bytes: int) -> None:
        super().__init__()
        self.layout = layout
        self._node_limit = 0
        self._known = Table(max_bytes)
        self._scratch = Node()

    def judge(self, node: Node, budget: int) -> int:
        self._node_limit = self.nodes + budget
        return self._search(node.dealt, node.anchored, node.loose(), 0)

    def _search(self, dealt: int, anchored: int, stranded: int, either: int) -> int:
        """`either` holds pairs of which one twin, it is not yet said which, has left the stock."""
        if not dealt & ~anchored:
            return judges.WON
        homeward = masks.unbroken_runs(~dealt)
        if self.layout.goal < 52 and bits.count(homeward) >= self.layout.goal:
            return judges.WON
        stranded &= ~homeward
        # The twin that left is taken to be the first that can go home, which is the best case.
        either &= ~(homeward | masks.twins_of(homeward))
        if self._known.has(dealt | either, stranded):
            return judges.WON if self._known.value else judges.LOST
        self.nodes += 1

        ready = anchored & masks.next_for_home(homeward)
        # A card that nothing will need goes home, and no other is tried.
        cards = bits.lowest(ready & masks.safe_for_home(homeward)) or anchored
        while cards:
            card = self._likeliest(cards, ready)
            cards ^= card
            verdict = self._free(card, dealt, anchored, stranded, either, homeward | card & ready)
            if verdict == judges.UNDECIDED:
                return judges.UNDECIDED
            if verdict == judges.WON:
                self._known.add(dealt | either, stranded, card)
                return judges.WON
        self._known.add(dealt | either, stranded, 0)
        # Stopping only after a loss is stored means that each try gets further than the last.
        return judges.UNDECIDED if self.nodes > self._node_limit else judges.LOST

    def _likeliest(self, cards: int, ready: int) -> int:
        """A card that can go home, or else the one that covers most."""
        if cards & ready:
            return bits.lowest(cards & ready)
        best = cards
        while cards:
            if self.layout.depth[bits.index(cards)] > self.layout.depth[bits.index(best)]:
                best = cards
            cards &= cards - 1
        return bits.lowest(best)

    def _free(
        self, card: int, dealt: int, anchored: int, stranded: int, either: int, homeward: int
    ) -> int:
        """Move one anchored card, bringing out what it takes to give every card a place."""
        unplaced = stranded | card & ~homeward | either & masks.FIRST_TWINS
        out = _supported(unplaced, anchored ^ card, dealt ^ card, homeward)
        if out == _NO_WAY or bits.count(masks.kings_in(out)) > masks.columns_for_kings(anchored):
            return judges.LOST
        # Cards that came from home may go back, but the stock cards among them are now stranded.
        # Say a black 5 needs a red 6, and both are in the stock: which one came out is left open,
        # in `either`. If the other black 5 then needs one too, both are out.
        taken = out & ~unplaced & ~homeward
        one_of_two = taken & masks.twins_of(~(dealt ^ card | out))
        both_out = either & (taken | masks.twins_of(taken))
        either = either ^ both_out | one_of_two | masks.twins_of(one_of_two)
        stranded |= both_out | taken ^ one_of_two
        after = self._scratch
        after.dealt = dealt
        after.anchored = anchored
        self.layout.lift(after, card)
        return self._search(after.dealt, after.anchored, stranded | dealt ^ after.dealt, either)


def _supported(out: int, anchored: int, dealt: int, homeward: int) -> int:
    """`out`, and the fewest cards more that give each a place; from home if there is a choice."""
    wanted = masks.overloaded(anchored | out, out)
    while wanted:
        spare = bits.lowest(wanted) * 3 & ~(dealt | out)
        if not spare:
            return _NO_WAY
        out |= bits.lowest(spare & homeward or spare)
        wanted = masks.overloaded(anchored | out, out)
    return out
