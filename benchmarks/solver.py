"""Our solver beside pyksolve, on the same deals in one run. Needs the `benchmark` extra.

python benchmarks/solver.py [--deals 30] [--draw 1] [--alone]
"""

from __future__ import annotations

import argparse
import resource
import sys
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from statistics import median
from time import perf_counter
from typing import NamedTuple

from klondike import Game, Position, solve
from klondike.formats.deals import write_deal

PEER_MAX_STATES = 1_000_000


class Answer(NamedTuple):
    verdict: str
    moves: int
    nodes: int | None


class Run(NamedTuple):
    answers: list[Answer]
    seconds: list[float]
    peak_megabytes: float


def ours(position: Position) -> Answer:
    solution = solve(position)
    return Answer(solution.verdict, len(solution.moves), solution.nodes)


def pyksolve(position: Position) -> Answer:
    from pyksolve.solver import Solitaire

    peer = Solitaire()
    peer.load_solitaire(write_deal(position, "deck").strip())
    peer.reset_game(position.draw)
    result = peer.solve_minimal(PEER_MAX_STATES).name
    verdict = {"Impossible": "unwinnable", "CouldNotComplete": "unknown"}.get(result, "winnable")
    return Answer(verdict, peer.moves_made_normalized_count, None)


def run(solver: Callable[[Position], Answer], deals: list[Position]) -> Run:
    answers, seconds = [], []
    for deal in deals:
        began = perf_counter()
        answers.append(solver(deal))
        seconds.append(perf_counter() - began)
    unit = 2**20 if sys.platform == "darwin" else 2**10
    return Run(answers, seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / unit)


def report(name: str, seeds: range, result: Run) -> None:
    answers, times = result.answers, sorted(result.seconds)
    verdicts = Counter(answer.verdict for answer in answers)
    lengths = [answer.moves for answer in answers if answer.verdict == "winnable"]
    nodes = [answer.nodes for answer in answers if answer.nodes is not None]
    print(f"{name}: {', '.join(f'{count:,} {verdict}' for verdict, count in verdicts.items())}")
    print(f"  total        {sum(times):.2f} s")
    print(f"  median       {median(times) * 1e3:.1f} ms")
    print(f"  99%          {times[len(times) * 99 // 100] * 1e3:.1f} ms")
    print(f"  worst        {times[-1] * 1e3:.1f} ms, seed {seeds[result.seconds.index(times[-1])]}")
    print(f"  nodes        {f'{sum(nodes):,}' if nodes else 'not reported'}")
    print(f"  median win   {f'{median(lengths):.0f} moves' if lengths else 'none'}")
    print(f"  peak memory  {result.peak_megabytes:.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first", type=int, default=100_001, help="the first seed")
    parser.add_argument("--deals", type=int, default=30)
    parser.add_argument("--draw", type=int, choices=(1, 3), default=1)
    parser.add_argument("--alone", action="store_true", help="leave out pyksolve")
    options = parser.parse_args()
    seeds = range(options.first, options.first + options.deals)
    deals = [Game(seed, draw=options.draw).state.position for seed in seeds]
    runs = []
    for solver in (ours,) if options.alone else (ours, pyksolve):
        # A process each, so that each has its own peak of memory.
        with ProcessPoolExecutor(1) as process:
            runs.append(process.submit(run, solver, deals).result())
        report(solver.__name__, seeds, runs[-1])
    if not options.alone:
        mine, peers = runs
        print(f"pyksolve takes {sum(peers.seconds) / sum(mine.seconds):,.0f} times as long")
        for seed, one, other in zip(seeds, mine.answers, peers.answers, strict=True):
            if {one.verdict, other.verdict} == {"winnable", "unwinnable"}:
                print(f"seed {seed}: ours says {one.verdict}, and pyksolve {other.verdict}")


if __name__ == "__main__":
    main()
