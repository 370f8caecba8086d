"""The chance of winning after each move of a game, and how much of it each move gave up.

Each position is judged by what the player had seen at the time. Nothing here depends on where the
unseen cards lie, or on any later move.
"""

from __future__ import annotations

from typing import Final, NamedTuple

from klondike.advice.estimator import (
    Cost,
    Effort,
    Estimate,
    Estimator,
    cost_between,
    rounded,
    sliced_effort,
)
from klondike.advice.knowledge import Knowledge
from klondike.advice.lines import single_moves
from klondike.advice.memo import Memo
from klondike.engine.game import Game
from klondike.events.log import move_of
from klondike.solver import COMPILED, Work, is_reversible
from klondike.values.moves import Move
from klondike.values.state import PartialPosition

# Every position gets a quick estimate. A move that seems to be a mistake also gets a thorough one.
if COMPILED:
    _QUICK_EFFORT = sliced_effort(breadth=400, nodes=60_000, rollouts=240, samples=400, seed=0)
    _THOROUGH_EFFORT = sliced_effort(
        breadth=2500, nodes=300_000, rollouts=2000, samples=1000, seed=1
    )
else:
    _QUICK_EFFORT = sliced_effort(breadth=10, nodes=500, rollouts=6, samples=12, seed=0)
    _THOROUGH_EFFORT = sliced_effort(breadth=25, nodes=3000, rollouts=24, samples=48, seed=1)

_NO_COST: Final = Cost(chance_lost=0, standard_error=0, best_moves=())


class _Estimated(NamedTuple):
    """An estimate, and the number of the position that it was made for."""

    position: int
    estimate: Estimate


class Chances:
    """Estimates the positions and the moves of one game. Position N follows move N.

    With `for_money`, each chance is the share of the cards that are expected to get home.
    """

    def __init__(
        self, game: Game, knowledge: Knowledge, memo: Memo, *, for_money: bool = False
    ) -> None:
        self._game = game
        self._knowledge = knowledge
        self._memo = memo
        self._for_money = for_money
        self._estimates: dict[int, _Estimated] = {}

    def chance_at(self, number: int) -> Work[float]:
        """Return the chance of winning after `number` moves."""
        return (yield from self._estimate_at(number)).estimate.chance

    def quick_cost(self, number: int) -> Work[Cost]:
        """Return a quick figure for the chance that move `number` gave up. It may be negative."""
        before, after = self._knowledge.board_at(number - 1), self._knowledge.board_at(number)
        if is_reversible(before.position, after.position):
            return _NO_COST
        start, best = yield from self._estimate_at(number - 1)
        if before.unknown == after.unknown:
            taken = (yield from self._estimate_at(number)).estimate
        elif best.moves and self._is_line_played(best.moves, start, number):
            return _NO_COST
        else:
            # The move revealed a card, and the player is not to blame for which card it was.
            taken = yield from self._quick_estimate(before, self._single_moves(number))
        if not before.unknown and "guessed" in (best.basis, taken.basis):
            # Every card is known, but the quick search could not tell whether the move loses.
            return _NO_COST
        # The best line is left out, since it may start from an earlier position.
        return cost_between(best, taken)._replace(best_moves=())

    def thorough_cost(self, number: int) -> Work[Cost]:
        """Return a closer figure for what move `number` gave up, from new samples."""
        board, moves = self._knowledge.board_at(number - 1), self._single_moves(number)
        return self._memo.call(_cost_of, board, moves, _THOROUGH_EFFORT, self._for_money)

    def best_moves(self, number: int) -> Work[tuple[Move, ...]]:
        """Return the line that a quick estimate prefers to move `number`."""
        board, moves = self._knowledge.board_at(number - 1), self._single_moves(number)
        cost = yield from self._memo.call(_cost_of, board, moves, _QUICK_EFFORT, self._for_money)
        return cost.best_moves

    def _estimate_at(self, number: int) -> Work[_Estimated]:
        """Return the estimate for the position after `number` moves.

        A reversible move that reveals no card cannot change the chance. So this goes back over
        any such moves, and uses the estimate of the position before them.
        """
        first, board = number, self._knowledge.board_at(number)
        while first not in self._estimates:
            yield
            if first > 0:
                earlier = self._knowledge.board_at(first - 1)
                is_nothing_revealed = earlier.unknown == board.unknown
                if is_nothing_revealed and is_reversible(earlier.position, board.position):
                    first, board = first - 1, earlier
                    continue
            self._estimates[first] = _Estimated(first, (yield from self._quick_estimate(board)))
        return self._estimates.setdefault(number, self._estimates[first])

    def _quick_estimate(
        self, board: PartialPosition, after: tuple[Move, ...] = ()
    ) -> Work[Estimate]:
        return self._memo.call(_rounded_estimate, board, after, self._for_money)

    def _is_line_played(self, line: tuple[Move, ...], start: int, end: int) -> bool:
        """Return whether `line` is what the game played from position `start` to position `end`."""
        if len(line) != end - start:
            return False
        numbers = range(start + 1, end + 1)
        return line == tuple(move_of(self._game.events_of(number)[0]) for number in numbers)

    def _single_moves(self, number: int) -> tuple[Move, ...]:
        """Return move `number` in the form that an Estimator takes."""
        return single_moves(self._game.events_of(number))


def _rounded_estimate(
    board: PartialPosition, after: tuple[Move, ...], for_money: bool
) -> Work[Estimate]:
    """Return a quick, rounded estimate of the chance on `board`, or `after` some moves from it."""
    estimate = yield from Estimator(board, _QUICK_EFFORT, for_money=for_money).estimate(after)
    # A share of the cards is not rounded here, since that would put a sure balance out by cents.
    return estimate if for_money else estimate._replace(chance=rounded(estimate.chance))


def _cost_of(
    board: PartialPosition, moves: tuple[Move, ...], effort: Effort, for_money: bool
) -> Work[Cost]:
    return Estimator(board, effort, for_money=for_money).cost_of(moves)
