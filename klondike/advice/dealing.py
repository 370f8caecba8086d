"""Choosing a deal: one that can be won, one of a grade, or the day's."""

from __future__ import annotations

from collections.abc import Callable
from datetime import date
from random import Random
from typing import Final, Literal, TypeAlias

from klondike.advice.novice import novice_win
from klondike.errors import DealError
from klondike.solver import NODES_PER_SECOND, Verdict
from klondike.solver.search import BETWEEN_KEYS, Search
from klondike.solver.work import Budget, Work
from klondike.values.rules import Rules
from klondike.values.seeds import deal, next_seed, random_seed
from klondike.values.state import Position

Difficulty: TypeAlias = Literal["any", "easy", "medium", "hard"]

_TRIES: Final = 12
_SLIP: Final = 0.08
#: How many of its tries the novice wins, overlooking a move as often as `_SLIP`.
_WINS: Final = {"easy": range(8, _TRIES + 1), "medium": range(2, 8), "hard": range(2)}
_PROOF_NODES: Final = 3_000
#: Under some rules next to no deal can be won, and the search for one has to end.
MOST_GRADED: Final = 1_000
MOST_JUDGED: Final = 10_000

# These two are part of what the daily deal is, and must never change.
_SEEDS_A_DAY: Final = 10_000
_PLAYED_A_DAY: Final = 1_000


def first_seed(
    start: int | None, suits: Callable[[int], Work[bool]], most: int, kind: str
) -> Work[int]:
    """The first seed that `suits`, from `start` on or else at random."""
    seed = random_seed() if start is None else start
    for _ in range(most):
        if (yield from suits(seed)):
            return seed
        seed = random_seed() if start is None else next_seed(seed)
    raise DealError(f"found no {kind} deal among {most:,}: these rules allow too few")


def has_grade(seed: int, rules: Rules, grade: Difficulty) -> Work[bool]:
    """Whether a deal is known to be winnable, and is of that grade."""
    position, rng, wanted, wins = deal(seed, rules), Random(seed), _WINS[grade], 0
    for left in reversed(range(_TRIES)):
        wins += bool(novice_win(position, lambda: rng.random() < _SLIP))
        # A deal that starts this badly seldom comes up to the grade, and another is cheap.
        hopeless = wanted.start and not wins and _TRIES - left >= _TRIES // wanted.start
        if wins >= wanted.stop or wins + left < wanted.start or hopeless:
            return False
        yield
    return bool(wins) or (yield from _verdict(position, Budget(_PROOF_NODES))) == "winnable"


def daily_seed(day: date, rules: Rules) -> Work[int]:
    """The first of the day's seeds that the novice wins, or failing that the first winnable one.

    A budget that runs out ends the search and passes over no deal, so it cannot change the answer.
    """
    start = int(f"{day:%Y%m%d}") * _SEEDS_A_DAY
    for seed in range(start, start + _PLAYED_A_DAY):
        if novice_win(deal(seed, rules)):
            return seed
        yield
    budget = Budget(5 * NODES_PER_SECOND)

    def is_winnable(seed: int) -> Work[bool]:
        if (verdict := (yield from _verdict(deal(seed, rules), budget))) == "unknown":
            raise DealError("could not work out the daily deal under these rules")
        return verdict == "winnable"

    return (yield from first_seed(start, is_winnable, _SEEDS_A_DAY, "winnable"))


def _verdict(position: Position, budget: Budget) -> Work[Verdict]:
    return (yield from Search(position, BETWEEN_KEYS).decide(budget)).verdict
