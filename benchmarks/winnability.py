"""The share of deals that can be won under each set of rules, as the manual's tables.

python benchmarks/winnability.py [--deals 5000] [--jobs N]
"""

from __future__ import annotations

import argparse
from collections.abc import Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from functools import partial
from math import sqrt
from time import process_time
from typing import NamedTuple

from klondike import Rules, solve
from klondike.values.seeds import deal

FIRST_SEED = 1_000_001
MAX_NODES = 45_000_000
PATIENCE_SECONDS = 10
#: Percent won at draws 1 to 13, from Blake and Gent, JAIR 85, article 21 (2026), Table 3.
PUBLISHED = {
    True: "90.480 88.620 81.945 69.337 53.434 35.854 23.779 12.276 7.670 4.237 2.066 0.849 0.600",
    False: "90.204 88.289 81.524 68.723 52.638 34.982 22.952 11.703 7.214 3.939 1.904 0.779 0.545",
}


class Cell(NamedTuple):
    deals: int
    won: int
    undecided: int
    #: Undecided, or decided too late.
    slow: int
    mean_seconds: float
    worst_seconds: float

    def errors_from(self, percent: float) -> float:
        """How many standard errors our share lies above a published one."""
        share = percent / 100
        return (self.won / self.deals - share) / sqrt(share * (1 - share) / self.deals)

    def __str__(self) -> str:
        return f"{self.won / self.deals:.2%}"

    @property
    def effort(self) -> str:
        times = f"{self.mean_seconds * 1e3:.1f} ms | {self.worst_seconds:.1f} s"
        return f"{self.undecided} | {self.slow} | {times}"


def decide(rules: Rules, seed: int) -> tuple[str, float]:
    began = process_time()
    return solve(deal(seed, rules), max_nodes=MAX_NODES).verdict, process_time() - began


def measure(rules: Rules, deals: int, pool: Executor) -> Cell:
    seeds = range(FIRST_SEED, FIRST_SEED + deals)
    results = list(pool.map(partial(decide, rules), seeds, chunksize=50))
    verdicts, seconds = zip(*results, strict=True)
    slow = sum(verdict == "unknown" or took > PATIENCE_SECONDS for verdict, took in results)
    counts = verdicts.count("winnable"), verdicts.count("unknown"), slow
    return Cell(deals, *counts, sum(seconds) / deals, max(seconds))


def tables(deals: int, pool: Executor) -> Iterator[str]:
    effort = f"Undecided | Over {PATIENCE_SECONDS} s | Mean | Slowest |"
    yield f"| Draw | Passes | Won | {effort}"
    for draw in (1, 3):
        for passes in (1, 2, 3):
            cell = measure(Rules(draw, passes), deals, pool)
            yield f"| {draw} | {passes} | {cell} | {cell.effort} |"
    yield f"\n| Draw | Pull-back | Won | Published | Standard errors apart | {effort}"
    for pull_back, figures in PUBLISHED.items():
        for draw, percent in enumerate(map(float, figures.split()), 1):
            cell = measure(Rules(draw, pull_back=pull_back), deals, pool)
            beside = f"{percent:.2f}% | {cell.errors_from(percent):+.1f}"
            yield f"| {draw} | {'yes' if pull_back else 'no'} | {cell} | {beside} | {cell.effort} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=5000, help="for each set of rules")
    parser.add_argument("--jobs", type=int, help="default: all cores")
    options = parser.parse_args()
    with ProcessPoolExecutor(options.jobs) as pool:
        for row in tables(options.deals, pool):
            print(row, flush=True)


if __name__ == "__main__":
    main()
