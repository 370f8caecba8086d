"""An exact solver that sees every card."""

from klondike.solver.search import COMPILED, NODES_PER_SECOND, Search, Solution, Verdict, solve

__all__ = ["COMPILED", "NODES_PER_SECOND", "Search", "Solution", "Verdict", "solve"]
