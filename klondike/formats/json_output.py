"""Boards and seeds as programs read them. Each function gives a value for `json.dumps`."""

from __future__ import annotations

from typing import Any, Final

from attrs import asdict

from klondike.engine.view import View, view_of
from klondike.values.cards import SUITS
from klondike.values.rules import rule_fields
from klondike.values.state import Position, State

#: jq and JavaScript read numbers as doubles, which round from here up.
_FIRST_INEXACT: Final = 2**53


def seed_json(seed: int | None) -> int | str | None:
    return str(seed) if seed is not None and seed >= _FIRST_INEXACT else seed


def position_json(position: Position) -> dict[str, Any]:
    """Every card, and the rules."""
    recycles = position.position.recycles
    turns = {"recycles": recycles} if recycles else {}
    return {**rule_fields(position.rules), **turns, **_piles(position)}


def state_json(
    state: State,
    *,
    best: int | None = None,
    dead_end: bool = False,
    outlook: str | None = None,
    error: str | None = None,
) -> dict[str, Any]:
    """A line of `play --json`. `outlook` is the solver's verdict, if it was asked."""
    view = view_of(state)
    return {
        "seed": seed_json(state.seed),
        "draw": state.draw,
        "moves": state.moves,
        "score": state.score,
        "best": best,
        "status": "won" if state.won else "dead-end" if dead_end else "playing",
        "outlook": outlook,
        **_piles(view),
        **({"known_stock": view.known_stock} if view.known_stock else {}),
        "legal": view.legal,
        "error": error,
        "scoring": state.rules.scoring,
        "recycles_left": state.recycles_left,
        **({} if state.rules.pull_back else {"pull_back": False}),
    }


def view_json(view: View) -> dict[str, Any]:
    """What a bot reads, which mirrors the View that a policy in Python gets."""
    return {
        "new_game": not view.moves,
        "draw": view.draw,
        **_piles(view),
        "known_stock": view.known_stock,
        "foundations": view.foundations,
        "score": view.score,
        "moves": view.moves,
        "legal": view.legal,
        "rules": asdict(view.rules),
        "recycles_left": view.recycles_left,
    }


def _piles(board: Position | View) -> dict[str, Any]:
    """A view has a count wherever a position has hidden cards."""
    return {
        "columns": [{"down": column.down, "up": column.up} for column in board.columns],
        "stock": board.stock,
        "waste": board.waste,
        "foundations": dict(zip(SUITS, board.foundations, strict=True)),
    }
