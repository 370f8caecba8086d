"""`klondike stats`, which shows the player's statistics."""

from __future__ import annotations

import json
import sys
from datetime import date
from itertools import chain
from pathlib import Path

import click

from klondike.cli.arguments import open_library, read_record
from klondike.cli.options import dir_option, setting_option
from klondike.cli.render.display import Display, ThemeName
from klondike.cli.render.statistics import statistics_blocks, statistics_words
from klondike.cli.streams import is_terminal
from klondike.saves.statistics import Daily, Statistics
from klondike.values.rules import Rules, rule_fields


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@setting_option("ascii_only")
@setting_option("theme")
@dir_option
def stats(as_json: bool, ascii_only: bool, theme: ThemeName | None, folder: Path | None) -> None:
    """Show your statistics, for each set of rules and for the daily deal.

    Only games played in a terminal count, and wins with help are shown apart.
    """
    record = read_record(open_library(folder))
    by_rules = record.statistics()
    daily = record.daily(date.today())
    if as_json:
        entries = [_fields(rules, statistics) for rules, statistics in by_rules.items()]
        click.echo(json.dumps({"by_rules": entries, "daily": _daily_fields(daily)}))
        return
    if theme is None and is_terminal(sys.stdout):
        from klondike.cli.preferences import settings_for

        theme = settings_for(in_terminal=True).theme
    display = Display.detect(ascii_only, theme)
    if display.words:
        from klondike.cli.render.speech import spoken_lines

        click.echo("\n".join(spoken_lines(statistics_words(by_rules, daily, display))))
    else:
        click.echo(display.text(chain.from_iterable(statistics_blocks(by_rules, daily, display))))


def _fields(rules: Rules, statistics: Statistics) -> dict[str, object]:
    """Return the statistics under one set of rules, for JSON."""
    return {
        **rule_fields(rules),
        **statistics._asdict(),
        "win_rate": statistics.win_rate,
        "recent": [game._asdict() for game in statistics.recent],
    }


def _daily_fields(daily: Daily) -> dict[str, object]:
    """Return the record of daily deals, for JSON. It has "helped" only if there are such days."""
    fields = {"won": [str(day) for day in daily.days("won")], "streak": daily.streak}
    if helped := daily.days("helped"):
        fields["helped"] = [str(day) for day in helped]
    return fields
