"""The solver's public names. Code outside this package imports only from here.

There are three searches, which share the `board` package. `verdict` looks for any win, `best` looks
for the best line, and `fair` looks for the best move when some cards are unknown.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from klondike.solver.api import solve, under_rules, with_each_move
from klondike.solver.best.optimize import (
    GOOD_BEAMS,
    NARROW_BEAM,
    Best,
    BestLineSearch,
    Shortening,
    best_line,
    ending,
    turn_cost,
)
from klondike.solver.solution import Solution, Verdict
from klondike.solver.verdict.search import INTERACTIVE_TUNING, USUAL_TUNING, Search, Tuning
from klondike.solver.work import (
    COMPILED,
    DEFAULT_MAX_NODES,
    NODES_PER_SECOND,
    Budget,
    Work,
    do_slice,
    finish,
)

__all__ = [
    "COMPILED",
    "DEFAULT_MAX_NODES",
    "ENDGAME_NODES_PER_EFFORT",
    "ENDING_NODES",
    "GOOD_BEAMS",
    "INTERACTIVE_TUNING",
    "MOST_UNKNOWN",
    "NARROW_BEAM",
    "NODES_PER_SECOND",
    "USUAL_TUNING",
    "Best",
    "BestLineSearch",
    "Budget",
    "Decision",
    "Endgame",
    "ExactPlay",
    "Line",
    "Reachability",
    "Sampler",
    "Search",
    "Shortening",
    "Solution",
    "Tuning",
    "Verdict",
    "Work",
    "best_line",
    "do_slice",
    "ending",
    "finish",
    "is_reversible",
    "kind_of",
    "solve",
    "turn_cost",
    "under_rules",
    "up_to_reveal",
    "win_rate",
    "with_each_move",
]

if TYPE_CHECKING:
    from klondike.solver.fair.decision import Decision, win_rate
    from klondike.solver.fair.endgame import (
        ENDGAME_NODES_PER_EFFORT,
        ENDING_NODES,
        MOST_UNKNOWN,
        Endgame,
        ExactPlay,
        Line,
        up_to_reveal,
    )
    from klondike.solver.fair.sampling import Sampler, is_reversible
    from klondike.solver.fair.weights import kind_of
    from klondike.solver.verdict.reachability import Reachability
else:
    # These are imported on first use, since they are slow to load and a plain game needs none.
    _LAZY_MODULES = {
        "Decision": "fair.decision",
        "win_rate": "fair.decision",
        "kind_of": "fair.weights",
        "ENDGAME_NODES_PER_EFFORT": "fair.endgame",
        "ENDING_NODES": "fair.endgame",
        "MOST_UNKNOWN": "fair.endgame",
        "Endgame": "fair.endgame",
        "ExactPlay": "fair.endgame",
        "Line": "fair.endgame",
        "up_to_reveal": "fair.endgame",
        "Sampler": "fair.sampling",
        "is_reversible": "fair.sampling",
        "Reachability": "verdict.reachability",
    }

    def __getattr__(name: str) -> object:
        if name not in _LAZY_MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_LAZY_MODULES[name]}"), name)
