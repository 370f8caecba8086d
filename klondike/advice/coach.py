"""What a player's saved games show: their strength, its trend, and the costliest lessons."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Final, NamedTuple

from klondike.advice.strength import Strength, Trend, strength_of, trend_of
from klondike.advice.summary import Slip, Summary, kept_summary
from klondike.errors import SaveError
from klondike.saves.library import Entry
from klondike.saves.statistics import Record
from klondike.solver import Work, finish
from klondike.values.rules import Rules

#: Only this many of the latest games count, under each set of rules.
_MAX_GAMES: Final = 200


class LessonCost(NamedTuple):
    """How often one lesson's pattern came up in some games, and what it cost in all."""

    lesson: str
    times: int
    chance_lost: float
    #: This is 0 unless the scoring is Vegas.
    dollars_lost: float


class Report(NamedTuple):
    """The coach's findings under one set of rules."""

    #: This is None until a game counts, and so is the trend until there are enough.
    strength: Strength | None
    trend: Trend | None
    #: The lessons that came up, the costliest first.
    lessons: list[LessonCost]
    #: How many games should count too, but have not been reviewed yet.
    games_waiting: int


class Coach:
    """Adds up the reviews of a player's games. Those that are in the cache count at once."""

    def __init__(self, entries: Iterable[Entry], record: Record) -> None:
        file_of = {(game.identity, game.saved): file for game, file in entries}
        #: The files that count under each set of rules, oldest first.
        self._files = {
            rules: [file_of[game.identity, game.saved] for game in games[-_MAX_GAMES:]]
            for rules, games in record.first_tries().items()
        }
        self._summaries: dict[str, Summary] = {}
        #: The files that have yet to be reviewed, with the most useful first.
        self.waiting: list[str] = []
        for files in self._files.values():
            for file in reversed(files):
                # A file that has just been deleted or damaged is left out.
                with suppress(SaveError):
                    if summary := kept_summary(file):
                        self._summaries[file] = summary
                    else:
                        self.waiting.append(file)

    def add(self, file: str, summary: Summary | None) -> None:
        """Take the summary of a file that was waiting, or None if it could not be read."""
        self.waiting.remove(file)
        if summary:
            self._summaries[file] = summary

    def review_waiting(self) -> Work[None]:
        """Review the games that are waiting, one after another."""
        for file in self.waiting.copy():
            self.add(file, (yield from _summary_if_readable(file)))

    def report(self, rules: Rules) -> Report:
        """Return the findings on the games under some rules that have been reviewed so far."""
        files = self._files.get(rules, [])
        summaries = [self._summaries[file] for file in files if file in self._summaries]
        tries = [summary.first_try for summary in summaries]
        return Report(
            strength=strength_of(tries) if tries else None,
            trend=trend_of(tries),
            lessons=_lesson_costs([slip for summary in summaries for slip in summary.slips]),
            games_waiting=len(set(files).intersection(self.waiting)),
        )


def summary_of_file(file: str) -> Summary | None:
    """Review a saved game in one go, and return its summary, or None if it cannot be read."""
    return finish(_summary_if_readable(file))


def _summary_if_readable(file: str) -> Work[Summary | None]:
    # This is imported late, since statistics whose games are all in the cache do without it.
    from klondike.advice.reviewer import summarize_file

    try:
        return (yield from summarize_file(file))
    except SaveError:
        return None


def _lesson_costs(slips: Sequence[Slip]) -> list[LessonCost]:
    """Return what each lesson's slips cost in all, the costliest first."""
    costs = []
    for lesson in sorted({slip.lesson for slip in slips if slip.lesson}):
        its_slips = [slip for slip in slips if slip.lesson == lesson]
        chance_lost = round(sum(slip.chance_lost for slip in its_slips), 3)
        dollars_lost = round(sum(slip.dollars_lost for slip in its_slips), 1)
        costs.append(LessonCost(lesson, len(its_slips), chance_lost, dollars_lost))
    return sorted(costs, key=lambda cost: (cost.dollars_lost, cost.chance_lost), reverse=True)
