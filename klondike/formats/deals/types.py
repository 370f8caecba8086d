"""The values that the steps of reading hand to each other: lines, and the cards on them."""

from __future__ import annotations

from collections.abc import Sequence
from enum import Enum, auto
from typing import Final, NamedTuple

from klondike.formats.rule_phrases import StatedRules
from klondike.values.cards import Card


class Role(Enum):
    """What a line is."""

    COLUMN = auto()
    STOCK = auto()
    WASTE = auto()
    HOME = auto()
    #: A line above the columns: "Tableau:", or their numbers in a row.
    HEADING = auto()
    #: A deck as 156 digits, or a part of one.
    DIGITS = auto()
    #: Another program's game, such as "kpat:1".
    GAME_NUMBER = auto()
    JSON = auto()
    XML = auto()
    #: A title, a comment or a line of rules.
    TEXT = auto()


class Order(Enum):
    """Where a written pile has its top card, which is the one that is played or drawn next."""

    TOP_FIRST = auto()
    TOP_LAST = auto()
    UNKNOWN = auto()


class WrittenCard(NamedTuple):
    """A card on a line, with the marks that may show it to be face down."""

    #: The card, or None for one that has not been seen.
    card: Card | None
    #: How many signs call it face down, as those in "<AD>", "*AD", "-AD" and "AD | TD" do.
    down_signs: int = 0
    #: How many square or round brackets are around it.
    brackets: int = 0
    #: The index of its middle character in the line.
    middle: int = 0

    @property
    def marking(self) -> tuple[int, int]:
        """Return how heavily the card is marked, to compare with others. Signs outrank brackets."""
        return self.down_signs, self.brackets


UNSEEN_CARD: Final = WrittenCard(None)

# A line's label is usually its pile's name. These are the labels that are not.

#: The line has only a comment.
COMMENT: Final = "<comment>"
#: The pile has a number or a colon for a label, as in "3: AD", or the heading is a row of numbers.
NUMBER_ONLY: Final = "<number>"
#: The stock is all the cards that no other pile has, as in "Stock: unknown".
THE_REST: Final = "<the rest>"
#: The waste shows only its top card, as in "Waste top: KD".
TOP_ONLY: Final = "<top only>"
#: The pile ran down the page, and has been gathered from several lines.
GATHERED: Final = "<gathered>"


class Line(NamedTuple):
    """What a line of a deal file says. A line of text with several piles gives one for each."""

    #: Its number in the file, from 1.
    number: int
    role: Role
    text: str
    #: The pile's name in lower case, one of the labels above, or "" if it has no label.
    label: str = ""
    #: The pile's number, which is 3 for "3:", "Column 3:" or "Pile C:".
    pile: int | None = None
    cards: Sequence[WrittenCard] = ()
    #: The order that a note such as "(next card last)" gives.
    order: Order = Order.UNKNOWN
    rules: StatedRules = ()
    #: How often the waste has been turned over, if the line says so, as "Pass: 2 of 3" does.
    recycles: int | None = None
    #: The digits of a line of DIGITS, without what separates them.
    digits: str = ""
    #: The object of a line of JSON.
    fields: dict[str, object] | None = None

    @property
    def is_bare(self) -> bool:
        """Return whether the line is a pile with no label, which is taken for a column at first."""
        return self.role is Role.COLUMN and not self.label


#: Refusals end with this advice when a board's layout is not understood.
SIMPLEST_FORM: Final = (
    "the simplest form is 'Talon:' and the stock from its next card, "
    "then a line for each column, ending with its face-up card"
)
