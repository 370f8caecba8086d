"""The four formats that a position can be written in."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable
from typing import Final

from klondike.errors import DealError
from klondike.formats.deals import decks
from klondike.formats.json_output import position_json
from klondike.values.cards import Card
from klondike.values.state import Position, cards_at_home


def write_deal(position: Position, format_name: str) -> str:
    """Return a position in one of FORMATS. A format that cannot hold its cards is refused."""
    return _WRITERS[format_name](position)


def _write_position(position: Position) -> str:
    """Return our own JSON, which is the only format that holds the rules."""
    return json.dumps(position_json(position))


def _write_solvitaire(position: Position) -> str:
    """Return Solvitaire's JSON, in which the stock ends with its next card."""
    columns = [
        _solvitaire_names(column.down, face_down=True) + _solvitaire_names(column.up)
        for column in position.columns
    ]
    fields = {"tableau piles": columns, "stock": _solvitaire_names(reversed(position.stock))}
    if position.waste:
        fields["waste"] = _solvitaire_names(position.waste)
    if position.cards_home:
        fields["foundations"] = _solvitaire_names(cards_at_home(position.foundations))
    return json.dumps(fields)


def _solvitaire_names(cards: Iterable[Card], *, face_down: bool = False) -> list[str]:
    """Return cards as Solvitaire spells them: "10D" face up, and "10d" face down."""
    names = []
    for card in cards:
        rank = card[0].replace("T", "10")
        suit = card.suit.lower() if face_down else card.suit
        names.append(rank + suit)
    return names


def _write_pysol(position: Position) -> str:
    """Return PySol's layout: the stock, then a line for each column, such as "<AD> TD"."""
    has_empty_column = any(not column.up for column in position.columns)
    if position.waste or position.cards_home or has_empty_column:
        raise DealError(
            "the pysol format has no waste, foundations or empty columns: "
            "use position or solvitaire for a game in progress"
        )
    lines = [" ".join(["Talon:", *position.stock])]
    for column in position.columns:
        face_down = [f"<{card}>" for card in column.down]
        lines.append(" ".join([*face_down, *column.up]))
    return "\n".join(lines)


_WRITERS: Final[dict[str, Callable[[Position], str]]] = {
    "position": _write_position,
    "solvitaire": _write_solvitaire,
    "pysol": _write_pysol,
    "deck": decks.write_digits,
}
FORMATS: Final = tuple(_WRITERS)
