"""A player's strength: how often such play would win, with the luck taken out.

Think of a game as a journey through its face-down cards. On the way, each of the player's moves
gives up some share of the chance of winning that is left. If they give up shares steadily, what
remains at the end is the expert's win rate times `exp(-rate)`, where

    rate = the sum of those shares / the number of whole journeys that were made

This is the constant-hazard model of survival analysis. A game that stops early at a dead end adds
less to both sums, so it does not flatter the player. A share is the same whether luck has made the
chance large or small.
"""

from __future__ import annotations

from bisect import bisect
from collections.abc import Iterable, Sequence
from math import exp, sqrt
from statistics import fmean
from typing import TYPE_CHECKING, Final, NamedTuple

from klondike.advice.knowledge import face_down_cards
from klondike.errors import KlondikeError
from klondike.events.types import TurnedUp
from klondike.values.rules import VEGAS, Rules, rules_from
from klondike.values.state import is_opening

if TYPE_CHECKING:
    from klondike.advice.chances import Chances
    from klondike.advice.review import Review
    from klondike.engine.game import Game
    from klondike.solver import Work

#: How often the `expert` policy wins, as docs/figures.md has it.
_EXPERT_WIN_RATES: Final[dict[Rules, float]] = {
    rules_from({"draw": 1}): 0.77,
    rules_from({"draw": 3}): 0.581,
    rules_from({"draw": 1, "scoring": VEGAS}): 0.04,
    rules_from({"draw": 3, "scoring": VEGAS}): 0.166,
}
#: The measured rate is only roughly the true one, since the estimates do not play as the expert
#: does. So it is corrected by these pairs of a measured and a true rate, for draw 1 and for larger
#: draws. They come from `expert`, `expert:1`, `greedy` and examples/simple.py, by
#: `benchmarks/strength.py`.
_RATES_AT_DRAW_1: Final = ((-0.07, 0.0), (-0.01, 0.03), (0.36, 0.38), (0.94, 1.05))
_RATES_AT_LARGER_DRAWS: Final = ((-0.29, 0.0), (0.2, 0.23), (1.05, 1.23), (1.79, 2.19))
#: The standard error that this correction leaves in the rate, however many games there are.
_ERROR_OF_CORRECTION: Final = 0.03
#: The usual spread of what one game gives up. It keeps the interval wide for the first few games.
_SPREAD_OF_ONE_GAME: Final = 0.5
#: The least progress to divide by. Deals that were lost from the start have none.
_LEAST_PROGRESS: Final = 0.05
#: A share of a smaller chance than this would be mostly noise, so such moves count for less.
_LEAST_CHANCE_IN_FULL: Final = 0.02
_Z_95: Final = 1.96
#: A trend compares the later half of the games with the earlier, once each has this many.
_LEAST_GAMES_IN_HALF: Final = 5


class FirstTry(NamedTuple):
    """What one game shows of its player, up to its first dead end."""

    draw: int
    #: How often the expert wins such a game.
    expert_rate: float
    #: The shares of the chance that the moves gave up, added together. Abandoning a game adds 1.
    given_up: float
    #: The share of the face-down cards that were turned up while there was still a chance.
    progress: float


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


def first_try(game: Game, chances: Chances, *, is_lost: bool) -> Work[FirstTry]:
    """Sum up a game that ends at its first dead end, if it has one."""
    start = game.state_at(0)
    starting_chance = chance = yield from chances.chance_at(0)
    given_up, turned_up = 0.0, 0.0
    for number in range(1, game.state.moves + 1):
        # A cost that comes out negative counts too, so that the noise in the estimates cancels.
        given_up += _share_of(chance, (yield from chances.quick_cost(number)).chance_lost)
        cards = sum(isinstance(event, TurnedUp) for event in game.events_of(number))
        turned_up += cards * _weight_of(chance)
        chance = yield from chances.chance_at(number)
    if not (is_lost or game.state.won):
        given_up += _weight_of(chance)
    face_down = len(face_down_cards(start))
    progress = turned_up / face_down if face_down else 1
    # Under other rules, or from a later position, the starting chance stands for the expert's rate.
    expert_rate = _EXPERT_WIN_RATES.get(start.rules) if is_opening(start) else None
    return FirstTry(start.draw, expert_rate or starting_chance, given_up, progress)


def _share_of(chance: float, part: float) -> float:
    """Return `part` as a share of a chance. The share is scaled down if the chance is tiny."""
    return part / max(chance, _LEAST_CHANCE_IN_FULL)


def _weight_of(chance: float) -> float:
    """Return how much play at this chance counts: 1, or less if the chance is tiny."""
    return min(1.0, chance / _LEAST_CHANCE_IN_FULL)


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
    measured, error = _measured_rate(tries)

    def win_rate(standard_errors: float) -> float:
        """Return the win rate if the rate of giving up is so many errors above its estimate."""
        rate = _true_rate(measured + standard_errors * error, tries)
        rate += standard_errors * _ERROR_OF_CORRECTION
        return round(min(1.0, expert_rate * exp(-rate)), 3)

    interval = win_rate(_Z_95), win_rate(-_Z_95)
    return Strength(win_rate(0), interval, len(tries), round(expert_rate, 3))


def trend_of(tries: Sequence[FirstTry]) -> Trend | None:
    """Return how the strength changed over games that are in order, or None if they are too few."""
    half = len(tries) // 2
    if half < _LEAST_GAMES_IN_HALF:
        return None
    earlier, later = tries[:half], tries[half:]
    earlier_rate, earlier_error = _measured_rate(earlier)
    later_rate, later_error = _measured_rate(later)
    is_clear = abs(later_rate - earlier_rate) > _Z_95 * sqrt(earlier_error**2 + later_error**2)
    return Trend(strength_of(earlier).win_rate, strength_of(later).win_rate, is_clear)


def _measured_rate(tries: Sequence[FirstTry]) -> tuple[float, float]:
    """Return the rate at which the player gives up the chance, and its standard error."""
    progress = max(_LEAST_PROGRESS, sum(game.progress for game in tries))
    rate = sum(game.given_up for game in tries) / progress
    # This is the usual error of a ratio, from how far each game is from the common rate.
    squared_residuals = sum((game.given_up - rate * game.progress) ** 2 for game in tries)
    error = sqrt(squared_residuals + _SPREAD_OF_ONE_GAME**2) / progress
    return rate, error


def _true_rate(measured: float, tries: Sequence[FirstTry]) -> float:
    """Return the true rate for a measured one, along the line between the nearest known pairs."""
    is_mostly_draw_1 = fmean(game.draw == 1 for game in tries) >= 0.5
    pairs = _RATES_AT_DRAW_1 if is_mostly_draw_1 else _RATES_AT_LARGER_DRAWS
    # Beyond the first or the last pair, the nearest line goes on.
    index = bisect(pairs, (measured, 0), lo=1, hi=len(pairs) - 1)
    (low, true_at_low), (high, true_at_high) = pairs[index - 1], pairs[index]
    return true_at_low + (true_at_high - true_at_low) * (measured - low) / (high - low)
