"""The steps worth trying where moves are counted. Some shortest win always starts with one.

A move that can wait for free waits until another needs it. So a loose card goes home only as part
of a step that it is in the way of, and a column is emptied only as a king moves in.
"""

from __future__ import annotations

from klondike.solver.kernel import bits, literal, masks
from klondike.solver.kernel.board import Layout, Node


class Options:
    """Lists a node's steps. One that is two moves has the first in its low byte."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self.steps = [0] * 256
        self.count = 0

    def list_for(self, node: Node) -> None:
        self.count = 0
        loose = node.loose()
        leaving = literal.free_to_go_home(node)
        self._open = (node.anchored | loose) & ~literal.lain_on(node, loose & ~leaving)
        offered = self._offered(node)
        due = masks.next_for_home(node.home | leaving)

        cards = due & (offered | node.anchored & self._open)
        while cards:
            self._add(bits.index(cards) * 4 + literal.HOME)
            cards &= cards - 1
        uncover = (due | leaving) & masks.twins_of(self._open) & (node.anchored | loose)
        self._add_slides(node, literal.lying_on(node, uncover))

        movable = offered | node.anchored & self._layout.covers
        if node.pulls:
            movable |= self._worth_pulling(node, offered, loose)
        self._add_to_columns(movable, 0)
        cards = masks.kings_in(movable)
        while cards:
            self._add_king(node, bits.lowest(cards), leaving)
            cards &= cards - 1

    def _offered(self, node: Node) -> int:
        """The stock cards in reach. At draw 1, none lies past one that nothing will need."""
        layout = self._layout
        layout.set_reach(node, node.stock, node.waste)
        offered = node.reach | node.later
        safe = offered & literal.spare_cards(node) & masks.next_for_home(node.home)
        if layout.draw > 1 or not safe:
            return offered
        top = layout.last_drawn(node.waste)
        ahead = node.stock & ~node.waste
        card = layout.first_drawn(safe & ahead or safe)
        before = layout.earlier[bits.index(card)] & node.stock
        return top | card | (before & ahead if card & ahead else before | ahead)

    def _worth_pulling(self, node: Node, offered: int, loose: int) -> int:
        """The top cards at home that would give a place to a card in play, at once or in turn."""
        homeward = masks.unbroken_runs(node.home | loose)
        may_slide = (homeward | masks.next_for_home(homeward)) & literal.lain_on(node, loose)
        wanted = masks.places_for(offered | node.anchored) | masks.twins_of(may_slide)
        wanted &= node.home & ~masks.safe_for_home(node.home)
        while wanted:
            more = (wanted | masks.next_higher(wanted) | masks.places_for(wanted)) & node.home
            if more == wanted:
                break
            wanted = more
        return wanted & masks.tops_of(node.home)

    def _add_slides(self, node: Node, cards: int) -> None:
        while cards:
            way = literal.STRAIGHT if bits.lowest(cards) & node.crossed else literal.ACROSS
            self._add(bits.index(cards) * 4 + way)
            cards &= cards - 1

    def _add_king(self, node: Node, king: int, leaving: int) -> None:
        move = bits.index(king) * 4 + literal.STRAIGHT
        if literal.empty_columns(node):
            self._add(move)
            return
        self._add_to_columns(node.anchored & ~self._layout.covers, move << 8)
        cards = masks.kings_in(leaving)
        while cards:
            self._add(bits.index(cards) * 4 + literal.HOME | move << 8)
            cards &= cards - 1

    def _add_to_columns(self, cards: int, then: int) -> None:
        straight = cards & self._open >> 4
        across = cards & masks.twins_of(self._open) >> 4
        while straight:
            self._add(bits.index(straight) * 4 + literal.STRAIGHT | then)
            straight &= straight - 1
        while across:
            self._add(bits.index(across) * 4 + literal.ACROSS | then)
            across &= across - 1

    def _add(self, step: int) -> None:
        self.steps[self.count] = step
        self.count += 1
