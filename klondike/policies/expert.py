"""The strongest fair player.

It compares moves by playing on from guesses at the unseen cards, and solves endgames exactly.
"""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from random import Random
from typing import Final

from klondike.engine.decide import step
from klondike.engine.view import View, view_of
from klondike.solver import COMPILED, ENDING_NODES, MOST_UNKNOWN, Decision, ExactPlay, ending
from klondike.values.moves import Move
from klondike.values.state import PartialPosition, State

DEFAULT_EFFORT: Final = 2500 if COMPILED else 25
#: The chance of winning that the expert gives up to save a draw.
DRAW_PRICE: Final = 0.0002


class Expert:
    """A policy for one game, which plans a few moves at a time."""

    def __init__(
        self, effort: int = DEFAULT_EFFORT, *, draw_price: float = DRAW_PRICE, patient: bool = True
    ) -> None:
        """Set how long it thinks, and how it treats the stock.

        `draw_price` is the chance of winning that it gives up to save one draw. If `patient`, it
        looks through the stock before it plays, whenever that costs nothing.
        """
        self._effort = effort
        self._draw_price = draw_price
        self._patient = patient
        #: The move to play on each board that the present plan passes through.
        self._plan: dict[Hashable, Move] = {}

    def __call__(self, view: View, rng: Random) -> Move | None:
        """Return the planned move for this board, or None to resign.

        A new plan is made first if the present one does not pass through this board.
        """
        if _visible_board(view) not in self._plan:
            sample = view.sample(rng)
            self._plan = _plan_of(sample, self._best_line(sample, view, rng))
        return self._plan.get(_visible_board(view))

    def _best_line(self, sample: State, view: View, rng: Random) -> Sequence[Move]:
        """Return the moves to play next.

        If few cards are unseen, the moves come from an exact search. Otherwise each candidate is
        judged by playing on from guesses at those cards. `sample` is a state that matches `view`,
        with the unseen cards placed at random.
        """
        unseen = view.unseen
        # A single unseen card is as good as known, since there is only one place for it.
        if 1 < len(unseen) <= MOST_UNKNOWN:
            board = PartialPosition.of(sample, unseen)
            line = ExactPlay(board, self._effort, self._draw_price).line()
            if line:
                return line.moves
        if len(unseen) > 1:
            decision = Decision(
                sample,
                unseen,
                effort=self._effort,
                seed=rng.getrandbits(62),
                draw_price=self._draw_price,
                patient=self._patient,
            )
            candidates = decision.ranked()
            if candidates:
                return decision.thrifty_moves_of(candidates[0])
        # Every card is known, or no move can reveal a card. So play the game to its best finish.
        return ending(sample, ENDING_NODES).moves


def _visible_board(view: View) -> Hashable:
    """Return the parts of a view that tell one position of a plan from another."""
    return view.columns, view.stock, view.waste, view.foundations, view.recycles_left


def _plan_of(state: State, moves: Sequence[Move]) -> dict[Hashable, Move]:
    """Play `moves` from `state`, and return a map from each visible board to its move."""
    plan: dict[Hashable, Move] = {}
    for move in moves:
        plan[_visible_board(view_of(state))] = move
        state = step(state, move)
    return plan
