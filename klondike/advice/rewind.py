"""How many moves to undo when a game that is followed from another program has gone wrong."""

from __future__ import annotations

from bisect import bisect_left
from functools import cache
from typing import Final

from klondike.advice.estimator import Estimator, expert_effort
from klondike.engine.following import FollowedGame
from klondike.errors import IllegalMoveError
from klondike.policies.expert import DEFAULT_EFFORT
from klondike.solver import finish
from klondike.values.state import PartialPosition

#: A position is good if it keeps this share of the chance that the game had at its start.
_GOOD_SHARE_OF_STARTING_CHANCE: Final = 0.75
#: The effort is low because a bisection needs about ten estimates, and rough ones will do.
_EFFORT: Final = expert_effort(max(1, DEFAULT_EFFORT // 5))


def last_good_position(game: FollowedGame) -> int:
    """Return how many moves to keep, to go back to the last position with a good chance.

    Each position is judged with every card that has been seen since. With the same cards known, no
    move can raise the chance, so a bisection finds where it fell. Raise IllegalMoveError if going
    back would not help.
    """

    @cache
    def chance(moves: int) -> float:
        board = PartialPosition(game.state_at(moves), frozenset(game.unknown))
        estimate = finish(Estimator(board, _EFFORT).estimate())
        # A guessed chance means that the search ran out of budget without finding a win.
        return 0 if estimate.basis == "guessed" else estimate.chance

    def is_poor(moves: int) -> bool:
        return chance(moves) < _GOOD_SHARE_OF_STARTING_CHANCE * chance(0)

    last = game.state.moves
    if last == 0:
        raise IllegalMoveError("nothing to undo")
    if chance(0) == 0 and chance(last) == 0:
        raise IllegalMoveError("no position to go back to: no win was found even from the start")
    if not is_poor(last):
        raise IllegalMoveError("nothing to go back for: the chance is about as good as it ever was")
    first_poor = bisect_left(range(last), True, lo=1, key=is_poor)
    return first_poor - 1
