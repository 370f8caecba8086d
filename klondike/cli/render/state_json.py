"""A state as programs read it: what a player sees, with counts for the rest."""

from __future__ import annotations

from klondike.engine.decide import legal_moves
from klondike.values.cards import SUITS
from klondike.values.rules import rule_fields
from klondike.values.state import State


def state_json(
    state: State,
    *,
    best: int | None = None,
    dead_end: bool = False,
    outlook: str | None = None,
    error: str | None = None,
) -> dict[str, object]:
    """An object for `json.dumps`. `outlook` is the solver's verdict, if it was asked."""
    others = rule_fields(state.rules)
    # `recycles_left` says what matters of the limit.
    others.pop("passes", None)
    return {
        "seed": state.seed,
        "draw": state.draw,
        "moves": state.moves,
        "score": state.score,
        "best": best,
        "status": "won" if state.won else "dead-end" if dead_end else "playing",
        "outlook": outlook,
        "columns": [{"down": len(column.down), "up": list(column.up)} for column in state.columns],
        "stock": len(state.stock),
        "waste": list(state.waste),
        "foundations": dict(zip(SUITS, state.foundations, strict=True)),
        "legal": legal_moves(state),
        "error": error,
        "scoring": state.rules.scoring,
        "recycles_left": state.recycles_left,
        **others,
    }
