"""A deal as a pack in dealing order: 156 digits, or another program's game number."""

from __future__ import annotations

import math
import re
from collections.abc import Callable
from typing import Final, NamedTuple

from klondike.errors import DealError
from klondike.formats.deals.piles import Board, BoardColumn
from klondike.values.cards import ACE, DECK, KING, SUIT_INDEX, SUITS, Card, card_of
from klondike.values.seeds import ms_deal, ms_number
from klondike.values.state import COLUMNS, Position, is_opening

_DIGITS_PER_CARD: Final = 3
DECK_LENGTH: Final = len(DECK) * _DIGITS_PER_CARD
#: The most digits that a seed has. Any longer number is taken for a deck.
LONGEST_SEED: Final = 21
#: Each card's digits, which are its rank from 01 to 13 and then its suit from 1 to 4.
_CODE_OF_CARD: Final = {card: f"{card.rank:02}{SUIT_INDEX[card.suit] + 1}" for card in DECK}
_CARD_OF_CODE: Final = {code: card for card, code in _CODE_OF_CARD.items()}
#: The column and row of each card that is dealt: row by row, from the left.
_DEALING_ORDER: Final = [(column, row) for row in range(COLUMNS) for column in range(row, COLUMNS)]
_RANKS: Final = range(ACE, KING + 1)


def write_digits(position: Position) -> str:
    """Return an opening deal as 156 digits. Any other position is refused."""
    if not is_opening(position):
        raise DealError(
            "the deck format holds only an opening deal: "
            "use position or solvitaire for a game in progress"
        )
    return "".join(_CODE_OF_CARD[card] for card in _pack_of(position))


def read_digits(digits: str) -> Board:
    """Return the board that a deck's digits deal."""
    if stray := re.search("[^0-9]", digits):
        number = stray.start() // _DIGITS_PER_CARD + 1
        raise DealError(f"a deck has only digits, but card {number} has {stray.group()!r}")
    if len(digits) % _DIGITS_PER_CARD:
        raise DealError(f"a deck has {DECK_LENGTH} digits, three a card, not {len(digits)}")
    codes = re.findall("." * _DIGITS_PER_CARD, digits)
    for number, code in enumerate(codes, 1):
        if code not in _CARD_OF_CODE:
            raise DealError(
                f"unknown card {code} (card {number}): write rank 01 to 13, then suit 1 to 4"
            )
    return _deal([_CARD_OF_CODE[code] for code in codes])


def _deal(pack: list[Card]) -> Board:
    """Return the board that a pack deals, starting with its first card."""
    # A pack of the wrong size is laid out anyway, so that a later check can say which cards are
    # missing or repeated.
    piles: list[list[Card]] = [[] for _ in range(COLUMNS)]
    for (column, _), card in zip(_DEALING_ORDER, pack, strict=False):
        piles[column].append(card)
    columns = [BoardColumn(pile[:-1], pile[-1:]) for pile in piles]
    return Board(columns, stock=pack[len(_DEALING_ORDER) :])


def _pack_of(opening: Position) -> list[Card]:
    """Return the cards of an opening deal in the order in which they were dealt."""
    piles = [column.down + column.up for column in opening.columns]
    in_columns = [piles[column][row] for column, row in _DEALING_ORDER]
    return [*in_columns, *opening.stock]


def _greenfelt_shuffle(game_number: int) -> list[Card]:
    """Return Greenfelt's pack, in which each card is swapped with a random one, seven times."""
    pack = list(DECK)
    state = game_number
    for _ in range(7):
        for place in range(len(pack)):
            # This is the Park-Miller generator.
            state = state * 16807 % (2**31 - 1)
            _swap(pack, place, state % len(pack))
    return pack


def _kpat_shuffle(game_number: int) -> list[Card]:
    """Return KPat's pack, which has had a Fisher-Yates shuffle."""
    pack = [card_of(rank, suit) for rank in _RANKS for suit in SUITS]
    state = game_number
    for size in range(len(pack), 1, -1):
        # This is the generator of Microsoft's C library.
        state = (214013 * state + 2531011) % 2**32
        random_number = (state >> 16) & 0x7FFF
        _swap(pack, size - 1, random_number % size)
    return pack


def _microsoft_shuffle(game_number: int) -> list[Card]:
    """Return the pack for a game number of the Microsoft Solitaire Collection.

    The method comes from the solver lonelybot. It is a Fisher-Yates shuffle whose choices are the
    remainders of dividing the number by 52, then the quotient by 51, and so on.
    """
    pack = _microsoft_new_pack()
    remainder = game_number
    for size in range(len(pack), 1, -1):
        remainder, place = divmod(remainder, size)
        _swap(pack, size - 1, place)
    return pack


def microsoft_number(start: Position) -> int | None:
    """Return the N for which `microsoft:N` is this deal, or None if it is not an opening deal.

    Microsoft's is the only numbering that has every deal.
    """
    if not is_opening(start) or start.recycles:
        return None
    pack = _microsoft_new_pack()
    number, place_value = 0, 1
    # This reverses `_microsoft_shuffle`. Each card's place in the pack is the remainder that chose
    # that card, and the number is built up again from those remainders.
    for card in _pack_of(start):
        place = pack.index(card)
        number += place * place_value
        place_value *= len(pack)
        _swap(pack, len(pack) - 1, place)
        pack.pop()
    return number


def _microsoft_new_pack() -> list[Card]:
    """Return the cards in the order that Microsoft's shuffle starts from."""
    return [card_of(rank, suit) for suit in "SHCD" for rank in _RANKS]


def _swap(pack: list[Card], one: int, other: int) -> None:
    pack[one], pack[other] = pack[other], pack[one]


class _Numbering(NamedTuple):
    """How another program numbers its games."""

    #: This returns the pack of a game number. Its last card is dealt first.
    shuffle: Callable[[int], list[Card]]
    numbers: range


_NUMBERINGS: Final = {
    "greenfelt": _Numbering(_greenfelt_shuffle, range(1, 2**32)),
    "kpat": _Numbering(_kpat_shuffle, range(1, 2**31)),
    "microsoft": _Numbering(_microsoft_shuffle, range(math.factorial(len(DECK)))),
}
_GAME_NUMBER: Final = re.compile(
    # The game is one of a program whose shuffle we have: "kpat:123".
    rf"\s*+(?:(?P<program>green felt|{'|'.join(_NUMBERINGS)})\s*:(?P<number>.*)"
    # It is one of KSolve or Klondike-Solver, whose shuffle we lack: "Game: 123".
    rf"|(?:game|ran|random)\s*:\s*(?P<solver_number>-?\d{{1,{LONGEST_SEED}}})"
    # It is one of PySolFC: "#ms123".
    r"|#?\s*ms\d{1,40})\s*",
    re.IGNORECASE | re.ASCII,
)


def is_game_number(text: str) -> bool:
    """Return whether a text is meant as another program's game number, valid or not."""
    return bool(_GAME_NUMBER.fullmatch(text))


def read_game_number(text: str) -> Board:
    """Return the board that another program deals for a game number, such as "kpat:123".

    `is_game_number(text)` must be true. A number that is out of range is refused, and so is one
    from a program whose shuffle we lack.
    """
    pysol_number = ms_number(text)
    if pysol_number is not None:
        position = ms_deal(pysol_number)
        columns = [BoardColumn(column.down, column.up) for column in position.columns]
        return Board(columns, position.stock)
    match = _GAME_NUMBER.fullmatch(text)
    assert match
    if number := match["solver_number"]:
        raise DealError(
            f"{text.strip()!r:.40} may be seed {number}, or that game of KSolve or "
            "Klondike-Solver, whose shuffle this program does not have: give the seed alone "
            "as the DEAL, or the board that the solver prints"
        )
    program = match["program"].lower().replace(" ", "")
    digits = match["number"].strip()
    shuffle, numbers = _NUMBERINGS[program]
    if not re.fullmatch("[0-9]{1,99}", digits) or int(digits) not in numbers:
        raise DealError(
            f"a {program} game is a whole number from {numbers[0]} to {numbers[-1]}, "
            f"not {digits!r:.24}"
        )
    # These programs deal from the end of the shuffled pack.
    return _deal(shuffle(int(digits))[::-1])
