"""`klondike replay`: its options, and which view of the game they choose."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from klondike.cli.arguments import (
    argument_or_seed,
    open_library,
    read_record,
    resolve_game,
    seed_option,
    source_of,
)
from klondike.cli.commands.replay.transcript import transcript
from klondike.cli.options import allow_one, appearance_options, dir_option
from klondike.cli.phrases.moves import move_in_words
from klondike.cli.phrases.text import counted
from klondike.cli.render.board import board_text
from klondike.cli.render.display import Display
from klondike.cli.settings import Settings
from klondike.cli.streams import is_terminal
from klondike.engine.game import set_undo_limit, steps_of
from klondike.engine.stuck import is_stuck
from klondike.errors import SaveError
from klondike.formats import movelist
from klondike.formats.cells import text_cell
from klondike.formats.files import Source, printable
from klondike.formats.json_output import state_json
from klondike.saves import Library, SavedGame, open_saved
from klondike.saves.codec import to_record

if TYPE_CHECKING:
    from klondike.cli.session import Session


@click.command()
@click.argument("sources", metavar="[GAME]...", nargs=-1)
@seed_option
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
    help="The solver's budget for each position that is analyzed.",
)
@click.option("--json", "as_json", is_flag=True, help="Print states, or the findings, as JSON.")
@appearance_options
@dir_option
def replay(
    sources: tuple[str, ...],
    seed: int | None,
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
    of that deal, or else a simulated one. With none, it is your latest game.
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
    files = [_file(text, folder) for text in sources] or [_latest_game(folder)]
    if as_csv:
        allow_one(csv=True, at=at is not None)
        _echo(_rows(files))
        return
    saved = open_saved(files[0])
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
        other = None if against is None else open_saved(_file(against, folder))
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


def _file(text: str, folder: Path | None) -> Source:
    """Return the file that a GAME argument names."""
    return source_of(text) if text == "-" else resolve_game(text, folder)


def _latest_game(folder: Path | None) -> str:
    """Return the file of the player's own game that was saved last."""
    library = open_library(folder)
    for entry in reversed(library.entries()):
        if entry.overview.policy is None:
            return entry.file
    raise SaveError(f"no game of yours in {printable(library.folder)}: play one, or give a GAME")


def _echo(lines: Iterator[str]) -> None:
    sys.stdout.writelines(f"{line}\n" for line in lines)


def _rows(files: Sequence[Source]) -> Iterator[str]:
    """Yield a header, and a line of CSV for each move of some games.

    The header waits until the first file has been read, so that a bad file prints nothing.
    """
    for index, file in enumerate(files):
        game, name = open_saved(file).game, text_cell(printable(file))
        if index == 0:
            yield "file,number,move,score,cards_home"
        for number, (move, _, after) in enumerate(steps_of(game.state_at(0), game.moves), 1):
            yield f"{name},{number},{move},{after.score},{after.cards_home}"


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
