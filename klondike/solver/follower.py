"""From the kernel's plan to a player's moves, each one played through the real engine."""

from __future__ import annotations

from klondike.engine.decide import step, wanted_on
from klondike.events.reducer import fold
from klondike.events.types import Dealt
from klondike.solver.encoding import BIT_OF, CARD_OF
from klondike.solver.kernel.plan import Plan
from klondike.values.cards import SUIT_INDEX, Card
from klondike.values.moves import DRAW, HOME, WASTE, Move, Pile, move_between
from klondike.values.state import Position


class Follower:
    """Carries out a plan, adding the draws and the slides from twin to twin that it leaves out."""

    def __init__(self, position: Position, plan: Plan) -> None:
        self.state = fold([Dealt(None, position)])
        self.moves: list[Move] = []
        self._plan = plan

    def follow(self) -> None:
        """Make the plan's moves in its own order."""
        while not self._plan.is_done():
            self.advance()

    def follow_eagerly(self) -> None:
        """Play all of the plan.

        Any move that leaves the plan legal is made early, which saves passes through the stock.
        """
        drew = False
        while not self._plan.is_done():
            # A draw changes nothing in the columns.
            moved = (not drew and self._take_from_columns()) or self._take_from_waste()
            drew = not moved and self.advance()
            self._plan.leave_home()

    def advance(self) -> bool:
        """Make the plan's first move, or else draw towards its card and return True."""
        bit, home = self._plan.first()
        card, state = CARD_OF[bit], self.state
        if card in state.stock or card in state.waste[:-1]:
            self._play(DRAW)
            return True
        if not self.take(card, home):
            raise AssertionError(f"the solver's plan cannot move {card}")
        return False

    def _take_from_columns(self) -> bool:
        for column in self.state.columns:
            if not (up := column.up):
                continue
            if self.take(up[-1], True):
                return True
            if self._plan.goes_to_column(BIT_OF[up[0]]) and self.take(up[0], False):
                return True
        return False

    def _take_from_waste(self) -> bool:
        waste = self.state.waste
        return bool(waste) and (self.take(waste[-1], True) or self.take(waste[-1], False))

    def take(self, card: Card, home: bool) -> bool:
        if not self._plan.take(BIT_OF[card], home):
            return False
        state, source = self.state, self._column_of(card)
        if home and source is not None:
            run = state.columns[source].up
            if run[-1] != card:
                self._play(move_between(source, self._place_for(run[run.index(card) + 1])))
        target: Pile = HOME if home else self._place_for(card)
        if source is not None:
            self._play(move_between(source, target))
        elif card in state.waste:
            self._play(move_between(WASTE, target))
        else:
            self._play(move_between(HOME, target, card.suit))
        return True

    def _column_of(self, card: Card) -> int | None:
        for index, column in enumerate(self.state.columns):
            if card in column.up:
                return index
        return None

    def _place_for(self, card: Card) -> int:
        columns, heights = self.state.columns, self.state.foundations
        # Of two twins, cover the one that is further from going home.
        places = [
            (heights[SUIT_INDEX[column.up[-1].suit]] if column.up else 0, index)
            for index, column in enumerate(columns)
            if card in wanted_on(column.up)
        ]
        return min(places)[1]

    def _play(self, move: Move) -> None:
        self.state = step(self.state, move)
        self.moves.append(move)
