"""Boards and seeds as programs read them. Each function returns a value for `json.dumps`."""

from __future__ import annotations

from typing import Any, Final

from attrs import asdict

from klondike.engine.view import View, view_of
from klondike.values.cards import SUITS
from klondike.values.rules import rule_fields
from klondike.values.state import Position, State

#: jq and JavaScript read numbers as doubles, which cannot hold every integer from here up.
_FIRST_INEXACT: Final = 2**53


def seed_json(seed: int | None) -> int | str | None:
    """Return a seed as a number, or as a string if other programs would round that number."""
    if seed is not None and seed >= _FIRST_INEXACT:
        return str(seed)
    return seed


def position_json(position: Position) -> dict[str, Any]:
    """Return a position in the `position` format, which has its rules and every card."""
    fields = rule_fields(position.rules)
    # Recycles matter only under a limit on passes.
    if position.rules.passes is not None and position.recycles:
        fields["recycles"] = position.recycles
    return fields | _piles(position)


def state_json(
    state: State,
    *,
    best: int | None = None,
    dead_end: bool = False,
    outlook: str | None = None,
    error: str | None = None,
) -> dict[str, Any]:
    """Return a line of `play --json`, which shows only what the player can see.

    `best` is the best winning score of this run. `outlook` is the solver's verdict, if it was
    asked.
    """
    view = view_of(state)
    fields = {
        "seed": seed_json(state.seed),
        "draw": state.draw,
        "moves": state.moves,
        "score": state.score,
        "best": best,
        "status": _status(state, dead_end),
        "outlook": outlook,
        **_piles(view),
    }
    if view.known_stock:
        fields["known_stock"] = view.known_stock
    fields["legal"] = view.legal
    fields["error"] = error
    fields["scoring"] = state.rules.scoring
    fields["recycles_left"] = state.recycles_left
    if not state.rules.pull_back:
        fields["pull_back"] = False
    return fields


def _status(state: State, dead_end: bool) -> str:
    if state.won:
        return "won"
    return "dead-end" if dead_end else "playing"


def view_json(view: View) -> dict[str, Any]:
    """Return the line that a bot reads, which mirrors the View that a policy in Python gets."""
    return {
        "new_game": not view.moves,
        "draw": view.draw,
        **_piles(view),
        "known_stock": view.known_stock,
        # A bot gets the foundations as a list of heights, in place of the map from `_piles`.
        "foundations": view.foundations,
        "score": view.score,
        "moves": view.moves,
        "legal": view.legal,
        "rules": asdict(view.rules),
        "recycles_left": view.recycles_left,
    }


def _piles(board: Position | View) -> dict[str, Any]:
    """Return the fields of a board's piles. A view has counts in place of its hidden cards."""
    return {
        "columns": [{"down": column.down, "up": column.up} for column in board.columns],
        "stock": board.stock,
        "waste": board.waste,
        "foundations": dict(zip(SUITS, board.foundations, strict=True)),
    }
