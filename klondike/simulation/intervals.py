"""95% intervals for a win rate, a difference of two and a mean, where games may share a deal."""

from __future__ import annotations

from math import sqrt
from typing import Final, NamedTuple, TypeAlias

Interval: TypeAlias = tuple[float, float]
#: The normal quantile for a 95% interval.
_Z: Final = 1.959963984540054
#: Student's t quantiles for the few degrees of freedom at which the series in `student` is poor.
_T_BY_FREEDOM: Final = {1: 12.706205, 2: 4.302653, 3: 3.182446, 4: 2.776445}


def wilson(wins: float, games: float) -> Interval:
    """Return Wilson's score interval for a win rate."""
    centre = wins + _Z**2 / 2
    spread = _Z * sqrt(wins * (games - wins) / games + _Z**2 / 4)
    low, high = (centre - spread) / (games + _Z**2), (centre + spread) / (games + _Z**2)
    # At a rate of 0 or 1 the end is set exactly, since rounding could leave the rate outside it.
    return (low if wins else 0.0), (high if wins < games else 1.0)


def paired(only_first: float, only_second: float, games: float) -> Interval:
    """Return Bonett and Price's interval for the difference of two win rates on the same deals.

    `only_first` and `only_second` count the games that just one of the two policies won.
    """
    # The method adds two imaginary games, one won by each policy alone.
    first, second = (only_first + 1) / (games + 2), (only_second + 1) / (games + 2)
    spread = _Z * sqrt((first + second - (first - second) ** 2) / (games + 2))
    return max(-1.0, first - second - spread), min(1.0, first - second + spread)


def student(freedom: int) -> float:
    """Return Student's t quantile for a 95% interval with `freedom` degrees of freedom.

    A few values come from a table, and the rest from the Cornish-Fisher series.
    """
    if freedom in _T_BY_FREEDOM:
        return _T_BY_FREEDOM[freedom]
    terms = (
        (_Z**3 + _Z) / 4,
        (5 * _Z**5 + 16 * _Z**3 + 3 * _Z) / 96,
        (3 * _Z**7 + 19 * _Z**5 + 17 * _Z**3 - 15 * _Z) / 384,
        (79 * _Z**9 + 776 * _Z**7 + 1482 * _Z**5 - 1920 * _Z**3 - 945 * _Z) / 92160,
    )
    return _Z + sum(term / freedom**power for power, term in enumerate(terms, 1))


class Sample(NamedTuple):
    """One measure of some games, summed over their deals so that each deal has the same weight.

    A deal's value is the mean over its games.
    """

    deals: int
    games: int
    #: The sum of the deals' values, and the sum of their squares.
    total: float
    squares: float
    #: The sum over the deals of the measure's mean absolute value.
    sizes: float
    #: The sum over the deals of one over the number of games.
    inverse_games: float

    @property
    def mean(self) -> float | None:
        return self.total / self.deals if self.deals else None

    def as_mean(self, jump: float = 0) -> Interval | None:
        """Return Student's interval for the mean, or None if there are fewer than two deals.

        `jump` is how far a won game's value is above the mean, such as 52 minus the mean cards
        home. A sample with few wins, or none, seems to vary less than it really does. So its
        variance is taken to be at least what about four won deals (_Z squared) would give it.
        """
        if self.deals < 2:
            return None
        mean = self.total / self.deals
        least_deviations = (_Z * jump) ** 2
        variance = max(self._squared_deviations(), least_deviations) / (self.deals - 1)
        spread = student(self.deals - 1) * sqrt(variance / self.deals)
        return mean - spread, mean + spread

    def as_rate(self) -> Interval:
        """Return the interval for a win rate, where each game is 1 for a win and 0 otherwise."""
        wins, _, games = self._effective_counts()
        return wilson(min(wins, games), games)

    def as_difference(self) -> Interval:
        """Return the interval for a difference of win rates, where each game is 1, 0 or -1."""
        return paired(*self._effective_counts())

    def _squared_deviations(self) -> float:
        """Return the sum of the squared distances of the deals' values from their mean."""
        return max(0.0, self.squares - self.total**2 / self.deals)

    def _effective_counts(self) -> tuple[float, float, float]:
        """Return how many games have the value 1, how many have -1, and how many there are in all.

        The counts are scaled down, because games on one deal tend to agree, and so tell less than
        independent games would. This is Kish's design effect. A deal counts as one game if its
        games always agree, and at most as all of its games.
        """
        deals = self.deals
        # This is the variance of one game. For 1, 0 and -1 the square equals the absolute value.
        variance = self.sizes / deals - (self.total / deals) ** 2
        effective_games = float(deals)
        if variance > 0 and self.games > deals:
            # `measured` is how many independent games would give a mean as precise as ours. Adding
            # `variance` to the divisor keeps a few deals that agree by luck from counting as many.
            measured = variance * deals**2 / (self._squared_deviations() + variance)
            if_independent = deals**2 / self.inverse_games
            effective_games = min(if_independent, max(deals, measured))
        ones, minus_ones = (self.sizes + self.total) / 2, (self.sizes - self.total) / 2
        return ones * effective_games / deals, minus_ones * effective_games / deals, effective_games
