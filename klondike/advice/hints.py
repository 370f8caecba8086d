"""Hints from the solver, which sees every card: a move, and a short reason for it.

The hints that look at no hidden card are in `fair_hints.py`.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Final, Literal, NamedTuple

from attrs import frozen

from klondike.advice.dead_ends import VerdictCache
from klondike.advice.lines import LineCache
from klondike.engine.game import Step, step_of
from klondike.engine.legal import legal_moves
from klondike.events.types import Event, Moved, TurnedUp
from klondike.solver import (
    INTERACTIVE_TUNING,
    NODES_PER_SECOND,
    BestLineSearch,
    Budget,
    Verdict,
    Work,
)
from klondike.values.cards import ACE
from klondike.values.moves import DRAW, HOME, WASTE, Move
from klondike.values.state import State

#: No column ever needs an ace or a two, so sending one home is always safe.
_HIGHEST_ALWAYS_SAFE_RANK: Final = ACE + 1
#: The budget for each search is small, so that no hint keeps the player waiting.
_MAX_NODES: Final = NODES_PER_SECOND // 10


class PassedUp(NamedTuple):
    """An obvious move that a hint advises against: its events, and what is wrong with it."""

    events: tuple[Event, ...]
    outcome: Literal["loses", "may lose", "costs more"]


@frozen
class Hint:
    """A suggested move, the events that it would cause, and a short reason for it."""

    move: Move
    events: tuple[Event, ...]
    reason: str
    #: Whether hidden cards were looked at to choose the move.
    peeked: bool
    #: How many cards the hint's line gets home. Only a hint that has peeked knows this.
    cards_home: int | None = None
    passed_up: PassedUp | None = None


def solver_hint(cache: VerdictCache, state: State, *, lost: bool) -> Work[Hint | None]:
    """Return a hint for the first move of the best known line, or an obvious move that is no worse.

    A move is obvious if it sends an ace or a two home, or turns up a card. If the obvious move is
    worse, the hint says what is wrong with it.

    In a game that is `lost`, the best line is the one that gets most cards home. The result is None
    if no line is found.
    """
    lines = cache.lines
    verdict = "unwinnable" if lost else (yield from cache.verdict_of(state))
    if not lines.is_optimized(state):
        yield from _search_and_store_line(lines, state, verdict)
    line = list(lines.steps_from(state))
    if not line:
        return None
    obvious = max((step_of(state, move) for move in legal_moves(state)), key=_obviousness)
    if _obviousness(obvious) <= _obviousness(line[0]):
        return hint_along(line)

    # The player will expect the obvious move, so the hint makes it or says what is wrong with it.
    best_value, after = lines.value(state), obvious.after
    if not lost and not lines.wins(after):
        lines.adapt(after, state)
    if not lines.is_optimized(after):
        verdict = yield from _search_and_store_line(
            lines, after, "unwinnable" if lost else "unknown"
        )
    if lines.value_via(obvious) <= best_value:
        lines.add(state, [obvious.move], optimized=True)
        return hint_along(lines.steps_from(state))
    if lost or lines.wins(after):
        return hint_along(line, PassedUp(obvious.events, "costs more"))
    # No win is known after the obvious move. The search above may have proved that it loses. So may
    # an earlier one, since a line that does not win is marked as optimized only in a lost position.
    is_proved_lost = verdict == "unwinnable" or lines.is_optimized(after)
    return hint_along(line, PassedUp(obvious.events, "loses" if is_proved_lost else "may lose"))


def hint_along(line: Iterable[Step], passed_up: PassedUp | None = None) -> Hint:
    """Return the hint to make the first move of a line that the solver found."""
    steps = list(line)
    first = steps[0]
    follow_up = next((step.events[0] for step in steps[1:] if step.move is not DRAW), None)
    return Hint(
        first.move,
        first.events,
        reason_for(first, follow_up),
        peeked=True,
        cards_home=steps[-1].after.cards_home,
        passed_up=passed_up,
    )


def reason_for(step: Step, follow_up: Event | None) -> str:
    """Return a phrase that says why `step` is worth making, such as "to turn up a card".

    `follow_up` is the first event of the next move that is not a draw, if that is known.
    """
    move = step.move
    next_card = follow_up.cards[0] if isinstance(follow_up, Moved) else None
    if move is DRAW:
        return f"to reach {next_card}" if next_card else "to look for a card to play"
    if any(isinstance(event, TurnedUp) for event in step.events):
        return "to turn up a card"
    if move.target == HOME:
        return "to build the foundation"
    if isinstance(move.source, int):
        left_behind = step.after.columns[move.source].up
        return f"to uncover {left_behind[-1]}" if left_behind else "to empty a column"
    if isinstance(follow_up, Moved) and follow_up.target == move.target:
        return f"to make a place for {next_card}"
    return "to bring it into play" if move.source == WASTE else "to build on it"


def _obviousness(step: Step) -> int:
    """Return how strongly a player would expect to make this move.

    It is 2 for sending an ace or a two home, 1 for turning up a card, and otherwise 0.
    """
    moved = step.events[0]
    if (
        isinstance(moved, Moved)
        and moved.target == HOME
        and moved.cards[0].rank <= _HIGHEST_ALWAYS_SAFE_RANK
    ):
        return 2
    return 1 if isinstance(step.events[-1], TurnedUp) else 0


def _search_and_store_line(lines: LineCache, state: State, verdict: Verdict) -> Work[Verdict]:
    """Store a good line from `state` in `lines`, and return the verdict that the search reached.

    `verdict` is what is known beforehand. If it is "unwinnable", the search is for the line that
    gets most cards home. Otherwise it is for a short win.
    """
    known_line = lines.moves_from(state)
    search = BestLineSearch(state, Budget(_MAX_NODES), INTERACTIVE_TUNING, known_line, verdict)
    solution = yield from search.find("home" if verdict == "unwinnable" else None)
    if solution.moves:
        lines.add(state, solution.moves, optimized=True)
    return solution.verdict
