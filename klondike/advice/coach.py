"""Hints that have seen every card: they follow a good line, to a win or to the most cards home."""

from __future__ import annotations

from typing import Final

from klondike.advice.hints import Hint, PassedUp, hint_along, obviousness
from klondike.advice.lines import Lines
from klondike.advice.outlook import Oracle
from klondike.advice.steps import step_of
from klondike.engine.decide import legal_moves
from klondike.solver import NODES_PER_SECOND, Verdict
from klondike.solver.best import Quest
from klondike.solver.search import BETWEEN_KEYS
from klondike.solver.work import Budget, Work
from klondike.values.state import State

#: For each search, so that no hint keeps the player waiting.
_BUDGET: Final = NODES_PER_SECOND // 10


def coach(oracle: Oracle, state: State, *, lost: bool) -> Work[Hint | None]:
    """None if the game is `lost`, and no way is found to get more cards home."""
    lines = oracle.lines
    verdict = "unwinnable" if lost else (yield from oracle.judge(state))
    if not lines.is_studied(state):
        yield from _study(lines, state, verdict)
    if not (line := list(lines.steps_from(state))):
        return None
    obvious = max((step_of(state, move) for move in legal_moves(state)), key=obviousness)
    if obviousness(obvious) <= obviousness(line[0]):
        return hint_along(line)
    worth, after = lines.worth(state), obvious.after
    if not (lost or lines.wins(after)):
        lines.adapt(after, state)
    if not lines.is_studied(after):
        verdict = yield from _study(lines, after, "unwinnable" if lost else "unknown")
    if lines.worth_by(obvious) <= worth:
        lines.learn(state, [obvious.move], studied=True)
        return hint_along(lines.steps_from(state))
    if lost or lines.wins(after):
        return hint_along(line, PassedUp(obvious.events, "costs more"))
    # A line that is studied and does not win was made for a position that is proved lost.
    proved = verdict == "unwinnable" or lines.is_studied(after)
    return hint_along(line, PassedUp(obvious.events, "loses" if proved else "may lose"))


def _study(lines: Lines, state: State, verdict: Verdict) -> Work[Verdict]:
    """Look for a good win, or for the most cards home if `verdict` says that there is none."""
    quest = Quest(state, Budget(_BUDGET), BETWEEN_KEYS, lines.moves_from(state), verdict)
    solution = yield from quest.pursue("home" if verdict == "unwinnable" else None)
    if solution.moves:
        lines.learn(state, solution.moves, studied=True)
    return solution.verdict
