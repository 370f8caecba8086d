"""klondike advise"""

from __future__ import annotations

import json
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from klondike.advice.progress import advise_with_progress
from klondike.cli.arguments import open_library, resolve_board
from klondike.cli.commands.advise.piped import follow_from_pipe
from klondike.cli.commands.advise.session import AdviceSession
from klondike.cli.commands.advise.words import advice_json, advice_lines
from klondike.cli.options import appearance_options, dir_option, refuse_other_rules, rule_options
from klondike.cli.render.display import Display
from klondike.cli.settings import Preferences, read_preferences
from klondike.cli.shell import as_argument, command_line, folder_flags
from klondike.cli.streams import BAD_DATA, is_terminal, mention_slow_solver, tell
from klondike.engine.following import FollowedGame
from klondike.errors import DealError, SaveError
from klondike.formats.files import printable
from klondike.saves import SavedGame, loading
from klondike.saves.autosave import Autosave
from klondike.saves.library import holds_followed_game
from klondike.values.moves import WASTE
from klondike.values.rules import Changes, rules_from


@click.command()
@click.argument("file", required=False)
@click.option("--follow", is_flag=True, help="Go on from FILE's board, card by card.")
@click.option("--resume", is_flag=True, help="Go on with the followed game in FILE, or the latest.")
@rule_options
@click.option("--no-save", is_flag=True, help="Do not keep a followed game.")
@dir_option
@appearance_options
@click.option("--json", "as_json", is_flag=True, help="Print the advice as JSON.")
def advise(
    *,
    file: str | None,
    follow: bool,
    resume: bool,
    changes: Changes,
    no_save: bool,
    folder: Path | None,
    appearance: dict[str, Any],
    as_json: bool,
) -> int:
    """Find the best move in a game whose hidden cards are unknown.

    With no FILE, follow a game from its deal: type each card that it shows, such as 7h, and get
    a move in return. For a game under way, press B and type its piles. Or give FILE, or - for
    standard input: a board with a line for each of the seven columns, and ? for each card not seen.

    \b
        Home: AC 2H
        1: 8D
        2: ? TD 9C
        ...
        Waste: KH QD
        Stock: unknown
    """
    if file == "-" and (follow or resume):
        raise click.UsageError("keys come from standard input: put the game in a file")
    autosave = Autosave(folder, followed=True, enabled=not no_save)
    if resume or (file is not None and holds_followed_game(file)):
        saved = _resumed(file, folder, changes, autosave)
    elif file is not None:
        saved = SavedGame(FollowedGame(resolve_board(file, changes)))
    else:
        saved = SavedGame(FollowedGame.of_a_deal(rules_from(changes)))
    in_terminal = is_terminal(sys.stdin) and not as_json
    in_words = appearance.get("theme") == "words" and not as_json
    session = AdviceSession(saved, autosave.leave, attended=in_terminal or in_words)
    mention_slow_solver()
    if file is not None and not (follow or resume):
        _advise_once(session.game, Display.detect(**appearance), as_json)
        return 0
    try:
        if in_terminal or in_words:
            _follow(session, autosave, appearance, in_terminal)
        else:
            follow_from_pipe(session, autosave, Display.detect(**appearance), as_json)
    finally:
        autosave.close(session.saved)
        # After a hang-up there is nobody to tell.
        with suppress(OSError):
            if session.over or is_terminal(sys.stderr):
                _say_farewell(autosave, folder)
    return BAD_DATA if autosave.failed else 0


def _follow(
    session: AdviceSession, autosave: Autosave, appearance: dict[str, Any], in_terminal: bool
) -> None:
    # Imported late, since prompt_toolkit is slow to load.
    from klondike.cli.commands.advise.interactive import follow_in_terminal
    from klondike.cli.terminal.console import Terminal
    from klondike.cli.terminal.script import Script

    settings = (read_preferences() if in_terminal else Preferences()).beneath(**appearance)
    display = settings.display()
    terminal = Terminal(display, mouse=settings.mouse) if in_terminal else Script(display)
    follow_in_terminal(session, autosave, display, terminal)


def _resumed(
    file: str | None, folder: Path | None, changes: Changes, autosave: Autosave
) -> SavedGame:
    path = Path(file) if file else open_library(folder, followed=True).latest_unfinished()
    saved, recorder = loading.resume(path, allow_followed=True)
    if not isinstance(saved.game, FollowedGame):
        raise SaveError(f"{printable(path)} is not a followed game: to start from it, use --follow")
    refuse_other_rules(changes, saved.game.state.rules, "a followed game")
    autosave.resume(saved, recorder)
    return saved


def _advise_once(game: FollowedGame, display: Display, as_json: bool) -> None:
    if game.asked and game.asked.pile != WASTE:
        raise DealError("that game is waiting for a card: go on with it by --resume")
    advice = advise_with_progress(game.known)
    text = display.spell("\n".join(advice_lines(game.known, advice, with_keys=not display.words)))
    click.echo(json.dumps(advice_json(advice)) if as_json else text)


def _say_farewell(autosave: Autosave, folder: Path | None) -> None:
    if autosave.failed:
        tell(autosave.take_warning() or "the last moves are not on file")
    elif (saved := autosave.last) and not saved.game.state.won:
        progress = autosave.progress(saved)
        assert progress.recorder
        path = progress.recorder.path
        is_latest = progress.moves is not None and autosave.is_in_library(path)
        words = ["klondike", "advise", "--resume"]
        words += folder_flags(folder) if is_latest else [as_argument(path)]
        click.echo(f"To go on with this game: {command_line(words)}", err=True)
