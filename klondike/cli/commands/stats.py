"""`klondike stats`, which shows the player's statistics."""

from __future__ import annotations

import json
import os
import shutil
import sys
from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import date
from functools import partial
from pathlib import Path
from typing import Final

import click

from klondike.advice.coach import Coach, Report, summary_of_file
from klondike.cli.arguments import open_library, record_of
from klondike.cli.options import dir_option, setting_option
from klondike.cli.phrases.rules import rules_in_words
from klondike.cli.render.display import Display, ThemeName
from klondike.cli.render.statistics import (
    findings_in_words,
    findings_lines,
    statistics_lines,
    statistics_words,
)
from klondike.cli.render.text import USUAL_COLUMNS
from klondike.cli.streams import is_terminal
from klondike.formats.english import sentence
from klondike.saves.statistics import Daily, Statistics
from klondike.values.rules import Rules, rule_fields

_PROGRESS: Final = "Reviewed {n} of {total}. Ctrl-C stops, and keeps those."
#: A review takes about a second. If more games than this need one, a terminal does not wait.
_MOST_GAMES_TO_WAIT_FOR: Final = 2
_LEAST_WIDTH: Final = 38


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@setting_option("ascii_only")
@setting_option("theme")
@dir_option
def stats(as_json: bool, ascii_only: bool, theme: ThemeName | None, folder: Path | None) -> None:
    """Show your statistics, for each set of rules and for the daily deal.

    Only games played in a terminal count, and wins with help are shown apart. Your strength
    is how often your play would win with the luck taken out.
    """
    entries = open_library(folder).entries()
    record = record_of(entries)
    coach = Coach(entries, record)
    by_rules = record.statistics()
    daily = record.daily(date.today())
    if as_json:
        _review_waiting_games(coach)
        fields = [
            _fields(rules, statistics) | _report_fields(coach.report(rules))
            for rules, statistics in by_rules.items()
        ]
        click.echo(json.dumps({"by_rules": fields, "daily": _daily_fields(daily)}))
        return
    if theme is None and is_terminal(sys.stdout):
        from klondike.cli.preferences import settings_for

        theme = settings_for(in_terminal=True).theme
    display = Display.detect(ascii_only, theme)
    if len(coach.waiting) > _MOST_GAMES_TO_WAIT_FOR and is_terminal(sys.stdout):
        # Only the strength and the lessons need the reviews, so the rest is shown at once.
        unfinished = [rules for rules in by_rules if coach.report(rules).games_waiting]
        _print_statistics(by_rules, daily, coach, display)
        _review_waiting_games(coach)
        _print_findings(unfinished, coach, display)
    else:
        _review_waiting_games(coach)
        _print_statistics(by_rules, daily, coach, display)


def _print_statistics(
    by_rules: Mapping[Rules, Statistics], daily: Daily, coach: Coach, display: Display
) -> None:
    if display.words:
        _print_spoken(statistics_words(by_rules, daily, coach, display))
    else:
        click.echo(display.text(statistics_lines(by_rules, daily, coach, display, _width())))


def _print_findings(rule_sets: Iterable[Rules], coach: Coach, display: Display) -> None:
    """Print the strength, the trend and the lessons under each of some sets of rules."""
    for rules in rule_sets:
        if display.words:
            _print_spoken([sentence(rules_in_words(rules)), *findings_in_words(rules, coach)])
        else:
            click.echo(display.text([[], *findings_lines(rules, coach, _width())]))


def _width() -> int:
    """Return the width to print in, which in a pipe never depends on any terminal."""
    if not is_terminal(sys.stdout):
        return USUAL_COLUMNS
    return max(_LEAST_WIDTH, shutil.get_terminal_size().columns)


def _print_spoken(lines: list[str]) -> None:
    from klondike.cli.render.speech import spoken_lines

    click.echo("\n".join(spoken_lines(lines)))


def _review_waiting_games(coach: Coach) -> None:
    """Review the games that are not in the cache, on every core. Ctrl-C leaves the rest waiting."""
    if not coach.waiting:
        return
    import signal
    from concurrent.futures import ProcessPoolExecutor

    from tqdm import tqdm

    files = coach.waiting.copy()
    workers = min(len(files), os.cpu_count() or 1)
    ignore_ctrl_c = partial(signal.signal, signal.SIGINT, signal.SIG_IGN)
    with ProcessPoolExecutor(workers, initializer=ignore_ctrl_c) as pool:
        summaries = zip(files, pool.map(summary_of_file, files), strict=True)
        # The bar is drawn only on a terminal.
        bar = tqdm(summaries, total=len(files), bar_format=_PROGRESS, leave=False, disable=None)
        with suppress(KeyboardInterrupt), bar:
            for file, summary in bar:
                coach.add(file, summary)
        pool.shutdown(cancel_futures=True)


def _fields(rules: Rules, statistics: Statistics) -> dict[str, object]:
    """Return the statistics under one set of rules, for JSON."""
    return {
        **rule_fields(rules),
        **statistics._asdict(),
        "win_rate": statistics.win_rate,
        "recent": [game._asdict() for game in statistics.recent],
    }


def _report_fields(report: Report) -> dict[str, object]:
    """Return the strength with its trend, and the costliest lessons, for JSON."""
    strength = None
    if report.strength:
        trend = report.trend._asdict() if report.trend else None
        strength = report.strength._asdict() | {"trend": trend}
    return {"strength": strength, "lessons": [lesson._asdict() for lesson in report.lessons]}


def _daily_fields(daily: Daily) -> dict[str, object]:
    """Return the record of daily deals, for JSON. It has "helped" only if there are such days."""
    fields = {"won": [str(day) for day in daily.days("won")], "streak": daily.streak}
    if helped := daily.days("helped"):
        fields["helped"] = [str(day) for day in helped]
    return fields
