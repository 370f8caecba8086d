"""What the two JSON formats share: parsing, and fields whose faults are named."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from typing import Any, Final, TypeAlias

from klondike.errors import DealError
from klondike.formats.deals.board import Places
from klondike.formats.deals.names import card_named
from klondike.values.rules import RULE_NAMES, parse_rule, rule_named

Fields: TypeAlias = dict[str, object]

# Matching strings first keeps whatever is inside them.
_STRING: Final = r'("(?:[^"\\\n]|\\.)*+"?)'
_COMMENT: Final = re.compile(rf"{_STRING}|(?:#|//)[^\n]*|/\*[\s\S]*?(?:\*/|\Z)")
_TRAILING_COMMA: Final = re.compile(rf"{_STRING}|,(?=\s*[\]}}])")
_CURLY_QUOTES: Final = str.maketrans("“”", '""')
_START: Final = re.compile(r"""\s*(?:\{|/\*|\[\s*(?:[\[{"#/]|$))""")
# The next brace or comment inside an object, and the next thing of any kind outside one.
_NEXT: Final = r"(#.*|//.*|/\*|.|$)"
_INSIDE: Final = re.compile(r"""(?:"(?:[^"\\]++|\\.)*+"?|[^"{}#/]++)*+""" + _NEXT)
_OUTSIDE: Final = re.compile(r"[\s,]*+" + _NEXT)
# A deal takes about a thousand characters.
_MAX_LENGTH: Final = 200_000


def check_length(length: int) -> None:
    if length > _MAX_LENGTH:
        raise DealError(f"not a deal: it is over {_MAX_LENGTH:,} characters long")


def starts(line: str) -> bool:
    return bool(_START.match(line))


def objects(lines: Iterator[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """The text of each object, after its first line's number. They may be in one JSON list.

    It takes numbered lines up to the end of the first that leaves nothing open.
    """
    depth = first = 0
    text, in_list, in_comment = "", False, False
    for number, line in lines:
        start = place = 0
        while place < len(line):
            if in_comment:
                end = line.find("*/", place)
                in_comment, place = end < 0, len(line) if end < 0 else end + 2
                continue
            found = (_INSIDE if depth else _OUTSIDE).match(line, place)
            assert found
            token, place = found[1], found.end()
            if token == "/*":
                in_comment = True
            elif token == "{":
                if not depth:
                    text, first, start = "", number, place - 1
                depth += 1
            elif token == "}" and depth:
                depth -= 1
                if not depth:
                    yield first, text + line[start:place]
            elif not depth and token == "[]"[in_list]:
                in_list = not in_list
            elif not (depth or token == "" or token.startswith(("#", "//"))):
                raise DealError(f"line {number}: a deal must be a JSON object, but has {token!r}")
        if not (depth or in_list or in_comment):
            return
        if depth and len(text := f"{text}{line[start:]}\n") > _MAX_LENGTH:
            break
    if not depth:
        raise DealError(f"not valid JSON: it ends within a {'list' if in_list else 'comment'}")
    # It never closes, and parsing it will say why.
    yield first, text[:_MAX_LENGTH]


def parse(text: str, first_line: int) -> Fields:
    """A JSON object, allowing the comments, last commas and curly quotes that editing leaves."""
    check_length(len(text))
    text = _COMMENT.sub(_string_or_newlines, text.translate(_CURLY_QUOTES))
    try:
        value = json.loads(_TRAILING_COMMA.sub(r"\1", text), object_pairs_hook=_fields)
    except json.JSONDecodeError as error:
        where = f"line {first_line + error.lineno - 1} column {error.colno}"
        raise DealError(f"not valid JSON: {error.msg}: {where}") from None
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


def as_cards(value: object, what: str) -> Places:
    return tuple(map(card_named, as_names(value, what)))


def take_rules(fields: Fields) -> dict[str, Any]:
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
        name = rule_named(key.strip().lower())
        if name in fields:
            raise DealError(f"the key {key!r:.24} is repeated")
        fields[name] = value
    return fields
