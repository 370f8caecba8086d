"""`klondike solve`: its options, running the searches, and saving a line as a game."""

from __future__ import annotations

import json
import math
import sys
from itertools import chain
from pathlib import Path
from typing import get_args

import click

from klondike.advice.why import explain, with_easier_rules
from klondike.cli.commands.solve.answer import Answer
from klondike.cli.commands.solve.problems import read_argument
from klondike.cli.commands.solve.progress import search_with_progress
from klondike.cli.options import SeedType, allow_one, dir_option, rule_options
from klondike.cli.streams import (
    INTERRUPTED,
    is_terminal,
    mention_slow_solver,
    reader_has_left,
    tell,
)
from klondike.engine.game import replayed
from klondike.formats.files import printable
from klondike.saves import Library, Recorder, check_replaceable
from klondike.solver import (
    Best,
    BestLineSearch,
    Budget,
    Search,
    Solution,
    finish,
    with_each_move,
)
from klondike.values.rules import Changes
from klondike.values.state import State


@click.command()
@click.argument("sources", metavar="DEAL...", nargs=-1)
@click.option("--seed", "seeds", type=SeedType(), multiple=True, help="A seed, as one more DEAL.")
@rule_options
@click.option(
    "--best",
    type=click.Choice(get_args(Best)),
    help="Search until the line is proved to have the shortest length (moves), the highest score "
    "or the most cards home. A budget or Ctrl-C gives the best so far.",
)
@click.option("--quick", is_flag=True, help="Give the first win found, however long.")
@click.option("--each-move", is_flag=True, help="Give a verdict for each legal move too.")
@click.option(
    "--why",
    is_flag=True,
    help="Say why a lost deal is lost: which card can never move. This shows hidden cards.",
)
@click.option(
    "--max-nodes", type=click.IntRange(min=1), metavar="N", help="Give up after N positions."
)
@click.option(
    "--timeout",
    type=click.FloatRange(min=0, min_open=True),
    metavar="S",
    help="Give up on a deal after S seconds.",
)
@click.option(
    "--save",
    "save_to",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Save the line as a game, for replay. A game that it replaces is kept with your others.",
)
@dir_option
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON for each deal.")
def solve(
    sources: tuple[str, ...],
    seeds: tuple[int, ...],
    changes: Changes,
    best: Best | None,
    quick: bool,
    each_move: bool,
    why: bool,
    max_nodes: int | None,
    timeout: float | None,
    save_to: Path | None,
    folder: Path | None,
    as_json: bool,
) -> int:
    """Find out whether deals can be won, and give a short win.

    DEAL is a seed, a range such as 1-100, greenfelt:N, a saved game (from its current position and
    score), a file of one deal or several, or - for standard input. The solver sees every card. A
    line's length is its moves less its turns of the waste. The moves can be piped into play:

    \b
      klondike solve 42 | klondike play
    """
    sources += tuple(map(str, seeds))
    if not sources:
        raise click.UsageError("give a DEAL (a seed or a file) or --seed")
    if timeout is not None and not math.isfinite(timeout):
        raise click.UsageError(f"--timeout takes a number of seconds, not {timeout}")
    allow_one(best=best is not None, quick=quick)
    # Every argument is read first, so that a bad one is not found after a long search.
    arguments = [read_argument(source, changes) for source in sources]
    if save_to:
        _check_save(save_to, sources[0], sum(argument.deal_count for argument in arguments))
    mention_slow_solver()
    for problem in chain.from_iterable(argument.problems() for argument in arguments):
        state = problem.state
        budget = Budget(max_nodes, timeout)
        solution, interrupted = _search(state, budget, best, quick=quick)
        if each_move and not interrupted:
            solution = with_each_move(state, solution, max_nodes, timeout)
        reason = None
        if why and solution.verdict == "unwinnable" and not interrupted:
            reason = finish(explain(state, budget.max_nodes, timeout))
        if reason:
            reason = finish(with_easier_rules(reason, state, budget.max_nodes, timeout))
        answer = Answer(problem, solution, best, why, reason)
        click.echo(json.dumps(answer.as_json()) if as_json else answer.as_text())
        if save_to:
            _save(state, solution, save_to, folder)
        if interrupted:
            return INTERRUPTED
        if reader_has_left():
            break
    return 0


def _search(
    state: State, budget: Budget, best: Best | None, *, quick: bool
) -> tuple[Solution, bool]:
    """Return the solution, and whether Ctrl-C stopped a search for the `best` line early."""
    if quick:
        return finish(Search(state).decide(budget)), False
    search = BestLineSearch(state, budget)
    if best is None:
        return finish(search.find(None)), False
    try:
        if is_terminal(sys.stderr):
            search_with_progress(search, best, state.rules)
            return search.so_far(), False
        return finish(search.find(best)), False
    except KeyboardInterrupt:
        return search.so_far(), True


def _check_save(path: Path, deal_argument: str, deal_count: int) -> None:
    """Raise an error if --save cannot be obeyed, so that no search is wasted.

    There must be only one deal, and `path` must be replaceable and not the file being solved.
    """
    if deal_count > 1:
        raise click.UsageError(f"--save takes one deal, not {deal_count:,}")
    check_replaceable(path)
    source = Path(deal_argument)
    if path.exists() and source.exists() and path.samefile(source):
        raise click.UsageError("--save would replace the game being solved: name another file")


def _save(start: State, solution: Solution, path: Path, folder: Path | None) -> None:
    """Save the solver's line as a game. A game that it replaces is moved to the games folder."""
    if solution.verdict != "winnable" and not solution.moves:
        tell("no win was found, so nothing was saved")
        return
    game = replayed(start, solution.moves, start.seed)
    recorder = Recorder(path, policy="solver")
    # The library is opened only if a game is replaced, since the user may have no home folder.
    kept = Library(folder).keep_displaced(path, game) if path.exists() else None
    recorder.write(game)
    if kept:
        tell(f"the game that was in {printable(path)} is now in {printable(kept)}")
