"""klondike play"""

from __future__ import annotations

import sys
from os.path import realpath
from pathlib import Path
from typing import Any, Final, get_args

import click

from klondike.advice.outlook import Oracle
from klondike.cli.arguments import open_library, resolve_deal, resolve_game
from klondike.cli.notices import tell
from klondike.cli.options import (
    SeedType,
    UndoLimitType,
    allow_one,
    dir_option,
    flag_words,
    look_options,
    rule_options,
)
from klondike.cli.play.autosave import Autosave
from klondike.cli.play.piped import PipedPlay
from klondike.cli.play.session import Session, deal_game
from klondike.cli.play.settings import DeadEnds, Settings
from klondike.cli.streams import is_terminal
from klondike.engine.game import DEFAULT_UNDO_LIMIT, Game
from klondike.errors import SaveError
from klondike.saves import Recorder, check_replaceable
from klondike.saves.loading import read_game
from klondike.solver.work import finish
from klondike.values.rules import Changes, rule_words, rules_from

# What --resume holds when it is given no GAME. No argument can have a NUL in it.
_LATEST: Final = "\0"


@click.command()
@click.option("--seed", type=SeedType(), help="The deal to play.  [default: a random one]")
@click.option("--deal", metavar="FILE", help="Start from a position, saved game or deal file.")
@click.option(
    "--resume",
    metavar="[GAME]",
    is_flag=False,
    flag_value=_LATEST,
    help="Go on with a saved game, by seed or file.  [default: the latest unfinished]",
)
@rule_options
@click.option("--winnable/--no-winnable", help="Deal only games that can be won.")
@click.option(
    "--dead-end",
    "dead_ends",
    type=click.Choice(get_args(DeadEnds)),
    default="proof",
    show_default=True,
    help="Report a game that is proved lost, only one that is stuck, or neither.",
)
@click.option(
    "--undo-limit",
    type=UndoLimitType(),
    default=DEFAULT_UNDO_LIMIT,
    show_default=True,
    help="How many moves can be taken back.",
)
@click.option(
    "--save",
    "file",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Save to this file, and not in the folder of saved games.",
)
@click.option("--no-save", is_flag=True, help="Save nothing.")
@dir_option
@look_options
@click.option(
    "--mouse/--no-mouse", default=True, help="Take clicks, or leave them to the terminal."
)
@click.option("--json", "as_json", is_flag=True, help="Print a line of JSON for each state.")
@click.option("--strict", is_flag=True, help="From a pipe, stop with status 1 at a refused move.")
def play(
    *,
    seed: int | None,
    deal: str | None,
    resume: str | None,
    changes: Changes,
    winnable: bool,
    dead_ends: DeadEnds,
    undo_limit: int | None,
    file: Path | None,
    no_save: bool,
    folder: Path | None,
    look: dict[str, Any],
    mouse: bool,
    as_json: bool,
    strict: bool,
) -> None:
    """Play a game, in the terminal or from a pipe.

    Press a pile's key (1 to 7, W) and then the key of where its card goes (1 to 7, F). D draws,
    and ? lists all the keys. A pipe takes the same keys:

    \b
        echo "d d 6f" | klondike play --seed 1
    """
    if resume == _LATEST and seed is not None:
        resume, seed = str(seed), None
    allow_one(seed=seed is not None, deal=deal is not None, resume=resume is not None)
    allow_one(save=file is not None, no_save=no_save)
    settings = Settings(
        dead_ends=dead_ends,
        undo_limit=undo_limit,
        winnable_only=winnable,
        seeds_in_order=seed is not None,
        saving=not no_save,
        folder=folder,
        mouse=mouse,
        in_terminal=is_terminal(sys.stdin) and not as_json,
        **look,
    )
    if file:
        check_replaceable(file)
    autosave = Autosave(settings, Recorder(file) if file else None)
    oracle = Oracle()
    if resume is not None:
        game, recorder = _resumed(resume, changes, settings)
        if recorder and (file is None or realpath(file) == realpath(recorder.path)):
            autosave = Autosave(settings, recorder, resumed=game)
    elif deal is not None:
        game = resolve_deal(deal, changes, undo_limit=undo_limit)
    else:
        game = finish(deal_game(seed, rules_from(changes), settings, oracle))

    session = Session(game, settings, oracle, on_leaving=autosave.keep)
    if seed not in (None, game.state.seed):
        session.news = (
            f"seed {game.state.seed} is the first from {seed} that is known to be winnable"
        )
    if settings.in_terminal:
        from klondike.cli.play.interactive import play_in_terminal

        play_in_terminal(session, autosave)
    elif not PipedPlay(session, autosave, as_json=as_json, strict=strict).run():
        raise click.exceptions.Exit(1)


def _resumed(text: str, changes: Changes, settings: Settings) -> tuple[Game, Recorder | None]:
    """The game, and a recorder for its file unless that is a list of moves, which is left alone."""
    if text == _LATEST:
        path = open_library(settings.folder).latest_unfinished()
    else:
        path = resolve_game(text, settings.folder)
    recorder = Recorder(path)
    game = read_game(path, tell, settings.undo_limit)
    for name, asked in changes.items():
        if asked != (saved := getattr(game.state.rules, name)):
            flag, rule = " ".join(flag_words(name, asked)), " ".join(rule_words(name, saved))
            raise click.UsageError(f"{flag} cannot change a saved game of {rule}")
    try:
        check_replaceable(path)
    except SaveError:
        return game, None
    return game, recorder
