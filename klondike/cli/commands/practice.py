"""The command `klondike practice`."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Any

import click

from klondike.advice.lessons import LESSONS
from klondike.advice.memo import Memo
from klondike.advice.puzzles.finder import find_puzzle
from klondike.advice.puzzles.supply import Supply, Task, Wishes
from klondike.cli import loop
from klondike.cli.frontends import front_end_for
from klondike.cli.options import SeedType, dir_option, rule_options, setting_options
from klondike.cli.preferences import settings_for
from klondike.cli.sessions.practice.session import PracticeSession
from klondike.cli.streams import is_terminal, mention_slow_solver
from klondike.saves.practice import PracticeRecord
from klondike.solver import finish
from klondike.values.rules import Changes


@click.command()
@click.option("--seed", type=SeedType(), help="One puzzle, which is the same for everyone.")
@click.option(
    "--lesson",
    type=click.Choice(list(LESSONS), case_sensitive=False),
    metavar="NAME",
    help=f"Only puzzles that teach this: {', '.join(LESSONS)}.",
)
@rule_options
@setting_options("one_key", "ascii_only", "theme", "four_colour", "mouse")
@click.option("--no-save", is_flag=True, help="Do not record any try.")
@dir_option
@click.option("--json", "as_json", is_flag=True, help="Print a line of JSON for each state.")
def practice(
    *,
    seed: int | None,
    lesson: str | None,
    changes: Changes,
    given: dict[str, Any],
    no_save: bool,
    folder: Path | None,
    as_json: bool,
) -> None:
    """Try your own mistakes again, and then new puzzles.

    Play on until a move that cannot be taken back. It solves the puzzle if it is about as good as
    the best. A puzzle that you miss comes back after three days.
    """
    if as_json:
        given.pop("theme", None)
    in_terminal = is_terminal(sys.stdin) and not as_json
    settings = settings_for(in_terminal=in_terminal, folder=folder, **given)
    rules = settings.rules_for(changes)
    mention_slow_solver()
    if lesson and in_terminal:
        click.echo(f"Looking for a puzzle on {lesson}...", err=True)

    record, memo = PracticeRecord(folder, saves=not no_save), Memo()
    if seed is None:
        supply = Supply(folder, record, Wishes(rules, changes, lesson), memo)
        first = finish(supply.next_task())
    else:
        supply = None
        first = Task(finish(find_puzzle(seed, rules, lesson, memo)), "new")
    # A program's tries at new puzzles would fill a person's schedule.
    records_new = settings.for_a_person or not (as_json or seed is not None)
    session = PracticeSession(first, settings, record, memo, supply, records_new=records_new)
    loop.run(session, front_end_for(settings, as_json=as_json))
