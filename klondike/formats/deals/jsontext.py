"""What the two JSON formats share: parsing, and fields whose faults are named."""

from __future__ import annotations

import json
import re
from typing import Final, TypeAlias

from klondike.errors import DealError
from klondike.values.cards import Card
from klondike.values.rules import RULE_NAMES, Changes, parse_rule

Fields: TypeAlias = dict[str, object]

# Matching strings first keeps whatever is inside them.
_STRING: Final = r'("(?:[^"\\\n]|\\.)*+"?)'
_COMMENT: Final = re.compile(rf"{_STRING}|(?:#|//)[^\n]*|/\*[\s\S]*?(?:\*/|\Z)")
_TRAILING_COMMA: Final = re.compile(rf"{_STRING}|,(?=\s*[\]}}])")
_RULE_SPELLINGS: Final = {name.replace("_", ""): name for name in RULE_NAMES}
_CURLY_QUOTES: Final = str.maketrans("“”", '""')


def parse(text: str) -> Fields:
    """A JSON object, allowing the comments, last commas and curly quotes that editing leaves."""
    text = _COMMENT.sub(_string_or_newlines, text.translate(_CURLY_QUOTES))
    try:
        value = json.loads(_TRAILING_COMMA.sub(r"\1", text), object_pairs_hook=_fields)
    except json.JSONDecodeError as error:
        raise DealError(f"not valid JSON: {error}") from None
    except (ValueError, RecursionError):
        raise DealError("not a deal: its JSON has a huge number or is nested too deeply") from None
    return as_object(value, "a deal")


def as_object(value: object, what: str) -> Fields:
    if not isinstance(value, dict):
        raise DealError(f"{what} must be a JSON object")
    return value


def as_list(value: object, what: str) -> list[object]:
    """A list. One that is left out or null is empty: any cards it held will be missed."""
    if value is None:
        return []
    if not isinstance(value, list):
        raise DealError(f"{what} must be a list")
    return value


def as_names(value: object, what: str) -> list[str]:
    items = as_list(value, what)
    names = [item for item in items if isinstance(item, str)]
    if len(names) != len(items):
        raise DealError(f'{what} must be a list of cards, such as "TD"')
    return names


def as_cards(value: object, what: str) -> tuple[Card, ...]:
    return tuple(map(Card, as_names(value, what)))


def take_rules(fields: Fields) -> Changes:
    """Remove the rules from `fields`. Null is no limit on passes, and says nothing of any other."""
    given = {name: fields.pop(name) for name in RULE_NAMES if name in fields}
    return {
        name: parse_rule(name, value)
        for name, value in given.items()
        if value is not None or name == "passes"
    }


def _string_or_newlines(match: re.Match[str]) -> str:
    return match[1] or "\n" * match[0].count("\n")


def _fields(pairs: list[tuple[str, object]]) -> Fields:
    fields: Fields = {}
    for key, value in pairs:
        name = key.strip().lower()
        name = _RULE_SPELLINGS.get(re.sub("[-_ ]", "", name), name)
        if name in fields:
            raise DealError(f"the key {key!r:.24} is repeated")
        fields[name] = value
    return fields
