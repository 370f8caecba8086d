"""Klondike solitaire on an event-sourced engine.

The public API is the names in ``__all__`` here and in ``klondike.events``.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = [
    "Card",
    "Column",
    "Game",
    "KlondikeError",
    "Move",
    "MoveError",
    "Position",
    "Review",
    "Row",
    "Rules",
    "SaveError",
    "Solution",
    "State",
    "View",
    "advise",
    "deal",
    "fold",
    "legal_moves",
    "load",
    "policy",
    "read_rows",
    "review",
    "save",
    "simulate",
    "solve",
    "step",
    "strength",
    "summarize",
    "view_of",
]

if TYPE_CHECKING:
    from klondike.advice.progress import advise_view as advise
    from klondike.advice.review import Review, review
    from klondike.advice.strength import strength
    from klondike.engine.decide import step
    from klondike.engine.game import Game
    from klondike.engine.legal import legal_moves
    from klondike.engine.view import View, view_of
    from klondike.errors import KlondikeError, MoveError, SaveError
    from klondike.events.reducer import fold
    from klondike.saves import load, save
    from klondike.saves.named_deals import deal
    from klondike.simulation import Row, policy, read_rows, simulate, summarize
    from klondike.solver import Solution, solve
    from klondike.values.cards import Card
    from klondike.values.moves import Move
    from klondike.values.rules import Rules
    from klondike.values.state import Column, Position, State
else:
    # Each name is imported on first use, so that a program pays only for what it needs.
    _NAMES_BY_MODULE = {
        "advice.progress": ("advise",),
        "advice.review": ("Review", "review"),
        "advice.strength": ("strength",),
        "engine.decide": ("step",),
        "engine.legal": ("legal_moves",),
        "engine.game": ("Game",),
        "engine.view": ("View", "view_of"),
        "errors": ("KlondikeError", "MoveError", "SaveError"),
        "events.reducer": ("fold",),
        "saves": ("load", "save"),
        "saves.named_deals": ("deal",),
        "simulation": ("Row", "policy", "read_rows", "simulate", "summarize"),
        "solver": ("Solution", "solve"),
        "values.cards": ("Card",),
        "values.moves": ("Move",),
        "values.rules": ("Rules",),
        "values.state": ("Column", "Position", "State"),
    }

    #: These public names differ from the names in their own modules.
    _ORIGINAL_NAMES = {"advise": "advise_view"}

    def __getattr__(name: str) -> object:
        """Import a public name, and keep it here so that it is looked up only once."""
        if name == "events":
            return import_module(f"{__name__}.events")
        for module_name, names in _NAMES_BY_MODULE.items():
            if name in names:
                module = import_module(f"{__name__}.{module_name}")
                globals()[name] = getattr(module, _ORIGINAL_NAMES.get(name, name))
                return globals()[name]
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
