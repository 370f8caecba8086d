"""`klondike replay`: its options, and which view of the game they choose."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from klondike.cli.arguments import argument_or_seed, read_record, seed_option
from klondike.cli.commands.replay.finding import Found, find_game, latest_game
from klondike.cli.commands.replay.table import csv_lines
from klondike.cli.commands.replay.transcript import transcript
from klondike.cli.options import allow_one, appearance_options, dir_option, rule_options
from klondike.cli.phrases.moves import move_in_words
from klondike.cli.render.board import board_text
from klondike.cli.render.display import Display
from klondike.cli.settings import Settings
from klondike.cli.streams import is_terminal
from klondike.engine.game import set_undo_limit
from klondike.engine.stuck import is_stuck
from klondike.errors import SaveError
from klondike.formats import movelist
from klondike.formats.english import counted
from klondike.formats.json_output import state_json
from klondike.saves import Library, SavedGame
from klondike.saves.codec import to_record
from klondike.values.rules import Changes

if TYPE_CHECKING:
    from klondike.cli.session import Session


@click.command()
@click.argument("sources", metavar="[GAME]...", nargs=-1)
@seed_option
@click.option(
    "--policy",
    metavar="P",
    help="Show this policy's game of the seed: the one that simulate saved, or else played again.",
)
@rule_options
@click.option(
    "--repeat",
    type=click.IntRange(min=1),
    metavar="N",
    help="With --policy, its Nth game of the deal.",
)
@click.option(
    "--max-moves",
    type=click.IntRange(min=1),
    metavar="N",
    help="With --policy, the limit on moves that its run had.",
)
@click.option("--at", type=click.IntRange(min=0), metavar="N", help="The game after N moves.")
@click.option("--boards", is_flag=True, help="Show the board after every move.")
@click.option("--step", is_flag=True, help="Review the game on the screen, move by move.")
@click.option("--keys", is_flag=True, help="Print the moves, for play or for a message.")
@click.option("--events", is_flag=True, help="Print the raw events, as lines of JSON.")
@click.option("--csv", "as_csv", is_flag=True, help="Print a row for each move of each GAME.")
@click.option("--analyze", is_flag=True, help="Print the review: mistakes, and why it was lost.")
@click.option("--share", is_flag=True, help="Print the result for a message, with no move or card.")
@click.option("--against", metavar="GAME", help="Compare with another game of the same deal.")
@click.option(
    "--max-nodes",
    type=click.IntRange(min=1),
    metavar="N",
    help="The solver's budget for each position that is analyzed, and for --policy solver.",
)
@click.option("--json", "as_json", is_flag=True, help="Print states, or the findings, as JSON.")
@appearance_options
@dir_option
def replay(
    sources: tuple[str, ...],
    seed: int | None,
    policy: str | None,
    changes: Changes,
    repeat: int | None,
    max_moves: int | None,
    at: int | None,
    boards: bool,
    step: bool,
    keys: bool,
    events: bool,
    as_csv: bool,
    analyze: bool,
    share: bool,
    against: str | None,
    max_nodes: int | None,
    as_json: bool,
    given: dict[str, Any],
    folder: Path | None,
) -> None:
    """Show a saved game, move by move.

    GAME is a saved game's file, a text list of moves, or a seed, which means your latest game
    of that deal, or else a simulated one. With none, it is your latest game. Rule flags choose
    among the games of a seed.

    To see the game of a row from simulate, give its seed, its --policy and its rules.
    """
    # Only one view may be chosen. But --step and --against already analyze the game, so --analyze
    # may go with them. Likewise --events already prints JSON, so --json may go with it.
    compare = against is not None
    views = {"boards": boards, "step": step, "keys": keys, "share": share, "csv": as_csv}
    allow_one(**views, events=events, against=compare, analyze=analyze and not (step or compare))
    allow_one(**views, json=as_json)
    if len(sources) > 1 and not as_csv:
        raise click.UsageError("give one GAME: only --csv takes several")
    if seed is not None:
        sources = (argument_or_seed(sources[0] if sources else None, seed, "GAME"),)
    allow_one(csv=as_csv, at=at is not None)
    games: Iterable[Found]
    if policy is None:
        if repeat:
            raise click.UsageError("--repeat needs --policy")
        if max_moves:
            raise click.UsageError("--max-moves needs --policy")
        games = _saved_games(sources, changes, folder)
    else:
        # This is imported late because the other games do without the simulator.
        from klondike.cli.commands.replay.policy_games import policy_games

        games = policy_games(sources, policy, changes, folder, repeat, max_moves, max_nodes)
    if as_csv:
        _echo(csv_lines(games))
        return
    (found,) = games
    saved = found.saved
    game = saved.game
    if at is not None and at > game.state.moves:
        moves = counted(game.state.moves, "move")
        raise click.UsageError(f"--at {at} is past the end: the game has {moves}")
    if step:
        has_piped_keys = not is_terminal(sys.stdin) and "-" not in sources
        _step_through(saved, at or 0, max_nodes, has_piped_keys, folder=folder, **given)
        return
    display = Display.detect(**given)
    if at is not None and at < game.state.moves:
        saved = saved.branch(game.moves[:at])
        game = saved.game
        # The later moves are merely left out, and were not taken back.
        game.undone_lines = ()
    if analyze or share or compare:
        other = None if against is None else find_game(against, changes, folder).saved
        click.echo(
            _findings(saved, other, folder, display, max_nodes, share=share, as_json=as_json)
        )
    elif keys:
        click.echo(movelist.write(game))
    elif events:
        _echo(json.dumps(to_record(event)) for event in game.events)
    elif as_json:
        _echo(_states(saved, since=at or 0))
    elif at is None or boards:
        _echo(transcript(saved, display, boards=boards))
    else:
        click.echo(
            f"{board_text(game.state, display)}\n\n {display.spell(move_in_words(game, at))}"
        )


def _saved_games(sources: Sequence[str], changes: Changes, folder: Path | None) -> Iterator[Found]:
    """Yield the game that each GAME argument names, or with none the player's latest game."""
    if not sources:
        yield latest_game(changes, folder)
    for text in sources:
        yield find_game(text, changes, folder)


def _echo(lines: Iterator[str]) -> None:
    sys.stdout.writelines(f"{line}\n" for line in lines)


def _states(saved: SavedGame, since: int) -> Iterator[str]:
    """Yield a line of JSON for each state of a game, from the one after move `since`."""
    game = saved.game
    for state in map(game.state_at, range(since, game.state.moves)):
        yield json.dumps(state_json(state, dead_end=is_stuck(state)))
    # The last state uses the saved status, which also covers a loss that the solver proved in play.
    yield json.dumps(state_json(game.state, dead_end=saved.status == "dead-end"))


def _findings(
    saved: SavedGame,
    other: SavedGame | None,
    folder: Path | None,
    display: Display,
    max_nodes: int | None,
    *,
    share: bool,
    as_json: bool,
) -> str:
    """Return what --analyze, --share or --against prints."""
    # This is imported late because the other views do without the solver.
    from klondike.cli.commands.replay import analysis

    def played(saved_game: SavedGame) -> analysis.Played:
        return analysis.Played(saved_game.game, _is_win_with_help(saved_game, folder))

    if other and as_json:
        return json.dumps(analysis.against_json(saved.game, other.game, max_nodes))
    if other:
        return analysis.against_text(played(saved), played(other), display, max_nodes)
    if as_json:
        return json.dumps(analysis.as_json(saved.game, max_nodes))
    if share:
        return analysis.share_text(played(saved), display, max_nodes)
    return analysis.as_text(saved.game, display, max_nodes)


def _is_win_with_help(saved: SavedGame, folder: Path | None) -> bool:
    """Return whether the game was won with help, as told by this save of it or any in `folder`."""
    if not saved.game.state.won:
        return False
    try:
        return saved.helped or read_record(Library(folder)).had_help(saved.overview())
    except SaveError:
        # An unreadable folder counts as no help, so that a game named by its file can be shared.
        return False


def _step_through(
    saved: SavedGame, start: int, max_nodes: int | None, has_piped_keys: bool, **given: Any
) -> None:
    """Run the review on the screen, and then play on if P is pressed.

    Only the words theme can take its keys from a pipe.
    """
    from_pipe = has_piped_keys and given.get("theme") == "words"
    if not (from_pipe or is_terminal(sys.stdout)):
        raise click.UsageError("--step needs a terminal: try --boards or --at N")
    # These are imported late because the other views do without the screen.
    from klondike.advice.reviewer import Reviewing
    from klondike.cli import loop
    from klondike.cli.frontends import front_end_for
    from klondike.cli.preferences import settings_for
    from klondike.cli.sessions.review.session import ReviewSession

    settings = settings_for(in_terminal=not from_pipe, **given)
    review = ReviewSession(saved, Reviewing(saved.game, max_nodes), settings)
    front_end = front_end_for(settings)
    review.open_at(start)
    loop.run(review, front_end)
    if review.play_on_from is not None:
        # A pipe's front end is reused, since it holds keys that are not yet played. A terminal is
        # opened anew.
        front_end = front_end if from_pipe else front_end_for(settings)
        loop.run(_play_session_from(saved.branch(review.play_on_from), settings), front_end)


def _play_session_from(branch: SavedGame, settings: Settings) -> Session:
    """Return a session of play from a position that was chosen in the review."""
    from klondike.cli.sessions.play.record_reader import RecordReader
    from klondike.cli.sessions.play.session import PlaySession
    from klondike.saves.autosave import Autosave

    set_undo_limit(branch.game, settings.undo_limit)
    record_reader = RecordReader(settings.folder)
    autosave = Autosave(settings.folder, on_saved=record_reader.record.add)
    autosave.resume(branch)
    session = PlaySession(branch, settings, autosave, record_reader)
    session.play_on(branch.game.moves)
    return session
