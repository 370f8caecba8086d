"""State from events. Pure, and trusting: the rules are checked before an event is made."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Final

from klondike.errors import KlondikeError
from klondike.events.types import Collected, Dealt, Drew, Event, Moved, Recycled, Swept, TurnedUp
from klondike.values.cards import SUIT_INDEX, Card
from klondike.values.moves import HOME, WASTE, Pile
from klondike.values.state import Column, State

HOME_POINTS: Final = 10
TURN_UP_POINTS: Final = 5
OFF_WASTE_POINTS: Final = 5
PULL_BACK_POINTS: Final = -15
RECYCLE_POINTS: Final = -20


def fold(events: Iterable[Event]) -> State:
    """Rebuild a state from a game's events, the deal first."""
    remaining = iter(events)
    first = next(remaining, None)
    if not isinstance(first, Dealt):
        raise KlondikeError("a game's events must start with the deal")
    at = first.position
    dealt = State(at.draw, at.columns, at.stock, at.waste, at.foundations, first.seed, 0, 0, 0)
    return advance(dealt, remaining)


def advance(state: State, events: Iterable[Event]) -> State:
    """The state after further events."""
    # The parts are kept in locals because building a frozen State is most of an event's cost.
    columns, stock, waste, foundations = state.columns, state.stock, state.waste, state.foundations
    score, moves, recycles = state.score, state.moves, state.recycles
    for event in events:
        if type(event) is Drew:
            stock, waste = stock[len(event.cards) :], waste + event.cards
            moves += 1
        elif type(event) is Moved or type(event) is Swept:
            if isinstance(event, Moved):
                target, cards = event.target, event.cards
                moves += 1
            else:
                target, cards = HOME, (event.card,)
            columns = _shift(columns, event.source, target, cards)
            if event.source == WASTE:
                waste = waste[:-1]
                score += OFF_WASTE_POINTS
            elif event.source == HOME:
                foundations = _with_height(foundations, cards[0].suit, cards[0].rank - 1)
                score += PULL_BACK_POINTS
            if target == HOME:
                foundations = _with_height(foundations, cards[0].suit, cards[0].rank)
                score += HOME_POINTS
        elif type(event) is TurnedUp:
            turned = Column(columns[event.column].down[:-1], (event.card,))
            columns = (*columns[: event.column], turned, *columns[event.column + 1 :])
            score += TURN_UP_POINTS
        elif type(event) is Recycled:
            stock, waste = waste, ()
            score += RECYCLE_POINTS
            recycles += 1
            moves += 1
        elif type(event) is Collected:
            moves += 1
        else:
            raise KlondikeError(f"{type(event).__name__} cannot happen in the middle of a game")
    return State(state.draw, columns, stock, waste, foundations, state.seed, score, moves, recycles)


def _shift(
    columns: tuple[Column, ...], source: Pile, target: Pile, cards: tuple[Card, ...]
) -> tuple[Column, ...]:
    changed = list(columns)
    if isinstance(source, int):
        changed[source] = Column(columns[source].down, columns[source].up[: -len(cards)])
    if isinstance(target, int):
        changed[target] = Column(columns[target].down, columns[target].up + cards)
    return tuple(changed)


def _with_height(foundations: tuple[int, ...], suit: str, height: int) -> tuple[int, ...]:
    heights = list(foundations)
    heights[SUIT_INDEX[suit]] = height
    return tuple(heights)
