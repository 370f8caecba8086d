"""Listing many saved games, and loading and saving very long ones.

Run as `python benchmarks/saves.py`. Files go to the system's temporary folder (set TMPDIR to
measure another disk).
"""

from __future__ import annotations

import os
import random
import subprocess
import sys
import time
import tracemalloc
from collections.abc import Callable
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from klondike import Game
from klondike.saves import Library, Recorder, load, save
from klondike.saves.contents import Encoder
from klondike.saves.saved_game import SavedGame

GAMES = 10_000
LENGTHS = (1_000, 10_000, 100_000)


def seconds(action: Callable[[], object], repeats: int) -> float:
    """The median time of an action."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        action()
        times.append(time.perf_counter() - start)
    return median(times)


def random_game(seed: int, moves: int) -> Game:
    game, rng = Game(seed), random.Random(seed)
    while game.state.moves < moves and (legal := game.legal_moves()):
        game.play(rng.choice(legal))
    return game


def long_game(moves: int) -> Game:
    game = Game(1)
    for _ in range(moves):
        game.play("d")
    return game


def listing(folder: Path) -> None:
    def run(*arguments: str | Path) -> float:
        command = [sys.executable, *arguments]
        return seconds(lambda: subprocess.run(command, check=True, capture_output=True), 3)

    folder.mkdir()
    library = Library(folder)
    encoders = [Encoder(random_game(seed, 150)) for seed in range(50)]
    for number in range(GAMES):
        encoder = encoders[number % len(encoders)]
        library.new_path(encoder.game).write_bytes(encoder.encode(SavedGame(encoder.game), number))
    listed = run("-m", "klondike", "games", "--dir", folder)
    read_all = "import sys, pathlib; [p.read_bytes() for p in pathlib.Path(sys.argv[1]).iterdir()]"
    baseline = run("-c", read_all, folder)
    print(
        f"klondike games, {GAMES:,} games of 150 moves: {listed:.2f} s, "
        f"{listed / baseline:.1f} times a program that only reads the files"
    )


def loading(path: Path, moves: int) -> None:
    save(long_game(moves), path)
    loaded, baseline = seconds(lambda: load(path), 3), seconds(lambda: long_game(moves), 3)
    tracemalloc.start()
    load(path)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    print(
        f"load, {moves:,} moves: {loaded / moves * 1e6:.1f} us and {peak / moves:.0f} bytes "
        f"of memory a move, {loaded / baseline:.1f} times playing them"
    )


def saving(path: Path, moves: int) -> None:
    def move_and_save() -> None:
        game.play("d")
        recorder.write(game)

    def plain_write() -> None:
        with path.with_suffix(".plain").open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())

    game, recorder = long_game(moves), Recorder(path)
    recorder.write(game)
    data = path.read_bytes()
    saved, baseline = seconds(move_and_save, 51), seconds(plain_write, 51)
    print(
        f"save after move {moves:,} ({len(data):,} bytes): {saved * 1e3:.2f} ms, "
        f"{saved / baseline:.1f} times a plain synced write"
    )


def main() -> None:
    with TemporaryDirectory() as name:
        folder = Path(name)
        listing(folder / "games")
        for moves in LENGTHS:
            loading(folder / "long.klondike", moves)
        for moves in (100, *LENGTHS):
            saving(folder / "long.klondike", moves)


if __name__ == "__main__":
    main()
