"""The rules of the game: the events that a move gives, or the reason why it is refused."""

from __future__ import annotations

from klondike.engine.legal import can_recycle
from klondike.errors import AmbiguousMoveError, IllegalMoveError
from klondike.events.reducer import advance
from klondike.events.shared import RECYCLED, drew, moved, turned_up
from klondike.events.types import Collected, Event, Swept
from klondike.values.cards import ACE, BUILDERS, KING, KINGS, SUIT_INDEX, SUIT_NAMES, Card, card_of
from klondike.values.moves import COLLECT, DRAW, HOME, WASTE, Move, Pile
from klondike.values.state import ALL_HOME, Column, Position, State, can_go_home, foundation_tops


def step(state: State, move: str) -> State:
    """Return the state after a Move or its text. A refusal raises MoveError."""
    if type(move) is not Move:
        move = Move(move)
    return advance(state, decide(state, move))


def decide(position: Position, move: Move) -> tuple[Event, ...]:
    """Return the events that `move` gives, or raise a MoveError that says why it is refused."""
    if position.foundations == ALL_HOME:
        raise IllegalMoveError("the game is won, and over")
    if move is DRAW:
        return (_draw(position),)
    if move is COLLECT:
        return _collect(position)
    return _move_cards(position, move)


def _draw(position: Position) -> Event:
    """Return the event of a draw or, if the stock is empty, of turning the waste over.

    Raise IllegalMoveError if neither is possible.
    """
    stock = position.stock
    if stock:
        return drew(stock[: position.rules.draw])
    if not position.waste:
        raise IllegalMoveError("nothing to draw: the stock and the waste are empty")
    if not can_recycle(position):
        raise IllegalMoveError("nothing to draw: that was the last pass through the stock")
    return RECYCLED


def _move_cards(position: Position, move: Move) -> tuple[Event, ...]:
    """Return the events of moving a card or a run, and of turning up any card that it uncovers."""
    source, target = move.source, move.target
    if source is HOME:
        offered = _offered_by_home(position, move.suit)
    else:
        offered = _offered(position, source)
    if isinstance(target, int):
        cards = _cards_for_column(offered, source, _column(position, target))
    else:
        cards = _card_for_home(offered[-1], position.foundations)
    # If all of a column's face-up cards leave, any face-down card under them is turned up.
    if isinstance(source, int) and len(cards) == len(offered):
        down = _column(position, source).down
        if down:
            return moved(move, cards), turned_up(source, down[-1])
    return (moved(move, cards),)


def _column(position: Position, index: int) -> Column:
    """Return column `index`. The return type lets compiled code read the column's fields fast."""
    return position.columns[index]


def _offered(position: Position, source: Pile | None) -> tuple[Card, ...]:
    """Return a column's face-up cards, or the waste's top card.

    Raise IllegalMoveError if the pile is empty.
    """
    if isinstance(source, int):
        up = _column(position, source).up
        if not up:
            raise IllegalMoveError(f"column {source + 1} is empty")
        return up
    waste = position.waste
    if not waste:
        raise IllegalMoveError("the waste is empty")
    return (waste[-1],)


def _offered_by_home(position: Position, suit: str | None) -> tuple[Card, ...]:
    """Return the top card of one suit's foundation, or of every foundation if `suit` is None.

    Raise IllegalMoveError if there is none, or if the rules let no card come back from home.
    """
    if not position.rules.pull_back:
        raise IllegalMoveError("no card may come back from home under these rules")
    if suit is None:
        tops = foundation_tops(position.foundations)
        if not tops:
            raise IllegalMoveError("no cards are home yet")
        return tuple(tops)
    height = position.foundations[SUIT_INDEX[suit]]
    if not height:
        raise IllegalMoveError(f"no {SUIT_NAMES[suit]} are home yet")
    return (card_of(height, suit),)


def _card_for_home(card: Card, foundations: tuple[int, ...]) -> tuple[Card]:
    """Return `(card,)` if it is the next card for its foundation, or raise IllegalMoveError."""
    if not can_go_home(card, foundations):
        needed = card_of(foundations[SUIT_INDEX[card.suit]] + 1, card.suit)
        raise IllegalMoveError(f"{card} cannot go home: {needed} goes next")
    return (card,)


def _cards_for_column(
    offered: tuple[Card, ...], source: Pile | None, column: Column
) -> tuple[Card, ...]:
    """Return the cards that move to `column`: the one that fits, and any that lie on it.

    `offered` has the cards that may leave the pile `source`. If none fits, raise IllegalMoveError.
    """
    if source is HOME:
        return _card_back_from_home(offered, column)
    for index in range(len(offered)):
        if _fits(offered[index], column):
            return offered[index:]
    raise IllegalMoveError(_why_none_fits(offered, source, column))


def _card_back_from_home(tops: tuple[Card, ...], column: Column) -> tuple[Card]:
    """Return the one card among the foundations' `tops` that fits on `column`.

    Raise IllegalMoveError if none fits, and AmbiguousMoveError if several do.
    """
    fitting = [card for card in tops if _fits(card, column)]
    if not fitting:
        raise IllegalMoveError(_why_none_fits(tops, HOME, column))
    if len(fitting) > 1:
        raise AmbiguousMoveError(f"{' and '.join(fitting)} fit there: name a suit after B")
    return (fitting[0],)


def _fits(card: Card, column: Column) -> bool:
    """Return whether a card may go to a column. Only a king may go to an empty one."""
    up = column.up
    return card.fits_on(up[-1]) if up else card.rank == KING


def wanted_on(up: tuple[Card, ...]) -> tuple[Card, ...]:
    """Return the cards that may go to a column with these cards face up."""
    return BUILDERS[up[-1]] if up else KINGS


def _why_none_fits(offered: tuple[Card, ...], source: Pile | None, column: Column) -> str:
    """Return the message that refuses a move to a column."""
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
    """Return the events of sending cards home from the columns and the waste until none can go.

    Raise IllegalMoveError if no card can go at all.
    """
    heights = list(position.foundations)
    # Each pile has its name, its cards, and how many of them are face down.
    piles: list[tuple[Pile, list[Card], int]] = [
        (index, [*column.down, *column.up], len(column.down))
        for index, column in enumerate(position.columns)
    ]
    piles.append((WASTE, list(position.waste), 0))
    events: list[Event] = []
    any_went_home = True
    while any_went_home:
        any_went_home = False
        for source, cards, face_down in piles:
            while cards and can_go_home(cards[-1], heights):
                card = cards.pop()
                heights[SUIT_INDEX[card.suit]] += 1
                events.append(Swept(source, card))
                if isinstance(source, int) and 0 < len(cards) <= face_down:
                    events.append(turned_up(source, cards[-1]))
                any_went_home = True
    if not events:
        raise IllegalMoveError("nothing to collect: no card can go home")
    return (Collected(), *events)
