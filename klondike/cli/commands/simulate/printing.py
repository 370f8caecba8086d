"""Printing summaries as tables or JSON, for `simulate` and `report`."""

from __future__ import annotations

import json
from collections.abc import Iterable

import click

from klondike.cli.arguments import as_usage_error
from klondike.errors import SimulationError
from klondike.simulation.summary import Summaries, check_baseline

baseline_option = click.option(
    "--baseline",
    metavar="LABEL",
    help="The policy that the others are compared with.  [default: the first]",
)


def require_baseline(baseline: str | None, labels: Iterable[str]) -> None:
    """Refuse a --baseline that is not one of the policies' labels."""
    with as_usage_error(SimulationError):
        check_baseline(baseline, labels)


def print_summaries(summaries: Summaries, baseline: str | None, *, as_json: bool) -> None:
    """Print each summary as a line of JSON, or as tables that compare with the baseline."""
    if as_json:
        click.echo("\n".join(map(json.dumps, summaries)))
        return
    from klondike.simulation.table_layout import as_text
    from klondike.simulation.tables import tables_of

    click.echo(as_text(tables_of(summaries, baseline)))
