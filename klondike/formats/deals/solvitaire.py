"""Solvitaire's JSON, and lonelybot's variant of it. A lower-case suit is face down."""

from __future__ import annotations

import json
from collections import Counter
from typing import Final

from klondike.errors import DealError
from klondike.formats.deals.jsontext import Fields, as_cards, as_list, as_names
from klondike.formats.deals.piles import column_of
from klondike.values.cards import ACE, SUITS, Card, card_of
from klondike.values.state import Column, Position, cards_at_home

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


def read(fields: Fields) -> Position:
    piles = as_list(fields[COLUMNS_KEY], f'"{COLUMNS_KEY}"')
    return Position(
        1,
        tuple(_column(number, pile) for number, pile in enumerate(piles, 1)),
        as_cards(fields.get("stock"), '"stock"')[::-1],
        as_cards(fields.get("waste"), '"waste"'),
        _heights(fields.get("foundations", fields.get("foundation"))),
    )


def _name(card: Card, *, face_down: bool = False) -> str:
    return card[0].replace("T", "10") + (card.suit.lower() if face_down else card.suit)


def _column(number: int, pile: object) -> Column:
    names = as_names(pile, f"column {number}")
    return column_of(number, [(Card(name), name.strip()[-1].islower()) for name in names])


def _heights(value: object) -> tuple[int, ...]:
    # Solvitaire has one flat list, and lonelybot a list for each suit.
    home = Counter(
        card
        for item in as_list(value, '"foundations"')
        for card in as_cards(item if isinstance(item, list) else [item], '"foundations"')
    )
    for card, count in home.items():
        if count > 1:
            raise DealError(f"{card} is repeated in the foundations")
        if card.rank != ACE and (under := card_of(card.rank - 1, card.suit)) not in home:
            raise DealError(f"the foundations hold {card}, but {under} is missing from them")
    return tuple(sum(card.suit == suit for card in home) for suit in SUITS)
