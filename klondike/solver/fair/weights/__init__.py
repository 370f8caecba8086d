"""The policy network's weights, which `scripts/train_network.py` makes.

There is a file of signed bytes for each kind of game.
"""

from __future__ import annotations

from array import array
from functools import cache
from importlib.resources import files

from klondike.solver.board.encoding import is_limited
from klondike.solver.fair.network import PolicyNetwork
from klondike.values.state import Position


def kind_of(position: Position) -> str:
    """Return the kind of game, by how many cards are drawn and whether the passes are limited."""
    drawn = "single" if position.draw == 1 else "several"
    return f"{drawn}-limited" if is_limited(position) else drawn


@cache
def network_for(kind: str) -> PolicyNetwork:
    """Return the policy network that was trained for a kind of game."""
    weights = array("b", (files(__name__) / f"{kind}.bin").read_bytes())
    return PolicyNetwork(list(weights))
