"""What a fair player can see of a step, as the numbers of the features that it has.

Nothing here depends on which hidden card is where. The weights are fitted to this numbering, so
any change calls for `scripts/fit_instincts.py`.
"""

from __future__ import annotations

from klondike.solver.kernel import bits, board, masks
from klondike.solver.kernel.board import Layout, Node


class Features:
    """Each question has a range of numbers, one for each answer. `active` lists the answers."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._after = Node()
        self.active = [0] * 56
        self.count = 0
        #: Room for the instinct's hidden units: the position's, and then the step's.
        self.units = [0] * 64

    def of_position(self, node: Node, unseen: int) -> None:
        """What all of a position's steps share. `unseen` are the stock cards not yet drawn."""
        loose = node.loose()
        covers = node.anchored & self._layout.covers
        self._unseen = unseen
        self._hidden = node.dealt & ~node.anchored | unseen
        self._playable = _playable(node.anchored | loose, loose, node.home)
        spaces = masks.columns_for_kings(node.anchored) - bits.count(masks.kings_in(loose))
        offered = (node.reach | node.later | node.stock & self._layout.to_hand) & ~unseen
        self._free = _freeable(node.anchored | loose, loose, node.home, offered, spaces)
        self.count = self._next = 0
        self._add(bits.count(node.dealt & ~node.anchored) // 2, 11)
        self._add(bits.count(node.stock) // 3, 9)
        self._add(bits.count(covers), 7)
        self._add(spaces, 3)
        self._add(bits.count(masks.kings_in(covers)), 3)
        self._add(bits.count(masks.kings_in(node.stock & ~unseen)), 3)
        self._add(bits.count(masks.kings_in(self._hidden)), 3)
        self._add(0 if node.pulls == board.FREE else 1, 2)
        self._add(node.turns, 4)
        self._add((bits.count(unseen) + 2) // 3, 9)
        self._add(bits.count(node.stock & ~unseen) % self._layout.draw, 3)
        self._add(bits.count(self._hidden & self._free) // 2, 8)
        self._add(bits.count(self._hidden & ~self._free) // 2, 10)
        self._add(bits.count(covers & self._free), 4)
        self._first_of_step = self._next

    def of_step(self, node: Node, step: Node) -> None:
        """The position must have been looked at first."""
        self.count = 0
        self._next = self._first_of_step
        self._loose = masks.pack_without(node.dealt & ~step.card | step.stock | step.home)
        self._anchored = node.anchored & ~step.card
        self._of_card(node, step)
        self._of_stock(node, step)
        self._of_neighbours(step)
        self._of_prospects(node, step)

    def _of_card(self, node: Node, step: Node) -> None:
        card = step.card
        at = bits.index(card)
        home = 1 if step.went_home else 0
        covers = self._anchored & self._layout.covers
        source = 2 + self._layout.depth[at] if card & node.anchored else 1
        self._add(2 * (0 if card & node.stock else source) + home, 18)
        self._add(2 * (at >> 2) + home, 26)
        taken = node.stock & ~step.stock & ~card
        placed = (taken | node.home | card) & ~step.home
        self._add(bits.count(node.home & ~step.home), 4)
        self._add(bits.count(taken & ~step.home), 5)
        self._add(bits.count(taken & step.home), 4)
        self._add(bits.count(masks.twins_of(placed) & self._hidden), 4)
        self._add(bits.count(masks.twins_of(placed) & covers), 2)
        self._add(bits.count(masks.kings_in(placed)), 2)
        self._playable_after = _playable(self._anchored | self._loose, self._loose, step.home)
        self._add(self._deepest(covers & self._playable_after & ~self._playable), 7)
        self._add(self._deepest(covers & self._playable & ~self._playable_after), 7)

    def _of_stock(self, node: Node, step: Node) -> None:
        """What the step does to the cards that drawing can bring up."""
        layout = self._layout
        card = step.card
        after = self._after
        after.copy_from(step)
        passed = 0
        place = 0
        if card & (node.reach | node.later):
            layout.draw_to(after, card)
            earlier = node.stock & layout.earlier[bits.index(card)]
            passed = node.reach & earlier
            place = 1 + bits.count(earlier) // 3 if step.stock & ~earlier else 9
            if card & node.later:
                passed = node.reach | node.later & earlier
                place += 18
            elif (bits.count(earlier) + 1) % layout.draw:
                # A fresh pass would not bring it up.
                place += 9
        self._near = (after.reach | step.stock & layout.to_hand) & ~self._unseen
        self._later = after.later & ~self._unseen
        offered = self._near | self._later
        ready = masks.next_for_home(step.home)
        covers = self._anchored & layout.covers
        # The cards that a covering card could move to, at once or by way of another.
        wanted = (covers | masks.twins_of(covers)) << 4
        wanted |= (wanted & offered | masks.twins_of(wanted & offered)) << 4
        useful = ready | wanted & self._playable_after
        lost = (node.reach | node.later) & ~offered & ~card
        self._add(place, 28)
        self._add(bits.count(passed), 7)
        self._add(_counts(passed & useful, passed & self._playable), 16)
        self._add(_counts(self._near & ready, self._near & useful & ~ready), 16)
        self._add(bits.count(offered & self._playable_after), 6)
        self._add(bits.count(offered & useful & ~node.reach), 4)
        self._add(_counts(lost & useful, lost & self._playable_after), 16)
        self._add(bits.count(step.stock & ~self._unseen & ~offered & useful), 5)

    def _of_neighbours(self, step: Node) -> None:
        """Where the cards lie that this one may need, or be needed by."""
        card = step.card
        stock = step.stock & ~self._unseen
        distant = stock & ~self._near & ~self._later
        # Three bits tell apart home, loose, covering, on the table, hidden, near, later and far.
        self._ones = self._loose | self._anchored & ~self._layout.covers | self._near | distant
        self._twos = self._anchored | self._later | distant
        self._fours = self._hidden | stock
        twin = masks.twins_of(card)
        pair = card | twin
        suit = masks.suit_of(card)
        higher = suit & ~(card | card - 1)
        self._add(self._where(twin) + (8 if step.went_home else 0), 16)
        self._add(self._where_both(pair >> 4) + (36 if step.went_home else 0), 72)
        self._add(self._where_both(pair >> 8), 36)
        self._add(self._where_both(pair << 4), 36)
        self._add(self._where(bits.lowest(higher)) + (8 if step.went_home else 0), 16)
        self._add(self._where(bits.lowest(higher & higher - 1)), 8)
        self._add(self._wait(card, step.home), 16)
        self._add(self._wait(twin, step.home), 16)
        self._add(self._soonest(pair << 4 & (self._anchored | self._loose), step.home), 16)
        self._add(self._soonest(pair >> 4 & ~step.home, step.home), 16)

    def _of_prospects(self, node: Node, step: Node) -> None:
        """Which cards would have a way out before the step, and after it."""
        card = step.card
        loose = self._loose
        covers = self._anchored & self._layout.covers
        # A card that covers another leaves its column in use.
        in_use = self._anchored | card & node.anchored & self._layout.covers
        spaces = masks.columns_for_kings(in_use) - bits.count(masks.kings_in(loose))
        offered = self._near | self._later
        free = _freeable(self._anchored | loose, loose, step.home, offered, spaces)
        gained = free & ~self._free
        lost = self._free & ~free
        self._add(spaces, 3)
        self._add(_counts(self._hidden & gained, self._hidden & lost), 16)
        self._add(_counts(offered & gained, offered & lost), 16)
        self._add(self._deepest(covers & gained), 7)
        self._add(self._deepest(covers & lost), 7)
        self._add(_counts(covers & free, self._anchored & ~covers & free), 16)
        builders = _builders(card) & self._hidden
        self._add(_counts(builders & ~self._free, builders & ~free), 16)
        placed = (node.stock | node.home | card) & ~step.stock & ~step.home
        crowded = masks.twins_of(placed) & ~free
        self._add(_counts(crowded & self._hidden, crowded & self._anchored), 16)
        # Of twins that could both be a place, one may be wanted at home much sooner.
        places = placed & ~card
        self._add(self._soonest(places, step.home), 16)
        self._add(self._soonest(masks.twins_of(places) & (step.stock | step.home), step.home), 16)

    def _add(self, answer: int, answers: int) -> None:
        self.active[self.count] = self._next + min(answer, answers - 1)
        self.count += 1
        self._next += answers

    def _deepest(self, covers: int) -> int:
        deepest = 0
        while covers:
            deepest = max(deepest, self._layout.depth[bits.index(covers)])
            covers &= covers - 1
        return deepest

    def _where(self, card: int) -> int:
        low = (1 if card & self._ones else 0) + (2 if card & self._twos else 0)
        return low + (4 if card & self._fours else 0)

    def _where_both(self, pair: int) -> int:
        one = self._where(bits.lowest(pair))
        other = self._where(pair & pair - 1)
        high = max(one, other)
        return high * (high + 1) // 2 + min(one, other)

    def _wait(self, card: int, home: int) -> int:
        """How distant a card is from going home: by the lower cards hidden, and then the others."""
        lower = masks.suit_of(card) & (card - 1) & ~home
        return _counts(lower & self._hidden, lower & ~self._hidden)

    def _soonest(self, pair: int, home: int) -> int:
        soonest = 15
        while pair:
            soonest = min(soonest, self._wait(bits.lowest(pair), home))
            pair &= pair - 1
        return soonest


def _playable(showing: int, loose: int, home: int) -> int:
    """The cards that have a place on another card, or at home."""
    return (masks.with_room(showing, loose) >> 4) | masks.next_for_home(home)


def _freeable(showing: int, loose: int, home: int, offered: int, spaces: int) -> int:
    """The cards that could be given a place, by cards from the stock or from home if need be."""
    room = masks.with_room(showing, loose)
    helpers = offered | masks.tops_of(home)
    cards = more = room >> 4 | (masks.KINGS if spaces else 0)
    while more:
        more = _builders(more & helpers) & ~cards
        cards |= more
    homeward = masks.unbroken_runs(home | offered | showing & room)
    return cards | homeward | masks.next_for_home(homeward)


def _builders(cards: int) -> int:
    return (cards | masks.twins_of(cards)) >> 4


def _counts(these: int, those: int) -> int:
    """Two counts, each of up to three, as one answer."""
    return 4 * min(bits.count(these), 3) + min(bits.count(those), 3)
