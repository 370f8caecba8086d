"""A player's strength, its trend and the costliest lessons, in words."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from klondike.cli.phrases.chances import percent
from klondike.cli.phrases.lessons import lesson_title
from klondike.formats.english import counted

if TYPE_CHECKING:
    from klondike.advice.coach import LessonCost, Report
    from klondike.advice.strength import Strength, Trend

_LESSONS_NAMED: Final = 3


def report_in_words(report: Report) -> dict[str, str]:
    """Return a sentence for each finding that a report has, by its label."""
    words = {}
    if report.strength:
        words["Strength"] = _strength(report.strength)
    if report.games_waiting:
        words["Waiting"] = f"{counted(report.games_waiting, 'game')} still to be reviewed."
    elif report.trend:
        words["Trend"] = _trend(report.trend)
    if report.lessons:
        words["Lessons"] = _lessons(report.lessons[:_LESSONS_NAMED])
    return words


def _strength(strength: Strength) -> str:
    low, high = (percent(limit, brief=True) for limit in strength.ci95)
    rate, expert_rate = percent(strength.win_rate, brief=True), percent(strength.expert_rate)
    return f"Without luck you would win {rate} ({low} to {high}), the expert {expert_rate}."


def _trend(trend: Trend) -> str:
    change = "no clear change"
    if trend.is_clear:
        change = "better" if trend.later > trend.earlier else "worse"
    earlier, later = percent(trend.earlier), percent(trend.later)
    return f"From {earlier} in your earlier games to {later} lately: {change}."


def _lessons(lessons: list[LessonCost]) -> str:
    """Return words such as "Stock order (5 times), twins (once).", the costliest first."""
    named = []
    for cost in lessons:
        times = {1: "once", 2: "twice"}.get(cost.times, f"{cost.times} times")
        named.append(f"{lesson_title(cost.lesson)} ({times})")
    return f"{', '.join(named).capitalize()}."
