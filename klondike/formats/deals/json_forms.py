"""Boards in JSON: our position, a line of `play --json` or for a bot, and Solvitaire's deal."""

from __future__ import annotations

import json
import re
from contextlib import suppress
from typing import Any, Final, TypeAlias

from klondike.errors import DealError
from klondike.formats.deals.lines import rules_in_remark
from klondike.formats.deals.piles import Board, Places, Sides, columns_of, heights
from klondike.formats.deals.tokens import card_named
from klondike.formats.heading import Facts, agreed, rules_in
from klondike.values.cards import DECK, KING, SUIT_SYMBOLS, SUITS
from klondike.values.rules import MAX_PASSES, RULE_NAMES, parse_rule, rule_named

Fields: TypeAlias = dict[str, object]

_SOLVITAIRE: Final = "tableau piles"
#: Shown with a refusal of JSON in another shape.
_EXAMPLE: Final = (
    'write it as {"columns": [{"down": [], "up": ["8D"]}, {"down": ["AD"], "up": ["TD"]}, ...], '
    '"stock": ["KH", "QD", ...]}'
)
# What a state says of its game, and names that people give a deal. None of it is a card or a rule.
_SKIPPED: Final = {
    *("seed", "moves", "score", "best", "status", "outlook", "legal", "error", "hint", "new_game"),
    *("id", "number", "date", "time"),
}
_TITLES: Final = {"name", "title", "comment", "note", "notes", "description", "source", "author"}
_COMMENT: Final = r"(?>(?:#|//)[^\n]*|/\*(?s:.*?)(?:\*/|\Z))"
_LAST: Final = rf"(?:\s++|{_COMMENT}){{0,9}}[\]}}]"
_STRICT: Final = rf'"(?:[^"\\\n]+|\\.)*"?|[^"#/,]+|/(?![/*])|,(?!{_LAST})'
#: A stretch of plain JSON, and then any comment or last comma that editing has left.
_EDITED: Final = re.compile(rf"((?:{_STRICT}){{0,999}})({_COMMENT}|,(?={_LAST})|)")


class Objects:
    """Finds the JSON objects in a text that may hold other things too."""

    def __init__(self, text: str) -> None:
        self._text = text
        #: The text with spaces for comments and last commas, once an object has needed that.
        self._strict: str | None = None
        self._decode = json.JSONDecoder(object_pairs_hook=_fields).raw_decode

    def at(self, start: int) -> tuple[Fields, int, Facts]:
        """Return the object that starts there, where it ends, and any rules in its comments."""
        try:
            fields, end = self._decode(self._strict or self._text, start)
        except json.JSONDecodeError as error:
            if self._strict:
                where = f"line {error.lineno} column {error.colno}"
                raise DealError(f"not valid JSON: {error.msg}: {where}") from None
            self._strict = self._text[:start] + _EDITED.sub(_blanked, self._text[start:])
            return self.at(start)
        except (ValueError, RecursionError):
            raise DealError("its JSON has a huge number or is nested too deeply") from None
        edits = _EDITED.findall(self._text, start, end) if self._strict else []
        return fields, end, tuple(rule for _, comment in edits for rule in rules_in_remark(comment))


def _blanked(match: re.Match[str]) -> str:
    return match[1] + re.sub(".", " ", match[2])


def _fields(pairs: list[tuple[str, object]]) -> Fields:
    fields: Fields = {}
    for key, value in pairs:
        # No key of ours is in camel case, so such a key stays as it is for a refusal to quote.
        name = key if re.search("[a-z][A-Z]", key) else key.strip().lower()
        if name in fields:
            raise DealError(f"the key {key!r:.24} is repeated")
        fields[name] = value
    return fields


def read(fields: Fields) -> tuple[Board, Facts]:
    """Return the board and its rules. Each reader takes out the keys that it knows."""
    if ("columns" in fields) == (_SOLVITAIRE in fields):
        raise DealError(
            f'not a deal: its JSON must have either "columns" or "{_SOLVITAIRE}": {_EXAMPLE}'
        )
    board = _position(fields) if "columns" in fields else _solvitaire(fields)
    turns = {key: fields.pop(key) for key in ("recycles", "recycles_left") if key in fields}
    rules = agreed(_rules(fields))
    used = _number(turns.get("recycles"), '"recycles"', MAX_PASSES)
    # A state gives the turns that are left, in place of those used.
    if "recycles_left" in turns:
        passes = None
        if turns["recycles_left"] is not None:
            left = _number(turns["recycles_left"], '"recycles_left"', MAX_PASSES)
            if turns.get("recycles") is None and rules.get("passes"):
                used = max(0, rules["passes"] - 1 - left)
            passes = used + left + 1
        if rules.setdefault("passes", passes) != passes:
            raise DealError('"recycles_left" does not agree with "passes"')
    return board._replace(recycles=used), tuple(rules.items())


def _rules(fields: Fields) -> list[tuple[str, Any]]:
    found: list[tuple[str, Any]] = []
    for key, value in fields.items():
        if (name := rule_named(key)) in RULE_NAMES:
            # Null is no limit on passes, but it is no value for any other rule.
            if value is None and name != "passes":
                raise DealError(f'"{key}" cannot be null: give it a value, or take it out')
            found.append((name, parse_rule(name, value)))
        elif key == "rules" and isinstance(value, dict) and "rules" not in value:
            found += _rules(value)
        elif key in _TITLES:
            found += rules_in_remark(f"{value!s:.1000}")
        elif key not in _SKIPPED:
            found += _other_key(key, value)
    return found


def _other_key(key: str, value: object) -> Facts:
    """Return the rule that a key such as "drawCount" names. Any other key is refused."""
    with suppress(DealError):
        # A key that is a rule by itself, as in "vegas": false, would lose its value.
        is_phrase = isinstance(value, str | int | float) and not rules_in(key[:40])
        if is_phrase and (rules := rules_in(f"{key:.40} {str(value).removesuffix('.0'):.200}")):
            return rules
    raise DealError(
        f"the key {key!r:.40} is not understood: take it out, "
        f"or write a rule as one of {', '.join(RULE_NAMES)}"
    )


def _position(fields: Fields) -> Board:
    listed = enumerate(_list(fields.pop("columns"), '"columns"'), 1)
    columns = [_column(sides, f"column {number}") for number, sides in listed]
    stock, waste, known = (
        _places(fields.pop(key, None), f'"{key}"') for key in ("stock", "waste", "known_stock")
    )
    return Board(columns, known or stock, waste, _foundations(fields.pop("foundations", None)))


def _column(sides: object, what: str) -> Sides:
    if not isinstance(sides, dict):
        raise DealError(f'{what} must be a JSON object, with "down" and "up": {_EXAMPLE}')
    for key in sides.keys() - {"down", "up"}:
        raise DealError(f"the key {key!r:.40} is not understood in {what}: {_EXAMPLE}")
    down, up = (_places(sides.get(side), f'"{side}" of {what}') for side in ("down", "up"))
    return down, up


def _foundations(given: object) -> tuple[int, ...]:
    if isinstance(given, list) and len(given) == len(SUITS):
        given = dict(zip(SUITS.lower(), given, strict=True))
    if given and not isinstance(given, dict):
        raise DealError('"foundations" must be a JSON object, with a height for C, D, H and S')
    suits = {name.lower(): suit for suit, symbol in SUIT_SYMBOLS.items() for name in (suit, symbol)}
    found: dict[str, int] = {}
    for name, height in given.items() if isinstance(given, dict) else ():
        if name not in suits:
            raise DealError(f'unknown suit {name!r:.24} in "foundations": write C, D, H or S')
        if (suit := suits[name]) in found:
            raise DealError(f'the suit {suit} is repeated in "foundations"')
        found[suit] = _number(height, f"the height of foundation {suit}", KING)
    return tuple(found.get(suit, 0) for suit in SUITS)


def _solvitaire(fields: Fields) -> Board:
    """Return Solvitaire's board. Its stock's next card is last, and lower case is face down."""
    listed = enumerate(_list(fields.pop(_SOLVITAIRE), f'"{_SOLVITAIRE}"'), 1)
    piles = [
        [(card_named(name), not set(name).isdisjoint("cdhs")) for name in names]
        for names in (_names(value, f"column {number}") for number, value in listed)
    ]
    if all(down for pile in piles for _, down in pile):
        piles = [[(card, False) for card, _ in pile] for pile in piles]
    stock, waste = (_places(fields.pop(key, None), f'"{key}"') for key in ("stock", "waste"))
    # Solvitaire has one flat list, and lonelybot a list for each suit.
    key = "foundations" if "foundations" in fields else "foundation"
    home = heights(
        card
        for item in _list(fields.pop(key, None), f'"{key}"')
        for card in _places(item if isinstance(item, list) else [item], f'"{key}"')
    )
    return Board(columns_of(piles, untouched=not (waste or any(home))), stock[::-1], waste, home)


def _list(value: object, what: str) -> list[Any]:
    """Return a list. One that is left out or null is empty, and its cards will be missed."""
    if not isinstance(value, list | None):
        raise DealError(f"{what} must be a list: {_EXAMPLE}")
    return value or []


def _names(value: object, what: str) -> list[str]:
    names = _list(value, what)
    if not all(isinstance(name, str) for name in names):
        raise DealError(f'{what} must be a list of cards, such as "TD": {_EXAMPLE}')
    return names


def _places(value: object, what: str) -> Places:
    """Return the cards in a list, or as many unknown cards as a number gives."""
    if type(value) is int:
        return [None] * _number(value, what, len(DECK))
    return [card_named(name) for name in _names(value, what)]


def _number(value: object, what: str, most: int) -> int:
    """Return a whole number, which other tools may have written as 3.0 or "3". Null is 0."""
    if value is None:
        return 0
    digits = str(value).strip().removesuffix(".0") if isinstance(value, int | float | str) else ""
    if not (digits.isdecimal() and len(digits) <= len(str(most)) and int(digits) <= most):
        raise DealError(f"{what} must be a whole number from 0 to {most}")
    return int(digits)
