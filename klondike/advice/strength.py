"""A player's strength: how often such play would win, with the luck taken out.

Think of a game as a journey through its face-down cards. At each card some chance of winning is at
stake, and the player's choices give up a share of it. If they give up that share steadily, what is
left at the end is the expert's win rate times `exp(-rate)`, where

    rate = all the chance that was given up / the mean chance that was at stake

This is the constant-hazard model of survival analysis. A game that stops early at a dead end adds
less to both sums, so it does not flatter the player. Luck changes both sums alike, so it cancels.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import pairwise
from math import exp, sqrt
from statistics import fmean
from typing import TYPE_CHECKING, Final, NamedTuple

from klondike.errors import KlondikeError
from klondike.values.rules import VEGAS, Rules, rules_from
from klondike.values.state import Position, is_opening

if TYPE_CHECKING:
    from klondike.advice.review import Review
    from klondike.engine.game import Game

#: How often the `expert` policy wins, as docs/figures.md has it.
_EXPERT_WIN_RATES: Final[dict[Rules, float]] = {
    rules_from({"draw": 1}): 0.77,
    rules_from({"draw": 3}): 0.581,
    rules_from({"draw": 1, "scoring": VEGAS}): 0.04,
    rules_from({"draw": 3, "scoring": VEGAS}): 0.166,
}
#: The measured rate is corrected by a straight line, fitted to players whose win rates are known.
_RATE_SLOPE: Final = 1.0
_RATE_OF_EXPERT: Final = 0.0
#: The standard error that the fit leaves in the rate, however many games there are.
_ERROR_OF_FIT: Final = 0.04
#: The usual spread of what one game gives up. It keeps the interval wide for the first few games.
_SPREAD_OF_ONE_GAME: Final = 0.3
#: The least chance at stake to divide by. Deals that were lost from the start have none.
_LEAST_AT_STAKE: Final = 0.05
_Z_95: Final = 1.96
#: A trend compares the later half of the games with the earlier, once each has this many.
_LEAST_GAMES_IN_HALF: Final = 5


class FirstTry(NamedTuple):
    """What one game shows of its player, up to its first dead end."""

    #: How often the expert wins such a game.
    expert_rate: float
    #: The chance that the player's moves gave up, with any that was left on abandoning the game.
    given_up: float
    #: The mean chance at which each face-down card was turned up. One that never was counts as 0.
    at_stake: float


class Strength(NamedTuple):
    """How often such play wins with the luck taken out, and how often the expert's does."""

    win_rate: float
    ci95: tuple[float, float]
    games: int
    expert_rate: float


class Trend(NamedTuple):
    """The strength in the earlier half of some games, and in the later half."""

    earlier: float
    later: float
    #: Whether the difference is more than noise, with 95% confidence.
    is_clear: bool


def first_try(
    game: Game, chances: Sequence[float], costs: Sequence[float], *, is_lost: bool
) -> FirstTry:
    """Sum up a game that ends at its first dead end, if it has one, from its chances and costs."""
    start = game.state_at(0)
    face_down = [_count_face_down(game.state_at(number)) for number in range(len(chances))]
    at_stake = chances[0]
    if face_down[0]:
        turned_up = [before - after for before, after in pairwise(face_down)]
        stakes = [chance * count for chance, count in zip(chances, turned_up, strict=False)]
        at_stake = sum(stakes) / face_down[0]
    abandoned = 0 if is_lost or game.state.won else chances[-1]
    # Under other rules, or from a later position, the starting chance stands for the expert's rate.
    expert_rate = _EXPERT_WIN_RATES.get(start.rules) if is_opening(start) else None
    return FirstTry(expert_rate or chances[0], sum(costs) + abandoned, at_stake)


def strength(reviews: Iterable[Review]) -> Strength:
    """Return how often the play in some reviewed games wins, with the luck taken out.

    Each game counts up to its first dead end, even if that was undone. A game that was left while
    it could still be won counts as given up.
    """
    tries = []
    for review in reviews if isinstance(reviews, Iterable) else [reviews]:
        if not isinstance(found := getattr(review, "first_try", None), FirstTry):
            raise KlondikeError(
                f"strength needs reviews, as review(game) gives, not {review!r:.24}"
            )
        tries.append(found)
    if not tries:
        raise KlondikeError("strength needs the review of at least one game")
    return strength_of(tries)


def strength_of(tries: Sequence[FirstTry]) -> Strength:
    """Return the strength that one or more first tries show."""
    expert_rate = fmean(game.expert_rate for game in tries)
    rate, sampling_error = _rate_of_giving_up(tries)
    margin = _Z_95 * sqrt(sampling_error**2 + _ERROR_OF_FIT**2)

    def win_rate(rate: float) -> float:
        return round(min(1.0, expert_rate * exp(-rate)), 3)

    interval = win_rate(rate + margin), win_rate(rate - margin)
    return Strength(win_rate(rate), interval, len(tries), round(expert_rate, 3))


def trend_of(tries: Sequence[FirstTry]) -> Trend | None:
    """Return how the strength changed over games that are in order, or None if they are too few."""
    half = len(tries) // 2
    if half < _LEAST_GAMES_IN_HALF:
        return None
    earlier, later = tries[:half], tries[half:]
    earlier_rate, earlier_error = _rate_of_giving_up(earlier)
    later_rate, later_error = _rate_of_giving_up(later)
    is_clear = abs(later_rate - earlier_rate) > _Z_95 * sqrt(earlier_error**2 + later_error**2)
    return Trend(strength_of(earlier).win_rate, strength_of(later).win_rate, is_clear)


def _rate_of_giving_up(tries: Sequence[FirstTry]) -> tuple[float, float]:
    """Return the rate at which the player gives up the chance, and its standard error."""
    at_stake = max(_LEAST_AT_STAKE, sum(game.at_stake for game in tries))
    rate = sum(game.given_up for game in tries) / at_stake
    # This is the usual error of a ratio, from how far each game is from the common rate.
    squared_residuals = sum((game.given_up - rate * game.at_stake) ** 2 for game in tries)
    error = sqrt(squared_residuals + _SPREAD_OF_ONE_GAME**2) / at_stake
    return _RATE_SLOPE * (rate - _RATE_OF_EXPERT), _RATE_SLOPE * error


def _count_face_down(position: Position) -> int:
    return sum(len(column.down) for column in position.columns)
