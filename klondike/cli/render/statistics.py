"""Statistics as a few lines for each set of rules, with a chart of the latest games."""

from __future__ import annotations

from collections.abc import Mapping
from datetime import date
from typing import Final

from klondike.cli.phrases.rules import amount, rules_in_words
from klondike.cli.phrases.text import clock_time, counted, sentence
from klondike.cli.render.display import BOLD, DIM, GREEN, PLAIN, Display, Span, Spans, mixed
from klondike.saves.statistics import Daily, Result, Statistics
from klondike.values.rules import Rules

_RESULTS: Final = {"won": ("W", GREEN), "helped": ("h", PLAIN), "not-won": (".", DIM)}
DAY_IS: Final[Mapping[Result, str]] = {
    "won": "is won",
    "helped": "is won with help",
    "not-won": "is not won yet",
}
_NO_GAMES: Final = "No games yet. Those that you play in a terminal are counted here."
_NO_DAILY: Final = "Today's daily deal is not won yet: klondike --daily deals it."
_LABEL: Final = 8
_WEEKDAYS: Final = ("Mo", "Tu", "We", "Th", "Fr", "Sa", "Su")
#: The widths of each column's names and figures.
_COLUMNS: Final = ((11, 9), (14, 12), (16, 0))


def statistics_blocks(
    each: Mapping[Rules, Statistics], daily: Daily, display: Display
) -> list[list[Spans]]:
    """A block for each set of rules, and a last one with the daily deal."""
    days = _calendar(daily) if daily.results else [[Span(_NO_DAILY)]]
    if not each:
        return [[[Span(_NO_GAMES)], *days]]
    legend = Span("W: won.  h: won with help, such as Z or a hint that peeked.", DIM)
    return [*(_block(rules, part, display) for rules, part in each.items()), [*days, [], [legend]]]


def statistics_words(each: Mapping[Rules, Statistics], daily: Daily, display: Display) -> list[str]:
    """For a listener, with no chart, and the calendar as a list."""
    lines = [] if each else [_NO_GAMES]
    for rules, part in each.items():
        figures = _figures(rules, part, display).items()
        lines.append(sentence(rules_in_words(rules)))
        lines.append(" ".join(f"{name} {n}." for name, n in figures if n not in ("-", None)))
    if not daily.results:
        return [*lines, _NO_DAILY]
    lines.append(" ".join(_daily_words(daily)))
    month = daily.today.replace(day=1)
    for result, words in (("won", "Won"), ("helped", "Won with help")):
        days = [day for day, each in sorted(daily.results.items()) if each == result]
        if numbers := ", ".join(str(day.day) for day in days if day.replace(day=1) == month):
            lines.append(f"{words} in {month:%B}: {numbers}.")
    return lines


def streak_words(daily: Daily) -> str:
    return f"Daily streak: {counted(daily.streak, 'day')}."


def _daily_words(daily: Daily) -> list[str]:
    return [
        f"Today's deal {DAY_IS[daily.results.get(daily.today, 'not-won')]}.",
        streak_words(daily),
        f"{counted(len(daily.days('won')), 'day')} won in all.",
    ]


def _calendar(daily: Daily) -> list[Spans]:
    """This month, with a letter on each day that was played, and the words beside it."""
    # Imported late, since the first board should not wait for it.
    from calendar import Calendar

    today = daily.today

    def cell(day: date) -> Span:
        if day.month != today.month:
            return Span(" " * 5)
        letter, style = _RESULTS[daily.results[day]] if day in daily.results else (" ", DIM)
        number = f"{'>' * (day == today)}{day.day}"
        return Span(f"{number:>3}{letter} ", mixed(BOLD, style) if day == today else style)

    rows: list[Spans] = [
        [Span("".join(f"{name:>3}  " for name in _WEEKDAYS), DIM)],
        *(list(map(cell, week)) for week in Calendar().monthdatescalendar(today.year, today.month)),
    ]
    for at, words in enumerate(_daily_words(daily), 1):
        rows[at] = [*rows[at], Span(f"   {words}")]
    return [[Span(f"The daily deal, {today:%B %Y}", BOLD)], *rows]


def _figures(rules: Rules, part: Statistics, display: Display) -> dict[str, object]:
    """A hidden figure is None, and keeps its place in the table."""
    figures: dict[str, object] = {
        "Games": part.games,
        "Wins": f"{part.wins} ({part.win_rate:.0%})",
        "Wins with help": part.helped_wins,
        "Streak": part.streak,
        "Best streak": part.best_streak,
        "Best score": "-" if part.best_score is None else amount(part.best_score, rules),
        "Best time": "-" if part.best_seconds is None else clock_time(part.best_seconds),
        "Fewest moves": part.fewest_moves or "-",
    }
    if part.balance is not None:
        figures["Balance"] = amount(part.balance, rules)
    hidden = () if display.score else ("Best score", "Balance")
    return {name: None if name in hidden else value for name, value in figures.items()}


def _block(rules: Rules, part: Statistics, display: Display) -> list[Spans]:
    pairs = list(_figures(rules, part, display).items())
    rows: list[Spans] = [
        [
            span
            for (name, value), (left, right) in zip(pairs[at : at + 3], _COLUMNS, strict=False)
            if value is not None
            for span in (Span(name.ljust(left), DIM), Span(str(value).ljust(right), BOLD))
        ]
        for at in range(0, len(pairs), 3)
    ]
    return [
        [Span(sentence(rules_in_words(rules))[:-1], BOLD)],
        *rows,
        [],
        *_chart(part, rules, display),
        [],
    ]


def _chart(part: Statistics, rules: Rules, display: Display) -> list[Spans]:
    bars, floor = display.bars, rules.points.start
    span = max(1, *(game.score - floor for game in part.recent))
    scores, results = [Span("Scores".ljust(_LABEL), DIM)], [Span("Results".ljust(_LABEL), DIM)]
    for game in part.recent:
        letter, style = _RESULTS[game.result]
        height = max(0, game.score - floor) * (len(bars) - 1) // span
        scores.append(Span(f"{bars[height]} ", style))
        results.append(Span(f"{letter} ", style))
    return [scores, results] if display.score else [results]
