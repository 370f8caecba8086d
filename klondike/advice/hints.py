"""Hints: a move, and a short reason for it."""

from __future__ import annotations

from collections.abc import Iterable

from attrs import frozen

from klondike.advice.lines import Step
from klondike.events.types import Event, Moved, TurnedUp
from klondike.values.moves import COLLECT, DRAW, HOME, WASTE, Move


@frozen
class Hint:
    """`events` are what the move would do. `peeked` says whether hidden cards were looked at."""

    move: Move
    events: tuple[Event, ...]
    reason: str
    peeked: bool


def winning_hint(line: Iterable[Step]) -> Hint:
    """The first step of a winning line."""
    steps = iter(line)
    step = next(steps)
    sequel = next((later.events[0] for later in steps if later.move is not DRAW), None)
    return Hint(step.move, step.events, reason_for(step, sequel), peeked=True)


def reason_for(step: Step, sequel: Event | None = None) -> str:
    """Why `step` is worth making. `sequel` opens the next move that is not a draw."""
    move = step.move
    next_card = sequel.cards[0] if isinstance(sequel, Moved) else None
    if move is DRAW:
        return f"to reach {next_card}" if next_card else "to look for a card to play"
    if any(isinstance(event, TurnedUp) for event in step.events):
        return "to turn up a card"
    if move is COLLECT or move.target == HOME:
        return "to build the foundation"
    if isinstance(move.source, int) and not step.after.columns[move.source].up:
        return "to empty a column"
    if isinstance(move.source, int):
        return f"to uncover {step.after.columns[move.source].up[-1]}"
    if isinstance(sequel, Moved) and sequel.target == move.target:
        return f"to make a place for {next_card}"
    return "to bring it into play" if move.source == WASTE else "to build on it"
