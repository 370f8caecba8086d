"""Which moves are legal, and which events each one gives."""

from __future__ import annotations

from collections.abc import Set
from typing import Any, Final

from klondike.errors import AmbiguousMoveError, IllegalMoveError
from klondike.events.reducer import advance
from klondike.events.types import Collected, Drew, Event, Moved, Recycled, Swept, TurnedUp
from klondike.values import making
from klondike.values.cards import (
    ACE,
    BUILDERS,
    DECK,
    KING,
    KINGS,
    SUIT_INDEX,
    SUIT_NAMES,
    SUITS,
    Card,
    card_of,
)
from klondike.values.moves import COLLECT, DRAW, HOME, WASTE, Move, Pile, move_between
from klondike.values.state import (
    ALL_HOME,
    COLUMNS,
    Column,
    Position,
    State,
    can_go_home,
    foundation_tops,
)


def _moves_from(source: Pile, suit: str | None = None) -> tuple[Any, ...]:
    """A pile's move to each column, and None for itself."""
    return tuple(None if to == source else move_between(source, to, suit) for to in range(COLUMNS))


#: The piles that a card may leave: the columns, the waste, and each suit at home.
_TO_COLUMN: Final = (
    *(_moves_from(column) for column in range(COLUMNS)),
    _moves_from(WASTE),
    *(_moves_from(HOME, suit) for suit in SUITS),
)
_COLUMN_HOME: Final = tuple(move_between(column, HOME) for column in range(COLUMNS))
_WASTE_HOME: Final = move_between(WASTE, HOME)

# Sets of cards are masks, with a bit for each card's number.
_TAKES: Final = tuple(sum(1 << card.number for card in BUILDERS[top]) for top in DECK)
_KINGS: Final = sum(1 << king.number for king in KINGS)


def legal_moves(state: Position) -> list[Move]:
    """Every legal move but collect, which is a shorthand for several others."""
    # What each pile offers, what each column takes, and what goes home next. The sizes are
    # literals, and 1 is a variable, so that compiled they are C arrays and a 64-bit word.
    offers, takes, due = [0] * 12, [0] * 7, 0
    ace, foundations, pull_back = 1, state.foundations, state.rules.pull_back
    for suit in range(4):
        height = foundations[suit]
        if height < KING:
            due |= ace << height
        if height and pull_back:
            offers[COLUMNS + 1 + suit] = ace << height - 1
        ace <<= KING
    if not due:
        return []
    one, waste, columns = 1, state.waste, state.columns
    moves = [DRAW] if state.stock or (waste and state.recycles_left != 0) else []
    if waste:
        top = waste[-1].number
        offers[COLUMNS] = one << top
        if due >> top & 1:
            moves.append(_WASTE_HOME)
    for pile in range(COLUMNS):
        if not (up := columns[pile].up):
            takes[pile] = _KINGS
            continue
        top = 0
        for card in up:
            top = card.number
            offers[pile] |= one << top
        takes[pile] = _TAKES[top]
        if due >> top & 1:
            moves.append(_COLUMN_HOME[pile])
    offered = 0
    for pile in range(12):
        offered |= offers[pile]
    for target in range(COLUMNS):
        fitting = takes[target] & offered
        while fitting:
            first, pile = fitting & ~(fitting - 1), 0
            while not offers[pile] & first:
                pile += 1
            moves.append(_TO_COLUMN[pile][target])
            fitting ^= first
    return moves


def step(state: State, move: str) -> State:
    """The state after a Move or its text. A refusal raises MoveError."""
    return advance(state, decide(state, move if type(move) is Move else Move(move)))


def decide(position: Position, move: Move) -> tuple[Event, ...]:
    """The events that `move` gives, or a MoveError that says why it is refused."""
    if move is DRAW and (stock := position.stock):
        drew = making.blank(Drew)
        making.fill(drew, "cards", stock[: position.rules.draw])
        return (drew,)
    if position.foundations == ALL_HOME:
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
    moved = making.blank(Moved)
    making.fill(moved, "source", source)
    making.fill(moved, "target", target)
    making.fill(moved, "cards", cards)
    if isinstance(source, int) and len(cards) == len(offered) and position.columns[source].down:
        turned = making.blank(TurnedUp)
        making.fill(turned, "column", source)
        making.fill(turned, "card", position.columns[source].down[-1])
        return moved, turned
    return (moved,)


def wanted_on(up: tuple[Card, ...]) -> tuple[Card, ...]:
    """The cards that may go to a column with these cards face up."""
    return BUILDERS[up[-1]] if up else KINGS


def can_play_any(
    cards: Set[Card], runs: list[tuple[Card, ...]], foundations: tuple[int, ...]
) -> bool:
    """Whether one of `cards` could go home, or to a column with one of these runs face up."""
    for up in runs:
        if not cards.isdisjoint(wanted_on(up)):
            return True
    for suit, height in enumerate(foundations):
        if height < KING and DECK[suit * KING + height] in cards:
            return True
    return False


def _offered(position: Position, source: Pile, suit: str | None) -> tuple[Card, ...]:
    """The cards of a pile that a move may start with."""
    if isinstance(source, int):
        if not (up := position.columns[source].up):
            raise IllegalMoveError(f"column {source + 1} is empty")
        return up
    if source == WASTE:
        if not position.waste:
            raise IllegalMoveError("the waste is empty")
        return position.waste[-1:]
    if not position.rules.pull_back:
        raise IllegalMoveError("no card may come back from home under these rules")
    if suit and (height := position.foundations[SUIT_INDEX[suit]]):
        return (DECK[SUIT_INDEX[suit] * KING + height - 1],)
    tops = [] if suit else foundation_tops(position.foundations)
    if not tops:
        raise IllegalMoveError(f"no {SUIT_NAMES[suit] if suit else 'cards'} are home yet")
    return tuple(tops)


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
