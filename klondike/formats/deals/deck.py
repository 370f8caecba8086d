"""The deck of Klondike-Solver and MinimalKlondike: three digits a card, in dealing order."""

from __future__ import annotations

import re
from typing import Final

from klondike.errors import DealError
from klondike.values.cards import DECK, SUIT_INDEX, Card
from klondike.values.state import COLUMNS, Column, Position

_DIGITS: Final = 3
_CODES: Final = {card: f"{card.rank:02}{SUIT_INDEX[card.suit] + 1}" for card in DECK}
_CARDS: Final = {code: card for card, code in _CODES.items()}
#: The column and row of each card dealt: row by row, from the left.
_PLACES: Final = [(column, row) for row in range(COLUMNS) for column in range(row, COLUMNS)]
_SEPARATORS: Final = re.compile(r"""[\s,;"']""")


def write(position: Position) -> str:
    shape = [(len(column.down), len(column.up)) for column in position.columns]
    if shape != [(down, 1) for down in range(COLUMNS)] or position.waste or position.cards_home:
        raise DealError(
            "the deck format holds only an opening deal: "
            "use position or solvitaire for a game in progress"
        )
    piles = [column.down + column.up for column in position.columns]
    dealt = [piles[column][row] for column, row in _PLACES]
    return "".join(_CODES[card] for card in (*dealt, *position.stock))


def matches(lines: list[str]) -> bool:
    return _SEPARATORS.sub("", lines[0])[:_DIGITS].isdecimal()


def read(lines: list[str]) -> Position:
    digits = _SEPARATORS.sub("", "".join(lines))
    if stray := re.search("[^0-9]", digits):
        raise DealError(
            f"a deck has only digits, but card {stray.start() // _DIGITS + 1} has {stray[0]!r}"
        )
    if len(digits) % _DIGITS:
        raise DealError(f"a deck has {len(DECK) * _DIGITS} digits, three a card, not {len(digits)}")
    cards = _cards(digits)
    # Too few or too many cards are laid out all the same, for the position's check to name.
    piles: list[list[Card]] = [[] for _ in range(COLUMNS)]
    for (column, _), card in zip(_PLACES, cards, strict=False):
        piles[column].append(card)
    columns = tuple(Column(tuple(pile[:-1]), tuple(pile[-1:])) for pile in piles)
    return Position(1, columns, tuple(cards[len(_PLACES) :]), (), (0, 0, 0, 0))


def _cards(digits: str) -> list[Card]:
    codes = re.findall("." * _DIGITS, digits)
    for number, code in enumerate(codes, 1):
        if code not in _CARDS:
            raise DealError(
                f"unknown card {code} (card {number}): write rank 01 to 13, then suit 1 to 4"
            )
    return [_CARDS[code] for code in codes]
