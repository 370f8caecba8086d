"""Deals as text: the four formats that are written, and the way in to all that is read.

`reading` cuts a text into deals. A typed or printed board goes through `lines`, `tokens` and
`layouts`, and the other forms through `decks`, `json_forms` or `kpat`. Each gives a `piles.Board`.
"""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from typing import Final, NamedTuple

from klondike.errors import DealError
from klondike.formats.deals import decks
from klondike.formats.json_output import position_json
from klondike.formats.text import unquote
from klondike.values.cards import Card
from klondike.values.rules import Changes
from klondike.values.seeds import SMALL_GENERATOR_SEEDS, ms_number
from klondike.values.state import PartialPosition, Position, cards_at_home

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
    #: Only where the deal is a game's last position.
    score: int | None = None

    @property
    def position(self) -> Position:
        """Return the position. This is only for a deal with no unknown card."""
        return self.partial.position


def parse_deals(text: str, changes: Changes, *, allow_unknown: bool = False) -> Iterator[Deal]:
    """Return each deal in a text of any form. `changes` override its rules."""
    # Its patterns take 10 ms to compile, which a game from a seed should not wait for.
    from klondike.formats.deals.reading import deals_in

    return (Deal(*found) for found in deals_in(unquote(text), changes, allow_unknown))


def parse_deal(text: str, changes: Changes | None = None) -> Position:
    """Return the one position in a text."""
    return the_only(parse_deals(text, changes or {})).position


def the_only(deals: Iterator[Deal]) -> Deal:
    first = next(deals)
    if others := sum(1 for _ in deals):
        raise DealError(f"it holds {others + 1:,} deals, and only one is wanted here")
    return first


def numbered_deal(text: str, changes: Changes) -> Deal | None:
    """Return another program's game, such as `kpat:1`, or None for any other text."""
    if not decks.is_numbered(text):
        return None
    partial, number = decks.numbered(text).checked(changes), ms_number(text)
    return Deal(partial, seed=number if number and number in SMALL_GENERATOR_SEEDS else None)


def write_deal(at: Position, format_name: str) -> str:
    """Return a position in one of FORMATS. A format that cannot hold its cards is refused."""
    return _WRITERS[format_name](at)


def _solvitaire(at: Position) -> str:
    def name(card: Card) -> str:
        return card.replace("T", "10")

    columns = [
        [*(name(card)[:-1] + card.suit.lower() for card in column.down), *map(name, column.up)]
        for column in at.columns
    ]
    fields = {"tableau piles": columns, "stock": [name(card) for card in reversed(at.stock)]}
    others = {"waste": at.waste, "foundations": cards_at_home(at.foundations)}
    return json.dumps(fields | {key: [*map(name, cards)] for key, cards in others.items() if cards})


def _pysol(at: Position) -> str:
    if at.waste or at.cards_home or not all(column.up for column in at.columns):
        raise DealError(
            "the pysol format has no waste, foundations or empty columns: "
            "use position or solvitaire for a game in progress"
        )
    columns = ([*(f"<{card}>" for card in column.down), *column.up] for column in at.columns)
    return "\n".join(map(" ".join, (["Talon:", *at.stock], *columns)))


_WRITERS: Final[dict[str, Callable[[Position], str]]] = {
    "position": lambda at: json.dumps(position_json(at)),
    "solvitaire": _solvitaire,
    "pysol": _pysol,
    "deck": decks.write_digits,
}
FORMATS: Final = tuple(_WRITERS)
