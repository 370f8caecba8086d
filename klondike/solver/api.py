"""The public call `solve`, which runs the solver to its end."""

from __future__ import annotations

from dataclasses import replace
from typing import Final, Literal, Unpack, get_args

from attrs import evolve

from klondike.engine.decide import step
from klondike.engine.game import Game
from klondike.engine.legal import legal_moves
from klondike.errors import KlondikeError
from klondike.events.reducer import fold
from klondike.events.types import Dealt
from klondike.solver.best.optimize import Best, best_line
from klondike.solver.solution import Solution, Verdict
from klondike.solver.verdict.search import Search
from klondike.solver.work import Budget, finish
from klondike.values import seeds
from klondike.values.checks import validated_position
from klondike.values.moves import Move
from klondike.values.rules import Changes, RuleKeywords, rules_from
from klondike.values.state import Position, State

_KINDS_OF_BEST: Final = ("good", *get_args(Best))


def solve(
    deal: int | Position | Game,
    *,
    max_nodes: float | None = None,
    timeout: float | None = None,
    best: Best | Literal["good"] | None = None,
    each_move: bool = False,
    **rules: Unpack[RuleKeywords],
) -> Solution:
    """Return whether a seed, position, state or game can be won, and a line that wins it.

    The solver sees every card. Any rule that is given replaces a position's own. A game or a state
    goes on from its own score, and a position starts as a new game. The verdict is "unknown" once
    `max_nodes` are searched or `timeout` seconds have passed.

    With no `best`, the line is the first win found. "good" gives a short one. With "moves", "score"
    or "home", the search goes on until its line is proved best or the budget ends. `each_move`
    adds a verdict for each legal move.
    """
    if isinstance(deal, Game):
        deal = deal.state
    if isinstance(deal, Position):
        position = under_rules(deal, rules)
    else:
        position = seeds.deal(deal, rules_from(rules))
    budget = Budget(max_nodes, timeout)
    if best is not None and best not in _KINDS_OF_BEST:
        raise KlondikeError(f"best must be one of {', '.join(_KINDS_OF_BEST)}, not {best!r:.24}")
    if best is None:
        solution = finish(Search(position).decide(budget))
    else:
        solution = finish(best_line(position, None if best == "good" else best, budget))
    return with_each_move(position, solution, max_nodes, timeout) if each_move else solution


def under_rules(start: Position, changes: Changes) -> Position:
    """Return `start` with `changes` made to its rules. An impossible position raises DealError.

    A State keeps its score and seed, unless the scoring changes. Then it becomes a plain Position.
    """
    position = validated_position(start, changes)
    if isinstance(start, State) and start.rules.scoring == position.rules.scoring:
        return replace(fold([Dealt(start.seed, position)]), score=start.score)
    return position


def with_each_move(
    position: Position, solution: Solution, max_nodes: float | None, timeout: float | None
) -> Solution:
    """Return `solution` with a verdict added for each legal move in `position`.

    Each move that needs a search gets the whole of `max_nodes` and `timeout`.
    """
    state = fold([Dealt(None, position)])

    def verdict(move: Move) -> Verdict:
        if solution.verdict == "unwinnable":
            return "unwinnable"
        if solution.verdict == "winnable" and solution.moves[0] == move:
            return "winnable"
        return solve(step(state, move), max_nodes=max_nodes, timeout=timeout).verdict

    return evolve(solution, each_move={move: verdict(move) for move in legal_moves(state)})
