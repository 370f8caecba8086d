"""Playing many deals, on one core or many, and summing up the results.

A `Plan` lists tasks, a `Simulator` plays each into a `Row` here or on workers, and the rows go to
a `ResultsFile` and a `Summary`.
"""

from __future__ import annotations

import os
from collections.abc import Generator, Iterable, Mapping
from contextlib import closing
from itertools import chain, islice
from typing import Any, TypedDict, Unpack

from klondike.errors import SimulationError
from klondike.policies.policy import PolicyOrClass
from klondike.simulation.games import DEFAULT_MAX_MOVES, DEFAULT_MOVE_TIMEOUT, Simulator, Task
from klondike.simulation.players import DEFAULT_POLICY, Policies, players_for, policy
from klondike.simulation.results import read_rows
from klondike.simulation.rows import Row
from klondike.simulation.seeds import parse_seeds
from klondike.simulation.summary import summarize
from klondike.simulation.tasks import Dispatcher, Plan, Workers, as_deal_file, sweep
from klondike.solver import DEFAULT_MAX_NODES
from klondike.values.numbers import whole
from klondike.values.rules import Rules, rules_from
from klondike.values.seeds import check_seed
from klondike.values.state import Position

__all__ = ["Row", "policy", "read_rows", "run", "simulate", "summarize"]


class _SweepKeywords(TypedDict, total=False):
    rules: Rules | Iterable[Rules] | None
    draw: int | Iterable[int]
    passes: int | str | Iterable[int | str | None] | None
    scoring: str | Iterable[str]
    pull_back: bool | Iterable[bool]


def simulate(
    deals: Iterable[int | Position] | str,
    policies: str | PolicyOrClass | Policies = DEFAULT_POLICY,
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    max_moves: int = DEFAULT_MAX_MOVES,
    max_nodes: int | None = None,
    move_timeout: float = DEFAULT_MOVE_TIMEOUT,
    repeat: int = 1,
    blame: bool = False,
    **rules: Unpack[_SweepKeywords],
) -> Generator[Row, None, None]:
    """Play each policy on each deal `repeat` times, and yield the rows in order as they come.

    `deals` are seeds or positions, or text such as ``"5,7,20-30"``. A policy is text, as on the
    command line, or a function of ``(view, rng)``, or a class of such. A dict gives them labels.
    A list of values for a rule is a sweep: every combination is played. `blame` finds the move
    that lost each game.

    `jobs` is all cores by default, and `scheduler` is the address of a Dask scheduler to use
    instead. Your own policy plays in this process only with ``jobs=1, move_timeout=math.inf``.
    Closing the generator stops the workers.
    """
    if isinstance(policies, str) or not isinstance(policies, Iterable):
        policies = [policies]
    max_nodes = DEFAULT_MAX_NODES if max_nodes is None else max_nodes
    simulator = Simulator(players_for(policies), max_moves, max_nodes, move_timeout, bool(blame))
    if jobs is not None and ((jobs := whole(jobs) or 0) < 1 or scheduler is not None):
        raise SimulationError(
            "jobs must be a whole number from 1, and cannot be given with a scheduler"
        )
    if (repeats := whole(repeat) or 0) < 1:
        raise SimulationError("repeat must be a whole number from 1")
    if not isinstance(deals, Iterable):
        raise SimulationError(
            "give the deals as a list of seeds or positions, a range, or text such as '1-1000'"
        )
    players, points = len(simulator.players), sweep(rules)
    given, has_positions = _peek(parse_seeds(deals) if isinstance(deals, str) else deals)
    if not has_positions:
        plan = Plan(given, players, [rules_from(changes) for changes in points], repeats)
        return run(simulator, plan.tasks(), jobs, scheduler)
    listed = dict(enumerate(given, 1))
    seeds = {n: check_seed(deal) for n, deal in listed.items() if not isinstance(deal, Position)}
    plan = Plan(listed, players, [as_deal_file(listed.values(), each) for each in points], repeats)
    return _with_seeds(run(simulator, plan.tasks(), jobs, scheduler), seeds)


def _peek(deals: Iterable[Any]) -> tuple[Iterable[Any], bool]:
    """The same deals, and whether they have positions. Seeds may go on for ever."""
    if isinstance(deals, list | tuple):
        return deals, any(isinstance(deal, Position) for deal in deals)
    first = list(islice(rest := iter(deals), 1))
    return chain(first, rest), _peek(first)[1]


def _with_seeds(
    rows: Generator[Row, None, None], seeds: Mapping[Any, int]
) -> Generator[Row, None, None]:
    with closing(rows):
        for row in rows:
            yield row._replace(seed=seeds[row.deal]) if row.deal in seeds else row


def run(
    simulator: Simulator,
    tasks: Iterable[Task],
    jobs: int | None,
    scheduler: str | None,
    *,
    may_fork: bool = True,
) -> Generator[Row, None, None]:
    """Play `tasks` and yield their rows in order. Without `may_fork`, each worker starts afresh."""
    jobs = jobs or _cores()
    workers: Workers
    if scheduler is not None:
        from klondike.simulation.cluster import Cluster

        workers = Cluster(simulator, scheduler)
    elif jobs > 1 or simulator.has_time_limit or not may_fork:
        from klondike.simulation.pool import Pool

        # The pool starts all its workers at once, so a short run asks for no more than it can use.
        first = list(islice(rest := iter(tasks), jobs))
        tasks = chain(first, rest)
        workers = Pool(simulator, max(1, len(first)), may_fork=may_fork)
    else:
        with closing(simulator):
            yield from map(simulator.play, tasks)
        return
    with closing(workers):
        yield from Dispatcher(simulator, tasks, workers).rows()


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
