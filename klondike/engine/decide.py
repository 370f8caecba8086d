"""Which moves are legal, and which events each one gives."""

from __future__ import annotations

from functools import lru_cache
from typing import Final, TypeAlias

from klondike.errors import AmbiguousMoveError, IllegalMoveError
from klondike.events.types import Collected, Drew, Event, Moved, Recycled, Swept, TurnedUp
from klondike.values.cards import (
    ACE,
    BUILDERS,
    KING,
    KINGS,
    SUIT_INDEX,
    SUIT_NAMES,
    SUITS,
    Card,
    card_of,
)
from klondike.values.moves import COLLECT, DRAW, HOME, WASTE, Move, Pile, move_between
from klondike.values.state import COLUMNS, Column, Position, can_go_home, foundation_tops

_Moves: TypeAlias = dict[Pile, Move]


def _moves_from(source: Pile, suit: str | None = None) -> _Moves:
    targets: list[Pile] = [*range(COLUMNS), HOME]
    return {target: move_between(source, target, suit) for target in targets if target != source}


_FROM_WASTE: Final = _moves_from(WASTE)
_FROM_COLUMN: Final = [_moves_from(column) for column in range(COLUMNS)]
_FROM_HOME: Final = {suit: _moves_from(HOME, suit) for suit in SUITS}


def legal_moves(position: Position) -> list[Move]:
    """Every legal move but collect, which is a shorthand for several others."""
    if position.won:
        return []
    moves = [DRAW] if position.stock or (position.waste and position.recycles_left != 0) else []
    due_home, back_from_home = _foundation_moves(position.foundations)
    # Each card that may leave its pile, with that pile's moves by their target.
    movable = back_from_home.copy() if position.rules.pull_back else {}
    if position.waste:
        movable[position.waste[-1]] = _FROM_WASTE
        if position.waste[-1] in due_home:
            moves.append(_FROM_WASTE[HOME])
    for source, column in enumerate(position.columns):
        if up := column.up:
            for card in up:
                movable[card] = _FROM_COLUMN[source]
            if up[-1] in due_home:
                moves.append(_FROM_COLUMN[source][HOME])
    for target, column in enumerate(position.columns):
        for card in wanted_on(column.up):
            if card in movable:
                moves.append(movable[card][target])
    return moves


def decide(position: Position, move: Move) -> tuple[Event, ...]:
    """The events that `move` gives, or a MoveError that says why it is refused."""
    if move is DRAW and position.stock:
        return (Drew(position.stock[: position.draw]),)
    if position.won:
        raise IllegalMoveError("the game is won, and over")
    if move is DRAW:
        if not position.waste:
            raise IllegalMoveError("nothing to draw: the stock and the waste are empty")
        if position.recycles_left == 0:
            raise IllegalMoveError("nothing to draw: that was the last pass through the stock")
        return (Recycled(),)
    source, target = move.source, move.target
    if source is None:
        assert move is COLLECT
        return _collect(position)
    offered = _offered(position, source, move.suit)
    if isinstance(target, int):
        cards = _cards_for_column(position, offered, source, target)
    else:
        cards = _card_for_home(position, offered[-1])
    moved = Moved(source, target, cards)
    if isinstance(source, int) and len(cards) == len(offered) and position.columns[source].down:
        return moved, TurnedUp(source, position.columns[source].down[-1])
    return (moved,)


def wanted_on(up: tuple[Card, ...]) -> tuple[Card, ...]:
    """The cards that may go to a column with these cards face up."""
    return BUILDERS[up[-1]] if up else KINGS


@lru_cache(maxsize=4096)
def _foundation_moves(foundations: tuple[int, ...]) -> tuple[set[Card], dict[Card, _Moves]]:
    """The cards that go home next, and the moves of each card that could come back."""
    heights = zip(SUITS, foundations, strict=True)
    due = {card_of(height + 1, suit) for suit, height in heights if height < KING}
    return due, {card: _FROM_HOME[card.suit] for card in foundation_tops(foundations)}


def _offered(position: Position, source: Pile, suit: str | None) -> tuple[Card, ...]:
    """The cards of a pile that a move may start with."""
    if isinstance(source, int):
        if not position.columns[source].up:
            raise IllegalMoveError(f"column {source + 1} is empty")
        return position.columns[source].up
    if source == WASTE:
        if not position.waste:
            raise IllegalMoveError("the waste is empty")
        return position.waste[-1:]
    if not position.rules.pull_back:
        raise IllegalMoveError("no card may come back from home under these rules")
    tops = tuple(
        card for card in foundation_tops(position.foundations) if suit in (None, card.suit)
    )
    if not tops:
        raise IllegalMoveError(f"no {SUIT_NAMES[suit] if suit else 'cards'} are home yet")
    return tops


def _card_for_home(position: Position, card: Card) -> tuple[Card]:
    if not can_go_home(card, position.foundations):
        needed = card_of(position.foundations[SUIT_INDEX[card.suit]] + 1, card.suit)
        raise IllegalMoveError(f"{card} cannot go home: {needed} goes next")
    return (card,)


def _cards_for_column(
    position: Position, offered: tuple[Card, ...], source: Pile, target: int
) -> tuple[Card, ...]:
    wanted = wanted_on(position.columns[target].up)
    fitting = [card for card in offered if card in wanted]
    if not fitting:
        raise IllegalMoveError(_why_none_fits(offered, source, position.columns[target]))
    if source != HOME:
        return offered[offered.index(fitting[0]) :]
    if len(fitting) > 1:
        raise AmbiguousMoveError(f"{' and '.join(fitting)} fit there: name a suit after B")
    return (fitting[0],)


def _why_none_fits(offered: tuple[Card, ...], source: Pile, column: Column) -> str:
    if len(offered) == 1:
        subject = f"{offered[0]} cannot"
    elif source == HOME:
        subject = f"none of {' '.join(offered)} can"
    else:
        subject = f"no card from {offered[0]} to {offered[-1]} can"
    if not column.up:
        return f"{subject} go to an empty column: only a king can"
    top = column.up[-1]
    takes = "nothing" if top.rank == ACE else " or ".join(BUILDERS[top])
    return f"{subject} go on {top}, which takes {takes}"


def _collect(position: Position) -> tuple[Event, ...]:
    heights = list(position.foundations)
    piles: list[tuple[Pile, list[Card], int]] = [
        (index, [*column.down, *column.up], len(column.down))
        for index, column in enumerate(position.columns)
    ]
    piles.append((WASTE, list(position.waste), 0))
    events: list[Event] = [Collected()]
    swept = True
    while swept:
        swept = False
        for source, cards, face_down in piles:
            while cards and heights[SUIT_INDEX[cards[-1].suit]] + 1 == cards[-1].rank:
                heights[SUIT_INDEX[cards[-1].suit]] += 1
                events.append(Swept(source, cards.pop()))
                if isinstance(source, int) and 0 < len(cards) <= face_down:
                    events.append(TurnedUp(source, cards[-1]))
                swept = True
    if len(events) == 1:
        raise IllegalMoveError("nothing to collect: no card can go home")
    return tuple(events)
