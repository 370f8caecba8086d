"""The weights of the fair player's instinct, which `scripts/fit_instincts.py` makes.

There is a file of signed bytes for each kind of game.
"""

from __future__ import annotations

from array import array
from functools import cache
from importlib.resources import files

from klondike.solver.encoding import is_limited
from klondike.solver.kernel.instinct import Instinct
from klondike.values.state import Position


def kind_of(position: Position) -> str:
    drawn = "single" if position.draw == 1 else "several"
    return f"{drawn}-limited" if is_limited(position) else drawn


@cache
def instinct_for(kind: str) -> Instinct:
    return Instinct(list(array("b", (files(__name__) / f"{kind}.bin").read_bytes())))
