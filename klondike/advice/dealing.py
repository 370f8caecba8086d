"""Choosing a deal: one that can be won, one of a given difficulty, or the daily deal."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from datetime import date
from functools import cache
from random import Random
from typing import TYPE_CHECKING, Final, Literal, TypeAlias

from klondike.advice.novice import novice_win
from klondike.errors import DealError
from klondike.values.rules import Rules
from klondike.values.seeds import deal, next_seed, random_seed
from klondike.values.state import Position

if TYPE_CHECKING:
    from klondike.saves.saved_game import Overview
    from klondike.solver import Verdict, Work

Difficulty: TypeAlias = Literal["any", "easy", "medium", "hard"]

#: To grade a deal, the novice plays it this many times, and overlooks moves at this rate.
_NOVICE_TRIES: Final = 12
_OVERLOOK_RATE: Final = 0.08
#: For each grade, how many of its tries the novice must win.
_WINS_BY_GRADE: Final = {
    "easy": range(8, _NOVICE_TRIES + 1),
    "medium": range(2, 8),
    "hard": range(2),
}
#: The solver's budget for proving that a deal can be won, where another deal would do as well.
_QUICK_PROOF_NODES: Final = 3_000

#: How many deals to try in looking for one of a grade, and for a winnable one. There is a limit
#: because under some rules next to none can be won.
MAX_DEALS_GRADED: Final = 1_000
MAX_DEALS_SOLVED: Final = 10_000
#: How many seeds the novice tries for the daily deal. A change would change past days' deals.
_DAILY_SEEDS_FOR_NOVICE: Final = 1_000
#: How many seeds the solver then tries, if the novice won none.
_DAILY_SEEDS_FOR_SOLVER: Final = 100_000
#: A daily seed is a date of eight digits, followed by a counter of four or five.
_DATE_DIGITS: Final = 8
_DAILY_SEED_RANGE: Final = range(10**11, 10**13)


def first_seed(
    start: int | None, accepts: Callable[[int], Work[bool]], most: int, kind: str
) -> Work[int]:
    """Try seeds until `accepts` returns True for one, and return that seed.

    The seeds count up from `start`, or are random if it is None. After `most` seeds it raises
    DealError, whose message names the `kind` of deal that was wanted.
    """
    seed = random_seed() if start is None else start
    for _ in range(most):
        if (yield from accepts(seed)):
            return seed
        seed = random_seed() if start is None else next_seed(seed)
    raise _no_deal_error(kind, most)


def has_grade(seed: int, rules: Rules, grade: Difficulty) -> Work[bool]:
    """Return whether a deal is of this grade, and is known to be winnable.

    The grade depends on how often the novice, a simple player that overlooks moves, wins the deal.
    """
    position, rng = deal(seed, rules), Random(seed)
    wins = 0
    for tries in range(1, _NOVICE_TRIES + 1):
        if novice_win(position, overlooks=lambda: rng.random() < _OVERLOOK_RATE):
            wins += 1
        if _misses_grade(_WINS_BY_GRADE[grade], wins, tries):
            return False
        yield
    if wins > 0:
        return True
    # The novice never won this deal, so the solver has to prove that it can be won.
    return (yield from is_soon_won(seed, rules))


def is_soon_won(seed: int, rules: Rules) -> Work[bool]:
    """Return whether the solver finds a win of this deal almost at once."""
    return (yield from _solver_verdict(deal(seed, rules), _QUICK_PROOF_NODES)) == "winnable"


def _misses_grade(wanted: range, wins: int, tries: int) -> bool:
    """Return whether to stop grading a deal, after the novice won `wins` of its first `tries`.

    `wanted` is the range of total wins that the difficulty requires. Grading stops once the total
    is certain, or very likely, to fall outside it.
    """
    fewest, most = wanted[0], wanted[-1]
    tries_left = _NOVICE_TRIES - tries
    if wins > most or wins + tries_left < fewest:
        return True
    if wins > 0 or fewest == 0:
        return False
    # A grade that needs 2 wins in 12 tries should have its first by the 6th. A deal with no win by
    # then seldom catches up, so it is quicker to try another.
    tries_per_win = _NOVICE_TRIES // fewest
    return tries >= tries_per_win


def daily_seed(day: date, rules: Rules) -> int:
    """Return the seed of the daily deal for a day and a set of rules.

    It is the first of the day's seeds that the novice player wins. If the novice wins none, it is
    the first that the solver wins. The solver runs with no budget, so the answer does not depend on
    its speed or its version.
    """
    seed = _first_seed_novice_wins(day, rules)
    if not seed:
        seed = _first_seed_solver_wins(day, rules, _DAILY_SEEDS_FOR_SOLVER)
    if seed is None:
        raise _no_deal_error("winnable", _DAILY_SEEDS_FOR_SOLVER)
    return seed


def daily_date(seed: int | None, rules: Rules) -> date | None:
    """Return the date on which `seed` was the daily deal, or None if it has not been one yet."""
    if seed is None or seed not in _DAILY_SEED_RANGE:
        return None
    try:
        day = date.fromisoformat(str(seed)[:_DATE_DIGITS])
    except ValueError:
        return None
    return day if day <= date.today() and _is_daily_seed(seed, day, rules) else None


def with_daily_date(game: Overview) -> Overview:
    """Return the overview with its daily date filled in. A saved file need not store the date."""
    if game.daily:
        return game
    day = daily_date(game.seed, game.rules)
    return game._replace(daily=day) if day else game


@cache
def _is_daily_seed(seed: int, day: date, rules: Rules) -> bool:
    """Return whether `daily_seed` would give this seed, with as little search as possible."""
    if chosen := _first_seed_novice_wins(day, rules):
        return seed == chosen
    # The novice won none of the day's seeds, so the daily deal is the first that the solver wins.
    # Solving all the earlier seeds can take seconds. Under such hard rules `seed` is probably lost,
    # so that is checked first.
    if not _is_winnable(seed, rules):
        return False
    # The digits after the date say how many of the day's seeds come before this one.
    counter = int(str(seed)[_DATE_DIGITS:])
    return seed == _first_seed_solver_wins(day, rules, counter + 1)


@cache
def _first_seed_novice_wins(day: date, rules: Rules) -> int | None:
    """Return the first of the day's seeds that the novice wins, if there is one."""
    seeds = _seeds_of(day, _DAILY_SEEDS_FOR_NOVICE)
    return next((seed for seed in seeds if novice_win(deal(seed, rules))), None)


def _first_seed_solver_wins(day: date, rules: Rules, count: int) -> int | None:
    """Return the first winnable seed among the day's first `count`, if there is one."""
    return next((seed for seed in _seeds_of(day, count) if _is_winnable(seed, rules)), None)


def _is_winnable(seed: int, rules: Rules) -> bool:
    """Return whether a deal can be won. The solver takes as long as it needs to decide."""
    from klondike.solver import finish

    return finish(_solver_verdict(deal(seed, rules), sys.maxsize)) == "winnable"


def _seeds_of(day: date, count: int) -> Iterator[int]:
    """Return the day's first seeds, such as 202701010000 and 202701010001 for 1 January 2027.

    After 9999 the counter grows by a digit, so two days never share a seed.
    """
    return (int(f"{day:%Y%m%d}{number:04}") for number in range(count))


def _no_deal_error(kind: str, tried: int) -> DealError:
    return DealError(f"found no {kind} deal among {tried:,}: these rules allow too few")


def _solver_verdict(position: Position, max_nodes: int) -> Work[Verdict]:
    """Return whether the solver can win a position, or "unknown" if `max_nodes` are too few."""
    # The solver is imported late, since listing games or totalling them seldom needs it.
    from klondike.solver import INTERACTIVE_TUNING, Budget, Search

    solution = yield from Search(position, INTERACTIVE_TUNING).decide(Budget(max_nodes))
    return solution.verdict
