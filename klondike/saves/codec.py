"""Events as msgpack records: a short fixed tag, then the fields.

These records are in players' files, so a tag and its fields never change their meaning.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from typing import Any, Final, TypeAlias

import msgpack

from klondike.errors import DealError, SaveError
from klondike.events.types import Collected, Dealt, Drew, Event, Moved, Recycled, Swept, TurnedUp
from klondike.values.cards import Card
from klondike.values.moves import HOME, WASTE, Pile
from klondike.values.rules import RULE_NAMES, Rules, rule_fields, rules_from
from klondike.values.seeds import parse_seed
from klondike.values.state import COLUMNS, Column, Position

Record: TypeAlias = tuple[object, ...]

# A record names a pile by the key that a player types for it.
_COLUMN_OF_KEY: Final = {str(index + 1): index for index in range(COLUMNS)}
_PILE_OF_KEY: Final[dict[str, Pile]] = {**_COLUMN_OF_KEY, "w": WASTE, "f": HOME}
_KEY_OF_PILE: Final = {pile: key for key, pile in _PILE_OF_KEY.items()}
#: A deal's "terms" are a map of its rules and these two other keys. The keys are stored among the
#: rules so that a release that does not know them refuses the file.
_OTHER_TERMS: Final = ("recycles", "unknown")


def pack(event: Event, unknown: Iterable[Card] | None = None) -> bytes:
    """Return an event's record as bytes.

    `unknown` is for the deal of a game from `advise`, and holds the cards not yet seen.
    """
    packed: bytes = msgpack.packb(to_record(event, unknown))
    return packed


def to_record(event: Event, unknown: Iterable[Card] | None = None) -> Record:
    """Return an event as a record.

    `unknown` is for the deal of a game from `advise`, and holds the cards not yet seen.
    """
    match event:
        case Drew():
            return "d", "".join(event.cards)
        case Moved():
            return "m", _KEY_OF_PILE[event.source], _KEY_OF_PILE[event.target], "".join(event.cards)
        case TurnedUp():
            return "t", _KEY_OF_PILE[event.column], str(event.card)
        case Recycled():
            return ("r",)
        case Collected():
            return ("c",)
        case Swept():
            return "s", _KEY_OF_PILE[event.source], str(event.card)
        case Dealt():
            return _deal_record(event, unknown)


def _deal_record(dealt: Dealt, unknown: Iterable[Card] | None) -> Record:
    """Return the record of a deal: the tag "g", its terms, its seed and its piles.

    The terms are a map of the rules, with the count of recycles and the unknown cards if needed.
    """
    position = dealt.position
    terms = rule_fields(position.rules)
    if position.recycles:
        terms["recycles"] = position.recycles
    if unknown is not None:
        terms["unknown"] = "".join(sorted(unknown))
    # The seed is text because msgpack's integers stop at 2^64, and seeds do not.
    seed = None if dealt.seed is None else str(dealt.seed)
    columns = tuple(("".join(column.down), "".join(column.up)) for column in position.columns)
    stock, waste = "".join(position.stock), "".join(position.waste)
    return "g", terms, seed, columns, stock, waste, position.foundations


def from_record(record: object) -> Event:
    """Return the event that a record stands for. Whether it could have happened is not checked."""
    match record:
        case ("d", str(cards)):
            return Drew(_cards(cards))
        case ("m", str(source), str(target), str(cards)) if cards and _is_route(source, target):
            return Moved(_PILE_OF_KEY[source], _PILE_OF_KEY[target], _cards(cards))
        case ("t", str(column), str(card)) if column in _COLUMN_OF_KEY:
            return TurnedUp(_COLUMN_OF_KEY[column], Card(card))
        case ("r",):
            return Recycled()
        case ("c",):
            return Collected()
        case ("s", str(source), str(card)) if source in _PILE_OF_KEY:
            return Swept(_PILE_OF_KEY[source], Card(card))
        case ("g", dict(terms), _, tuple(columns), str(stock), str(waste), tuple(foundations)):
            seed, rules = seed_and_rules(record)
            position = Position(
                columns=tuple(map(_column, columns)),
                stock=_cards(stock),
                waste=_cards(waste),
                foundations=foundations,
                rules=rules,
                recycles=terms.get("recycles", 0),
            )
            return Dealt(seed, position)
        case (str(tag), *_):
            raise SaveError(f"an event with the tag {tag!r:.12} is unknown or malformed")
    raise SaveError("an event has no tag")


def _is_route(source: str, target: str) -> bool:
    """Return whether two keys name different piles, of which the second can be moved to."""
    return source in _PILE_OF_KEY and target in _PILE_OF_KEY and target not in (source, "w")


def seed_and_rules(record: object) -> tuple[int | None, Rules]:
    """Return the seed and the rules in a deal's record, without the cost of reading its cards."""
    match record:
        case ("g", dict(terms), None, *_):
            return None, _rules(terms)
        case ("g", dict(terms), str(seed), *_):
            return parse_seed(seed), _rules(terms)
    raise SaveError("its events do not start with a deal")


def unknown_cards(record: object) -> frozenset[Card] | None:
    """Return the unseen cards in a deal's record, or None unless the game is from `advise`."""
    match record:
        case ("g", {"unknown": cards}, *_):
            return frozenset(_cards(str(cards)))
    return None


def _rules(terms: dict[str, Any]) -> Rules:
    """Return the rules in the map that a deal's record starts with."""
    # An unknown rule is refused, because ignoring it would give a different game.
    for name in terms:
        if name not in RULE_NAMES and name not in _OTHER_TERMS:
            raise SaveError(f"its rule {name!r:.24} needs a newer version of klondike")
    if "draw" not in terms:
        raise SaveError("its rules do not give the draw")
    try:
        return _cached_rules(**{name: terms[name] for name in RULE_NAMES if name in terms})
    except (DealError, TypeError) as error:
        raise SaveError(f"its rules are wrong, or need a newer version: {error}") from None


@lru_cache(maxsize=64, typed=True)
def _cached_rules(**fields: Any) -> Rules:
    """Return the rules with these fields. It is cached because thousands of files share a few."""
    return rules_from(fields)


def _column(record: object) -> Column:
    """Return the column for a pair of strings: its face-down cards and its face-up cards."""
    match record:
        case (str(down), str(up)):
            return Column(_cards(down), _cards(up))
    raise SaveError("a column of the deal is malformed")


def _cards(names: str) -> tuple[Card, ...]:
    """Return the cards whose names are run together, as in "ADTD"."""
    return tuple([Card(names[start : start + 2]) for start in range(0, len(names), 2)])
