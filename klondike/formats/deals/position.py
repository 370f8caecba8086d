"""Our own JSON, which holds any position and its rules."""

from __future__ import annotations

import json

from klondike.errors import DealError
from klondike.formats.deals.jsontext import Fields, as_cards, as_list, as_object
from klondike.values.cards import SUIT_SYMBOLS, SUITS
from klondike.values.rules import rule_fields
from klondike.values.state import Column, Position


def write(position: Position) -> str:
    recycles = position.position.recycles
    return json.dumps(
        {
            **rule_fields(position.rules),
            **({"recycles": recycles} if recycles else {}),
            "columns": [{"down": column.down, "up": column.up} for column in position.columns],
            "stock": position.stock,
            "waste": position.waste,
            "foundations": dict(zip(SUITS, position.foundations, strict=True)),
        }
    )


def read(fields: Fields) -> Position:
    if "columns" not in fields:
        raise DealError('not a deal: its JSON has neither "columns" nor "tableau piles"')
    if isinstance(fields.get("stock"), int):
        raise DealError('this is a state, which hides cards: a deal lists every card of "stock"')
    columns = as_list(fields["columns"], '"columns"')
    return Position(
        None,
        tuple(_column(column, f"column {number}") for number, column in enumerate(columns, 1)),
        as_cards(fields.get("stock"), '"stock"'),
        as_cards(fields.get("waste"), '"waste"'),
        _foundations(as_object(fields.get("foundations") or {}, '"foundations"')),
        recycles=_number(fields.get("recycles"), '"recycles"', default=0),
    )


def _column(value: object, what: str) -> Column:
    fields = as_object(value, what)
    down, up = (as_cards(fields.get(key), f'"{key}" of {what}') for key in ("down", "up"))
    return Column(down, up)


def _foundations(fields: Fields) -> tuple[int, ...]:
    suits = {name.lower(): suit for suit, symbol in SUIT_SYMBOLS.items() for name in (suit, symbol)}
    heights = dict.fromkeys(SUITS, 0)
    for name, height in fields.items():
        if name not in suits:
            raise DealError(f'unknown suit {name!r:.24} in "foundations": write C, D, H or S')
        heights[suits[name]] = _number(height, f"the height of foundation {suits[name]}", default=0)
    return tuple(heights.values())


def _number(value: object, what: str, default: int) -> int:
    """A small whole number, which other tools may have written as 3.0 or "3"."""
    if value is None:
        return default
    digits = str(value).strip().removesuffix(".0") if isinstance(value, int | float | str) else ""
    if not (digits.isdecimal() and len(digits) <= 9):
        raise DealError(f"{what} must be a small whole number")
    return int(digits)
