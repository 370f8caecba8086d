"""The search for a verdict."""

from __future__ import annotations

from time import perf_counter
from typing import Final

from attrs import frozen

from klondike.solver.encoding import encode
from klondike.solver.follower import Follower
from klondike.solver.kernel.board import Node
from klondike.solver.kernel.plan import Plan
from klondike.solver.kernel.traversal import Traversal
from klondike.solver.ladder import Ladder, rungs_for
from klondike.solver.solution import Solution, Verdict, solution_of
from klondike.solver.work import Budget, Work
from klondike.values.cards import DECK
from klondike.values.state import Position

#: Each turn between restarts is longer by this share of all that has been spent.
_TURN_SHARE: Final = 32


@frozen(kw_only=True)
class Tuning:
    """How a search goes about its work. None of it can change a verdict."""

    #: The tables stay within this by forgetting.
    max_bytes: int = 1 << 29
    #: A search for a shorter line cannot forget, and so stops at this.
    beam_bytes: int = 1600 << 20
    #: Most positions are won within this many nodes, sooner than an easier game could help.
    first_turn: int = 200
    turn: int = 500
    #: Rungs cost more than they save in a search shorter than this.
    rungs_after: int = 15_000
    #: In place of the usual ones.
    rungs: tuple[int, ...] | None = None
    #: False, for testing, also does without the easier games.
    prune: bool = True


USUAL: Final = Tuning()
#: For searching between keys: growing a table any larger would hold one up.
BETWEEN_KEYS: Final = Tuning(max_bytes=32 << 20, beam_bytes=32 << 20)


class Search:
    """Looks for a line that gets `goal` cards home, with at most `pulls` brought back.

    An early mistake can hide a win behind millions of lost positions, so it often begins again
    with the steps in another order. Proved losses are kept, so that costs little.
    """

    def __init__(
        self,
        position: Position,
        tuning: Tuning = USUAL,
        *,
        goal: int = len(DECK),
        pulls: int | None = None,
    ) -> None:
        self._position = position
        self._tuning = tuning
        self._layout, self._root = encode(position)
        self._layout.goal = goal
        if pulls is not None:
            self._root.pulls = pulls
        self._traversal = Traversal(self._layout, tuning.max_bytes // 4, tuning.prune)
        self._traversal.start(self._root, 0)
        self._restart_at = tuning.first_turn
        self.restarts = 0
        self.ladder: Ladder | None = None

    @property
    def nodes(self) -> int:
        return self._traversal.nodes

    @property
    def win(self) -> Node | None:
        """The last position of the winning line, once one is found."""
        return self._traversal.win

    def decide(self, budget: Budget, most: int | None = None) -> Work[Solution]:
        """Work that is dropped, or runs out of budget, can be taken up again."""
        over = yield from budget.spend_on(self, most)
        began, win = perf_counter(), self._traversal.win
        plan = Plan(self._layout, win or self._root)
        follower = Follower(self._position, plan)
        verdict: Verdict = "unwinnable" if over else "unknown"
        if win is not None:
            plan.finish(win)
            follower.follow_eagerly()
            assert follower.state.cards_home >= self._layout.goal
            verdict = "winnable"
        budget.seconds += perf_counter() - began
        return solution_of(verdict, tuple(follower.moves), self._position, follower.state, budget)

    def run(self, budget: int) -> bool:
        limit = self.nodes + budget
        while self.nodes < limit:
            if self._traversal.run(min(limit, self._restart_at) - self.nodes):
                return True
            if self.nodes >= self._restart_at:
                self._restart()
        return False

    def _restart(self) -> None:
        tuning = self._tuning
        self.restarts += 1
        self._restart_at = self.nodes + tuning.turn + self.nodes // _TURN_SHARE
        self._traversal.start(self._root, self.restarts)
        if not tuning.prune:
            return
        if self.ladder is None:
            self.ladder = Ladder(self._position, self._layout, tuning.max_bytes * 3 // 4)
        if len(self.ladder.games) == 1 and self.nodes >= tuning.rungs_after:
            for ordered in rungs_for(self._position) if tuning.rungs is None else tuning.rungs:
                self.ladder.add_rung(ordered)
        self._traversal.judge = self.ladder.top
