"""From the kernel's plan to a player's moves, each one played through the real engine."""

from __future__ import annotations

from klondike.engine.game import Game
from klondike.solver.encoding import BIT_OF, CARD_OF
from klondike.solver.kernel.plan import Plan
from klondike.values.cards import KING, SUIT_INDEX, Card
from klondike.values.moves import DRAW, HOME, WASTE, Move, Pile, move_between
from klondike.values.state import Position, can_go_home


class Follower:
    """Carries out a plan, adding the draws and the slides from twin to twin that it leaves out."""

    def __init__(self, position: Position, plan: Plan) -> None:
        self.game = Game.from_position(position)
        self.moves: list[Move] = []
        self._plan = plan

    def follow(self) -> None:
        """Make the plan's moves in its own order."""
        while not self._plan.is_done():
            self._advance()

    def follow_eagerly(self) -> None:
        """Play all of the plan.

        Any move that leaves the plan legal is made early, which saves passes through the stock.
        """
        drew = False
        while not self._plan.is_done():
            # A draw changes nothing in the columns.
            moved = (not drew and self._take_from_columns()) or self._take_from_waste()
            drew = not moved and self._advance()
            self._plan.leave_home()

    def _advance(self) -> bool:
        """Make the plan's first move, or else draw towards its card and return True."""
        bit, home = self._plan.first()
        card, state = CARD_OF[bit], self.game.state
        if card in state.stock or card in state.waste[:-1]:
            self._play(DRAW)
            return True
        if not self._take(card, home):
            raise AssertionError(f"the solver's plan cannot move {card}")
        return False

    def _take_from_columns(self) -> bool:
        state = self.game.state
        for column in state.columns:
            if not column.up:
                continue
            base, top = column.up[0], column.up[-1]
            if can_go_home(top, state.foundations) and self._take(top, home=True):
                return True
            if self._plan.goes_to_column(BIT_OF[base]) and self._take(base, home=False):
                return True
        return False

    def _take_from_waste(self) -> bool:
        waste = self.game.state.waste
        return bool(waste) and (self._take(waste[-1], True) or self._take(waste[-1], False))

    def _take(self, card: Card, home: bool) -> bool:
        if not self._plan.take(BIT_OF[card], home):
            return False
        state = self.game.state
        source = next((i for i, column in enumerate(state.columns) if card in column.up), None)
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

    def _place_for(self, card: Card) -> int:
        columns, heights = self.game.state.columns, self.game.state.foundations
        if card.rank == KING:
            return next(index for index, column in enumerate(columns) if not column.up)
        # Of two twins, cover the one that is further from going home.
        return min(
            (heights[SUIT_INDEX[column.up[-1].suit]], index)
            for index, column in enumerate(columns)
            if column.up and card.fits_on(column.up[-1])
        )[1]

    def _play(self, move: Move) -> None:
        self.game.play(move)
        self.moves.append(move)
