"""Searches and their results."""

from __future__ import annotations

from time import perf_counter
from typing import Final, Literal, TypeAlias, Unpack

from attrs import frozen

from klondike.solver.follower import Follower
from klondike.solver.kernel import traversal
from klondike.solver.kernel.board import Node
from klondike.solver.kernel.plan import Plan
from klondike.solver.ladder import Ladder
from klondike.values import seeds
from klondike.values.checks import checked
from klondike.values.moves import Move
from klondike.values.rules import RuleKeywords, rules_from
from klondike.values.state import Position

Verdict: TypeAlias = Literal["winnable", "unwinnable", "unknown"]

COMPILED: Final = not traversal.__file__.endswith(".py")
#: A rough rate, for turning a wish about time into a budget that is the same on every run.
NODES_PER_SECOND: Final = 1_500_000 if COMPILED else 20_000
DEFAULT_MAX_NODES: Final = 120 * NODES_PER_SECOND
DEFAULT_MAX_BYTES: Final = 1 << 30
# Ctrl-C and the clock are noticed between slices.
_SLICE_NODES: Final = NODES_PER_SECOND // 100


@frozen
class Solution:
    """A verdict, the moves that win if it is "winnable", and what the search cost."""

    verdict: Verdict
    moves: tuple[Move, ...]
    nodes: int
    seconds: float


class Search:
    """A search that runs a slice at a time, so that a front end stays responsive without threads.

    Its tables stay within `max_bytes` by forgetting. `prune=False` is for testing the pruning.
    """

    def __init__(
        self, position: Position, *, max_bytes: int = DEFAULT_MAX_BYTES, prune: bool = True
    ) -> None:
        self._position = position
        self._ladder = Ladder(position, max_bytes, prune)
        self.seconds = 0.0

    @property
    def nodes(self) -> int:
        return self._ladder.nodes

    def run(self, nodes: int) -> Solution | None:
        """Search about so many more nodes. None means that there is more to search."""
        start = perf_counter()
        finished = self._ladder.run(nodes)
        win = self._ladder.win
        moves = () if win is None else self._play_out(win)
        self.seconds += perf_counter() - start
        if not finished:
            return None
        verdict: Verdict = "unwinnable" if win is None else "winnable"
        return Solution(verdict, moves, self.nodes, self.seconds)

    def _play_out(self, win: Node) -> tuple[Move, ...]:
        plan = Plan(self._ladder.real.layout, win)
        plan.finish(win)
        follower = Follower(self._position, plan)
        follower.follow_eagerly()
        return tuple(follower.moves)


def solve(
    deal: int | Position,
    *,
    draw: int | None = None,
    max_nodes: int | None = None,
    timeout: float | None = None,
    **rules: Unpack[RuleKeywords],
) -> Solution:
    """Decide a seed, position or state, seeing every card.

    Any rule that is given replaces a position's own. The verdict is "unknown" once
    `max_nodes` are searched or `timeout` seconds have passed.
    """
    changes = {**rules} if draw is None else {"draw": draw, **rules}
    if isinstance(deal, Position):
        position = checked(deal, changes)
    else:
        position = seeds.deal(deal, rules_from(changes))
    budget = DEFAULT_MAX_NODES if max_nodes is None else max_nodes
    search = Search(position)
    while search.nodes < budget and (timeout is None or search.seconds < timeout):
        if solution := search.run(min(_SLICE_NODES, budget - search.nodes)):
            return solution
    return Solution("unknown", (), search.nodes, search.seconds)
