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
    """Return whether a card can be picked from the pile at `spot`. Only the stock gives none."""
    return spot.keys in COLUMN_KEYS or spot.keys == "w" or _is_home(spot.keys)


def keys_for_pile(table: Table, spot: Spot) -> Sequence[str]:
    """Return the keys that do the same as choosing the pile at `spot` with the mouse or cursor.

    - If no card is picked, the keys pick the pile's card, or draw from the stock.
    - If a card of another pile is picked, the keys move that card to this pile.
    - If this pile is picked already, the keys make its best move. The exception is a covered card
      or a foundation, where the keys cancel the pick.
    """
    picked = table.picked
    if spot.keys == picked:
        if spot.covered or _is_home(picked):
            return [ESCAPE]
        return best_move(table.position, spot, home_first=True)
    if _is_home(spot.keys) and picked and not _is_home(picked):
        return ["f"]
    if spot.keys in COLUMN_KEYS or spot.keys in ("w", "f"):
        return [spot.keys]
    # This is the stock or a foundation. Esc first cancels any pick. If the foundations were picked
    # (with B), the key D would otherwise mean diamonds and not a draw.
    return [ESCAPE, *spot.keys]


def best_move(position: Position, spot: Spot, *, home_first: bool) -> Sequence[str]:
    """Return the keys that send the picked card at `spot` home or to its best column.

    If it can go to both, `home_first` chooses. A card that fits no column, and is covered or
    already home, gives Esc, which cancels the pick.
    """
    to_column = best_column(position, spot.keys, spot.card)
    can_go_home = any(move.target == HOME for move in moves_from(position, spot.keys))
    if to_column and not (home_first and can_go_home):
        return [to_column]
    if spot.covered or _is_home(spot.keys):
        return [ESCAPE]
    # The move home is tried even if it is illegal, so that its refusal tells the player why.
    return [Move(f"{spot.keys}f")]


def _is_home(keys: str) -> bool:
    """Return whether the keys of a pile name a foundation, as "b" and "bh" do."""
    return keys.startswith("b")
