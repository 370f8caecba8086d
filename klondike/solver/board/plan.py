"""From a search's steps to a player's moves.

A `Plan` lists single cards to move, and can be reordered as long as it stays legal. An `Executor`
plays it on the real engine, which is what checks every line that the solver reports.
"""

from __future__ import annotations

from array import array
from typing import Any

from klondike.engine.decide import step
from klondike.events.reducer import fold
from klondike.events.types import Dealt
from klondike.solver.board import bits, masks
from klondike.solver.board.encoding import CARD_OF, bit_of, mask_of
from klondike.solver.board.position import Layout, Node
from klondike.values.cards import DECK, SUIT_INDEX, Card
from klondike.values.moves import DRAW, HOME, WASTE, Move, Pile, move_between
from klondike.values.state import COLUMNS, Position

#: A planned move is a card's bit. It has this bit too if it goes to a column and not home.
_TO_COLUMN = 1 << 52
_EMPTY_WORD = array("Q", [0])
#: This follows the columns' indexes. It stands for the waste as a source, and home as a target.
_OUTSIDE = COLUMNS
_SOURCES: list[Pile] = [*range(COLUMNS), WASTE]
_TARGETS: list[Pile] = [*range(COLUMNS), HOME]
#: The engine's move, by its source and then its target. A column has no move to itself.
_MOVES: list[list[Any]] = [
    [None if target == source else move_between(source, target) for target in _TARGETS]
    for source in _SOURCES
]


class Plan:
    """The card moves from a search's root to `end`, without the draws and the slides."""

    def __init__(self, layout: Layout, end: Node) -> None:
        self._layout = layout
        self._trial = Node()
        #: The board after the moves that have been taken so far.
        self._now = Node()
        moves: list[int] = []
        self._now.copy_from(_trace(end, moves))
        #: The cards that may still have a move to a column.
        self._ever_for_columns = _cards_for_columns(moves)
        self._set_moves(self._without_slides(self._without_round_trips(moves)))
        #: The cards whose next move is to a column.
        self._for_columns = 0
        self._note_targets(masks.pack_without(0))

    def _set_moves(self, moves: list[int]) -> None:
        """Keep the moves in an array, which is quick to scan, with room for `finish` to add to."""
        self._block = _EMPTY_WORD * (len(moves) + len(DECK))
        self._moves = bits.start_of(self._block)
        for place, move in enumerate(moves):
            self._moves[place] = move
        #: The moves that remain are those from `_first` up to `_end`.
        self._first = 0
        self._end = len(moves)

    def finish(self, end: Node) -> None:
        """Add the last moves home: of all the cards for a win, or else of those in the reserve."""
        reserve = end.stock & self._layout.reserve
        unfinished = end.dealt & ~end.anchored or end.stock != reserve
        home = masks.unbroken_runs(end.home | reserve) if unfinished else masks.pack_without(0)
        cards = home & ~end.home
        if self._end + bits.count(cards) > len(self._block):
            raise IndexError("the plan has been finished already")
        while cards:
            self._moves[self._end] = bits.lowest(cards)
            self._end += 1
            cards &= cards - 1

    def is_done(self) -> bool:
        """Return whether no moves remain."""
        return self._first == self._end

    def first_move(self) -> int:
        """Return the next move, or 0 if there is none."""
        return 0 if self.is_done() else self._moves[self._first]

    def due_home(self) -> int:
        """Return the cards that go home next."""
        return masks.next_for_home(self._now.home)

    def is_in_stock(self, card: int) -> bool:
        """Return whether the card is in the stock or the waste."""
        return (card & self._now.stock) != 0

    def goes_to_column(self, card: int) -> bool:
        """Return whether the card's next move is to a column."""
        return (card & self._for_columns) != 0

    def take(self, card: int, home: bool) -> bool:
        """Make this move now, in or out of turn, unless the rest would no longer be legal."""
        move = card if home else card | _TO_COLUMN
        if move == self.first_move():
            self._first += 1
        else:
            self._trial.copy_from(self._now)
            if not (self._play(self._trial, move) and self._is_legal(card if home else 0)):
                return False
            if home:
                self._drop_moves_of(card)
            elif self.goes_to_column(card):
                self._drop_next(move)
        self._note_targets(card)
        return self._play(self._now, move)

    def drop_needless_pulls(self) -> None:
        """If a pull-back is next, drop each pull-back that is no longer needed."""
        if self.first_move() & self._now.home:
            # The lowest goes first, since a card may be coming back only for a lower one's sake.
            cards = self._now.home & self._for_columns
            while cards:
                card = bits.lowest(cards)
                cards ^= card
                self._trial.copy_from(self._now)
                if self.goes_to_column(card) and self._is_legal(card):
                    self._drop_moves_of(card)

    def _drop_next(self, move: int) -> None:
        """Take the first occurrence of a move out of the plan, by shifting up those before it."""
        place = self._first
        while self._moves[place] != move:
            place += 1
        while place > self._first:
            self._moves[place] = self._moves[place - 1]
            place -= 1
        self._first += 1

    def _drop_moves_of(self, card: int) -> None:
        """Take all of a card's moves out of the plan."""
        kept = self._first
        for place in range(self._first, self._end):
            if not self._moves[place] & card:
                self._moves[kept] = self._moves[place]
                kept += 1
        self._end = kept
        self._for_columns &= ~card
        self._ever_for_columns &= ~card

    def _note_targets(self, cards: int) -> None:
        """Note where each of these cards goes next."""
        self._for_columns &= ~cards
        cards &= self._ever_for_columns
        for place in range(self._first, self._end):
            if not cards:
                break
            move = self._moves[place]
            if move & _TO_COLUMN:
                self._for_columns |= move & cards
            cards &= ~move

    def _without_round_trips(self, moves: list[int]) -> list[int]:
        """Return the moves, changed to keep in the columns a card that goes home only to return."""
        back = 0
        gone_home = 0
        while back < len(moves):
            move = moves[back]
            card = _card_in(move)
            if not move & _TO_COLUMN:
                gone_home |= card
            elif card & gone_home and card in moves[:back]:
                there = back - 1 - moves[back - 1 :: -1].index(card)
                shorter = [*moves[:there], move, *moves[there + 1 : back], *moves[back + 1 :]]
                self._set_moves(shorter)
                self._trial.copy_from(self._now)
                if self._is_legal(0):
                    moves = shorter
                    continue
            back += 1
        return moves

    def _without_slides(self, moves: list[int]) -> list[int]:
        """Return the moves, less those that take to a column a card that is loose in one."""
        kept = []
        self._trial.copy_from(self._now)
        for move in moves:
            if not (move & _TO_COLUMN and move & self._trial.loose()):
                self._play(self._trial, move)
                kept.append(move)
        return kept

    def _is_legal(self, skipped: int) -> bool:
        """Return whether the moves, less the `skipped` card's, can be made on the trial board."""
        # Once a card with only one move would have made it, the board is as the plan had it.
        rejoins = skipped & ~(self._ever_for_columns | self._now.reach | self._now.next_pass)
        for place in range(self._first, self._end):
            move = self._moves[place]
            if move == rejoins:
                break
            if not move & skipped and not self._play(self._trial, move):
                return False
        return True

    def _play(self, node: Node, move: int) -> bool:
        """Make a move on a board and return True, or return False if it is not legal there."""
        card = _card_in(move)
        if not move & _TO_COLUMN:
            if not self._can_go_home(node, card):
                return False
            node.home |= card
        elif not card & node.loose():
            if not self._can_go_to_column(node, card):
                return False
            node.home &= ~card
        if card & node.anchored:
            self._layout.lift(node, card)
        elif card & node.stock:
            if card & (node.reach | node.next_pass):
                self._layout.draw_to(node, card)
            node.stock ^= card
        return True

    def _can_go_home(self, node: Node, card: int) -> bool:
        if not card & masks.next_for_home(node.home):
            return False
        if card & self._within_reach(node):
            return True
        loose = node.loose()
        showing = node.anchored | loose
        return card & showing & masks.with_room(showing, loose) != 0

    def _can_go_to_column(self, node: Node, card: int) -> bool:
        # Only the highest of a suit at home can come back.
        on_top = masks.tops_of(node.home) if card & node.home else 0
        if not card & (node.anchored | self._within_reach(node) | on_top):
            return False
        loose = node.loose()
        if masks.kings_in(card):
            return bits.count(masks.kings_in(loose)) < masks.columns_for_kings(node.anchored)
        return card << 4 & masks.with_room(node.anchored | loose, loose) != 0

    def _within_reach(self, node: Node) -> int:
        """Return the stock cards that drawing can bring to the top of the waste."""
        return node.reach | node.next_pass | (node.stock & self._layout.reserve)


def _trace(node: Node, moves: list[int]) -> Node:
    """Add to `moves` those that lead to `node`, and return the root."""
    parent = node.parent
    if parent is None:
        return node
    root = _trace(parent, moves)
    _add_home_moves(moves, node.home_before & ~parent.home)
    # These cards come out of the stock or back from home to support the step's own card.
    supports = (parent.home | (parent.stock & ~node.stock & ~node.card)) & ~node.home_before
    while supports:
        moves.append(_highest(supports) | _TO_COLUMN)
        supports ^= _highest(supports)
    settled = node.home & ~node.home_before
    if node.card and node.went_home:
        moves.append(node.card)
        settled &= ~node.card
    elif node.card:
        moves.append(node.card | _TO_COLUMN)
    _add_home_moves(moves, settled)
    return root


def _add_home_moves(moves: list[int], cards: int) -> None:
    """Add a move home for each card, the lowest first, since that may lie on a higher one."""
    while cards:
        moves.append(bits.lowest(cards))
        cards &= cards - 1


def _cards_for_columns(moves: list[int]) -> int:
    """Return the cards that any of these moves takes to a column."""
    cards = 0
    for move in moves:
        if move & _TO_COLUMN:
            cards |= _card_in(move)
    return cards


def _card_in(move: int) -> int:
    return move & ~_TO_COLUMN


class Executor:
    """Plays a plan on the engine, adding the draws and the slides from twin to twin."""

    def __init__(self, position: Position, plan: Plan) -> None:
        self.state = fold([Dealt(None, position)])
        self.moves: list[Move] = []
        self._plan = plan
        # These are the face-up cards of each column. They are kept as masks because reading them
        # from each state would cost as much as playing the move.
        self._runs = [mask_of(column.up) for column in position.columns]
        self._look_at_waste()

    def play_in_order(self) -> None:
        """Make the plan's moves in its own order."""
        while not self._plan.is_done():
            self.advance()

    def play_eagerly(self) -> None:
        """Play all of the plan.

        Any move that leaves the plan legal is made early, which saves passes through the stock.
        """
        drew = False
        while not self._plan.is_done():
            # A draw changes nothing in the columns, so they need no second look after one.
            moved = (not drew and self._take_from_columns()) or self._take_from_waste()
            drew = False if moved else self.advance()
            self._plan.drop_needless_pulls()

    def advance(self) -> bool:
        """Make the plan's first move, or else draw towards its card. Return whether it drew."""
        if self._plan.is_done():
            raise IndexError("the plan has no moves left")
        move = self._plan.first_move()
        bit = _card_in(move)
        if self._plan.is_in_stock(bit) and bit != self._waste_top:
            self._play(DRAW)
            self._look_at_waste()
            return True
        if not self._take(bit, not move & _TO_COLUMN):
            raise AssertionError(f"the solver's plan cannot move {CARD_OF[bit]}")
        return False

    def take(self, card: Card, home: bool) -> bool:
        """Make this move now, unless the rest of the plan would no longer be legal."""
        return self._take(bit_of(card), home)

    def _take_from_columns(self) -> bool:
        """Make the first move out of a column that the plan allows, and return whether one did."""
        due = self._plan.due_home()
        for column in range(COLUMNS):
            run = self._runs[column]
            top = bits.lowest(run)
            if top & due and self._take(top, True):
                return True
            if self._plan.goes_to_column(run):
                base = _highest(run)
                if self._plan.goes_to_column(base) and self._take(base, False):
                    return True
        return False

    def _take_from_waste(self) -> bool:
        """Play the waste's card if the plan allows, and return whether it did."""
        top = self._waste_top
        return top != 0 and (self._take(top, True) or self._take(top, False))

    def _take(self, bit: int, home: bool) -> bool:
        """Move a card on the engine if the plan allows, and return whether it did."""
        if not self._plan.take(bit, home):
            return False
        for column in range(COLUMNS):
            if bit & self._runs[column]:
                on_top = self._runs[column] & (bit - 1)
                if home and on_top:
                    self._leave_column(column, _highest(on_top), False)
                self._leave_column(column, bit, home)
                return True
        target = self._put(bit, home)
        if bit == self._waste_top:
            self._play(_MOVES[_OUTSIDE][target])
            self._look_at_waste()
        else:
            self._play(move_between(HOME, target, CARD_OF[bit].suit))
        return True

    def _leave_column(self, column: int, bit: int, home: bool) -> None:
        """Move a card out of a column, with the cards that lie on it."""
        run = self._runs[column] & (bit | (bit - 1))
        self._play(_MOVES[column][self._put(run, home)])
        self._runs[column] ^= run
        if not self._runs[column]:
            # A card may have turned up.
            self._runs[column] = mask_of(self.state.columns[column].up)

    def _put(self, run: int, home: bool) -> int:
        """Return the column that a run is to go to, or _OUTSIDE for home, and note it there."""
        if home:
            return _OUTSIDE
        column = self._place_for(_highest(run))
        self._runs[column] |= run
        return column

    def _place_for(self, bit: int) -> int:
        """Return the column that a card is to go to."""
        parents = bit << 4 | masks.twins_of(bit << 4)
        place = -1
        for column in range(COLUMNS):
            top = bits.lowest(self._runs[column])
            if not top and masks.kings_in(bit):
                return column
            # Of two twins, cover the one that is further from going home.
            if top & parents and (place < 0 or self._height(column) < self._height(place)):
                place = column
        assert place >= 0
        return place

    def _height(self, column: int) -> int:
        """Return the height of the foundation that a column's top card belongs on."""
        top = CARD_OF[bits.lowest(self._runs[column])]
        return self.state.foundations[SUIT_INDEX[top.suit]]

    def _look_at_waste(self) -> None:
        waste = self.state.waste
        # The kernel is compiled without wraparound, so the index must not be negative.
        self._waste_top = bit_of(waste[len(waste) - 1]) if waste else 0

    def _play(self, move: Move) -> None:
        self.state = step(self.state, move)
        self.moves.append(move)


def _highest(cards: int) -> int:
    """Return the highest bit of a mask."""
    while cards & (cards - 1):
        cards &= cards - 1
    return cards
