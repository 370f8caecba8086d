"""Statistics as a few lines for each set of rules, with a chart of the latest games."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from datetime import date
from typing import TYPE_CHECKING, Final

from klondike.cli.phrases.rules import amount, rules_in_words
from klondike.cli.phrases.strength import report_in_words
from klondike.cli.render.display import BOLD, DIM, GREEN, PLAIN, Display, Span, Spans, mixed
from klondike.cli.render.text import GAP, flowed, labelled, paragraph
from klondike.formats.english import clock_time, counted, sentence
from klondike.saves.statistics import Daily, Result, Statistics
from klondike.values.rules import Rules

if TYPE_CHECKING:
    from klondike.advice.coach import Coach

#: The letter and the style that stand for each result, in the chart and the calendar.
_RESULTS: Final = {"won": ("W", GREEN), "helped": ("h", PLAIN), "not-won": (".", DIM)}
DAY_IS: Final[Mapping[Result, str]] = {
    "won": "is won",
    "helped": "is won with help",
    "not-won": "is not won yet",
}
_NO_GAMES: Final = "No games yet. Those that you play in a terminal are counted here."
_NO_DAILY: Final = "Today's daily deal is not won yet: klondike --daily deals it."
_LEGEND: Final = "W: won.  h: won with help, such as Z or a hint that peeked."
_LABEL_WIDTH: Final = 9
_WEEKDAYS: Final = ("Mo", "Tu", "We", "Th", "Fr", "Sa", "Su")
_DAY_WIDTH: Final = 5
#: The table of figures has three columns. These are the widths of each one's names and values.
_COLUMN_WIDTHS: Final = ((11, 9), (14, 12), (16, 0))
#: The width that those three columns need.
_TABLE_WIDTH: Final = 68
#: This stands for a best figure that the player has not set yet.
_NO_FIGURE: Final = "-"


def statistics_lines(
    by_rules: Mapping[Rules, Statistics], daily: Daily, coach: Coach, display: Display, width: int
) -> list[Spans]:
    """Return the statistics for each set of rules and then the daily deal, in `width` cells."""
    daily_lines = _calendar(daily, width) if daily.results else paragraph(_NO_DAILY, width)
    if not by_rules:
        return [*paragraph(_NO_GAMES, width), *daily_lines]
    lines: list[Spans] = []
    for rules, statistics in by_rules.items():
        lines += _title(rules, width)
        lines += _figure_table(_figures(rules, statistics, display), width)
        lines += _chart(rules, statistics, display, width)
        lines += [*_findings(rules, coach, width), []]
    return [*lines, *daily_lines, *paragraph(_LEGEND, width, DIM)]


def findings_lines(rules: Rules, coach: Coach, width: int) -> list[Spans]:
    """Return only the strength, the trend and the lessons under some rules, below their title."""
    return [*_title(rules, width), *_findings(rules, coach, width)]


def statistics_words(
    by_rules: Mapping[Rules, Statistics], daily: Daily, coach: Coach, display: Display
) -> list[str]:
    """Return the statistics for a screen reader, with no chart, and the calendar as a list."""
    lines = [] if by_rules else [_NO_GAMES]
    for rules, statistics in by_rules.items():
        figures = _figures(rules, statistics, display).items()
        spoken = [f"{name} {value}." for name, value in figures if value not in (_NO_FIGURE, None)]
        lines += [sentence(rules_in_words(rules)), " ".join(spoken)]
        lines += findings_in_words(rules, coach)
    if not daily.results:
        return [*lines, _NO_DAILY]
    lines.append(" ".join(_daily_words(daily)))
    if days := _days_this_month(daily, "won"):
        lines.append(f"Won in {daily.today:%B}: {days}.")
    if days := _days_this_month(daily, "helped"):
        lines.append(f"Won with help in {daily.today:%B}: {days}.")
    return lines


def findings_in_words(rules: Rules, coach: Coach) -> list[str]:
    """Return the strength, the trend and the lessons under one set of rules, a line for each."""
    return [f"{label}: {text}" for label, text in report_in_words(coach.report(rules)).items()]


def streak_words(daily: Daily) -> str:
    """Return a sentence that gives the streak of daily deals."""
    return f"Daily streak: {counted(daily.streak, 'day')}."


def _title(rules: Rules, width: int) -> list[Spans]:
    return paragraph(sentence(rules_in_words(rules)).removesuffix("."), width, BOLD)


def _findings(rules: Rules, coach: Coach, width: int) -> list[Spans]:
    lines = []
    for label, text in report_in_words(coach.report(rules)).items():
        lines += labelled(Span(label.ljust(_LABEL_WIDTH), DIM), text, width)
    return lines


def _days_this_month(daily: Daily, result: Result) -> str:
    """Return the days of this month whose daily deal ended in `result`, as in "2, 5, 6"."""
    month = daily.today.replace(day=1)
    days = [day for day in sorted(daily.days(result)) if day.replace(day=1) == month]
    return ", ".join(str(day.day) for day in days)


def _daily_words(daily: Daily) -> list[str]:
    """Return a sentence each on today's deal, the streak, and the days won."""
    return [
        f"Today's deal {DAY_IS[daily.results.get(daily.today, 'not-won')]}.",
        streak_words(daily),
        f"{counted(len(daily.days('won')), 'day')} won in all.",
    ]


def _calendar(daily: Daily, width: int) -> list[Spans]:
    """Return this month's calendar, with the sentences on the daily deal beside or below it."""
    # This is imported late, since the first board should not wait for it.
    from calendar import Calendar

    today = daily.today
    weeks = [
        [_calendar_cell(day, daily) for day in week]
        for week in Calendar().monthdatescalendar(today.year, today.month)
    ]
    below: list[Spans] = []
    for week, words in zip(weeks, _daily_words(daily), strict=False):
        if width >= _TABLE_WIDTH:
            week.append(Span(f"   {words}"))
        else:
            below.append([Span(words)])
    title = Span(f"The daily deal, {today:%B %Y}", BOLD)
    weekdays = Span("".join(f"{name:>3}".ljust(_DAY_WIDTH) for name in _WEEKDAYS), DIM)
    return [[title], [weekdays], *weeks, *below]


def _calendar_cell(day: date, daily: Daily) -> Span:
    """Return a day's number with the letter of any result. Today is bold, and has a > before it."""
    if day.month != daily.today.month:
        return Span(" " * _DAY_WIDTH)
    letter, style = _RESULTS[daily.results[day]] if day in daily.results else (" ", DIM)
    number = str(day.day)
    if day == daily.today:
        number = f">{number}"
        style = mixed(BOLD, style)
    return Span(f"{number:>3}{letter}".ljust(_DAY_WIDTH), style)


def _figures(rules: Rules, statistics: Statistics, display: Display) -> dict[str, object]:
    """Return the statistics by their labels.

    A figure that does not apply, or a score that is hidden, is None. It leaves a gap in the table.
    """
    best_score, best_seconds = statistics.best_score, statistics.best_seconds
    figures: dict[str, object] = {
        "Games": statistics.games,
        "Wins": f"{statistics.wins} ({statistics.win_rate:.0%})",
        "Wins with help": statistics.helped_wins,
        "Streak": statistics.streak,
        "Best streak": statistics.best_streak,
        "Best score": _NO_FIGURE if best_score is None else amount(best_score, rules),
        "Best time": _NO_FIGURE if best_seconds is None else clock_time(best_seconds),
        "Fewest moves": statistics.fewest_moves or _NO_FIGURE,
        "Balance": None,
        "Mean moves": round(statistics.mean_moves),
        "Mean time": clock_time(round(statistics.mean_seconds)),
        "Total time": clock_time(statistics.total_seconds),
    }
    if not display.score:
        figures["Best score"] = None
    elif statistics.balance is not None:
        figures["Balance"] = amount(statistics.balance, rules)
    return figures


def _figure_table(figures: Mapping[str, object], width: int) -> Sequence[Spans]:
    """Return named figures as a table, filled row by row. A figure that is None is left out."""
    if width < _TABLE_WIDTH:
        return _two_columns(figures, width)
    rows: list[list[Span]] = []
    for index, (name, value) in enumerate(figures.items()):
        column = index % len(_COLUMN_WIDTHS)
        if column == 0:
            rows.append([])
        if value is not None:
            name_width, value_width = _COLUMN_WIDTHS[column]
            rows[-1].append(Span(name.ljust(name_width), DIM))
            rows[-1].append(Span(str(value).ljust(value_width), BOLD))
    return rows


def _two_columns(figures: Mapping[str, object], width: int) -> list[Spans]:
    """Return named figures two to a row, for a narrow window. A long one gets a row of its own."""
    column_width = (width - GAP) // 2
    cells = [
        [Span(f"{name} ", DIM), Span(str(value).rjust(column_width - len(name) - 1), BOLD)]
        for name, value in figures.items()
        if value is not None
    ]
    return flowed(cells, width)


def _chart(rules: Rules, statistics: Statistics, display: Display, width: int) -> list[Spans]:
    """Return a row of bars for the latest games' scores, above a row of their results."""
    bars = display.bars
    # Each game takes two cells.
    games = statistics.recent[-((width - _LABEL_WIDTH) // 2) :]
    # A bar shows the gain over the score at the deal, which is negative in Vegas.
    gains = [max(0, game.score - rules.points.start) for game in games]
    best_gain = max(1, *gains)
    scores = [Span("Scores".ljust(_LABEL_WIDTH), DIM)]
    results = [Span("Results".ljust(_LABEL_WIDTH), DIM)]
    for game, gain in zip(games, gains, strict=True):
        letter, style = _RESULTS[game.result]
        height = gain * (len(bars) - 1) // best_gain
        scores.append(Span(f"{bars[height]} ", style))
        results.append(Span(f"{letter} ", style))
    return [scores, results] if display.score else [results]
