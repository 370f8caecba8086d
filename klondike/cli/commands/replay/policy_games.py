"""A policy's game of a seed: the one that `simulate` saved, or else the same game played again."""

from __future__ import annotations

import atexit
from collections.abc import Iterator, Sequence
from contextlib import chdir
from pathlib import Path

import click

from klondike.cli.arguments import open_library
from klondike.cli.commands.replay.finding import Found, named_seed, open_game
from klondike.cli.streams import mention_slow_solver, tell
from klondike.engine.game import replayed
from klondike.errors import SimulationError
from klondike.formats.files import printable
from klondike.saves import Library, SavedGame, contents
from klondike.saves.saved_game import timestamp
from klondike.simulation.games import DEFAULT_MAX_MOVES, Simulator, Task
from klondike.simulation.output import divert_output, output_diverted
from klondike.simulation.players import players_for, split_label
from klondike.simulation.rows import Row
from klondike.simulation.running import run
from klondike.solver import DEFAULT_MAX_NODES
from klondike.values import seeds
from klondike.values.rules import Changes, rules_from


def policy_games(
    sources: Sequence[str],
    policy: str,
    changes: Changes,
    folder: Path | None,
    repeat: int | None,
    max_moves: int | None,
    max_nodes: int | None,
) -> Iterator[Found]:
    """Yield a policy's game of each seed in `sources`. The arguments are the command's own."""
    rules = rules_from(changes)
    tasks = [Task(seed, player=0, rules=rules, repeat=repeat or 1) for seed in _seeds_in(sources)]
    library = open_library(folder)
    try:
        # A policy may change the current folder as it loads. It then plays there, as in a run, but
        # the command's own paths still start from the first folder.
        with chdir(Path.cwd()), output_diverted():
            players = players_for([policy])
            policy_folder = Path.cwd()
    except SimulationError as error:
        for task in tasks:
            yield _saved_game_only(library, policy, task, max_moves, cause=str(error))
        return
    finally:
        # What a policy prints at exit must stay off standard output too.
        atexit.register(divert_output)
    if players[0].uses_solver:
        mention_slow_solver()
    simulator = Simulator(players, max_moves or DEFAULT_MAX_MOVES, max_nodes or DEFAULT_MAX_NODES)
    for task in tasks:
        saves = _saves_of(library, policy, task, max_moves)
        with chdir(policy_folder), output_diverted():
            (row,) = run(simulator, [task], jobs=1, scheduler=None)
        yield _game_to_show(saves, row, task)


def _seeds_in(sources: Sequence[str]) -> list[int]:
    """Return the seeds that the GAME arguments give, or raise a usage error for any other kind."""
    if not sources:
        raise click.UsageError("--policy needs a seed, as in: klondike replay 42 --policy greedy")
    chosen = []
    for text in sources:
        seed = named_seed(text)
        if seed is None:
            raise click.UsageError(f"--policy needs a seed, not {text!r:.40}")
        chosen.append(seed)
    return chosen


def _saves_of(library: Library, policy: str, task: Task, max_moves: int | None) -> list[Found]:
    """Return the saves of a policy's game, the latest first. None is longer than `max_moves`."""
    label, _ = split_label(policy)
    # A label may itself have an = in it, so the whole text is tried first.
    entries = library.simulated(task.number, policy, task.rules, task.repeat)
    if label is not None and not entries:
        entries = library.simulated(task.number, label, task.rules, task.repeat)
    return [
        open_game(entry.file, {})
        for entry in entries
        if max_moves is None or entry.overview.moves <= max_moves
    ]


def _saved_game_only(
    library: Library, policy: str, task: Task, max_moves: int | None, cause: str
) -> Found:
    """Return the latest save of a policy's game. `cause` says why the policy cannot be loaded."""
    saves = _saves_of(library, policy, task, max_moves)
    if not saves:
        raise click.BadParameter(
            f"{cause} (and no such game of seed {task.number} is saved under that name)",
            param_hint="'--policy'",
        )
    # A label alone is not expected to load, but "label=policy" is.
    if saves[0].saved.policy != policy:
        tell(f"showing the saved game, since the policy cannot be loaded: {cause}")
    return saves[0]


def _game_to_show(saves: list[Found], row: Row, task: Task) -> Found:
    """Return the save that agrees with a game just played, or else the latest, or else that game.

    The user is told if no save agrees, or if the game was not played to an end.
    """
    game = replayed(seeds.deal(task.number, task.rules), row.played.split(), task.number)
    same_saves = [found for found in saves if found.saved.game.moves == game.moves]
    name = printable(row.policy)
    if saves and not same_saves:
        tell(
            f"this saved game is not what {name} plays now, so the policy or its limits have "
            f"changed: {saves[0].file}"
        )
        return saves[0]
    if row.error:
        tell(f"{name} failed on seed {task.number}, {printable(row.error)}")
    elif row.moves is None:
        tell(f"{name} did not play seed {task.number}: {row.reason}")
    if same_saves:
        return same_saves[0]
    # The game is read back from the bytes of a save, so that it is just as a saved one would be.
    # In particular, a player who plays on from it has had help.
    data = contents.encode_game(SavedGame(game, policy=row.policy, saved_at=timestamp()))
    return Found(contents.read(data, None))
