"""`klondike.simulate`, which checks a program's arguments and turns them into a run."""

from __future__ import annotations

from collections.abc import Generator, Iterable, Iterator, Mapping
from contextlib import ExitStack, closing
from functools import partial
from itertools import chain, count, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypedDict, Unpack

from klondike.errors import DealError, SimulationError
from klondike.formats.deals import Deal
from klondike.formats.files import AnyPath, path_text
from klondike.policies.policy import PolicyOrClass
from klondike.saves.sources import DealFile
from klondike.simulation.games import DEFAULT_MAX_MOVES, DEFAULT_MOVE_TIMEOUT, Simulator
from klondike.simulation.plan import Plan, sweep
from klondike.simulation.players import DEFAULT_POLICY, Policies, players_for
from klondike.simulation.results import rows_in
from klondike.simulation.results_file import KEYWORDS, ResultsFile, choose_if_exists
from klondike.simulation.resuming import earlier_rows
from klondike.simulation.rows import Row
from klondike.simulation.running import run
from klondike.simulation.seeds import Seeds, parse_seeds
from klondike.solver import DEFAULT_MAX_NODES
from klondike.values import seeds
from klondike.values.checks import validated_position
from klondike.values.numbers import whole
from klondike.values.rules import Changes, Rules, rules_from
from klondike.values.state import PartialPosition, Position

if TYPE_CHECKING:
    from distributed import Client


class _SweepKeywords(TypedDict, total=False):
    """The rules that `simulate` takes, each as one value or as several."""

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
    scheduler: str | Client | None = None,
    max_moves: int = DEFAULT_MAX_MOVES,
    max_nodes: int | None = None,
    move_timeout: float = DEFAULT_MOVE_TIMEOUT,
    repeat: int = 1,
    blame: bool = False,
    out: AnyPath | None = None,
    resume: bool = False,
    overwrite: bool = False,
    **rules: Unpack[_SweepKeywords],
) -> Generator[Row, None, None]:
    """Play each policy on each deal `repeat` times, and yield the rows in order as they come.

    `deals` are seeds or positions, or text such as ``"5,7,20-30"``. A policy is text, as on the
    command line, or a function of ``(view, rng)``, or a class whose instances are such functions.
    A dict gives the policies labels. A list of values for a rule is a sweep: every combination is
    played. `blame` finds the move that lost each game.

    `jobs` is all cores by default. `scheduler` is a Dask scheduler to use instead: its address, or
    a client, which is left open. Your own policy plays in this process only with
    ``jobs=1, move_timeout=math.inf``. Closing the generator stops the workers.

    With `out`, the whole run is played and written to that results file before this call returns.
    The rows are then read from the file, so they include any that `resume` kept, and their `played`
    is empty. A file that exists needs `resume` or `overwrite`.
    """
    path = None if out is None else Path(path_text(out, SimulationError))
    if_exists = choose_if_exists(path, resume, overwrite, KEYWORDS)
    _check_scheduler(scheduler)
    play = partial(run, jobs=_checked_jobs(jobs, scheduler), scheduler=scheduler)
    if isinstance(policies, str) or not isinstance(policies, Iterable):
        policies = [policies]
    if max_nodes is None:
        max_nodes = DEFAULT_MAX_NODES
    with ExitStack() as stack:
        # Loading a policy may change the current folder, so the file is found first.
        if path:
            results = stack.enter_context(closing(ResultsFile(path, if_exists, KEYWORDS)))
            path = path.absolute()
        players = players_for(policies)
        simulator = Simulator(players, max_moves, max_nodes, move_timeout, bool(blame))
        plan, seed_by_number = _plan(deals, len(players), sweep(rules), repeat, must_end=bool(path))
        # No game is played until the first row is asked for.
        new_rows = _with_seeds(play(simulator, plan.tasks()), seed_by_number)
        if not path:
            return new_rows
        if resume:
            # Reading the earlier rows marks their games as done in the plan.
            for _ in earlier_rows(results, simulator, plan, play):
                pass
        for row in stack.enter_context(closing(new_rows)):
            results.write(row)
        # A run of no games also leaves a file, with no rows.
        results.begin()
    return rows_in(path)


def _plan(
    deals: Iterable[int | Position] | str,
    player_count: int,
    combinations: list[Changes],
    repeat: int,
    *,
    must_end: bool,
) -> tuple[Plan, dict[int, int]]:
    """Return the plan of a run, and the seed of each numbered deal that was given as a seed.

    With `must_end`, all the seeds are read and checked now. Otherwise they may be endless.
    """
    repeats = whole(repeat)
    if repeats is None or repeats < 1:
        raise SimulationError("repeat must be a whole number from 1")
    if not isinstance(deals, Iterable):
        raise SimulationError(
            "give the deals as a list of seeds or positions, a range, or text such as '1-1000'"
        )
    if must_end and isinstance(deals, count):
        raise SimulationError("with out=, the deals must come to an end: give a range")
    if isinstance(deals, str):
        deals = parse_seeds(deals)
    all_deals, has_positions = _look_for_positions(deals)

    if not has_positions:
        if must_end and not isinstance(all_deals, range | Seeds):
            # A dict keeps the order, and lets a resumed run look up each seed of its file quickly.
            all_deals = dict.fromkeys(map(seeds.check_seed, all_deals))
        rule_sets = [rules_from(changes) for changes in combinations]
        return Plan(all_deals, player_count, rule_sets, repeats), {}

    # A position has no seed, so the deals are numbered, as those of a file are.
    numbered = dict(enumerate(all_deals, 1))
    seed_by_number = {
        number: seeds.check_seed(deal)
        for number, deal in numbered.items()
        if not isinstance(deal, Position)
    }
    files = [DealFile(_checked_deals(numbered, changes)) for changes in combinations]
    return Plan(numbered, player_count, files, repeats), seed_by_number


def _check_scheduler(scheduler: object) -> None:
    """Raise SimulationError unless `scheduler` is None, text, or a Dask client that can be used."""
    if scheduler is not None and not isinstance(scheduler, str):
        from klondike.simulation.cluster import address_of

        address_of(scheduler)


def _checked_jobs(jobs: object, scheduler: object) -> int | None:
    """Return the number of processes as a plain integer, or None if it was not given."""
    if jobs is None:
        return None
    processes = whole(jobs)
    if processes is None or processes < 1 or scheduler is not None:
        raise SimulationError(
            "jobs must be a whole number from 1, and cannot be given with a scheduler"
        )
    return processes


def _look_for_positions(deals: Iterable[Any]) -> tuple[Iterable[Any], bool]:
    """Return the same deals, and whether there are positions among them.

    An iterable of an unknown kind may be endless, so only its first deal is looked at. That may use
    up the first item of `deals`, so the caller must go on with the deals that are returned.
    """
    if isinstance(deals, range | Seeds):
        return deals, False
    if isinstance(deals, list | tuple):
        return deals, any(isinstance(deal, Position) for deal in deals)
    rest = iter(deals)
    first = list(islice(rest, 1))
    return chain(first, rest), any(isinstance(deal, Position) for deal in first)


def _checked_deals(numbered: Mapping[int, int | Position], changes: Changes) -> Iterator[Deal]:
    """Yield each seed or position as a deal under the changed rules, or raise for a bad one."""
    for number, deal in numbered.items():
        try:
            position = deal if isinstance(deal, Position) else seeds.deal(deal)
            position = validated_position(position, changes)
        except DealError as error:
            raise DealError(f"deal {number}: {error}") from None
        yield Deal(PartialPosition(position))


def _with_seeds(
    rows: Generator[Row, None, None], seed_by_number: Mapping[int, int]
) -> Generator[Row, None, None]:
    """Yield the rows, with the seed filled in for each deal that was given as a seed."""
    with closing(rows):
        for row in rows:
            if row.deal is not None and row.deal in seed_by_number:
                yield row._replace(seed=seed_by_number[row.deal])
            else:
                yield row
