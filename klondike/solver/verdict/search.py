"""The search for a verdict: when it restarts, and which relaxations it uses."""

from __future__ import annotations

from math import ceil
from time import perf_counter
from typing import Final, NamedTuple

from attrs import frozen

from klondike.solver.board.encoding import encode, is_limited, mask_of
from klondike.solver.board.plan import Executor, Plan
from klondike.solver.board.position import Layout, Node
from klondike.solver.solution import Solution, Verdict, points_scored_before, solution_of
from klondike.solver.verdict.dfs import DepthFirstSearch, Relaxation
from klondike.solver.verdict.ordering import Guide
from klondike.solver.verdict.relaxations import Cascade, FreeFoundations, StockPrefix
from klondike.solver.work import Budget, Work
from klondike.values.cards import DECK, Card
from klondike.values.state import Position

_ALL_HOME: Final = len(DECK)

#: The interval between restarts grows by the number of nodes searched so far, divided by this.
_RESTART_INTERVAL_DIVISOR: Final = 32

#: The three stock prefixes are added once the nodes reach these multiples of `prefixes_after`.
_STOCK_PREFIX_DELAYS: Final = (1, 3, 50)
#: The number of stock cards that keep their order in each prefix. It is rounded up to whole draws.
_STOCK_PREFIX_LENGTHS: Final = (1, 12, 18)


@frozen(kw_only=True)
class Tuning:
    """The search's parameters. None of them can change a verdict."""

    #: The memory limit of the transposition tables, which replace entries to stay within it.
    max_bytes: int = 1 << 29
    #: The memory limit of the beam search, which cannot replace entries and so stops when full.
    beam_bytes: int = 1600 << 20
    #: The nodes before the first restart, which turns on the relaxations. Most wins come sooner.
    first_restart: int = 200
    restart_interval: int = 1000
    #: The stock-prefix relaxations cost more than they save in a search shorter than this.
    prefixes_after: int = 2000
    #: Tests set this to use stock prefixes of other lengths than the usual ones.
    prefixes: tuple[int, ...] | None = None
    #: Tests set this to False to turn off all pruning, except of boards that have lost before.
    prune: bool = True


USUAL_TUNING: Final = Tuning()
#: This is for searching between key presses. Rehashing a larger table would delay the response.
INTERACTIVE_TUNING: Final = Tuning(max_bytes=32 << 20, beam_bytes=32 << 20)


class Goal(NamedTuple):
    """What one line is to bring about, in place of a win."""

    #: Dealt cards that leave their places, and stock cards that are played.
    moved: frozenset[Card] = frozenset()
    home: frozenset[Card] = frozenset()
    #: A stock card that comes to the top of the waste. A goal that has one asks for nothing else.
    drawn: frozenset[Card] = frozenset()

    def is_within(self, other: Goal) -> bool:
        """Return whether `other` asks for everything that this goal asks for."""
        return self.moved <= other.moved and self.home <= other.home and self.drawn <= other.drawn


class Search:
    """A depth-first search for a line that wins, or that reaches a smaller goal.

    `goal` is a `Goal` or a number of cards home. `pulls` limits the cards taken back from home.

    Run times are heavy-tailed, since an early mistake can hide a win behind millions of lost
    positions. So it restarts often, with a randomized move order, and keeps the proved losses.
    """

    def __init__(
        self,
        position: Position,
        tuning: Tuning = USUAL_TUNING,
        *,
        goal: Goal | int = _ALL_HOME,
        pulls: int | None = None,
    ) -> None:
        self._position = position
        self._tuning = tuning
        self._layout, self._root = encode(position)
        if isinstance(goal, Goal):
            self._layout.goal = 0
            self._layout.to_move = mask_of(goal.moved)
            self._layout.to_home = mask_of(goal.home)
            self._layout.to_draw = mask_of(goal.drawn)
        else:
            self._layout.goal = goal
        if pulls is not None:
            self._root.pulls = pulls
        self._dfs = DepthFirstSearch(self._layout, tuning.max_bytes // 4, tuning.prune)
        self._dfs.start(self._root, 0)
        self._nodes_at_next_restart = tuning.first_restart
        self.restarts = 0
        self.hierarchy: Hierarchy | None = None

    @property
    def nodes(self) -> int:
        """Return how many nodes have been searched."""
        return self._dfs.nodes

    @property
    def win(self) -> Node | None:
        """Return the last position of the winning line, once one is found."""
        return self._dfs.win

    def decide(self, budget: Budget, most: int | None = None) -> Work[Solution]:
        """Search within `budget`, and return the verdict with the winning line if there is one.

        `most` limits the nodes for this call. If the work is dropped or runs out of budget, another
        call goes on from where it stopped.
        """
        is_over = yield from budget.spend_on(self, most)
        began, win = perf_counter(), self._dfs.win
        plan = Plan(self._layout, win or self._root)
        executor = Executor(self._position, plan)
        verdict: Verdict = "unwinnable" if is_over else "unknown"
        if win is not None:
            plan.finish(win)
            executor.play_eagerly()
            assert executor.state.cards_home >= self._layout.goal
            verdict = "winnable"
        budget.seconds += perf_counter() - began
        moves, points = tuple(executor.moves), points_scored_before(self._position)
        return solution_of(verdict, moves, self._position, executor.state, budget, points=points)

    def run(self, budget: int) -> bool:
        """Search about `budget` more nodes, and return whether the search is over."""
        limit = self.nodes + budget
        while self.nodes < limit:
            if self._dfs.run(min(limit, self._nodes_at_next_restart) - self.nodes):
                return True
            if self.nodes >= self._nodes_at_next_restart:
                self._restart()
        return False

    def _restart(self) -> None:
        """Start again from the root in a new move order, and add any relaxations that are due."""
        tuning = self._tuning
        self.restarts += 1
        self._nodes_at_next_restart = (
            self.nodes + tuning.restart_interval + self.nodes // _RESTART_INTERVAL_DIVISOR
        )
        # The count of restarts seeds the random move order, here and in the relaxations below.
        self._dfs.start(self._root, self.restarts)
        if not tuning.prune:
            return
        if self.hierarchy is None:
            # Most wins come before the first restart, so the costlier pruning is set up only now.
            self.hierarchy = Hierarchy(self._position, self._layout, tuning.max_bytes * 3 // 4)
            self._dfs.subsume(tuning.max_bytes // 4)
        hierarchy = self.hierarchy
        lengths = _growing_prefixes(self._position) if tuning.prefixes is None else tuning.prefixes
        # Every level but the first is a stock prefix: an easier game in which only the first few
        # stock cards keep their order. Longer prefixes are added as the search goes on.
        prefixes_in_use = len(hierarchy.levels) - 1
        for level in range(prefixes_in_use, len(lengths)):
            if self.nodes >= tuning.prefixes_after * _STOCK_PREFIX_DELAYS[level]:
                hierarchy.add_prefix(lengths[level])
        for relaxation in hierarchy.levels:
            relaxation.noise = self.restarts
        self._dfs.prune_by(hierarchy.top, hierarchy.guide, is_relaxed=False)


def prefixes_for(position: Position) -> tuple[int, ...]:
    """Return the lengths of the stock prefixes that a short search should prune with.

    A stock prefix of length n is an easier game in which only the first n stock cards keep their
    order. The result is (0,), for the game in which any stock card may be played at any time. It is
    empty if the real game is that easy already.
    """
    is_already_as_easy = (
        position.draw == 1 and position.rules.pull_back and not is_limited(position)
    )
    return () if is_already_as_easy else (0,)


def _growing_prefixes(position: Position) -> tuple[int, ...]:
    """Return how many stock cards keep their order in each relaxation of a long search.

    Each length is rounded up to whole draws. The shortest comes first, and is added first.
    """
    draw, cards = position.draw, len(position.stock) + len(position.waste)
    if draw == 1 or draw >= cards or is_limited(position):
        return prefixes_for(position)
    lengths = {ceil(length / draw) * draw for length in _STOCK_PREFIX_LENGTHS}
    return tuple(sorted(length for length in lengths if length < cards))


class Hierarchy:
    """The easier games, called relaxations, whose losses prune a search.

    `levels` lists them from the easiest. Each is itself pruned by those before it.
    """

    def __init__(self, position: Position, layout: Layout, max_bytes: int) -> None:
        self._position = position
        self._goal_fields = layout.goal, layout.to_move, layout.to_home, layout.to_draw
        self._max_bytes_per_level = max_bytes // (1 + len(_STOCK_PREFIX_DELAYS))
        self.levels: list[Relaxation] = [FreeFoundations(layout, self._max_bytes_per_level)]
        self.guide = Guide()
        #: The check that prunes the real search. It tries the easiest level, and then the hardest.
        self.top = Cascade(self.levels[:1])

    def add_prefix(self, length: int) -> None:
        """Add a relaxation in which only the first `length` stock cards keep their order."""
        layout, _ = encode(self._position, length)
        layout.goal, layout.to_move, layout.to_home, layout.to_draw = self._goal_fields
        self.levels.append(StockPrefix(layout, self._max_bytes_per_level, self.top, self.guide))
        self.top = Cascade([self.levels[0], self.levels[-1]])
