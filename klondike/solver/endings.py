"""How to finish a game that has nothing left to show: with a win, or with what can be had."""

from __future__ import annotations

from attrs import evolve

from klondike.engine.game import replayed
from klondike.solver.best import best_line
from klondike.solver.search import BETWEEN_KEYS
from klondike.solver.solution import Solution
from klondike.solver.work import Budget, finish
from klondike.values.state import Position


def ending(position: Position, max_nodes: int) -> Solution:
    """A short win, or else the line that gets most cards home, as far as that pays."""
    solution = finish(best_line(position, "home", Budget(max_nodes), BETWEEN_KEYS))
    if solution.verdict == "winnable":
        return solution
    game = replayed(position, solution.moves)
    best = max(range(len(solution.moves) + 1), key=lambda moves: game.state_at(moves).score)
    return evolve(solution, moves=solution.moves[:best])
