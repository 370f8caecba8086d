"""`klondike stats`"""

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
from klondike.values.rules import rule_fields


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
    each, daily = record.statistics(), record.daily(date.today())
    if as_json:
        parts = [rule_fields(rules) | _fields(part) for rules, part in each.items()]
        click.echo(json.dumps({"by_rules": parts, "daily": _daily_fields(daily)}))
        return
    if theme is None and is_terminal(sys.stdout):
        from klondike.cli.preferences import settings_for

        theme = settings_for(in_terminal=True).theme
    if (display := Display.detect(ascii_only, theme)).words:
        from klondike.cli.render.speech import spoken_lines

        click.echo("\n".join(spoken_lines(statistics_words(each, daily, display))))
    else:
        click.echo(display.text(chain.from_iterable(statistics_blocks(each, daily, display))))


def _fields(part: Statistics) -> dict[str, object]:
    recent = [game._asdict() for game in part.recent]
    return part._asdict() | {"win_rate": part.win_rate, "recent": recent}


def _daily_fields(daily: Daily) -> dict[str, object]:
    fields = {"won": list(map(str, daily.days("won"))), "streak": daily.streak}
    helped = list(map(str, daily.days("helped")))
    return fields | {"helped": helped} if helped else fields
