"""The label at the start of a pile, such as "Stock:", "Column 3:" or "3)"."""

from __future__ import annotations

import re
from typing import Final, NamedTuple

from klondike.formats.deals.spellings import (
    HIDDEN_COUNT,
    SPACED_CARD,
    SUIT_NAME,
    SUIT_SIGNS,
    SUIT_SPELLINGS,
    WORD_CHARACTER,
    any_case,
)
from klondike.formats.deals.types import NUMBER_ONLY, TOP_ONLY, Role


class Label(NamedTuple):
    """What the start of a line says about its pile. A line with no label has the defaults."""

    role: Role = Role.COLUMN
    #: The text for `Line.label`.
    name: str = ""
    #: The pile's number.
    pile: int | None = None
    #: The index in the line at which the cards start.
    cards_start: int = 0
    #: A colon shows that the name is a label, and not just the first word of a title.
    has_colon: bool = False


_ORDINAL_WORDS: Final = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh")
_COLUMN_LETTERS: Final = tuple("abcdefg")
#: A column's place: "2nd", "second".
ORDINAL: Final = rf"(?:[1-7](?:st|nd|rd|th)|{'|'.join(_ORDINAL_WORDS)})"

#: A pattern for the names of each kind of pile.
PILE_NAMES: Final = {
    Role.STOCK: (
        # KSolve reads "nolaT", and Solvitaire prints "Stock | Waste".
        r"talon|nalot|nolat|stock(?: ?pile| \| waste)?|draw ?pile|deck|hand"
        # "Remaining cards" is the stock, but "Time remaining" is not.
        r"|(?<![a-z] )remaining(?: cards)?"
    ),
    Role.WASTE: (
        # These name only its top card: "Waste (top):", "Top of the waste:".
        r"(?:(?:waste|discards?)(?: ?pile)? \(?top(?: card)?\)?"
        r"|top (?:card )?of (?:the )?waste)(?= *:)"
        r"|waste(?: ?pile)?|discards?(?: ?pile)?"
    ),
    Role.HOME: (
        r"foundations?(?: piles?)?|home|aces|(?:ace|suit) piles?"
        # These name one foundation: "F2:", "Clubs:", "♣:".
        rf"|f(?=\d+ *:)|{SUIT_NAME}(?= *[-:=])|[{SUIT_SIGNS}](?= *:)"
    ),
    # A single letter needs a number and a colon: "T3:".
    Role.COLUMN: r"tableau(?: piles?| columns?)?|columns?|col|piles?|stack|row|[ctp](?=\d+ *:)",
}
#: Any pile's name, in a group that is named for its role.
_ANY_NAME: Final = "|".join(f"(?P<{role.name}>{names})" for role, names in PILE_NAMES.items())
#: A label in words: "Talon", "2nd column", "Stock size:", "Foundation 2:", "Pile 2", "Pile B:".
_NAMED_LABEL: Final = (
    rf"(?:(?P<ordinal>{ORDINAL}) )?(?:{_ANY_NAME})"
    r"(?: (?:cards|count|size|left|remaining)(?= *:))?"
    # A foundation's number is skipped, and a column's number or letter is kept.
    r"(?(HOME)(?:[ _]*\d\d?(?= *:))?)"
    r"(?(COLUMN)(?:[ _.]*(?P<pile>\d\d?(?!\w)|(?<= )[a-g](?= ?:| - )))?)(?![a-z])"
)
#: A number or a colon alone. The 3 of "3 of clubs" or "3 hidden" is no label.
_NUMBER_LABEL: Final = (
    rf"(?!{SPACED_CARD}|{HIDDEN_COUNT})(?P<number>\d\d?(?!{WORD_CHARACTER})|(?=:))"
)
#: The bullets, borders and emphasis before a label: "- ", "| ", "**".
_DECORATION: Final = r"""[\s"'*_•+=|-]*+"""
#: The colon ahead, which may come after a note in brackets: " (top first):".
_COLON_AHEAD: Final = r"(?P<colon>(?=[*_ ]*+(?:\([^()]*+\))?[*_ ]*+:))"
_LABEL: Final = any_case(rf"{_DECORATION}(?:{_NAMED_LABEL}|{_NUMBER_LABEL})[-.)]?{_COLON_AHEAD}?")

# Klondike-Solver numbers all its piles: the waste is 0, and these come after the seven columns.
STOCK_NUMBER: Final = 8
_FOUNDATION_NUMBERS: Final = range(9, 13)


def read_label(text: str) -> Label:
    """Return the label that a text starts with, or an empty Label if there is none."""
    match = _LABEL.match(text)
    if not match:
        return Label()
    has_colon = match["colon"] is not None
    if match["number"] is not None:
        pile = int(match["number"]) if match["number"] else None
        return Label(_role_of_number(pile), NUMBER_ONLY, pile, match.end(), has_colon)
    role = next(role for role in PILE_NAMES if match[role.name])
    name = match[role.name].lower()
    # "Waste top:" and "Top of the waste:" give only one card of the pile.
    if "top" in name:
        name = TOP_ONLY
    # In "Clubs: A 2 3" the label is also a part of the cards' names.
    cards_start = match.start(role.name) if name in SUIT_SPELLINGS else match.end()
    return Label(role, name, _pile_number(match), cards_start, has_colon)


def _role_of_number(pile: int | None) -> Role:
    """Return the kind of pile whose label is only a number, as in "3:".

    The solver Klondike-Solver numbers its stock 8 and its foundations 9 to 12.
    """
    if pile == STOCK_NUMBER:
        return Role.STOCK
    if pile in _FOUNDATION_NUMBERS:
        return Role.HOME
    return Role.COLUMN


def _pile_number(label: re.Match[str]) -> int | None:
    """Return the number in a label such as "Pile 2", "Pile B" or "second pile", or None."""
    word = (label["pile"] or label["ordinal"] or "").casefold()
    if digits := re.match(r"\d+", word):
        return int(digits.group())
    words_in_order = _ORDINAL_WORDS if label["ordinal"] else _COLUMN_LETTERS
    if word in words_in_order:
        return words_in_order.index(word) + 1
    return None
