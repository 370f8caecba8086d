"""Batch speed on one core and on two, and with --memory, peak memory against the run's length."""

from __future__ import annotations

import argparse
import gc
import os
import subprocess
import sys
from collections import deque
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from timeit import timeit

from klondike import Game
from klondike.simulation import simulate
from klondike.simulation.seeds import first_games

ROUNDS = 5


def speed(games: int, draw: int) -> None:
    seeds = first_games(games)
    rows = list(simulate(seeds, draw=draw))

    def replay() -> None:
        for row in rows:
            game = Game(row.seed, draw=draw)
            for move in row.played.split():
                game.play(move)

    def play(jobs: int) -> None:
        deque(simulate(seeds, draw=draw, jobs=jobs), maxlen=0)

    # Taken in turn, and more than once, since a machine's speed drifts.
    runs = (replay, partial(play, 1), partial(play, 2))
    rounds = [[timeit(run, gc.enable, number=1) for run in runs] for _ in range(ROUNDS)]
    engine, one, two = map(median, zip(*rounds, strict=True))
    moves = sum(row.moves or 0 for row in rows)
    print(f"greedy at draw {draw}: {games:,} games, the median of {ROUNDS} rounds")
    print(f"  engine alone {games / engine:6.0f} games/s, {1e6 * engine / moves:.1f} us a move")
    print(f"  one core     {games / one:6.0f} games/s, {one / engine:.1f} times the engine's time")
    print(f"  two cores    {games / two:6.0f} games/s, {one / two:.2f} times one")


def peak_megabytes(games: int) -> float:
    """The largest process of a whole command. Its games are cut short, to spare an hour."""
    with TemporaryDirectory() as folder:
        options = ["--games", str(games), "--max-moves", "1", "--out", Path(folder, "rows.csv")]
        command = [sys.executable, "-m", "klondike", "simulate", *map(str, options)]
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("the simulation failed")
    return usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def memory(games: int) -> None:
    short, long = peak_megabytes(games // 10), peak_megabytes(games)
    print(f"{games // 10:>9,} games {short:5.1f} MB")
    print(f"{games:>9,} games {long:5.1f} MB, {long / short:.2f} times as much")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, help="default: 3,000, or a million with --memory")
    parser.add_argument("--memory", action="store_true", help="needs Linux or macOS")
    options = parser.parse_args()
    if options.memory:
        memory(options.games or 1_000_000)
    else:
        for draw in (1, 3):
            speed(options.games or 3000, draw)


if __name__ == "__main__":
    main()
