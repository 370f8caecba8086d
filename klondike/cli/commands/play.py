"""The command `klondike play`."""

from __future__ import annotations

import gc
import sys
from datetime import date
from pathlib import Path
from typing import Any

import click

from klondike.cli import loop
from klondike.cli.frontends import front_end_for
from klondike.cli.options import (
    DayType,
    SeedType,
    allow_one,
    dir_option,
    rule_options,
    setting_options,
)
from klondike.cli.preferences import settings_for
from klondike.cli.sessions.play.opening import LATEST, Opening
from klondike.cli.sessions.play.record_reader import RecordReader
from klondike.cli.sessions.play.session import PlaySession
from klondike.cli.settings import SETTINGS
from klondike.cli.streams import is_terminal, mention_slow_solver, slow_solver_notice
from klondike.formats.english import sentence
from klondike.saves.autosave import Autosave
from klondike.values.rules import Changes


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
@setting_options(*SETTINGS)
@click.option(
    "--save",
    "file",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Save to this file, and not in the folder of saved games.",
)
@click.option("--no-save", is_flag=True, help="Save nothing.")
@dir_option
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
    given: dict[str, Any],
    as_json: bool,
    strict: bool,
) -> None:
    """Play a game, in the terminal or from a pipe.

    Press a pile's key (1 to 7, W) and then the key of where its card goes (1 to 7, F). D draws,
    and ? lists all the keys. A pipe takes the same keys:

    \b
        echo "d d 6f" | klondike play --seed 1
    """
    if resume == LATEST and seed is not None:
        # "--resume --seed 7" means the same as "--resume 7".
        resume, seed = str(seed), None
    allow_one(seed=seed is not None, deal=deal is not None, resume=resume is not None, daily=daily)
    allow_one(daily=daily, difficulty=given.get("difficulty", "any") != "any")
    allow_one(save=file is not None, no_save=no_save)
    if day and not daily:
        raise click.UsageError(f"--date names a daily deal: give --daily --date {day}")
    if daily and not day:
        day = date.today()
    if as_json:
        given.pop("theme", None)
    in_terminal = is_terminal(sys.stdin) and not as_json
    settings = settings_for(
        in_terminal=in_terminal, seeds_in_order=seed is not None, folder=folder, **given
    )

    record_reader = RecordReader(folder)
    autosave = Autosave(folder, file=file, enabled=not no_save, on_saved=record_reader.record.add)
    opening = Opening(seed, deal, resume, day, changes, settings, given)
    saved, remark = opening.first_game(autosave)
    session = PlaySession(saved, settings, autosave, record_reader, opening.verdicts)
    session.last_action = remark
    session.game_for_heading = opening.game_for_heading
    if settings.for_a_person:
        session.notice = sentence(slow_solver_notice())
    else:
        mention_slow_solver()
    if in_terminal:
        # Garbage collection while the screen's modules load would only delay the first board. The
        # terminal front end turns it on again.
        gc.disable()
    loop.run(session, front_end_for(settings, as_json=as_json, strict=strict))
