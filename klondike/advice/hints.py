"""Hints: a move, and a short reason for it."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Final, Literal, NamedTuple

from attrs import frozen

from klondike.advice.steps import Step
from klondike.events.types import Event, Moved, TurnedUp
from klondike.values.cards import ACE
from klondike.values.moves import DRAW, HOME, WASTE, Move

#: Nothing needs to lie on a card of this rank or below.
_SURE_RANK: Final = ACE + 1


class PassedUp(NamedTuple):
    """An obvious move that a hint does not make, by its events, and what it would lead to."""

    events: tuple[Event, ...]
    outcome: Literal["loses", "may lose", "costs more"]


@frozen
class Hint:
    """`events` are what the move would do. `peeked` says whether hidden cards were looked at."""

    move: Move
    events: tuple[Event, ...]
    reason: str
    peeked: bool
    #: How many cards its line gets home, if it has peeked.
    cards_home: int | None = None
    passed_up: PassedUp | None = None


def hint_along(line: Iterable[Step], passed_up: PassedUp | None = None) -> Hint:
    """The first step of a line that the solver found."""
    step, *rest = steps = list(line)
    sequel = next((later.events[0] for later in rest if later.move is not DRAW), None)
    reason, cards_home = reason_for(step, sequel), steps[-1].after.cards_home
    return Hint(step.move, step.events, reason, True, cards_home, passed_up)


def obviousness(step: Step) -> int:
    """2 for a low card sent home, 1 for any other move that turns up a card, and otherwise 0."""
    moved = step.events[0]
    if isinstance(moved, Moved) and moved.target == HOME and moved.cards[0].rank <= _SURE_RANK:
        return 2
    return isinstance(step.events[-1], TurnedUp)


def reason_for(step: Step, sequel: Event | None) -> str:
    """Why `step` is worth making. `sequel` opens the next move that is not a draw."""
    move = step.move
    next_card = sequel.cards[0] if isinstance(sequel, Moved) else None
    if move is DRAW:
        return f"to reach {next_card}" if next_card else "to look for a card to play"
    if any(isinstance(event, TurnedUp) for event in step.events):
        return "to turn up a card"
    if move.target == HOME:
        return "to build the foundation"
    if isinstance(move.source, int) and not step.after.columns[move.source].up:
        return "to empty a column"
    if isinstance(move.source, int):
        return f"to uncover {step.after.columns[move.source].up[-1]}"
    if isinstance(sequel, Moved) and sequel.target == move.target:
        return f"to make a place for {next_card}"
    return "to bring it into play" if move.source == WASTE else "to build on it"
