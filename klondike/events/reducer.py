"""The reducer, which makes a game's state from its events.

It is pure, and it trusts the events: `decide` has checked the rules before an event is made.
"""

from __future__ import annotations

from collections.abc import Iterable

from klondike.errors import KlondikeError
from klondike.events.types import Collected, Dealt, Drew, Event, Moved, Recycled, Swept, TurnedUp
from klondike.values.cards import KING, Card
from klondike.values.moves import HOME, WASTE, Pile
from klondike.values.rules import SCORINGS, Rules
from klondike.values.state import Column, State


def fold(events: Iterable[Event]) -> State:
    """Rebuild a state from a game's events, the deal first."""
    remaining = iter(events)
    first = next(remaining, None)
    if not isinstance(first, Dealt):
        raise KlondikeError("a game's events must start with the deal")
    return advance(_opening_state(first), remaining)


def advance(state: State, events: Iterable[Event]) -> State:
    """Return the state after further events."""
    for event in events:
        state = apply(state, event)
    return state


def apply(state: State, event: Event) -> State:
    """Return the state after one event."""
    columns, stock, waste, foundations = state.columns, state.stock, state.waste, state.foundations
    rules, recycles, score, moves = state.rules, state.recycles, state.score, state.moves
    match event:
        case Drew(cards=cards):
            stock, waste = stock[len(cards) :], waste + cards
            moves += 1
        case Moved(source=source, target=target, cards=cards):
            columns, waste, foundations = _piles_after(state, source, target, cards)
            score += _points_for(source, target, rules)
            moves += 1
        case TurnedUp(column=index, card=card):
            columns = _turn_up(columns, index, card)
            score += SCORINGS[rules.scoring].turn_up
        case Recycled():
            stock, waste = waste, ()
            recycles += 1
            score += SCORINGS[rules.scoring].recycle
            moves += 1
        case Collected():
            moves += 1
        case Swept(source=source, card=card):
            columns, waste, foundations = _piles_after(state, source, HOME, (card,))
            score += _points_for(source, HOME, rules)
        case _:
            raise KlondikeError(f"{type(event).__name__} cannot happen in the middle of a game")
    return State(rules, columns, stock, waste, foundations, recycles, state.seed, score, moves)


def _opening_state(dealt: Dealt) -> State:
    """Return the state before the first move."""
    position = dealt.position
    return State(
        rules=position.rules,
        columns=position.columns,
        stock=position.stock,
        waste=position.waste,
        foundations=position.foundations,
        recycles=position.recycles,
        seed=dealt.seed,
        score=position.rules.points.start,
        moves=0,
    )


def _piles_after(
    state: State, source: Pile, target: Pile, cards: tuple[Card, ...]
) -> tuple[tuple[Column, ...], tuple[Card, ...], tuple[int, ...]]:
    """Return the columns, the waste and the foundations after `cards` have changed piles."""
    columns, waste, foundations = list(state.columns), state.waste, state.foundations
    card = cards[0]

    if isinstance(source, int):
        _take_from_column(columns, source, len(cards))
    elif source == WASTE:
        waste = waste[:-1]
    else:
        foundations = _with_height(foundations, card, card.rank - 1)

    if isinstance(target, int):
        _put_on_column(columns, target, cards)
    else:
        foundations = _with_height(foundations, card, card.rank)

    return tuple(columns), waste, foundations


def _take_from_column(columns: list[Column], index: int, count: int) -> None:
    column = columns[index]
    up = column.up
    columns[index] = Column(column.down, up[:-count])


def _put_on_column(columns: list[Column], index: int, cards: tuple[Card, ...]) -> None:
    column = columns[index]
    columns[index] = Column(column.down, column.up + cards)


def _with_height(foundations: tuple[int, ...], card: Card, height: int) -> tuple[int, ...]:
    """Return the foundations with the height of `card`'s suit set to `height`."""
    heights = list(foundations)
    # Cards are numbered suit by suit, so dividing by 13 gives the index of the suit.
    heights[card.number // KING] = height
    return tuple(heights)


def _points_for(source: Pile, target: Pile, rules: Rules) -> int:
    """Return the points for moving cards from one pile to another."""
    points = SCORINGS[rules.scoring]
    for_arriving = 0 if isinstance(target, int) else points.home
    if isinstance(source, int):
        return for_arriving
    for_leaving = points.off_waste if source == WASTE else points.pull_back
    return for_leaving + for_arriving


def _turn_up(columns: tuple[Column, ...], index: int, card: Card) -> tuple[Column, ...]:
    """Return the columns with the top face-down card of one of them turned up."""
    changed = list(columns)
    column = columns[index]
    down = column.down
    changed[index] = Column(down[:-1], (card,))
    return tuple(changed)
