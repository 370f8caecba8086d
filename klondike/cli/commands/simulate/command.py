"""`klondike simulate`: checking its options, and setting up and ending the run."""

from __future__ import annotations

import atexit
import os
from collections.abc import Sequence
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from klondike.cli.arguments import as_usage_error, source_of
from klondike.cli.commands.simulate.printing import (
    baseline_option,
    print_summaries,
    require_baseline,
)
from klondike.cli.commands.simulate.recording import ERRORS_SHOWN, Recording
from klondike.cli.commands.simulate.saved_games import KEPT_OUTCOMES, SavedGames
from klondike.cli.options import dir_option, sweep_options
from klondike.cli.shell import folder_flags
from klondike.cli.streams import BAD_DATA, INTERRUPTED, mention_slow_solver, tell
from klondike.errors import DealError, SimulationError
from klondike.formats.english import counted
from klondike.saves import Library
from klondike.saves.library import SIMULATED
from klondike.saves.sources import DealFile, read_deals
from klondike.simulation import run
from klondike.simulation.games import DEFAULT_MAX_MOVES, DEFAULT_MOVE_TIMEOUT, Simulator
from klondike.simulation.output import divert_output, output_diverted
from klondike.simulation.plan import Plan, sweep
from klondike.simulation.players import DEFAULT_POLICY, Player, players_for
from klondike.simulation.results_file import ResultsFile, choose_if_exists
from klondike.simulation.resuming import earlier_rows
from klondike.simulation.seed_files import read_seeds
from klondike.simulation.seeds import FIRST_GAME, Seeds, first_games, parse_seeds
from klondike.solver import DEFAULT_MAX_NODES
from klondike.values.rules import Changes, Rules, rules_from

_COUNT = click.IntRange(min=1)


@click.command()
@click.option(
    "--seeds",
    "--seed",
    "specs",
    metavar="SPEC",
    multiple=True,
    help="The deals: 1-1000, 5,7,20-30 (ends included) or @FILE.",
)
@click.option("--games", type=_COUNT, metavar="N", help=f"Play N seeds, from {FIRST_GAME} up.")
@click.option("--deals", metavar="FILE", help="Play the deals in this file, or - for a pipe.")
@click.option("--only", metavar="SPEC", help="With --deals, just those numbers, such as 5,20-30.")
@click.option("--repeat", type=_COUNT, metavar="N", default=1, help="Play each deal N times.")
@click.option(
    "--policy",
    "policies",
    metavar="P",
    multiple=True,
    default=[DEFAULT_POLICY],
    show_default=True,
    help="random, greedy, expert, expert:EFFORT, solver, file.py:name, package.module:name or "
    "exec:COMMAND. Repeat it to compare several on the same deals. It may have a label and "
    "literal arguments: 'deep=mine.py:play(depth=3)'.",
)
@sweep_options
@click.option("--blame", is_flag=True, help="Find the move that lost each game, and its kind.")
@click.option("--jobs", type=_COUNT, metavar="N", help="Processes to use.  [default: all cores]")
@click.option("--scheduler", metavar="ADDRESS", help="Play on this Dask cluster instead.")
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write a row for each game to this .csv or .jsonl file.",
)
@click.option("--resume", is_flag=True, help="Finish the run that --out holds part of.")
@click.option("--overwrite", is_flag=True, help="Replace --out if it exists.")
@click.option(
    "--save-games",
    type=click.Choice(list(KEPT_OUTCOMES)),
    help="Keep games to replay, in simulated/ in the games folder, or else in --dir.",
)
@dir_option
@click.option(
    "--max-moves",
    type=_COUNT,
    metavar="N",
    default=DEFAULT_MAX_MOVES,
    show_default=True,
    help="A game not won in N moves is lost. The solver is exempt.",
)
@click.option(
    "--max-nodes",
    type=_COUNT,
    metavar="N",
    default=DEFAULT_MAX_NODES,
    show_default=True,
    help="The solver's budget for each deal, and for each position that --blame tries.",
)
@click.option(
    "--move-timeout",
    type=click.FloatRange(min=0, min_open=True),
    metavar="S",
    default=DEFAULT_MOVE_TIMEOUT,
    show_default=True,
    help="Seconds that your own policy may take over one move, or inf.",
)
@baseline_option
@click.option("--json", "as_json", is_flag=True, help="Print each summary as a line of JSON.")
def simulate(
    specs: tuple[str, ...],
    games: int | None,
    deals: str | None,
    only: str | None,
    repeat: int,
    policies: tuple[str, ...],
    choices: dict[str, list[Any]],
    blame: bool,
    jobs: int | None,
    scheduler: str | None,
    out: Path | None,
    resume: bool,
    overwrite: bool,
    save_games: str | None,
    folder: Path | None,
    max_moves: int,
    max_nodes: int,
    move_timeout: float,
    baseline: str | None,
    as_json: bool,
) -> int:
    """Play many deals with some policies, and give their win rates.

    Repeat a rule's flag to sweep over it: every combination is played.
    """
    if jobs and scheduler is not None:
        raise click.UsageError(
            "give --jobs or --scheduler, not both: a cluster has its own workers"
        )
    with as_usage_error(SimulationError):
        if_exists = choose_if_exists(out, resume, overwrite)
    deal_numbers, variants = _deals_and_rules(specs, games, deals, only, sweep(choices))
    if scheduler is not None:
        _hide_dask_tracebacks()
    with ExitStack() as stack:
        # Loading a policy may change the current folder, so every path is made absolute first.
        games_folder = _games_folder(folder) if save_games else None
        results = stack.enter_context(closing(ResultsFile(out, if_exists))) if out else None
        simulator = Simulator(_players(policies), max_moves, max_nodes, move_timeout, blame)
        require_baseline(baseline, (player.name for player in simulator.players))
        if any(player.uses_solver for player in simulator.players):
            mention_slow_solver()
        plan = Plan(deal_numbers, len(simulator.players), variants, repeat)
        saved = None
        if games_folder and save_games:
            saved = SavedGames(games_folder, save_games, results, plan)
            stack.callback(saved.close)
        recording = Recording(simulator, plan, deal_numbers.count, deals, results, saved)
        stack.callback(recording.close)
        play = partial(run, jobs=jobs, scheduler=scheduler)
        if results and resume:
            with output_diverted():
                for row in earlier_rows(results, simulator, plan, play):
                    recording.count(row)
        earlier_games = recording.games
        recording.record(play(simulator, plan.tasks()))
        summaries = recording.summaries()
    print_summaries(summaries, baseline, as_json=as_json)
    if not as_json:
        played = counted(recording.games - earlier_games, "game", grouped=True)
        click.echo(f"\nPlayed {played} in {recording.seconds:.1f} s.")
    if saved:
        click.echo(recording.saved_games_note(folder_flags(folder)), err=as_json)
    # A policy may still print at exit, as when a C library flushes its buffer. That output must
    # stay off stdout too.
    atexit.register(divert_output)
    return _conclude(recording, resumable=out is not None)


def _deals_and_rules(
    specs: tuple[str, ...],
    games: int | None,
    deals: str | None,
    only: str | None,
    combinations: list[Changes],
) -> tuple[Seeds, Sequence[Rules | DealFile]]:
    """Return the numbers of the deals to play, and an entry for each combination of rules.

    For seeds, an entry is the rules. With --deals, it is the file as read under those rules.
    """
    if deals is None:
        if only is not None:
            raise click.UsageError("--only needs --deals FILE")
        return _chosen_seeds(specs, games), [rules_from(changes) for changes in combinations]
    if specs or games:
        raise click.UsageError("--deals cannot go with --seeds or --games: use --only to pick some")
    files = read_deals(source_of(deals), *combinations)
    return _chosen_deals(only, len(files[0])), files


def _chosen_seeds(specs: tuple[str, ...], games: int | None) -> Seeds:
    """Return the seeds that --seeds or --games asks for. Exactly one of them must be given."""
    if bool(specs) == bool(games):
        raise click.UsageError(
            "give either --seeds SPEC or --games N or --deals FILE, as in --games 1000"
        )
    if any(spec.startswith("@") for spec in specs):
        if len(specs) > 1:
            raise click.UsageError("--seeds @FILE cannot be mixed with other seeds")
        name = specs[0].removeprefix("@")
        # `Path.expanduser` would raise an error if there is no home folder.
        return read_seeds(os.path.expanduser(name))  # noqa: PTH111
    try:
        return first_games(games) if games else parse_seeds(", ".join(specs))
    except DealError as error:
        option = "'--games'" if games else "'--seeds'"
        raise click.BadParameter(str(error), param_hint=option) from None


def _chosen_deals(only: str | None, count: int) -> Seeds:
    """Return the numbers that --only picks from a file of `count` deals, or else all of them."""
    if only is None:
        return Seeds([range(1, count + 1)])
    try:
        deal_numbers = parse_seeds(only)
    except DealError as error:
        cause = f"write it as 1-100 or 5,7,20-30 ({error})"
        raise click.BadParameter(cause, param_hint="'--only'") from None
    missing = next((number for number in deal_numbers if not 1 <= number <= count), None)
    if missing is not None:
        raise click.UsageError(f"there is no deal {missing}: the file has {count:,}")
    return deal_numbers


def _games_folder(folder: Path | None) -> Path:
    """Return the folder for --save-games.

    Simulated games go in a subfolder of the player's games. If --dir is typed on the command line,
    they go straight into that folder.
    """
    source = click.get_current_context().get_parameter_source("folder")
    own = Library(folder).folder.absolute()
    return own if source is ParameterSource.COMMANDLINE else own / SIMULATED


def _players(policies: tuple[str, ...]) -> tuple[Player, ...]:
    """Return a player for each distinct --policy. Anything printed while loading goes to stderr."""
    # A dict drops repeats and keeps the order.
    distinct_policies = list(dict.fromkeys(policies))
    try:
        with output_diverted():
            return players_for(distinct_policies)
    except SimulationError as error:
        raise click.BadParameter(str(error), param_hint="'--policy'") from None


def _hide_dask_tracebacks() -> None:
    """Hide the traceback that Dask logs for a lost connection, which we report ourselves."""
    import logging

    logging.getLogger("distributed.client").addFilter(lambda record: not record.exc_info)


def _conclude(recording: Recording, *, resumable: bool) -> int:
    """Tell of any policy errors or an interruption, and return the exit status."""
    if recording.errors:
        shown = f"; the first {ERRORS_SHOWN} are above" if recording.errors > ERRORS_SHOWN else ""
        tell(f"{counted(recording.errors, 'game', grouped=True)} ended in a policy error{shown}")
    if recording.interrupted:
        advice = ": run it again with --resume to finish" if resumable else ""
        tell(f"stopped at {recording.games:,} of {recording.total:,} games{advice}")
        return INTERRUPTED
    return BAD_DATA if recording.errors else 0
