"""The deck of Klondike-Solver and MinimalKlondike: three digits a card, in dealing order."""

from __future__ import annotations

import re
from typing import Final

from klondike.errors import DealError
from klondike.formats.deals.board import Board, BoardColumn
from klondike.values.cards import DECK, SUIT_INDEX, Card
from klondike.values.state import COLUMNS, Position

_DIGITS: Final = 3
LENGTH: Final = len(DECK) * _DIGITS
_CODES: Final = {card: f"{card.rank:02}{SUIT_INDEX[card.suit] + 1}" for card in DECK}
_CARDS: Final = {code: card for card, code in _CODES.items()}
#: The column and row of each card dealt: row by row, from the left.
_PLACES: Final = [(column, row) for row in range(COLUMNS) for column in range(row, COLUMNS)]
_SEPARATORS: Final = re.compile(r"""[\s,;"']""")
# Too many digits for a seed or a date: a deck, whatever else has got in among them.
_MANY_DIGITS: Final = re.compile("[0-9]{22}")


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


def digits(text: str) -> str:
    return _SEPARATORS.sub("", text)


def matches(line: str) -> bool:
    bare = digits(line)
    return bare.isdecimal() or bool(_MANY_DIGITS.search(bare))


def read(text: str) -> Board:
    bare = digits(text)
    if stray := re.search("[^0-9]", bare):
        raise DealError(
            f"a deck has only digits, but card {stray.start() // _DIGITS + 1} has {stray[0]!r}"
        )
    if len(bare) % _DIGITS:
        raise DealError(f"a deck has {LENGTH} digits, three a card, not {len(bare)}")
    return dealt(_cards(bare))


def dealt(cards: list[Card]) -> Board:
    # Too few or too many cards are laid out all the same, for the position's check to name.
    piles: list[list[Card]] = [[] for _ in range(COLUMNS)]
    for (column, _), card in zip(_PLACES, cards, strict=False):
        piles[column].append(card)
    columns = tuple(BoardColumn(tuple(pile[:-1]), tuple(pile[-1:])) for pile in piles)
    return Board(columns, tuple(cards[len(_PLACES) :]))


def _cards(bare: str) -> list[Card]:
    codes = re.findall("." * _DIGITS, bare)
    for number, code in enumerate(codes, 1):
        if code not in _CARDS:
            raise DealError(
                f"unknown card {code} (card {number}): write rank 01 to 13, then suit 1 to 4"
            )
    return [_CARDS[code] for code in codes]
