"""Choosing where a run's games are played: in this process, in a pool, or on a cluster."""

from __future__ import annotations

import os
from collections.abc import Generator, Iterable
from contextlib import closing
from itertools import chain, islice
from typing import TYPE_CHECKING

from klondike.simulation.dispatch import Dispatcher, Workers
from klondike.simulation.games import Simulator, Task
from klondike.simulation.rows import Row

if TYPE_CHECKING:
    from distributed import Client


def run(
    simulator: Simulator,
    tasks: Iterable[Task],
    jobs: int | None,
    scheduler: str | Client | None,
    *,
    may_fork: bool = True,
) -> Generator[Row, None, None]:
    """Play `tasks` and yield their rows in order. Without `may_fork`, each worker starts afresh."""
    jobs = jobs or _usable_cores()
    workers: Workers
    if scheduler is not None:
        from klondike.simulation.cluster import Cluster

        workers = Cluster(simulator, scheduler)
    elif jobs > 1 or simulator.has_time_limit or not may_fork:
        from klondike.simulation.pool import Pool

        # The pool starts all its workers at once, so a short run asks for no more than it can use.
        later_tasks = iter(tasks)
        first_tasks = list(islice(later_tasks, jobs))
        tasks = chain(first_tasks, later_tasks)
        workers = Pool(simulator, max(1, len(first_tasks)), may_fork=may_fork)
    else:
        with closing(simulator):
            yield from map(simulator.play, tasks)
        return
    with closing(workers):
        yield from Dispatcher(simulator, tasks, workers).rows()


def _usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
