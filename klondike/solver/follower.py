"""From the kernel's plan to a player's moves, each one played through the real engine."""

from __future__ import annotations

from klondike.engine.decide import step
from klondike.events.reducer import fold
from klondike.events.types import Dealt
from klondike.solver.encoding import BIT_OF, CARD_OF, mask_of
from klondike.solver.kernel import bits, masks
from klondike.solver.kernel.plan import Plan
from klondike.values.cards import SUIT_INDEX, Card
from klondike.values.moves import DRAW, HOME, WASTE, Move, Pile, move_between
from klondike.values.state import COLUMNS, Position


class Follower:
    """Carries out a plan, adding the draws and the slides from twin to twin that it leaves out."""

    def __init__(self, position: Position, plan: Plan) -> None:
        self.state = fold([Dealt(None, position)])
        self.moves: list[Move] = []
        self._plan = plan
        # Moves are chosen by masks, as reading them from each state costs as much as playing them.
        #: The face-up cards of each column, of which the lowest is on top.
        self._runs = [mask_of(column.up) for column in position.columns]
        self._look_at_waste()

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
        if self._plan.is_in_stock(bit) and bit != self._waste_top:
            self._play(DRAW)
            self._look_at_waste()
            return True
        if not self._take(bit, home):
            raise AssertionError(f"the solver's plan cannot move {CARD_OF[bit]}")
        return False

    def take(self, card: Card, home: bool) -> bool:
        """Make this move now, unless the rest of the plan would no longer be legal."""
        return self._take(BIT_OF[card], home)

    def _take_from_columns(self) -> bool:
        for column in range(COLUMNS):
            if not (run := self._runs[column]):
                continue
            if self._take(bits.lowest(run), True):
                return True
            base = _highest(run)
            if self._plan.goes_to_column(base) and self._take(base, False):
                return True
        return False

    def _take_from_waste(self) -> bool:
        top = self._waste_top
        return top != 0 and (self._take(top, True) or self._take(top, False))

    def _take(self, bit: int, home: bool) -> bool:
        if not self._plan.take(bit, home):
            return False
        for column in range(COLUMNS):
            if bit & self._runs[column]:
                if home and (on_top := self._runs[column] & bit - 1):
                    self._leave_column(column, _highest(on_top), False)
                self._leave_column(column, bit, home)
                return True
        target = self._put(bit, home)
        if bit == self._waste_top:
            self._play(move_between(WASTE, target))
            self._look_at_waste()
        else:
            self._play(move_between(HOME, target, CARD_OF[bit].suit))
        return True

    def _leave_column(self, column: int, bit: int, home: bool) -> None:
        run = self._runs[column] & (bit | bit - 1)
        self._play(move_between(column, self._put(run, home)))
        self._runs[column] ^= run
        if not self._runs[column] and (up := self.state.columns[column].up):
            self._runs[column] = BIT_OF[up[0]]

    def _put(self, run: int, home: bool) -> Pile:
        """Choose the pile that a run is to go to, and note it there."""
        if home:
            return HOME
        column = self._place_for(_highest(run))
        self._runs[column] |= run
        return column

    def _place_for(self, bit: int) -> int:
        parents = bit << 4 | masks.twins_of(bit << 4)
        place, lowest = -1, 0
        for column in range(COLUMNS):
            top = bits.lowest(self._runs[column])
            if not top and masks.kings_in(bit):
                return column
            if top & parents:
                # Of two twins, cover the one that is further from going home.
                height = self.state.foundations[SUIT_INDEX[CARD_OF[top].suit]]
                if place < 0 or height < lowest:
                    place, lowest = column, height
        assert place >= 0
        return place

    def _look_at_waste(self) -> None:
        waste = self.state.waste
        self._waste_top = BIT_OF[waste[-1]] if waste else 0

    def _play(self, move: Move) -> None:
        self.state = step(self.state, move)
        self.moves.append(move)


def _highest(cards: int) -> int:
    while cards & cards - 1:
        cards &= cards - 1
    return cards
