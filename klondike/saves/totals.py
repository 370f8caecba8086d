"""A player's record over saved games."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from klondike.saves.contents import Overview


class Totals(NamedTuple):
    played: int
    wins: int
    #: Wins in a row, up to the latest game. Any game not won ends a streak.
    streak: int
    best_streak: int
    #: The highest winning score at each draw that has a win.
    best_scores: dict[int, int]


def add_up(overviews: Iterable[Overview]) -> Totals:
    """The totals of games given from the oldest to the latest."""
    played = wins = streak = best_streak = 0
    best: dict[int, int] = {}
    for game in overviews:
        played += 1
        if game.status == "won":
            wins += 1
            streak += 1
            best_streak = max(best_streak, streak)
            best[game.draw] = max(game.score, best.get(game.draw, game.score))
        else:
            streak = 0
    return Totals(played, wins, streak, best_streak, dict(sorted(best.items())))
