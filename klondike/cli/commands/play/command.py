"""klondike play"""

from __future__ import annotations

import gc
import sys
from datetime import date
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

import click

from klondike.advice.dealing import Difficulty
from klondike.cli.commands.play.ledger import Ledger
from klondike.cli.commands.play.opening import LATEST, Opening
from klondike.cli.commands.play.session import Session
from klondike.cli.options import (
    DayType,
    SeedType,
    UndoLimitType,
    allow_one,
    appearance_options,
    dir_option,
    only_given,
    rule_options,
)
from klondike.cli.settings import DeadEnds, Preferences, read_preferences
from klondike.cli.streams import BAD_DATA, is_terminal
from klondike.engine.game import DEFAULT_UNDO_LIMIT
from klondike.saves.autosave import Autosave
from klondike.values.rules import Changes

if TYPE_CHECKING:
    from klondike.cli.commands.play.piped import OnComment


@click.command()
@click.option("--seed", type=SeedType(), help="The deal to play.  [default: a random one]")
@click.option("--deal", metavar="FILE", help="Start from a position, saved game or deal file.")
@click.option(
    "--resume",
    metavar="[GAME]",
    is_flag=False,
    flag_value=LATEST,
    help="Go on with a saved game, by seed or file.  [default: the latest unfinished]",
)
@rule_options
@click.option("--daily/--no-daily", help="Play the day's deal, which can be won.")
@click.option("--date", "day", type=DayType(), help="With --daily, an earlier day: 2026-12-30.")
@click.option("--winnable/--no-winnable", "winnable_only", help="Deal only games that can be won.")
@click.option(
    "--difficulty",
    type=click.Choice(get_args(Difficulty)),
    help="Deal only winnable games of this grade.  [default: any]",
)
@click.option("--one-key/--no-one-key", help="A pile's key makes its move, if it has only one.")
@click.option("--auto-home/--no-auto-home", help="Cards that no column can need go home.")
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
@appearance_options
@click.option(
    "--animation/--no-animation", default=True, help="Show cards flying home, and the win."
)
@click.option("--clock/--no-clock", default=True, help="Show the time that the game has taken.")
@click.option("--score/--no-score", default=True, help="Show the score and the points.")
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
    daily: bool,
    day: date | None,
    file: Path | None,
    no_save: bool,
    folder: Path | None,
    appearance: dict[str, Any],
    as_json: bool,
    strict: bool,
    **choices: Any,
) -> None:
    """Play a game, in the terminal or from a pipe.

    Press a pile's key (1 to 7, W) and then the key of where its card goes (1 to 7, F). D draws,
    and ? lists all the keys. A pipe takes the same keys:

    \b
        echo "d d 6f" | klondike play --seed 1
    """
    if resume == LATEST and seed is not None:
        resume, seed = str(seed), None
    given = only_given(choices) | appearance
    if as_json:
        given.pop("theme", None)
    allow_one(seed=seed is not None, deal=deal is not None, resume=resume is not None, daily=daily)
    allow_one(daily=daily, difficulty=given.get("difficulty", "any") != "any")
    if day and not daily:
        raise click.UsageError(f"--date names a daily deal: give --daily --date {day}")
    day = day or (date.today() if daily else None)
    allow_one(save=file is not None, no_save=no_save)
    in_terminal = is_terminal(sys.stdin) and not as_json
    preferences = read_preferences() if in_terminal else Preferences()
    settings = preferences.beneath(
        seeds_in_order=seed is not None,
        folder=folder,
        in_terminal=in_terminal,
        **given,
    )
    ledger = Ledger(folder)
    autosave = Autosave(folder, file=file, enabled=not no_save, on_saved=ledger.record.add)
    opening = Opening(seed, deal, resume, day, changes, preferences.rules, settings, given)
    saved, news = opening.first_game(autosave)
    session = Session(saved, settings, opening.verdicts, on_leaving=autosave.leave, ledger=ledger)
    session.news = news
    if in_terminal:
        # Collecting while the screen's modules load would only delay the first board.
        gc.disable()
        from klondike.cli.commands.play.interactive import play_in_terminal

        play_in_terminal(session, autosave, preferences.fault)
        return

    on_comment = partial(opening.game_for, session)
    if settings.attended:
        _play_in_words(session, autosave, on_comment, strict)
        return

    from klondike.cli.commands.play.piped import PipedPlay

    if not PipedPlay(session, autosave, on_comment, as_json=as_json, strict=strict).run():
        raise click.exceptions.Exit(BAD_DATA)


def _play_in_words(session: Session, autosave: Autosave, game_for: OnComment, strict: bool) -> None:
    from klondike.cli.commands.play.interactive import play_in_terminal
    from klondike.cli.terminal.script import Script

    def on_comment(comment: str, after_keys: bool) -> None:
        if game := game_for(comment, after_keys):
            session.replace(game)

    def has_failed() -> bool:
        return strict and session.error is not None

    play_in_terminal(
        session, autosave, "", Script(session.settings.display(), on_comment, has_failed)
    )
    if has_failed():
        raise click.exceptions.Exit(BAD_DATA)
