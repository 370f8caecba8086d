"""Whether the grades separate `greedy`'s win rate, and how long choosing a deal takes.

python benchmarks/deals.py [FIRST_SEED]
"""

from __future__ import annotations

import statistics
import sys
import time
from contextlib import suppress
from datetime import date, timedelta
from functools import partial

from klondike import Rules, simulate
from klondike.advice.dealing import MAX_DEALS_GRADED, Difficulty, daily_seed, first_seed, has_grade
from klondike.errors import DealError
from klondike.solver import finish

DEALS = 150
DAYS = 5
GRADES: tuple[Difficulty, ...] = ("easy", "medium", "hard")
RARE = (Rules(1, 1), Rules(3, 3), Rules(3, 1), Rules(13), Rules(7, 1), Rules(13, 1))


def timing(seconds: list[float]) -> str:
    return f"CPU seconds: mean {statistics.mean(seconds):.3f}, worst {max(seconds):.3f}"


def graded(start: int, rules: Rules, grade: Difficulty) -> None:
    seeds, seconds = [], []
    for _ in range(DEALS):
        began, accepts = time.process_time(), partial(has_grade, rules=rules, grade=grade)
        seeds.append(finish(first_seed(start, accepts, MAX_DEALS_GRADED, grade)))
        seconds.append(time.process_time() - began)
        start = seeds[-1] + 1
    wins = sum(row.outcome == "won" for row in simulate(seeds, "greedy", draw=rules.draw, jobs=1))
    print(f"{rules!s:16} {grade:7} greedy wins {wins / DEALS:4.0%}   {timing(seconds)}")


def daily(rules: Rules) -> None:
    seconds, found = [], []
    for days in range(DAYS):
        began = time.process_time()
        with suppress(DealError):
            found.append(daily_seed(date(2027, 1, 1) + timedelta(days), rules))
        seconds.append(time.process_time() - began)
    print(f"{rules!s:16} daily   found {len(found)} of {DAYS}       {timing(seconds)}")


def main() -> None:
    start = int(sys.argv[1]) if sys.argv[1:] else 7_000_000
    for rules in (Rules(1), Rules(3)):
        for grade in GRADES:
            graded(start, rules, grade)
    for rules in (Rules(1), Rules(3), *RARE):
        daily(rules)


if __name__ == "__main__":
    main()
