"""`klondike deal`, which prints a deal as a board or in a file format."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NoReturn

import click
from attrs import asdict

from klondike.cli.arguments import argument_or_seed, resolve_deal, seed_option, seed_range_in
from klondike.cli.options import rule_options, setting_option
from klondike.cli.render.board import board_text
from klondike.cli.render.display import Display
from klondike.cli.settings import flag_words
from klondike.cli.streams import reader_has_left
from klondike.engine.game import Game
from klondike.errors import DealError
from klondike.formats.deals import FORMATS, write_deal
from klondike.values.rules import DEFAULT_RULES, Changes, Rules, rules_from
from klondike.values.state import State


@click.command()
@click.argument("source", metavar="DEAL", required=False)
@seed_option
@rule_options
@click.option(
    "--format",
    "format_name",
    type=click.Choice(["text", *FORMATS]),
    default="text",
    show_default=True,
    help="A board to look at, or a file format.",
)
@setting_option("ascii_only")
def deal(
    source: str | None, seed: int | None, changes: Changes, format_name: str, ascii_only: bool
) -> None:
    """Print a deal with every card showing.

    DEAL is a seed, another program's game such as kpat:N, a saved game (its current position),
    a deal file in any format but text, or - for standard input. A range of seeds, such as 1-100,
    prints each of them.
    """
    argument = argument_or_seed(source, seed, "DEAL")
    display = Display.detect(ascii_only)
    separator = ""
    for state in _states(argument, changes):
        if format_name == "text":
            text = _to_look_at(state, display)
        else:
            text = write_deal(state, format_name)
            if format_name != "position" and state.rules != DEFAULT_RULES:
                _refuse_to_drop_rules(state.rules, changes, format_name)
        click.echo(separator + text)
        if reader_has_left():
            break
        # Deals that take several lines have a blank line between them.
        separator = "\n" if "\n" in text else ""


def _states(argument: str, changes: Changes) -> Iterable[State]:
    """Return the deals that a DEAL argument means. A range's seeds are dealt only as needed."""
    if seeds := seed_range_in(argument):
        return (Game(seed, **changes).state for seed in seeds)
    return [resolve_deal(argument, changes).state]


def _to_look_at(state: State, display: Display) -> str:
    """Return a board with every card showing."""
    board = board_text(state, display, reveal=True)
    # The board shows the draw, so the rules are printed only if another one is unusual.
    return board if state.rules == Rules(draw=state.draw) else f"{board}\n\n Rules: {state.rules}"


def _refuse_to_drop_rules(rules: Rules, changes: Changes, format_name: str) -> NoReturn:
    """Raise an error because the deal has unusual rules, which this format cannot record.

    The message says which flags to add or remove to print the cards alone.
    """
    cause = f"the {format_name} format holds no rules, and this deal has {rules}"
    advice = f"{cause}: use --format position, or for the cards alone"
    if rules_from(changes) != DEFAULT_RULES:
        raise click.UsageError(f"{advice} leave out the rule flags")
    # The unusual rules came from the deal's file, so flags are needed to restore the defaults.
    flags = []
    for name, default in asdict(DEFAULT_RULES).items():
        if getattr(rules, name) != default:
            flags += flag_words(name, default)
    raise DealError(f"{advice} give {' '.join(flags)}")
