"""What it means to point at a pile, with the mouse or with the cursor."""

from __future__ import annotations

from collections.abc import Sequence

from klondike.advice.shortcuts import best_column, moves_from
from klondike.cli.keys import COLUMN_KEYS, ESCAPE
from klondike.cli.render.display import Spot
from klondike.cli.scene import Table
from klondike.values.moves import HOME, Move
from klondike.values.state import Position


def is_source(spot: Spot) -> bool:
    """Return whether a card can be picked from a pile, as from any but the stock."""
    return spot.keys in COLUMN_KEYS or spot.keys == "w" or _is_home(spot.keys)


def keys_for_pile(table: Table, spot: Spot) -> Sequence[str]:
    """Return the keys that pick a chosen pile's card, or that place the picked card there."""
    picked = table.picked
    if spot.keys == picked:
        if spot.covered or _is_home(picked):
            return [ESCAPE]
        return best_move(table.position, spot, home_first=True)
    if _is_home(spot.keys) and picked and not _is_home(picked):
        return ["f"]
    if spot.keys in COLUMN_KEYS or spot.keys in ("w", "f"):
        return [spot.keys]
    # Any card is put down first, since after B the stock's D would name a suit.
    return [ESCAPE, *spot.keys]


def best_move(position: Position, spot: Spot, *, home_first: bool) -> Sequence[str]:
    """Return the keys that send a card home or to its best column, whichever is asked for first."""
    to_column = best_column(position, spot.keys, spot.card)
    can_go_home = any(move.target == HOME for move in moves_from(position, spot.keys))
    if to_column and not (home_first and can_go_home):
        return [to_column]
    if spot.covered or _is_home(spot.keys):
        return [ESCAPE]
    # If it cannot go home either, the refusal says why.
    return [Move(f"{spot.keys}f")]


def _is_home(keys: str) -> bool:
    return keys.startswith("b")
