"""Whether a game in progress can still be won, worked out a slice at a time.

Work is a generator that yields every few milliseconds, so a caller can attend to keys in between,
or drop it when the position changes. Budgets count nodes, so the answers never depend on the clock.
"""

from __future__ import annotations

from collections.abc import Generator, Hashable
from typing import Final, NamedTuple, TypeAlias, TypeVar

from klondike.advice.lines import WinningLines
from klondike.engine.game import Game
from klondike.solver import NODES_PER_SECOND, Search, Verdict
from klondike.values.state import State

_Result = TypeVar("_Result")
Work: TypeAlias = Generator[None, None, _Result]

_SLICE: Final = max(1, NODES_PER_SECOND // 1000)
_BUDGET: Final = NODES_PER_SECOND * 10
#: The next position after an undecided one is seldom easier, so it gets a tenth of the budget.
_RETRY_SHARE: Final = 10
#: Growing a table any larger would hold up a key.
SEARCH_BYTES: Final = 32 * 2**20
_MOST_VERDICTS: Final = 10_000


class _Attempt(NamedTuple):
    start: State
    search: Search


class Oracle:
    """Gives verdicts, and searches only when nothing that it has learned settles the question."""

    def __init__(self, max_nodes: int = _BUDGET) -> None:
        self.lines = WinningLines()
        self._max_nodes = max_nodes
        self._no_win: dict[Hashable, Verdict] = {}
        self._last_winnable: State | None = None
        self._attempt: _Attempt | None = None
        self._baffled = False

    def judge(self, state: State) -> Work[Verdict]:
        """After "winnable", `lines` leads from `state` to the win."""
        while not self._recall_win(state):
            if verdict := self._no_win.get(_essence(state)):
                return verdict
            yield
            yield from self._search(state)
        self._last_winnable = state
        return "winnable"

    def _recall_win(self, state: State) -> bool:
        guide = self._last_winnable
        return state in self.lines or (guide is not None and self.lines.adapt(state, guide))

    def _search(self, state: State) -> Work[None]:
        # A search that was dropped is taken up again if it answers the same question.
        if self._attempt is None or _essence(self._attempt.start) != _essence(state):
            self._attempt = None  # frees the old table before the new one is made
            self._attempt = _Attempt(state, Search(state.position, max_bytes=SEARCH_BYTES))
        start, search = self._attempt
        budget = self._max_nodes
        if self._baffled and start.moves:
            budget //= _RETRY_SHARE
        while (solution := search.run(min(_SLICE, budget))) is None and search.nodes < budget:
            yield
        self._attempt, self._baffled = None, solution is None
        if solution and solution.verdict == "winnable":
            self.lines.learn(start, solution.moves)
            self._last_winnable = start
            return
        if len(self._no_win) > _MOST_VERDICTS:
            self._no_win.clear()
        self._no_win[_essence(state)] = solution.verdict if solution else "unknown"


class Outlook:
    """Follows one game. Call `forget` after each change to it, and `work_out` for the answers.

    `verdict` is None until it is known for the present position. `losing_move` is the number of
    the first move after which the game is proved lost: 0 for a deal that was lost from the start.
    """

    def __init__(self, game: Game, oracle: Oracle) -> None:
        self.verdict: Verdict | None = None
        self.losing_move: int | None = None
        self._game = game
        self._oracle = oracle
        self._lost_by: int | None = None

    def forget(self) -> None:
        """Drop what no longer holds. A lost game stays lost until the loss is taken back."""
        if self._lost_by is None or self._game.state.moves < self._lost_by:
            self.verdict = self.losing_move = self._lost_by = None

    def work_out(self) -> Work[None]:
        if self.verdict is None:
            self.verdict = yield from self._oracle.judge(self._game.state)
        if self.verdict == "unwinnable" and self.losing_move is None:
            yield from self._find_losing_move()

    def _find_losing_move(self) -> Work[None]:
        if self._lost_by is None:
            self._lost_by = self._game.state.moves
        not_lost = -1
        # Nearly always it was the last move. If not, the deal is the next suspect.
        suspects = [0, self._lost_by - 1]
        while self._lost_by - not_lost > 1:
            moves = suspects.pop() if suspects else (not_lost + self._lost_by) // 2
            if (yield from self._oracle.judge(self._game.state_at(moves))) == "unwinnable":
                self._lost_by = moves
            else:
                not_lost = moves
        self.losing_move = self._lost_by


def finish(work: Work[_Result]) -> _Result:
    """Do all of some work at once."""
    while True:
        try:
            next(work)
        except StopIteration as done:
            result: _Result = done.value
            return result


def _essence(state: State) -> Hashable:
    """Equal for positions that draws alone turn into each other, and so share a verdict."""
    drawn = len(state.waste)
    back_every_pass = drawn % state.draw == 0 or not state.stock
    cursor = 0 if back_every_pass else drawn
    return state.draw, state.columns, state.foundations, state.waste + state.stock, cursor
