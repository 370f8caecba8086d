"""Rows summed up as they pass, in constant memory."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import combinations
from math import sqrt
from typing import Final, TypeAlias

from attrs import Factory, define

from klondike.simulation.rows import Outcome, Reason, Row

Interval: TypeAlias = tuple[float, float]
#: The normal quantile for a 95% interval.
_Z: Final = 1.959963984540054


def wilson(wins: int, games: int) -> Interval:
    centre = wins + _Z**2 / 2
    spread = _Z * sqrt(wins * (games - wins) / games + _Z**2 / 4)
    low, high = (centre - spread) / (games + _Z**2), (centre + spread) / (games + _Z**2)
    # Rounding could leave a rate of exactly 0 or 1 outside its own interval.
    return (low if wins else 0.0), (high if wins < games else 1.0)


def paired(only_first: int, only_second: int, games: int) -> Interval:
    """Bonett and Price's interval for the difference of two win rates on the same deals."""
    first, second = (only_first + 1) / (games + 2), (only_second + 1) / (games + 2)
    spread = _Z * sqrt((first + second - (first - second) ** 2) / (games + 2))
    return max(-1.0, first - second - spread), min(1.0, first - second + spread)


@define
class Tally:
    """One policy's totals."""

    policy: str
    games: int = 0
    wins: int = 0
    unknown: int = 0
    score: int = 0
    moves: int = 0
    seconds: float = 0.0
    reasons: Counter[Reason] = Factory(Counter)
    #: How many games ended with each number of cards home.
    endings: Counter[int] = Factory(Counter)

    def add(self, row: Row) -> None:
        self.games += 1
        self.wins += row.outcome == "won"
        self.unknown += row.outcome == "unknown"
        self.score += row.score
        self.moves += row.moves
        self.seconds += row.seconds
        self.reasons[row.reason] += 1
        self.endings[row.cards_home] += 1

    @property
    def cards_home(self) -> int:
        return sum(cards * games for cards, games in self.endings.items())

    @property
    def interval(self) -> Interval:
        """Undecided games count as lost for the low end, and as won for the high end."""
        return wilson(self.wins, self.games)[0], wilson(self.wins + self.unknown, self.games)[1]


@define
class Comparison:
    """Two policies on the seeds that both have played."""

    first: str
    second: str
    outcomes: Counter[tuple[Outcome, Outcome]] = Factory(Counter)

    @property
    def games(self) -> int:
        return self.outcomes.total()

    def sole_wins(self, *, lucky: str | None = None) -> tuple[int, int]:
        """Deals that only the first won, and only the second. `lucky` wins its undecided ones."""
        sole = Counter[int]()
        for pair, games in self.outcomes.items():
            first, second = (
                outcome == "won" or (outcome == "unknown" and policy == lucky)
                for policy, outcome in zip((self.first, self.second), pair, strict=True)
            )
            sole[first - second] += games
        return sole[1], sole[-1]

    @property
    def difference(self) -> float:
        first, second = self.sole_wins()
        return (first - second) / self.games

    @property
    def interval(self) -> Interval:
        low, _ = paired(*self.sole_wins(lucky=self.second), self.games)
        _, high = paired(*self.sole_wins(lucky=self.first), self.games)
        return low, high


class Summary:
    def __init__(self, policies: Sequence[str]) -> None:
        self.tallies = {policy: Tally(policy) for policy in policies}
        self.comparisons = [Comparison(*pair) for pair in combinations(policies, 2)]
        self._incomplete: dict[int, dict[str, Outcome]] = {}

    @property
    def games(self) -> int:
        return sum(tally.games for tally in self.tallies.values())

    def add(self, row: Row) -> None:
        self.tallies[row.policy].add(row)
        outcomes = self._incomplete.setdefault(row.seed, {})
        outcomes[row.policy] = row.outcome
        if len(outcomes) == len(self.tallies):
            del self._incomplete[row.seed]
            for pair in self.comparisons:
                pair.outcomes[outcomes[pair.first], outcomes[pair.second]] += 1
