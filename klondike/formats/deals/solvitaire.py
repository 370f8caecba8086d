"""Solvitaire's JSON, and lonelybot's variant of it. A lower-case suit is face down."""

from __future__ import annotations

import json
from typing import Final

from klondike.formats.deals.board import Board
from klondike.formats.deals.columns import columns_of
from klondike.formats.deals.jsontext import Fields, as_cards, as_list, as_names
from klondike.formats.deals.names import Written, card_named, heights
from klondike.values.cards import Card
from klondike.values.state import Position, cards_at_home

COLUMNS_KEY: Final = "tableau piles"


def write(position: Position) -> str:
    home = cards_at_home(position.foundations)
    fields: Fields = {
        COLUMNS_KEY: [
            [*(_name(card, face_down=True) for card in column.down), *map(_name, column.up)]
            for column in position.columns
        ],
        "stock": [_name(card) for card in reversed(position.stock)],
    }
    for key, cards in (("waste", position.waste), ("foundations", home)):
        if cards:
            fields[key] = [_name(card) for card in cards]
    return json.dumps(fields)


def read(fields: Fields) -> Board:
    """The board. `fields` is left with the keys that mean nothing here."""
    lists = as_list(fields.pop(COLUMNS_KEY), f'"{COLUMNS_KEY}"')
    piles = [_pile(number, names) for number, names in enumerate(lists, 1)]
    stock, waste = (as_cards(fields.pop(key, None), f'"{key}"') for key in ("stock", "waste"))
    home = _heights(fields.pop("foundations" if "foundations" in fields else "foundation", None))
    return Board(columns_of(piles, untouched=not (waste or any(home))), stock[::-1], waste, home)


def _name(card: Card, *, face_down: bool = False) -> str:
    return card[0].replace("T", "10") + (card.suit.lower() if face_down else card.suit)


def _pile(number: int, value: object) -> list[Written]:
    names = as_names(value, f"column {number}")
    return [Written(card_named(name), _has_small_suit(name)) for name in names]


def _has_small_suit(name: str) -> bool:
    return any(letter in "cdhs" for letter in name)


def _heights(value: object) -> tuple[int, ...]:
    # Solvitaire has one flat list, and lonelybot a list for each suit.
    cards = (
        card
        for item in as_list(value, '"foundations"')
        for card in as_cards(item if isinstance(item, list) else [item], '"foundations"')
    )
    return heights(cards, tops_suffice=False)
