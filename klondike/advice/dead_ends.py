"""Whether a game in progress can still be won, worked out in slices between key presses.

Budgets count nodes, so the answers never depend on the clock.
"""

from __future__ import annotations

from collections.abc import Hashable
from typing import Final, NamedTuple

from klondike.advice.analysis import Analysis
from klondike.advice.lines import LineCache
from klondike.engine.game import Game
from klondike.solver import INTERACTIVE_TUNING, NODES_PER_SECOND, Budget, Search, Verdict, Work
from klondike.values.moves import Move
from klondike.values.state import State

_MAX_NODES: Final = NODES_PER_SECOND * 10
#: The next position after an undecided one is seldom easier, so it gets a tenth of the budget.
_BUDGET_DIVISOR_AFTER_UNKNOWN: Final = 10
#: The cache of lost and undecided positions is emptied when it grows past this size.
_MAX_CACHED_VERDICTS: Final = 10_000


class DeadEndCheck:
    """Keeps the verdict on a game in progress, and finds the losing move once it is lost.

    Call `forget` after each change to the game, and then `work_out` for the new answers.
    """

    def __init__(self, game: Game, cache: VerdictCache) -> None:
        #: The verdict on the present position, or None until it is known.
        self.verdict: Verdict | None = None
        #: Where the game was lost, once it is proved to be.
        self.loss: Analysis | None = None
        self._game = game
        self._cache = cache

    @property
    def losing_move(self) -> int | None:
        """The number of the move that lost the game, 0 for a lost deal, None if none is proved."""
        return None if self.loss is None else self.loss.losing_move

    def forget(self) -> None:
        """Clear the verdict and the losing move after a move or an undo, unless they still hold.

        A lost game stays lost, so both are kept until the player undoes to a point before the
        first position that is proved lost.
        """
        lost_by = None if self.loss is None else self.loss.first_unwinnable
        if lost_by is None or self._game.state.moves < lost_by:
            self.verdict = self.loss = None

    def work_out(self) -> Work[None]:
        """Find the verdict on the present position and, if it is lost, the losing move."""
        if self.verdict is None:
            self.verdict = yield from self._cache.verdict_of(self._game.state)
            if self.verdict == "unwinnable":
                self.loss = Analysis(self._game)
                self.loss.record(self._game.state.moves, self.verdict)
        if self.loss is not None:
            yield from self.loss.find_losing_move(self._cache.decide)


class _PendingSearch(NamedTuple):
    """A search that has been started, kept so that it can go on after a key press."""

    start: State
    search: Search
    budget: Budget


class VerdictCache:
    """Gives verdicts, and searches only when no earlier verdict or winning line settles one."""

    def __init__(self, max_nodes: int = _MAX_NODES) -> None:
        self.lines = LineCache()
        self._max_nodes = max_nodes
        #: This holds the verdicts "unwinnable" and "unknown". The wins are in `lines`.
        self._lost_or_unknown: dict[Hashable, Verdict] = {}
        self._last_winnable: State | None = None
        #: A search that was interrupted, which is kept so that it can be resumed.
        self._pending_search: _PendingSearch | None = None
        #: If the last search was undecided, the next one gets a smaller budget.
        self._last_verdict_was_unknown = False

    def verdict_of(self, state: State) -> Work[Verdict]:
        """Return a state's verdict. If it is "winnable", `lines` then leads from it to the win."""
        # Each search stores a win or a verdict, which the next round of this loop looks up.
        while not self._find_or_adapt_win(state):
            if verdict := self._lost_or_unknown.get(_key_ignoring_draws(state)):
                return verdict
            yield
            yield from self._search_and_store(state)
        self._last_winnable = state
        return "winnable"

    def decide(self, state: State) -> Work[tuple[Verdict, tuple[Move, ...]]]:
        """Return a state's verdict, and the moves that win if there are any."""
        verdict = yield from self.verdict_of(state)
        moves = self.lines.moves_from(state) if verdict == "winnable" else ()
        return verdict, moves

    def _find_or_adapt_win(self, state: State) -> bool:
        """Return whether a win from `state` is known, or can be found without a search.

        It tries the same card moves that win from the last winnable state, and stores any new win.
        """
        if self.lines.wins(state):
            return True
        return self._last_winnable is not None and self.lines.adapt(state, self._last_winnable)

    def _search_and_store(self, state: State) -> Work[None]:
        """Search `state`, and store its winning line or its verdict.

        If the last search was undecided, this one gets a smaller budget, unless `state` is the
        deal.
        """
        key = _key_ignoring_draws(state)
        # An interrupted search is resumed if the player has only drawn cards since it began.
        if self._pending_search is None or _key_ignoring_draws(self._pending_search.start) != key:
            # The old search is dropped first, to free its table before the new one is made.
            self._pending_search = None
            max_nodes = self._max_nodes
            if self._last_verdict_was_unknown and state.moves > 0:
                max_nodes //= _BUDGET_DIVISOR_AFTER_UNKNOWN
            search = Search(state.position, INTERACTIVE_TUNING)
            self._pending_search = _PendingSearch(state, search, Budget(max_nodes))
        start, search, budget = self._pending_search
        solution = yield from search.decide(budget)
        self._pending_search = None
        self._last_verdict_was_unknown = solution.verdict == "unknown"
        if solution.verdict == "winnable":
            self.lines.add(start, solution.moves)
            self._last_winnable = start
            return
        if len(self._lost_or_unknown) > _MAX_CACHED_VERDICTS:
            self._lost_or_unknown.clear()
        self._lost_or_unknown[key] = solution.verdict


def _key_ignoring_draws(state: State) -> Hashable:
    """Return a key that is equal for positions that draws alone turn into each other.

    Those positions have the same verdict, so one search serves them all.
    """
    if state.recycles_left is not None:
        # With limited passes, drawing never comes back to an earlier position.
        return state.position
    drawn = len(state.waste)
    recurs_each_pass = drawn % state.draw == 0 or not state.stock
    # How far the stock is drawn matters only if the next pass would not come back to this point.
    cursor = 0 if recurs_each_pass else drawn
    return state.rules, state.columns, state.foundations, state.waste + state.stock, cursor
