"""How to finish a game that has nothing left to show: with a win, or with what can be had."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from attrs import evolve

from klondike.engine.game import Game
from klondike.solver.search import BETWEEN_KEYS, Search
from klondike.solver.solution import Solution
from klondike.solver.work import NODES_PER_SECOND, Budget, finish
from klondike.values.cards import DECK
from klondike.values.moves import Move
from klondike.values.state import Position

_NODES: Final = NODES_PER_SECOND // 3


def ending(position: Position) -> Solution:
    """The solver's answer, in which a game that is not won has the moves that score most."""
    solution = finish(Search(position, BETWEEN_KEYS).decide(Budget(_NODES)))
    if solution.verdict == "winnable":
        return solution
    return evolve(solution, moves=salvage(position))


def salvage(position: Position) -> tuple[Move, ...]:
    """Moves that get more cards home, as far as that pays."""
    budget = Budget(_NODES // 3)
    lines: list[tuple[int, Sequence[Move]]] = [(0, ())]
    goal = position.cards_home + 1
    while goal < len(DECK):
        solution = finish(Search(position, BETWEEN_KEYS, goal=goal).decide(budget))
        if solution.verdict != "winnable":
            break
        game = Game.from_position(position)
        start = game.state.score
        for count, move in enumerate(solution.moves, 1):
            game.play(move)
            lines.append((game.state.score - start, solution.moves[:count]))
        goal = game.state.cards_home + 1
    return tuple(max(lines, key=lambda line: line[0])[1])
