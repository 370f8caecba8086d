"""Winning lines that are already known, and how to get back onto one without a search."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Final, NamedTuple

from klondike.engine.decide import decide
from klondike.errors import MoveError
from klondike.events.reducer import advance
from klondike.events.types import Event, Moved, Swept
from klondike.values.cards import KING, Card
from klondike.values.moves import DRAW, HOME, WASTE, Move, Pile, move_between
from klondike.values.state import COLUMNS, Position, State, foundation_tops
from klondike.values.stock import reachable_in_stock

#: About 15 MB.
_MOST_POSITIONS: Final = 20_000


class Step(NamedTuple):
    move: Move
    events: tuple[Event, ...]
    after: State


class WinningLines:
    """The next step from each position known to be winnable.

    A step is only ever added from a new position to a known one, and is never replaced. So steps
    always lead to the win and never in a circle, however many searches they came from.
    """

    def __init__(self) -> None:
        self._steps: dict[Position, Step] = {}

    def __contains__(self, state: State) -> bool:
        return state.won or state.position in self._steps

    def steps_from(self, state: State) -> Iterator[Step]:
        while step := self._steps.get(state.position):
            yield step
            state = step.after

    def learn(self, start: State, moves: Iterable[Move]) -> None:
        """Take in a whole winning line."""
        if len(self._steps) > _MOST_POSITIONS:
            self._steps.clear()
        self._join(start, _played(start, moves))

    def adapt(self, start: State, guide: State) -> bool:
        """Try to win from `start` by moving the cards that win from `guide`, in the same order."""
        if len(self._steps) > _MOST_POSITIONS:
            self.learn(guide, [step.move for step in self.steps_from(guide)])
        return self._join(start, _imitated(start, self.steps_from(guide)))

    def _join(self, start: State, steps: Iterable[Step]) -> bool:
        """Keep `steps` if they come to a known position."""
        path: list[tuple[Position, Step]] = []
        for step in steps:
            path.append((start.position, step))
            if (start := step.after) in self:
                # Backwards, so that a position passed twice keeps its later step.
                for position, onward in reversed(path):
                    self._steps.setdefault(position, onward)
                return True
        return False


def step_of(state: State, move: Move) -> Step:
    events = decide(state, move)
    return Step(move, events, advance(state, events))


def _played(state: State, moves: Iterable[Move]) -> Iterator[Step]:
    for move in moves:
        step = step_of(state, move)
        yield step
        state = step.after


def _imitated(state: State, model: Iterable[Step]) -> Iterator[Step]:
    """Legal steps that follow `model` card by card, drawing as needed, until they cannot."""
    for card, source, target in _transfers(model):
        if card in state.stock or card in state.waste:
            if card not in reachable_in_stock(state):
                return
            while state.waste[-1:] != (card,):
                yield (draw := step_of(state, DRAW))
                state = draw.after
        pile = _pile_of(card, state)
        if _is_needless(state, card, pile, source, target):
            continue
        if pile is None or not (step := _carry(state, card, pile, target)):
            return
        yield step
        state = step.after


def _transfers(steps: Iterable[Step]) -> Iterator[tuple[Card, Pile, Pile]]:
    for step in steps:
        for event in step.events:
            if isinstance(event, Moved):
                yield event.cards[0], event.source, event.target
            elif isinstance(event, Swept):
                yield event.card, event.source, HOME


def _pile_of(card: Card, state: State) -> Pile | None:
    """None for a face-down card. The card is not in the stock."""
    for index, column in enumerate(state.columns):
        if card in column.up:
            return index
        if card in column.down:
            return None
    return WASTE if card in state.waste else HOME


def _is_needless(state: State, card: Card, pile: Pile | None, source: Pile, target: Pile) -> bool:
    """Whether the player has already done this, or as good as."""
    if pile == HOME:
        return source != HOME or card not in foundation_tops(state.foundations)
    if not isinstance(pile, int) or target == HOME:
        return False
    settled_king = card.rank == KING and not state.columns[pile].down
    return pile == target or not isinstance(source, int) or settled_king


def _carry(state: State, card: Card, pile: Pile, target: Pile) -> Step | None:
    """Move `card` to `target`, or to another column if it does not fit on that one."""
    places: list[Pile] = [HOME] if target == HOME else [target, *range(COLUMNS)]
    for place in places:
        if place == pile:
            continue
        try:
            step = step_of(state, move_between(pile, place, card.suit if pile == HOME else None))
        except MoveError:
            continue
        if isinstance(moved := step.events[0], Moved) and moved.cards[0] == card:
            return step
    return None
