"""The board taken literally, so that moves can be counted.

A node gains `crossed`, the loose cards that lie on the other twin than the one four bits up, and
`waste`. Its `cost` is the draws and the moves to a column so far. Going home is free, since every
win does it once for each card; a card back from home costs two, since it must go again.

A *move* is a number: its card's index, times four, plus where it goes.
"""

from __future__ import annotations

from klondike.solver.kernel import bits, board, masks
from klondike.solver.kernel.board import Layout, Node

HOME = 1
#: Onto the card four bits up, or for a king to an empty column; onto the twin of that card.
STRAIGHT = 2
ACROSS = 3


def encode_move(card: int, place: int, home: bool) -> int:
    """`place` is the card that it goes on, or 0."""
    way = HOME if home else ACROSS if place and place != card << 4 else STRAIGHT
    return bits.index(card) * 4 + way


def decode_move(move: int) -> tuple[int, int, bool]:
    return bits.bit(move >> 2), _place_of(move), move & 3 == HOME


def _place_of(move: int) -> int:
    card = bits.bit(move >> 2)
    if move & 3 == HOME or masks.kings_in(card):
        return 0
    return (card if move & 3 == STRAIGHT else masks.twins_of(card)) << 4


def lying_on(node: Node, cards: int) -> int:
    below = cards >> 4
    return (below & ~node.crossed | masks.twins_of(below) & node.crossed) & node.loose()


def lain_on(node: Node, loose: int) -> int:
    """The cards on which some loose ones lie."""
    return (loose & ~node.crossed | masks.twins_of(loose & node.crossed)) << 4


def empty_columns(node: Node) -> int:
    return masks.columns_for_kings(node.anchored) - bits.count(masks.kings_in(node.loose()))


def copy(node: Node, other: Node) -> None:
    node.copy_from(other)
    node.crossed = other.crossed
    node.waste = other.waste
    node.cost = other.cost


class Mover:
    """Makes moves on nodes. Turning the waste over costs `turn_cost`."""

    def __init__(self, layout: Layout, turn_cost: int) -> None:
        self.layout = layout
        self.turn_cost = turn_cost
        #: If set, each move that is made is added to it.
        self.record: list[int] | None = None

    def move(self, node: Node, move: int) -> None:
        """One legal move, with any draws that it takes."""
        if self.record is not None:
            self.record.append(move)
        card = bits.bit(move >> 2)
        if card & node.anchored:
            self.layout.lift(node, card)
        elif card & node.stock:
            self._draw_to(node, card)
        elif card & node.home:
            node.home ^= card
            node.cost += 1
            node.pulls -= node.pulls != board.FREE
        node.crossed = node.crossed | card if move & 3 == ACROSS else node.crossed & ~card
        if move & 3 == HOME:
            node.home |= card
        else:
            node.cost += 1

    def step(self, node: Node, move: int) -> None:
        """A move, after the loose cards that have to go home for it.

        A loose card slides across only for the card under it, which then goes home.
        """
        card = bits.bit(move >> 2)
        place = _place_of(move)
        under = 0
        if move & 3 == HOME:
            self._send_all(node, masks.and_lower(card) ^ card | lying_on(node, card))
        elif card & node.loose():
            under = masks.twins_of(place)
            self._send_all(node, masks.and_lower(under) ^ under | lying_on(node, place))
        else:
            self._send_all(node, lying_on(node, place))
        self.move(node, move)
        if under:
            self.move(node, bits.index(under) * 4 + HOME)

    def tidy(self, node: Node) -> None:
        """Send home each card that nothing will need, and that can go without shifting a draw.

        Where the goal is less than a win, send any others that reach it.
        """
        while True:
            loose = node.loose()
            safe = spare_cards(node) & masks.next_for_home(node.home)
            card = bits.lowest(safe & (node.anchored | loose) & ~lain_on(node, loose))
            if not card and self.layout.draw == 1 and safe & node.waste:
                card = safe & self.layout.last_drawn(node.waste)
            if not card:
                break
            self.move(node, bits.index(card) * 4 + HOME)
        if self.layout.goal < 52:
            leaving = free_to_go_home(node)
            if bits.count(node.home | leaving) >= self.layout.goal:
                self._send_all(node, leaving)

    def _send_all(self, node: Node, cards: int) -> None:
        cards = with_all_before(node, cards & ~node.home)
        while cards:
            self.move(node, bits.index(cards) * 4 + HOME)
            cards &= cards - 1

    def _draw_to(self, node: Node, card: int) -> None:
        draw = self.layout.draw
        size = bits.count(node.stock)
        drawn = bits.count(node.waste)
        node.waste = node.stock & self.layout.earlier[bits.index(card)]
        wanted = bits.count(node.waste) + 1
        if wanted < drawn or (wanted < size and (wanted - drawn) % draw):
            node.cost += (size - drawn + draw - 1) // draw + self.turn_cost
            node.turns -= node.turns != board.FREE
            drawn = 0
        node.cost += (wanted - drawn + draw - 1) // draw
        node.stock ^= card


def spare_cards(node: Node) -> int:
    """The cards that nothing will need to lie on."""
    return masks.safe_for_home(node.home) | (0 if node.pulls else masks.bare_for_good(node.home))


def with_all_before(node: Node, cards: int) -> int:
    """`cards`, and all that must go home before they can: lower in suit, or lying on them."""
    while cards:
        more = masks.and_lower(cards) & ~node.home
        more |= lying_on(node, more)
        if more == cards:
            break
        cards = more
    return cards


def free_to_go_home(node: Node) -> int:
    """The loose cards that could go home, one after another, with no other move."""
    staying = node.loose()
    leaving = 0
    while True:
        ready = masks.next_for_home(node.home | leaving) & staying & ~lain_on(node, staying)
        if not ready:
            return leaving
        staying ^= ready
        leaving |= ready
