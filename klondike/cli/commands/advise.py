"""The command `klondike advise`."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Final

import click

from klondike.advice.adviser import Advice
from klondike.advice.progress import advise_with_progress
from klondike.cli import loop
from klondike.cli.arguments import open_library, resolve_board
from klondike.cli.frontends import front_end_for
from klondike.cli.options import appearance_options, dir_option, refuse_other_rules, rule_options
from klondike.cli.phrases.advice import advice_json, instructions_for, line_in_brief, prospects
from klondike.cli.phrases.chances import percent
from klondike.cli.preferences import settings_for
from klondike.cli.render.display import Display
from klondike.cli.sessions.advise.session import AdviceSession
from klondike.cli.streams import is_terminal, mention_slow_solver
from klondike.engine.following import FollowedGame
from klondike.errors import DealError, SaveError
from klondike.formats.english import sentence
from klondike.formats.files import printable
from klondike.saves import SavedGame, loading
from klondike.saves.autosave import Autosave
from klondike.saves.library import is_followed_game_file
from klondike.values.moves import WASTE
from klondike.values.rules import Changes, rules_from
from klondike.values.state import PartialPosition

#: How many steps of each next best choice are named.
_STEPS_OF_A_CHOICE: Final = 3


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
    given: dict[str, Any],
    as_json: bool,
) -> None:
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
    if resume or (file is not None and is_followed_game_file(file)):
        saved = _resumed_game(file, folder, changes, autosave)
    elif file is not None:
        saved = SavedGame(FollowedGame(resolve_board(file, changes)))
    else:
        saved = SavedGame(FollowedGame.of_a_deal(rules_from(changes)))
    mention_slow_solver()
    if file is not None and not (follow or resume):
        _advise_once(saved, Display.detect(**given), as_json)
        return
    if as_json:
        given.pop("theme", None)
    in_terminal = is_terminal(sys.stdin) and not as_json
    settings = settings_for(in_terminal=in_terminal, folder=folder, **given)
    loop.run(AdviceSession(saved, settings, autosave), front_end_for(settings, as_json=as_json))


def _resumed_game(
    file: str | None, folder: Path | None, changes: Changes, autosave: Autosave
) -> SavedGame:
    """Return a game that `advise` saved earlier: the one in `file`, or the latest unfinished."""
    path = Path(file) if file else open_library(folder, followed=True).latest_unfinished()
    saved, recorder = loading.resume(path, allow_followed=True)
    if not isinstance(saved.game, FollowedGame):
        raise SaveError(f"{printable(path)} is not a followed game: to start from it, use --follow")
    refuse_other_rules(changes, saved.game.state.rules, "a followed game")
    autosave.resume(saved, recorder)
    return saved


def _advise_once(saved: SavedGame, display: Display, as_json: bool) -> None:
    """Print the advice on one board."""
    game = saved.game
    assert isinstance(game, FollowedGame)
    # Advice can do without the waste's top card, but not without a card turned up in a column.
    if game.asked and game.asked.pile != WASTE:
        raise DealError("that game is waiting for a card: go on with it by --resume")
    advice = advise_with_progress(game.known)
    if as_json:
        click.echo(json.dumps(advice_json(advice)))
    else:
        click.echo(display.spell("\n".join(_advice_lines(game.known, advice, display))))


def _advice_lines(board: PartialPosition, advice: Advice, display: Display) -> Iterator[str]:
    """Yield the chance, the moves to make, the next best choices and the rules that were used."""
    yield prospects(advice)
    if advice.moves:
        yield ""
        instructions = instructions_for(board, advice.moves)
        width = max(len(instruction.keys) for instruction in instructions)
        for keys, words, _brief in instructions:
            yield sentence(words) if display.words else f"  {keys:{width}}  {sentence(words)}"
    if advice.verdict is None:
        card = "Then add the new card" if advice.moves else "Add the waste's top card"
        yield from ("", f"{card} to the board and ask again, or use --follow.")
    if advice.others:
        yield from ("", "Next best:")
    for other in advice.others:
        line = line_in_brief(board, other.moves, _STEPS_OF_A_CHOICE)
        yield f"  {percent(other.chance):>4}  {sentence(line)}"
    yield from ("", f"Rules: {board.position.rules}")
