"""Checking that a game can be played from a position that came from outside."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Set
from itertools import pairwise
from typing import Any

from attrs import evolve

from klondike.errors import DealError
from klondike.values.cards import DECK, KING, SUITS, Card
from klondike.values.numbers import whole
from klondike.values.rules import Changes, Rules, changed
from klondike.values.state import COLUMNS, STOCK_SIZE, Column, Position, cards_at_home


def validated_position(position: Position, changes: Changes | None = None) -> Position:
    """Validate a caller's position, and return a clean copy with `changes` made to its rules.

    Raise DealError if, for example, a card is missing, a run is out of order or the limit on passes
    is exceeded. The piles may be lists of card names, and the copy has tuples of Card. The copy of
    a State is a plain Position, with no score or seed.
    """
    if not isinstance(position, Position) or not isinstance(position.rules, Rules):
        raise DealError(f"expected a Position with its Rules, not {position!r:.40}")
    recycles = whole(position.recycles)
    if recycles is None or recycles < 0:
        raise DealError(f"recycles must be a whole number from 0, not {position.recycles!r:.24}")
    columns = enumerate(_items(position.columns, "the columns"), 1)
    tidy = Position(
        columns=tuple(_column(number, column) for number, column in columns),
        stock=_cards(position.stock, "the stock"),
        waste=_cards(position.waste, "the waste"),
        foundations=_heights(position.foundations),
        rules=_changed_rules(position.rules, changes or {}, recycles + 1),
        recycles=recycles,
    )
    _check_piles(tidy)
    if tidy.recycles_left is not None and tidy.recycles_left < 0:
        raise DealError(
            f"passes {tidy.rules.passes} is too few: this position is on pass {recycles + 1}"
        )
    return tidy.position


def _changed_rules(own: Rules, changes: Changes, current_pass: int) -> Rules:
    """Return a position's `own` rules with `changes` applied.

    Under Vegas scoring, changing the draw from 3 to 1 also lowers the usual limit from three passes
    to one. If the position is already on a later pass and the caller gave no limit, the limit
    becomes `current_pass`, so that the position is not refused.
    """
    rules = changed(own, changes)
    is_limit_given = "passes" in changes or changes.get("rules") is not None
    if is_limit_given or own.passes is None or rules.passes is None:
        return rules
    if rules.passes < current_pass <= own.passes:
        return evolve(rules, passes=current_pass)
    return rules


def _items(pile: object, what: str) -> tuple[Any, ...]:
    """Return a list or other ordered collection as a tuple.

    Anything else, including a string, raises DealError. `what` names the pile in the message, as in
    "the stock".
    """
    if type(pile) is tuple:
        return pile
    if not isinstance(pile, Iterable) or isinstance(pile, str | bytes | Mapping | Set):
        raise DealError(f"{what} must be a tuple or a list, not {pile!r:.24}")
    return tuple(pile)


def _cards(pile: object, what: str) -> tuple[Card, ...]:
    """Return a pile of cards, or of their names, as a tuple of Card."""
    return tuple([card if type(card) is Card else Card(card) for card in _items(pile, what)])


def _column(number: int, column: object) -> Column:
    """Convert a Column, or a pair (face-down cards, face-up cards), to a Column of Card tuples.

    Anything else raises DealError. `number` is the column's number from 1, for the message.
    """
    what = f"column {number}"
    sides = (column.down, column.up) if isinstance(column, Column) else _items(column, what)
    if len(sides) != 2:
        raise DealError(f"{what} must be a Column of face-down and face-up cards")
    down, up = sides
    side = f"each side of {what}"
    return Column(_cards(down, side), _cards(up, side))


def _heights(foundations: object) -> tuple[int, ...]:
    """Return the four foundation heights as ints. Raise DealError unless each is from 0 to 13."""
    given = [whole(height) for height in _items(foundations, "the foundations")]
    heights = tuple(height for height in given if height is not None and 0 <= height <= KING)
    if len(given) != len(SUITS) or len(heights) != len(SUITS):
        raise DealError(f"foundations must be four heights from 0 to {KING}")
    return heights


def _check_piles(position: Position) -> None:
    """Raise DealError unless a deal and some legal moves could leave piles like these."""
    if len(position.columns) != COLUMNS:
        raise DealError(f"a deal has {COLUMNS} columns, not {len(position.columns)}")
    _check_deck(position)
    for number, column in enumerate(position.columns, 1):
        _check_column(number, column)
    size = len(position.stock) + len(position.waste)
    if size > STOCK_SIZE:
        raise DealError(f"stock and waste hold {size} cards, but only {STOCK_SIZE} are dealt there")


def _check_deck(position: Position) -> None:
    """Raise DealError unless the position has each of the 52 cards exactly once."""
    cards = [*cards_at_home(position.foundations), *position.stock, *position.waste]
    for column in position.columns:
        cards += column.down + column.up
    if len(cards) == len(DECK) and len(set(cards)) == len(DECK):
        return
    counts = Counter(cards)
    repeated = [card for card in DECK if counts[card] > 1]
    missing = [card for card in DECK if counts[card] == 0]
    faults = []
    if len(cards) != len(DECK):
        faults.append(f"{len(cards)} cards, not {len(DECK)}")
    if repeated:
        faults.append(f"repeated: {' '.join(repeated)}")
    if missing:
        faults.append(f"missing: {' '.join(missing)}")
    raise DealError(f"not a whole deck ({'; '.join(faults)})")


def _check_column(number: int, column: Column) -> None:
    """Raise DealError if no game could have this column."""
    if column.down and not column.up:
        raise DealError(f"column {number} is impossible: its top card is face down")
    if len(column.down) >= COLUMNS:
        raise DealError(
            f"column {number} is impossible: it has {len(column.down)} face-down cards, "
            f"and no column is dealt more than {COLUMNS - 1}"
        )
    for lower, upper in pairwise(column.up):
        if not upper.fits_on(lower):
            raise DealError(f"column {number} is impossible: {upper} cannot lie on {lower}")
