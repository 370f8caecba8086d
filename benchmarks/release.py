"""Compare this release's speed with another's, in processor time on one core.

python benchmarks/release.py PYTHON

PYTHON is the interpreter of the other release. Both need Gymnasium.
"""

from __future__ import annotations

import argparse
import json
import math
import os
import runpy
import subprocess
import sys
from pathlib import Path
from random import Random
from statistics import median
from time import process_time
from typing import Any, NamedTuple
from zlib import crc32

import gymnasium
import numpy as np

from klondike import Game, legal_moves, simulate, solve, step

ROUNDS = 7
DRAWS = (1, 3)
GAMES = 400
#: A game of random moves is stopped after this many.
DEPTH = 150
ENVIRONMENTS = 64
VECTOR_STEPS = 300
#: This stops the few hard deals early. They are far from the median, so it stays the same.
MAX_NODES = 5000
SIMPLE_POLICY = Path(__file__).parent.parent / "examples" / "simple.py"


class Result(NamedTuple):
    """How many moves, steps or verdicts came in a second, and a checksum of what they were."""

    rate: float
    checksum: int


def checksum_of(value: object) -> int:
    return crc32(repr(value).encode())


def simulation(policy: Any, draw: int, seeds: range) -> Result:
    """Time a policy's games, played in this process."""
    started = process_time()
    rows = list(simulate(seeds, policy, draw=draw, jobs=1, move_timeout=math.inf))
    seconds = process_time() - started
    results = [(row.reason, row.score, row.cards_home, row.length, row.played) for row in rows]
    return Result(sum(row.moves or 0 for row in rows) / seconds, checksum_of(results))


def greedy(draw: int, seeds: range) -> Result:
    return simulation("greedy", draw, seeds)


def python_policy(draw: int, seeds: range) -> Result:
    return simulation(runpy.run_path(str(SIMPLE_POLICY))["play"], draw, seeds)


def stepping(draw: int, seeds: range) -> Result:
    """Time random play with `legal_moves` and `step`, and the dealing."""
    rng = Random(seeds[0])
    moves = 0
    scores = []
    started = process_time()
    for seed in seeds:
        state = Game(seed, draw=draw).state
        for _ in range(DEPTH):
            legal = legal_moves(state)
            if not legal:
                break
            state = step(state, rng.choice(legal))
        moves += state.moves
        scores.append(state.score)
    return Result(moves / (process_time() - started), checksum_of(scores))


def vector(draw: int, seeds: range) -> Result:
    """Time the vector environment under random legal actions. Choosing them is not timed."""
    envs = gymnasium.make_vec("klondike.gym:Klondike-v0", num_envs=ENVIRONMENTS, draw=draw)
    _, info = envs.reset(seed=seeds[0])
    rng = np.random.default_rng(seeds[0])
    seconds = 0.0
    checksum = 0
    for _ in range(VECTOR_STEPS):
        mask = info["action_mask"]
        actions = (rng.random(mask.shape) * mask).argmax(axis=1)
        started = process_time()
        *arrays, info = envs.step(actions)
        seconds += process_time() - started
        for array in arrays:
            checksum = crc32(array, checksum)
    return Result(ENVIRONMENTS * VECTOR_STEPS / seconds, checksum)


def verdict(draw: int, seeds: range) -> Result:
    """Time `solve` on each seed. The rate is that of the median seed."""
    times = []
    results = []
    for seed in seeds:
        started = process_time()
        solution = solve(seed, draw=draw, max_nodes=MAX_NODES)
        times.append(process_time() - started)
        results.append((solution.verdict, solution.moves, solution.nodes))
    return Result(1 / median(times), checksum_of(results))


BENCHMARKS = {
    "greedy": greedy,
    "Python policy": python_policy,
    "step": stepping,
    "vector": vector,
    "verdict": verdict,
}


def measure(round_number: int) -> dict[str, Result]:
    """Run every benchmark once, in this interpreter, on the seeds of one round."""
    first = 1_000_001 + round_number * GAMES
    seeds = range(first, first + GAMES)
    # This imports what is loaded on first use, so that it is not timed.
    list(simulate([first], jobs=1))
    return {
        f"{name}, draw {draw}": benchmark(draw, seeds)
        for name, benchmark in BENCHMARKS.items()
        for draw in DRAWS
    }


def measured_by(python: str, round_number: int) -> dict[str, Result]:
    """Run one round in another interpreter."""
    # NumPy's idle threads would count as processor time.
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    if python != sys.executable:
        # The other interpreter must find its own release, and not this one.
        environment.pop("PYTHONPATH", None)
    command = [python, __file__, python, "--round", str(round_number)]
    results = json.loads(subprocess.check_output(command, env=environment))
    return {name: Result(*result) for name, result in results.items()}


def print_comparison(name: str, pairs: list[tuple[Result, Result]]) -> None:
    """Print one benchmark's row, from this release's and the other's result in each round."""
    this = median(ours.rate for ours, _ in pairs)
    other = median(theirs.rate for _, theirs in pairs)
    ratio = median(ours.rate / theirs.rate for ours, theirs in pairs)
    agree = all(ours.checksum == theirs.checksum for ours, theirs in pairs)
    print(f"{name:22}{this:10,.0f}{other:10,.0f}{ratio:7.2f}  {'the same' if agree else 'DIFFER'}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python")
    parser.add_argument("--round", type=int, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.round is not None:
        print(json.dumps(measure(options.round)))
        return
    # The releases take turns, in short rounds, since a machine's speed drifts.
    rounds = [
        (measured_by(sys.executable, number), measured_by(options.python, number))
        for number in range(ROUNDS)
    ]
    print(f"moves or verdicts a second, the median of {ROUNDS} rounds")
    print(f"{'':22}{'this':>10}{'other':>10}  ratio  results")
    for name in rounds[0][0]:
        print_comparison(name, [(ours[name], theirs[name]) for ours, theirs in rounds])


if __name__ == "__main__":
    main()
