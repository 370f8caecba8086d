"""Budgets. They are spent in slices, so that a front end stays responsive without threads."""

from __future__ import annotations

from collections.abc import Generator
from math import inf
from time import perf_counter
from typing import Final, Protocol, TypeAlias, TypeVar

from klondike.solver.verdict import dfs
from klondike.values.numbers import checked_count, checked_limit

_Result = TypeVar("_Result")
#: Yields every few milliseconds. Its caller may attend to keys in between, or drop it.
Work: TypeAlias = Generator[None, None, _Result]

COMPILED: Final = not dfs.__file__.endswith(".py")
#: A rough rate, to state a time as a node budget, which gives the same answer on every run.
NODES_PER_SECOND: Final = 1_500_000 if COMPILED else 20_000
DEFAULT_MAX_NODES: Final = 120 * NODES_PER_SECOND
_SLICE: Final = NODES_PER_SECOND // 1000


class Sliced(Protocol):
    @property
    def nodes(self) -> int: ...

    def run(self, budget: int) -> bool:
        """Search about `budget` more nodes, and say whether the search is over."""


class Budget:
    """The nodes and seconds that some searches may use between them, and what they have used.

    A limit that is not a number from 0 raises KlondikeError.
    """

    def __init__(self, max_nodes: float | None = None, timeout: float | None = None) -> None:
        if max_nodes is None:
            max_nodes = DEFAULT_MAX_NODES
        # A search cannot spend part of a node, so a fraction would never be used up.
        self.max_nodes = checked_count("max_nodes", max_nodes)
        self._timeout = inf if timeout is None else checked_limit("timeout", timeout)
        self.nodes = 0
        self.seconds = 0.0

    @property
    def is_spent(self) -> bool:
        return self.seconds >= self._timeout or self.nodes >= self.max_nodes

    def spend_on(self, search: Sliced, most: int | None = None) -> Work[bool]:
        """Run `search`, for `most` nodes if that is given, and say whether it came to its end."""
        limit = self.max_nodes if most is None else min(self.max_nodes, self.nodes + most)
        while self.nodes < limit and not self.is_spent:
            began, before = perf_counter(), search.nodes
            over = search.run(min(_SLICE, limit - self.nodes))
            self.nodes += search.nodes - before
            self.seconds += perf_counter() - began
            if over:
                return True
            yield
        return False


def finish(work: Work[_Result]) -> _Result:
    """Do all of some work at once."""
    while True:
        try:
            next(work)
        except StopIteration as done:
            result: _Result = done.value
            return result


def carry_on(work: Work[object]) -> bool:
    """Do one slice, and say whether any work is left."""
    return next(work, False) is None
