"""PySol's board: a "Talon:" line, then a line per column with face-down cards in <>.

It is read as any other board of piles is.
"""

from __future__ import annotations

from klondike.errors import DealError
from klondike.values.state import Position


def write(position: Position) -> str:
    if position.waste or position.cards_home or not all(column.up for column in position.columns):
        raise DealError(
            "the pysol format has no waste, foundations or empty columns: "
            "use position or solvitaire for a game in progress"
        )
    columns = ([*(f"<{card}>" for card in column.down), *column.up] for column in position.columns)
    return "\n".join(map(" ".join, (["Talon:", *position.stock], *columns)))
