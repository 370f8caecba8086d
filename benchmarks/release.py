"""`greedy` and the vector environment against another release, in processor time on one core.

python benchmarks/release.py PYTHON

PYTHON is the interpreter of the other release. Both need Gymnasium.
"""

from __future__ import annotations

import argparse
import json
import os
import subprocess
import sys
from statistics import median
from time import process_time
from zlib import crc32

import gymnasium
import numpy as np

from klondike import simulate

ROUNDS = 7
GAMES = 400
ENVIRONMENTS, STEPS = 64, 300


def greedy(draw: int, first: int) -> tuple[float, int]:
    """Moves a second, and a checksum of the rows."""
    started = process_time()
    rows = list(simulate(range(first, first + GAMES), draw=draw, jobs=1))
    seconds = process_time() - started
    results = [(row.reason, row.score, row.cards_home, row.length, row.played) for row in rows]
    return sum(row.moves or 0 for row in rows) / seconds, crc32(repr(results).encode())


def vector(draw: int, first: int) -> tuple[float, int]:
    """Steps a second under random legal actions, whose choosing is not timed, and a checksum."""
    envs = gymnasium.make_vec("klondike.gym:Klondike-v0", num_envs=ENVIRONMENTS, draw=draw)
    _, info = envs.reset(seed=first)
    rng, seconds, checksum = np.random.default_rng(first), 0.0, 0
    for _ in range(STEPS):
        mask = info["action_mask"]
        actions = (rng.random(mask.shape) * mask).argmax(axis=1)
        started = process_time()
        *arrays, info = envs.step(actions)
        seconds += process_time() - started
        for array in arrays:
            checksum = crc32(array, checksum)
    return ENVIRONMENTS * STEPS / seconds, checksum


def measure(number: int) -> dict[str, tuple[float, int]]:
    first = 1_000_001 + number * GAMES
    # What is imported on first use is not timed.
    list(simulate([first], jobs=1))
    plays = [(play, draw) for play in (greedy, vector) for draw in (1, 3)]
    return {f"{play.__name__}, draw {draw}": play(draw, first) for play, draw in plays}


def measured_by(python: str, number: int) -> dict[str, tuple[float, int]]:
    # NumPy's idle threads would count as processor time.
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    command = [python, __file__, python, "--round", str(number)]
    return dict(json.loads(subprocess.check_output(command, env=environment)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python")
    parser.add_argument("--round", type=int, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.round is not None:
        print(json.dumps(measure(options.round)))
        return
    # Taken in turn, and in short rounds, since a machine's speed drifts.
    pythons = sys.executable, options.python
    rounds = [[measured_by(python, number) for python in pythons] for number in range(ROUNDS)]
    print(f"moves a second, the median of {ROUNDS} rounds")
    print(f"{'':16}{'this':>9}{'other':>9}  ratio  results")
    for name in rounds[0][0]:
        pairs = [(ours[name], theirs[name]) for ours, theirs in rounds]
        this, other = (median(pair[side][0] for pair in pairs) for side in (0, 1))
        ratio = median(ours[0] / theirs[0] for ours, theirs in pairs)
        results = "the same" if all(ours[1] == theirs[1] for ours, theirs in pairs) else "DIFFER"
        print(f"{name:16}{this:9,.0f}{other:9,.0f}{ratio:7.2f}  {results}")


if __name__ == "__main__":
    main()
