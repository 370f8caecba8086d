"""PySol's board: a "Talon:" line, then a line per column with face-down cards in <>."""

from __future__ import annotations

import re
from typing import Final

from klondike.errors import DealError
from klondike.formats.deals.piles import column_of
from klondike.values.cards import Card
from klondike.values.state import COLUMNS, STOCK_SIZE, Column, Position

_TALON: Final = re.compile(r"talon\s*:", re.IGNORECASE)
_NAME: Final = re.compile(r"<([^<>]*)>|([^\s,<]+|<)")


def write(position: Position) -> str:
    if position.waste or position.cards_home or not all(column.up for column in position.columns):
        raise DealError(
            "the pysol format has no waste, foundations or empty columns: "
            "use position or solvitaire for a game in progress"
        )
    columns = ([*(f"<{card}>" for card in column.down), *column.up] for column in position.columns)
    return "\n".join(map(" ".join, (["Talon:", *position.stock], *columns)))


def matches(lines: list[str]) -> bool:
    return any(map(_TALON.match, lines))


def read(lines: list[str]) -> Position:
    start = next(index for index, line in enumerate(lines) if _TALON.match(line))
    talon, *rows = lines[start:]
    # Lines above the talon are a title, unless the columns come first.
    rows = rows or lines[:start]
    stock = _marked(talon.partition(":")[2])
    # The talon is the longest line, and the one that editors and mail programs wrap.
    while len(rows) > COLUMNS and len(stock) < STOCK_SIZE and (more := _marked(rows.pop(0))):
        stock += more
    columns: list[Column] = [
        column_of(number, _marked(row.removeprefix(":"))) for number, row in enumerate(rows, 1)
    ]
    return Position(1, tuple(columns), tuple(card for card, _ in stock), (), (0, 0, 0, 0))


def _marked(text: str) -> list[tuple[Card, bool]]:
    return [(Card(down or up), bool(down)) for down, up in _NAME.findall(text)]
