"""What the solver answers."""

from __future__ import annotations

from typing import Literal, TypeAlias

from attrs import field, frozen

from klondike.solver.work import Budget
from klondike.values.moves import Move
from klondike.values.state import Position, State

Verdict: TypeAlias = Literal["winnable", "unwinnable", "unknown"]


@frozen
class Solution:
    """A verdict, a line, and what the search cost.

    The line is a win, or empty, unless the most cards home were asked for. `length`, `score` and
    `cards_home` are those of a new game that plays it, and `optimal` says that it is proved best.
    """

    verdict: Verdict
    moves: tuple[Move, ...]
    nodes: int
    seconds: float
    # Two solutions that agree above are equal, however they were made.
    length: int = field(default=0, eq=False)
    score: int = field(default=0, eq=False)
    cards_home: int = field(default=0, eq=False)
    optimal: bool = field(default=False, eq=False)


def solution_of(
    verdict: Verdict,
    moves: tuple[Move, ...],
    start: Position,
    end: State,
    budget: Budget,
    *,
    optimal: bool = False,
) -> Solution:
    """`moves` lead from `start` to `end`, with no collect among them."""
    length = len(moves) - (end.recycles - start.recycles)
    figures = length, end.score, end.cards_home
    return Solution(verdict, moves, budget.nodes, budget.seconds, *figures, optimal)
