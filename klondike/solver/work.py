"""Budgets for searches, and work that is done in short slices.

A long computation is a generator that yields between slices. That lets a front end answer keys
while it runs, without threads.
"""

from __future__ import annotations

from collections.abc import Generator
from math import inf
from time import perf_counter
from typing import Final, Protocol, TypeAlias, TypeVar

from klondike.solver.verdict import dfs
from klondike.values.numbers import checked_count, checked_limit

_Result = TypeVar("_Result")
#: A computation that yields every few milliseconds, and finally returns its result. Its caller may
#: handle key presses in between, or drop it.
Work: TypeAlias = Generator[None, None, _Result]

#: Whether the solver's kernel was compiled. Interpreted, it is far slower and gets smaller budgets.
COMPILED: Final = not dfs.__file__.endswith(".py")
#: The solver's rough speed. It turns a time into a budget of nodes, which gives the same answer on
#: every run.
NODES_PER_SECOND: Final = 1_500_000 if COMPILED else 20_000
DEFAULT_MAX_NODES: Final = 120 * NODES_PER_SECOND
#: The nodes in one slice, which takes about a millisecond.
_NODES_PER_SLICE: Final = NODES_PER_SECOND // 1000


class Sliced(Protocol):
    """A search that can be run a few nodes at a time."""

    @property
    def nodes(self) -> int:
        """The number of nodes searched so far."""

    def run(self, budget: int) -> bool:
        """Search about `budget` more nodes, and return whether the search is over."""


class Budget:
    """The nodes and seconds that some searches may use between them, and what they have used.

    A limit that is negative, or is not a number, raises KlondikeError.
    """

    def __init__(self, max_nodes: float | None = None, timeout: float | None = None) -> None:
        if max_nodes is None:
            max_nodes = DEFAULT_MAX_NODES
        # The limit is made a whole number, since a search could never use up a fraction of a node.
        self.max_nodes = checked_count("max_nodes", max_nodes)
        self._timeout = inf if timeout is None else checked_limit("timeout", timeout)
        self.nodes = 0
        self.seconds = 0.0

    @property
    def is_spent(self) -> bool:
        return self.seconds >= self._timeout or self.nodes >= self.max_nodes

    def spend_on(self, search: Sliced, most: int | None = None) -> Work[bool]:
        """Run `search` until it ends or the budget is spent, and return whether it ended.

        If `most` is given, this call spends no more than that many nodes.
        """
        limit = self.max_nodes if most is None else min(self.max_nodes, self.nodes + most)
        while self.nodes < limit and not self.is_spent:
            start_time, start_nodes = perf_counter(), search.nodes
            is_over = search.run(min(_NODES_PER_SLICE, limit - self.nodes))
            self.nodes += search.nodes - start_nodes
            self.seconds += perf_counter() - start_time
            if is_over:
                return True
            yield
        return False


def finish(work: Work[_Result]) -> _Result:
    """Run some work to its end, and return its result."""
    while True:
        try:
            next(work)
        except StopIteration as done:
            result: _Result = done.value
            return result


def do_slice(work: Work[object]) -> bool:
    """Do one slice of some work, and return whether any is left."""
    try:
        next(work)
    except StopIteration:
        return False
    return True
