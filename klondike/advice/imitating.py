"""Getting back onto a line without a search, by moving the same cards in the same order."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from klondike.advice.steps import Step, step_of
from klondike.errors import MoveError
from klondike.events.log import transfer_of
from klondike.events.types import Moved
from klondike.values.cards import KING, Card
from klondike.values.moves import DRAW, HOME, Pile, move_between, pile_of
from klondike.values.state import COLUMNS, State, foundation_tops
from klondike.values.stock import reachable_in_stock


def imitated(state: State, model: Iterable[Step]) -> Iterator[Step]:
    """Legal steps that follow `model` card by card, drawing as needed, until they cannot."""
    for card, source, target in _transfers(model):
        if card in state.stock or card in state.waste:
            if card not in reachable_in_stock(state):
                return
            while state.waste[-1:] != (card,):
                yield (draw := step_of(state, DRAW))
                state = draw.after
        pile = pile_of(card, state)
        if _is_needless(state, card, pile, source, target):
            continue
        if pile is None or not (step := _carry(state, card, pile, target)):
            return
        yield step
        state = step.after


def _transfers(steps: Iterable[Step]) -> Iterator[tuple[Card, Pile, Pile]]:
    for step in steps:
        for event in step.events:
            if moved := transfer_of(event):
                yield moved.cards[0], moved.source, moved.target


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
