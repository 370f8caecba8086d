"""The solver's answer: a verdict, a line of play and its figures."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Literal, TypeAlias

from attrs import field, frozen

from klondike.solver.work import Budget
from klondike.values.moves import Move
from klondike.values.state import Position, State

Verdict: TypeAlias = Literal["winnable", "unwinnable", "unknown"]


@frozen
class Solution:
    """A verdict, a line of play, and what the search cost."""

    verdict: Verdict
    #: The line, which is a win or is empty, unless the most cards home were asked for.
    moves: tuple[Move, ...]
    #: The positions searched, and the time that this took.
    nodes: int
    seconds: float
    #: The number of moves in the line, not counting turns of the waste.
    length: int
    #: The score and the number of cards home at the end of the line.
    score: int
    cards_home: int
    #: Whether the line is proved to be the best.
    optimal: bool
    #: The verdict after each legal move, if that was asked for.
    each_move: Mapping[Move, Verdict] | None = field(default=None, hash=False)


def points_scored_before(start: Position) -> int:
    """Return the points that a game had scored on reaching `start`.

    Only a State has a score, so the result is 0 for a bare Position.
    """
    return start.score - start.rules.points.start if isinstance(start, State) else 0


def solution_of(
    verdict: Verdict,
    moves: tuple[Move, ...],
    start: Position,
    end: State,
    budget: Budget,
    *,
    points: int,
    optimal: bool = False,
) -> Solution:
    """Return the solution for `moves`, which lead from `start` to `end`.

    The moves must not include the collect move "a", which would make the length wrong. The score of
    `end` must count from a new game at `start`. The solution's score adds `points`, which were
    scored before `start`.
    """
    length = len(moves) - (end.recycles - start.recycles)
    score = end.score + points
    return Solution(
        verdict, moves, budget.nodes, budget.seconds, length, score, end.cards_home, optimal
    )
