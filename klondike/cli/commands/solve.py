"""`klondike solve`"""

from __future__ import annotations

import json
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeAlias

import click

from klondike import solver
from klondike.cli.arguments import resolve_deals
from klondike.cli.notices import mention_slow_solver, tell
from klondike.cli.options import SeedType, dir_option, rule_options
from klondike.cli.render.words import counted
from klondike.cli.streams import reader_has_left
from klondike.engine.game import Game
from klondike.formats import movelist
from klondike.formats.deals import Deal
from klondike.formats.files import printable
from klondike.saves import Library, Recorder, check_replaceable
from klondike.saves.sources import DealFile
from klondike.values.rules import Changes, rule_fields
from klondike.values.state import State

#: The argument that a deal came from and, in a file of several, its number and line.
_Label: TypeAlias = dict[str, Any]


@click.command()
@click.argument("sources", metavar="DEAL...", nargs=-1)
@click.option("--seed", "seeds", type=SeedType(), multiple=True, help="A seed, as one more DEAL.")
@rule_options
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
    help="Save the win as a game, for replay. A game that it replaces is kept with your others.",
)
@dir_option
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON for each deal.")
def solve(
    sources: tuple[str, ...],
    seeds: tuple[int, ...],
    changes: Changes,
    max_nodes: int | None,
    timeout: float | None,
    save_to: Path | None,
    folder: Path | None,
    as_json: bool,
) -> None:
    """Find out whether deals can be won, and how.

    DEAL is a seed, greenfelt:N, a saved game (its current position), a file of one deal or
    several, or - for standard input. The solver sees every card. Its moves can be piped into play:

    \b
      klondike solve 42 | klondike play --seed 42
    """
    sources += tuple(map(str, seeds))
    if not sources:
        raise click.UsageError("give a DEAL (a seed or a file) or --seed")
    if timeout is not None and not math.isfinite(timeout):
        raise click.UsageError(f"--timeout takes a number of seconds, not {timeout}")
    # Every argument is read first, so that a bad one is not found after a long search.
    found = [(source, resolve_deals(source, changes)) for source in sources]
    if save_to:
        _check_save(save_to, sources[0], sum(len(deals) for _, deals in found))
    mention_slow_solver()
    for label, game in _games(found):
        solution = solver.solve(game.state.position, max_nodes=max_nodes, timeout=timeout)
        click.echo((_as_json if as_json else _as_text)(label, game.state, solution))
        if save_to:
            _save(game, solution, save_to, Library(folder))
        if reader_has_left():
            break


def _games(found: list[tuple[str, list[Deal] | DealFile]]) -> Iterator[tuple[_Label, Game]]:
    for source, deals in found:
        for deal in deals:
            place = {"number": deal.number, "line": deal.line} if len(deals) > 1 else {}
            yield {"deal": source, **place}, Game.from_position(deal.position, seed=deal.seed)


def _check_save(path: Path, text: str, count: int) -> None:
    if count > 1:
        raise click.UsageError(f"--save takes one deal, not {count:,}")
    check_replaceable(path)
    source = Path(text)
    if path.exists() and source.exists() and path.samefile(source):
        raise click.UsageError("--save would replace the game being solved: name another file")


def _save(game: Game, solution: solver.Solution, path: Path, library: Library) -> None:
    if solution.verdict != "winnable":
        tell("no win was found, so nothing was saved")
        return
    for move in solution.moves:
        game.play(move)
    recorder = Recorder(path)
    kept = library.keep_displaced(path, game)
    recorder.write(game)
    if kept:
        tell(f"the game that was in {printable(path)} is now in {printable(kept)}")


def _as_json(label: _Label, state: State, solution: solver.Solution) -> str:
    return json.dumps(
        {
            **label,
            "seed": state.seed,
            **rule_fields(state.rules),
            "verdict": solution.verdict,
            "moves": solution.moves,
            "nodes": solution.nodes,
            "seconds": round(solution.seconds, 6),
        }
    )


def _as_text(label: _Label, state: State, solution: solver.Solution) -> str:
    """The verdict as a comment above the moves, so that `play` can read all of it."""
    name = printable(label["deal"]) if state.seed is None else f"seed {state.seed}"
    if "number" in label:
        name += f" deal {label['number']} (line {label['line']})"
    verdict = {
        "winnable": f"winnable in {counted(len(solution.moves), 'move')}",
        "unwinnable": "unwinnable",
        "unknown": "unknown, out of budget",
    }[solution.verdict]
    cost = f"{counted(solution.nodes, 'node')}, {solution.seconds:.2f} s"
    heading = f"# {name} {state.rules}: {verdict} ({cost})"
    return f"{heading}\n{movelist.wrapped(solution.moves)}".rstrip()
