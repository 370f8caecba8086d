"""`klondike deal`, which prints a deal as a board or in a file format."""

from __future__ import annotations

from typing import NoReturn

import click
from attrs import asdict

from klondike.cli.arguments import argument_or_seed, resolve_deal, seed_option
from klondike.cli.options import rule_options, setting_option
from klondike.cli.render.board import board_text
from klondike.cli.render.display import Display
from klondike.cli.settings import flag_words
from klondike.errors import DealError
from klondike.formats.deals import FORMATS, write_deal
from klondike.values.rules import DEFAULT_RULES, Changes, Rules, rules_from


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
    a deal file in any format but text, or - for standard input.
    """
    state = resolve_deal(argument_or_seed(source, seed, "DEAL"), changes).state
    if format_name == "text":
        click.echo(board_text(state, Display.detect(ascii_only), reveal=True))
        # The board shows the draw, so the rules are printed only if another one is unusual.
        if state.rules != Rules(draw=state.draw):
            click.echo(f"\n Rules: {state.rules}")
        return
    text = write_deal(state, format_name)
    if format_name != "position" and state.rules != DEFAULT_RULES:
        _refuse_to_drop_rules(state.rules, changes, format_name)
    click.echo(text)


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
