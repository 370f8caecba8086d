"""Deals that other programs know by number."""

from __future__ import annotations

import re
from typing import Final

from klondike.errors import DealError
from klondike.formats.deals import deck
from klondike.formats.deals.board import Board, board_of
from klondike.values.cards import DECK
from klondike.values.seeds import SMALL_GENERATOR_SEEDS, ms_deal, ms_number

_NAME: Final = re.compile(r"\s*(?:green ?felt\s*:(?P<greenfelt>.*)|#?\s*ms[0-9]{1,40}\s*)", re.I)
_LAST_GREENFELT: Final = 2**32 - 1
_MODULUS: Final = 2**31 - 1
_MULTIPLIER: Final = 16807
_ROUNDS: Final = 7


def matches(text: str) -> bool:
    return bool(_NAME.fullmatch(text))


def read(text: str) -> Board:
    """The deal of `greenfelt:N`, or of PySolFC's `msN`."""
    if (number := ms_number(text)) is not None:
        return board_of(ms_deal(number))
    digits = text.partition(":")[2].strip()
    if not (re.fullmatch("[0-9]{1,10}", digits) and 1 <= int(digits) <= _LAST_GREENFELT):
        raise DealError(
            f"a Greenfelt game is a whole number from 1 to {_LAST_GREENFELT}, not {digits!r:.24}"
        )
    return _greenfelt(int(digits))


def seed_of(text: str) -> int | None:
    """The seed that has the same deal, if one does."""
    number = ms_number(text)
    return number if number in SMALL_GENERATOR_SEEDS else None


def _greenfelt(number: int) -> Board:
    pack = list(DECK)
    for place in list(range(len(pack))) * _ROUNDS:
        number = number * _MULTIPLIER % _MODULUS
        other = number % len(pack)
        pack[place], pack[other] = pack[other], pack[place]
    return deck.dealt(pack[::-1])
