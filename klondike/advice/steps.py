"""A move together with what it does."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from klondike.engine.decide import decide
from klondike.events.reducer import advance
from klondike.events.types import Event
from klondike.values.moves import Move
from klondike.values.state import State


class Step(NamedTuple):
    move: Move
    events: tuple[Event, ...]
    after: State


def step_of(state: State, move: Move) -> Step:
    events = decide(state, move)
    return Step(move, events, advance(state, events))


def steps_of(state: State, moves: Iterable[Move]) -> Iterator[Step]:
    for move in moves:
        step = step_of(state, move)
        yield step
        state = step.after
