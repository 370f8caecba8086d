"""A line as a list of single cards to move, which can be reordered as long as it stays legal."""

from __future__ import annotations

from klondike.solver.kernel import bits, masks
from klondike.solver.kernel.board import Layout, Node


class Plan:
    """The moves from the root of a search to `end`. Draws and slides are left to the player."""

    def __init__(self, layout: Layout, end: Node) -> None:
        self._layout = layout
        self._trial = Node()
        #: A card's bit, negated if it goes to a column rather than home.
        self._moves: list[int] = []
        self._now = Node()
        self._now.copy_from(self._trace(end))
        self._drop_round_trips()
        #: The cards whose next move is to a column.
        self._for_columns = 0
        self._review(masks.pack_without(0))

    def finish(self, end: Node) -> None:
        """Add the walk home: of all the cards if none is hidden, or else of those to hand."""
        to_hand = end.stock & self._layout.to_hand
        kept_back = end.dealt & ~end.anchored or end.stock != to_hand
        home = masks.unbroken_runs(end.home | to_hand) if kept_back else masks.pack_without(0)
        self._add_home_moves(home & ~end.home)

    def is_done(self) -> bool:
        return not self._moves

    def first(self) -> tuple[int, bool]:
        """The next card to move, and whether it goes home."""
        if self.is_done():
            raise IndexError("the plan has no moves left")
        return abs(self._moves[0]), self._moves[0] > 0

    def goes_to_column(self, card: int) -> bool:
        """Whether the card's next move is to a column."""
        return (card & self._for_columns) != 0

    def is_in_stock(self, card: int) -> bool:
        """The waste counts as stock."""
        return (card & self._now.stock) != 0

    def take(self, card: int, home: bool) -> bool:
        """Make this move now, in or out of turn, unless the rest would no longer be legal."""
        move = card if home else -card
        first = self._moves[0] if self._moves else 0
        if first == move:
            del self._moves[0]
        elif home and not card & masks.next_for_home(self._now.home):
            return False
        else:
            self._trial.copy_from(self._now)
            if not (self._play(self._trial, move) and self._is_legal(card if home else 0)):
                return False
            if home:
                self._drop_moves_of(card)
            elif self.goes_to_column(card):
                self._moves.remove(move)
        self._review(card)
        return self._play(self._now, move)

    def leave_home(self) -> None:
        """If a card is about to come back from home, drop each such trip that is now needless."""
        first = self._moves[0] if self._moves else 0
        if abs(first) & self._now.home:
            # Lowest first, since a card may be coming back only for the sake of a lower one.
            for card in _each(self._now.home):
                self._trial.copy_from(self._now)
                if self.goes_to_column(card) and self._is_legal(card):
                    self._drop_moves_of(card)

    def _drop_moves_of(self, card: int) -> None:
        for place in range(len(self._moves) - 1, -1, -1):
            move = self._moves[place]
            if abs(move) == card:
                del self._moves[place]
        self._for_columns &= ~card

    def _review(self, cards: int) -> None:
        """Note where each of these cards goes next."""
        self._for_columns &= ~cards
        for move in self._moves:
            if move < 0:
                self._for_columns |= -move & cards
            cards &= ~abs(move)
            if not cards:
                break

    def _trace(self, node: Node) -> Node:
        """Add the moves that lead to `node`, and return the root."""
        parent = node.parent
        if parent is None:
            return node
        root = self._trace(parent)
        self._add_home_moves(node.home_before & ~parent.home)
        out = (parent.home | parent.stock & ~node.stock & ~node.card) & ~node.home_before
        self._moves += [-card for card in reversed(_each(out))]
        if node.card:
            move = node.card
            self._moves.append(move if node.went_home else -move)
        self._add_home_moves(node.home & ~node.home_before & ~(node.card if node.went_home else 0))
        return root

    def _add_home_moves(self, cards: int) -> None:
        # Lowest first, so that each has left before the card under it has to.
        self._moves += _each(cards)

    def _drop_round_trips(self) -> None:
        """Keep in the columns any card that goes home only to come back."""
        back = gone_home = 0
        while back < len(self._moves):
            moves = self._moves
            move = moves[back]
            if move > 0:
                gone_home |= move
            elif -move & gone_home and -move in moves[:back]:
                there = back - 1 - moves[back - 1 :: -1].index(-move)
                self._moves = [*moves[:there], move, *moves[there + 1 : back], *moves[back + 1 :]]
                self._trial.copy_from(self._now)
                if self._is_legal(0):
                    continue
                self._moves = moves
            back += 1
        moves = self._moves
        self._moves = []
        self._trial.copy_from(self._now)
        for move in moves:
            if move > 0 or not -move & self._trial.loose():
                self._play(self._trial, move)
                self._moves.append(move)

    def _is_legal(self, skipped: int) -> bool:
        """Whether the moves, less those of the `skipped` card, can be made on the trial board."""
        for move in self._moves:
            if abs(move) != skipped and not self._play(self._trial, move):
                return False
        return True

    def _play(self, node: Node, move: int) -> bool:
        card = abs(move)
        loose = node.loose()
        room = masks.with_room(node.anchored | loose, loose)
        reach = node.reach | node.later | node.stock & self._layout.to_hand
        if move > 0:
            free = (node.anchored | loose) & room | reach
            if not card & free & masks.next_for_home(node.home):
                return False
            node.home |= card
        elif not card & loose:
            # Only the highest of a suit at home can come back.
            on_top = masks.tops_of(node.home)
            if masks.kings_in(card):
                fits = bits.count(masks.kings_in(loose)) < masks.columns_for_kings(node.anchored)
            else:
                fits = (card << 4 & room) != 0
            if not (fits and card & (node.anchored | reach | on_top)):
                return False
            node.home &= ~card
        if card & node.anchored:
            self._layout.lift(node, card)
        elif card & node.stock:
            if card & (node.reach | node.later):
                self._layout.draw_to(node, card)
            node.stock ^= card
        return True


def _each(cards: int) -> list[int]:
    each = []
    while cards:
        each.append(bits.lowest(cards))
        cards &= cards - 1
    return each
