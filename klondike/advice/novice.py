"""A simple, fair player whose wins choose the daily deal, so its play must never change.

It plays on mutable piles of its own and not on the engine, because choosing a deal takes hundreds
of games within a second. Every move but a draw is lasting progress, so each game ends.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator

from klondike.values.cards import BUILDERS, DECK, KING, KINGS, SUITS, Card
from klondike.values.moves import DRAW, HOME, WASTE, Move, Pile, move_between
from klondike.values.state import Position


def novice_win(position: Position, overlooks: Callable[[], bool] = lambda: False) -> list[Move]:
    """Return the moves by which the novice wins, or [] if it loses.

    `overlooks` is called for each move that the novice finds, and says whether to pass it over.
    """
    piles = _Piles(position)
    played: list[Move] = []
    saw_a_move_this_pass = True
    while True:
        options = list(piles.moves())
        if options:
            saw_a_move_this_pass = True
        move = next((option for option in options if not overlooks()), DRAW)
        if move is DRAW and not piles.can_draw():
            if not options:
                return played if piles.is_won() else []
            # With nothing left to draw, the novice looks again and sees its best move.
            move = options[0]
        if move is not DRAW:
            piles.play(move)
        elif piles.stock:
            piles.draw()
        elif saw_a_move_this_pass:
            piles.turn_waste_over()
            saw_a_move_this_pass = False
        else:
            return []
        played.append(move)


class _Piles:
    """The cards of one game, which the novice's moves change in place."""

    def __init__(self, position: Position) -> None:
        self.stock = list(position.stock)
        self._waste = list(position.waste)
        self._cards_per_draw = position.draw
        self._recycles_left = position.recycles_left
        self._foundation_heights = dict(zip(SUITS, position.foundations, strict=True))
        self._face_down = [list(column.down) for column in position.columns]
        self._face_up = [list(column.up) for column in position.columns]
        self._find_column_moves()

    def is_won(self) -> bool:
        return sum(self._foundation_heights.values()) == len(DECK)

    def can_draw(self) -> bool:
        """Return whether the stock has a card, or the waste can be turned over."""
        return bool(self.stock) or (bool(self._waste) and self._recycles_left != 0)

    def draw(self) -> None:
        self._waste += self.stock[: self._cards_per_draw]
        del self.stock[: self._cards_per_draw]

    def turn_waste_over(self) -> None:
        self.stock, self._waste = self._waste, []
        if self._recycles_left is not None:
            self._recycles_left -= 1

    def moves(self) -> Iterator[Move]:
        """Yield the card moves that the novice would consider, best first."""
        yield from self._column_moves
        if self._waste:
            card = self._waste[-1]
            if self._foundation_heights[card.suit] + 1 == card.rank:
                yield move_between(WASTE, HOME)
            if card in self._target_column_by_card:
                yield move_between(WASTE, self._target_column_by_card[card])

    def play(self, move: Move) -> None:
        """Make one of the moves from `moves`, and turn up the card that it uncovers."""
        source, target = move.source, move.target
        pile = self._face_up[source] if isinstance(source, int) else self._waste
        if isinstance(target, int):
            # The waste gives its top card, and a column gives its whole run.
            start = -1 if source == WASTE else 0
            self._face_up[target] += pile[start:]
            del pile[start:]
        else:
            self._foundation_heights[pile.pop().suit] += 1
        if isinstance(source, int) and not pile and self._face_down[source]:
            pile.append(self._face_down[source].pop())
        self._find_column_moves()

    def _find_column_moves(self) -> None:
        """Store the moves from the columns, and the column that each card could be played on.

        Moves of whole runs come first, starting with the column that hides most cards. Moves home
        follow. A draw does not change the columns, so this need not be called after one.
        """
        self._target_column_by_card: dict[Card, Pile] = {}
        for index, up in enumerate(self._face_up):
            cards_that_fit = BUILDERS[up[-1]] if up else KINGS
            for card in cards_that_fit:
                self._target_column_by_card[card] = index
        run_moves, home_moves = [], []
        for index, up in enumerate(self._face_up):
            if not up:
                continue
            hidden = len(self._face_down[index])
            # A king that hides nothing gains nothing by moving.
            if up[0] in self._target_column_by_card and (hidden or up[0].rank != KING):
                run_moves.append((-hidden, move_between(index, self._target_column_by_card[up[0]])))
            if self._foundation_heights[up[-1].suit] + 1 == up[-1].rank:
                home_moves.append(move_between(index, HOME))
        self._column_moves = [move for _, move in sorted(run_moves)] + home_moves
