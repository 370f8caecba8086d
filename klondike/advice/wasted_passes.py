"""Finding the passes through the stock in which a player only drew, and paid points for it."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby

from klondike.advice.par import CostlyMove
from klondike.engine.game import Game, played_step, steps_of
from klondike.values.moves import DRAW
from klondike.values.state import State


def wasted_passes(game: Game) -> Iterator[CostlyMove]:
    """Yield each run of wasted passes that cost points. A first look at the stock is not wasted."""
    start = game.state_at(0)
    before = start
    for is_draw, steps in groupby(steps_of(start, game.moves), lambda step: step.move is DRAW):
        states = [before, *(step.after for step in steps)]
        before = states[-1]
        if is_draw:
            seen = [state for state in states if state.recycles > start.recycles or not state.stock]
            if circle := _circle_in(seen):
                yield _as_costly_move(game, *circle)


def _circle_in(states: list[State]) -> tuple[State, State] | None:
    """Return the first state that comes up again with fewer points, and its last return."""
    # Only draws lie between the states, so the size of the waste tells them apart.
    last_by_waste_size = {len(state.waste): state for state in states}
    for first in states:
        last = last_by_waste_size[len(first.waste)]
        if last.score < first.score:
            return first, last
    return None


def _as_costly_move(game: Game, first: State, last: State) -> CostlyMove:
    """Describe the draws from state `first` to state `last`, which has the same cards."""
    passes, draws = last.recycles - first.recycles, last.moves - first.moves
    # It would have been better to play at once whatever the player went on to play.
    goes_on = last.moves < game.state.moves
    next_moves = [played_step(game, last.moves + 1).move] if goes_on else []
    return CostlyMove(
        first.moves + 1,
        better_line=list(steps_of(first, next_moves)),
        extra_length=draws - passes,
        points_lost=first.score - last.score,
        passes=passes,
        draws=draws,
    )
