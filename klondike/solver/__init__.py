"""An exact solver that sees every card."""

from klondike.solver.api import solve
from klondike.solver.solution import Solution, Verdict
from klondike.solver.work import COMPILED, DEFAULT_MAX_NODES, NODES_PER_SECOND

__all__ = ["COMPILED", "DEFAULT_MAX_NODES", "NODES_PER_SECOND", "Solution", "Verdict", "solve"]
