"""Deals as text: reading every form that people and programs write, and writing four of them.

A text is read in four steps, which `reading` runs in turn:

1. Text to lines. `lines` says what each line is: a pile, a deck's digits, a JSON object, a title.
   It leaves a pile's label to `labels`, its cards to `tokens` and `spellings`, a title or a comment
   to `remarks`, and the syntax of JSON to `json_objects`.
2. Lines to deals. `grouping` finds where one deal of a file ends and the next begins.
3. Lines to piles. For a typed board, `layouts` decides which line is which pile and which way the
   piles run, with `upright` for columns that run down the page and `programs` for the habits of
   other programs. The other forms have a reader each: `decks`, `json_forms` and `kpat`.
4. Piles to a position. `piles` fills in the unknown cards, and checks that the result is possible.

The steps hand each other the values in `types`. `writing` and `typed_board` go the other way.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from klondike.errors import DealError
from klondike.formats.deals import decks
from klondike.formats.deals.writing import FORMATS, write_deal
from klondike.formats.text import clean_pasted_text
from klondike.values.rules import Changes
from klondike.values.seeds import SMALL_GENERATOR_SEEDS, ms_number
from klondike.values.state import PartialPosition, Position

__all__ = [
    "FORMATS",
    "Deal",
    "numbered_deal",
    "parse_deal",
    "parse_deals",
    "the_only",
    "write_deal",
]


class Deal(NamedTuple):
    """A valid deal, with its place among a file's deals and the line it starts on, from 1."""

    partial: PartialPosition
    number: int = 1
    line: int = 1
    seed: int | None = None
    #: The score so far, if the deal is a game's last position.
    score: int | None = None

    @property
    def position(self) -> Position:
        """Return the position. This is only for a deal with no unknown card."""
        return self.partial.position


def parse_deals(text: str, changes: Changes, *, allow_unknown: bool = False) -> Iterator[Deal]:
    """Return each deal in a text of any form. The rules in `changes` override the text's own."""
    # The reader's patterns take 10 ms to compile, which a game from a seed should not wait for.
    from klondike.formats.deals.reading import deals_in

    deals = deals_in(clean_pasted_text(text), changes, allow_unknown)
    return (Deal(partial, number, line) for partial, number, line in deals)


def parse_deal(text: str, changes: Changes | None = None) -> Position:
    """Return the one position in a text."""
    return the_only(parse_deals(text, changes or {})).position


def the_only(deals: Iterator[Deal]) -> Deal:
    """Return the only deal of a file. A file of several is refused, with their count."""
    first = next(deals)
    count = 1 + sum(1 for _ in deals)
    if count > 1:
        raise DealError(f"it holds {count:,} deals, and only one is wanted here")
    return first


def numbered_deal(text: str, changes: Changes) -> Deal | None:
    """Return another program's game, such as `kpat:1`, or None for any other text."""
    if not decks.is_game_number(text):
        return None
    partial = decks.read_game_number(text).to_position(changes)
    number = ms_number(text)
    # PySolFC's games ms1 to ms31999 are the same deals as our seeds 1 to 31999.
    if number and number in SMALL_GENERATOR_SEEDS:
        return Deal(partial, seed=number)
    return Deal(partial)
