"""95% intervals for a win rate and for a difference, where games may share a deal."""

from __future__ import annotations

from math import sqrt
from typing import Final, TypeAlias

Interval: TypeAlias = tuple[float, float]
#: The normal quantile for a 95% interval.
_Z: Final = 1.959963984540054


def wilson(wins: float, games: float) -> Interval:
    centre = wins + _Z**2 / 2
    spread = _Z * sqrt(wins * (games - wins) / games + _Z**2 / 4)
    low, high = (centre - spread) / (games + _Z**2), (centre + spread) / (games + _Z**2)
    # Rounding could leave a rate of exactly 0 or 1 outside its own interval.
    return (low if wins else 0.0), (high if wins < games else 1.0)


def paired(only_first: float, only_second: float, games: float) -> Interval:
    """Bonett and Price's interval for the difference of two win rates on the same deals."""
    first, second = (only_first + 1) / (games + 2), (only_second + 1) / (games + 2)
    spread = _Z * sqrt((first + second - (first - second) ** 2) / (games + 2))
    return max(-1.0, first - second - spread), min(1.0, first - second + spread)


class Sample:
    """Games that each count 1, 0 or -1, of which up to `repeats` share a deal."""

    def __init__(self, repeats: int) -> None:
        self._repeats = repeats
        self._games = self._ahead = self._behind = self._deals = 0
        #: The total and the games so far of each deal that has more to come.
        self._open: dict[int, tuple[int, int]] = {}
        # Sums over the deals.
        self._total_by_total = self._total_by_games = self._games_by_games = 0

    def add(self, deal: int, result: int) -> None:
        total, games = self._open.pop(deal, (0, 0))
        if games + 1 < self._repeats:
            self._open[deal] = total + result, games + 1
        self._games += 1
        self._ahead += result > 0
        self._behind += result < 0
        self._deals += not games
        self._total_by_total += (total + result) ** 2 - total**2
        self._total_by_games += (total + result) * (games + 1) - total * games
        self._games_by_games += 2 * games + 1

    def as_rate(self) -> Interval:
        ahead, _, games = self._effective()
        return wilson(min(ahead, games), games)

    def as_difference(self) -> Interval:
        return paired(*self._effective())

    def _effective(self) -> tuple[float, float, float]:
        """The counts of as many independent games as would tell as much: Kish's design effect."""
        games, deals = self._games, self._deals
        mean = (self._ahead - self._behind) / games
        variance = (self._ahead + self._behind) / games - mean**2
        worth = float(deals)
        if variance > 0 and games > deals:
            between = self._total_by_total - 2 * mean * self._total_by_games
            between += mean**2 * self._games_by_games
            # One more deal, as uneven as can be, keeps a few that agree by luck from counting much.
            between += variance * (games / deals) ** 2
            worth = min(games, max(deals, variance * games**2 / between))
        return self._ahead * worth / games, self._behind * worth / games, worth
