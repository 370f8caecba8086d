"""Times each command and each public call on a usual input, and on one ten times its size.

    python benchmarks/scaling.py [NAME ...]

A ratio over 10 means that the work grows faster than its input. Times are processor time, workers
included. The seeds start at 3,000,001, and nothing was tuned on them. A long game is a usual one
after a long spell of drawing. A game of many choices is a usual one in which random moves
were tried and undone before each real one.
"""

from __future__ import annotations

import gc
import os
import resource
import subprocess
import sys
from collections.abc import Callable
from contextlib import chdir
from functools import partial
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory, mkdtemp
from typing import Any, TypeAlias

import klondike
from klondike import Game
from klondike.engine.game import replayed
from klondike.gym import KlondikeEnv, action_of, observe
from klondike.saves import SavedGame
from klondike.saves.recorder import Recorder
from klondike.values.moves import COLLECT

FIRST_SEED = 3_000_001
USUAL_DEALS, USUAL_GAMES, USUAL_REVIEWS, USUAL_ROWS = 100, 100, 3, 1000
#: This many draws turn the waste over once at draw 1, and leave the deal as it was.
DRAWS_IN_A_PASS = 25

Job: TypeAlias = Callable[[], Any]


def command(*arguments: object, keys: str = "", cache: str = "") -> str:
    """Run the command and return its output. Unless a cache is named, it has an empty one."""
    environment = os.environ | {"KLONDIKE_CACHE": cache or mkdtemp(dir="."), "KLONDIKE_DIR": "own"}
    words = [sys.executable, "-m", "klondike", *map(str, arguments)]
    return subprocess.check_output(
        words, input=keys, env=environment, text=True, stderr=subprocess.DEVNULL
    )


def game_of(scale: int) -> Game:
    """Return a won game that has about `scale` times the moves of a usual one."""
    win = klondike.solve(FIRST_SEED).moves
    passes = len(win) * (scale - 1) // DRAWS_IN_A_PASS
    return replayed(Game(FIRST_SEED).state, ["d"] * DRAWS_IN_A_PASS * passes + [*win], FIRST_SEED)


def game_with_choices(scale: int) -> Game:
    """Return a won game in which about `scale` times the usual number of moves were chosen."""
    win = klondike.solve(FIRST_SEED).moves
    game, chooser = Game(FIRST_SEED), Random(FIRST_SEED)
    for move in win[:-1]:
        for _ in range(scale - 1):
            # A collect might win the game, and a win cannot be undone.
            moves = [other for other in klondike.legal_moves(game.state) if other != COLLECT]
            game.play(chooser.choice(moves))
            game.undo()
        game.play(move)
    game.play(win[-1])
    return game


def play_in_gym(steps: int) -> None:
    """Take the first legal action again and again, and start a new game whenever one ends."""
    environment = KlondikeEnv()
    environment.reset(seed=FIRST_SEED)
    for _ in range(steps):
        action = int(environment.action_masks().argmax())
        _, _, is_over, is_cut_short, _ = environment.step(action)
        if is_over or is_cut_short:
            environment.reset()


def jobs_at(scale: int) -> dict[str, Job]:
    """Make the inputs of one size in the current folder, and return the jobs that use them."""
    deals = range(FIRST_SEED, FIRST_SEED + USUAL_DEALS * scale)
    seeds = range(FIRST_SEED, FIRST_SEED + USUAL_ROWS * scale)
    game = game_of(scale)
    klondike.save(game, "game")
    for seed in range(FIRST_SEED, FIRST_SEED + USUAL_GAMES * scale):
        # Only a game with a clock counts in the statistics, and needs a review.
        seconds = 60 if seed < FIRST_SEED + USUAL_REVIEWS * scale else None
        played = SavedGame(replayed(Game(seed).state, ["d"] * 100, seed), seconds=seconds)
        Recorder(f"own/{seed}.klondike").write(played)
    files = sorted(Path("own").iterdir())
    rows = list(klondike.simulate(seeds, out="rows.csv"))
    records = [row._asdict() for row in rows]
    states = [Game(seed).state for seed in deals]
    texts = list(map(str, states))
    all_views = list(map(klondike.view_of, states))
    views = all_views[:scale]
    reviews = [klondike.review(Game(FIRST_SEED))] * USUAL_GAMES * scale
    deal_range = f"{deals[0]}-{deals[-1]}"
    return {
        "play": partial(command, "play", "--seed", FIRST_SEED, keys=" ".join(game.moves)),
        "replay": partial(command, "replay", "game"),
        "replay --csv": partial(command, "replay", "--csv", *files),
        "replay --analyze": partial(command, "replay", "game", "--analyze"),
        "games": partial(command, "games"),
        "stats": partial(command, "stats", cache="kept"),
        "stats again": partial(command, "stats", cache="kept"),
        "verify": partial(command, "verify", *files),
        "deal": partial(command, "deal", deal_range, "--format", "position"),
        "solve": partial(command, "solve", deal_range, "--quick"),
        "advise": lambda: [command("advise", "-", keys=str(view)) for view in views],
        "practice": partial(command, "practice", "--no-save", "--dir", "none", keys="sn" * scale),
        "simulate": partial(command, "simulate", "--seeds", f"{seeds[0]}-{seeds[-1]}"),
        "report": partial(command, "report", "rows.csv"),
        "report --plot": partial(command, "report", "rows.csv", "--plot", "plot.png"),
        "Game.play": partial(replayed, game.state_at(0), game.moves),
        "fold": partial(klondike.fold, game.events),
        "legal_moves": lambda: list(map(klondike.legal_moves, states)),
        "view_of": lambda: list(map(klondike.view_of, states)),
        "str(position)": lambda: list(map(str, states)),
        "_repr_html_": lambda: [state._repr_html_() for state in states],
        "deal()": lambda: list(map(klondike.deal, texts)),
        "save()": partial(klondike.save, game, "copy"),
        "load()": partial(klondike.load, "game"),
        "solve()": lambda: list(map(klondike.solve, deals)),
        "advise()": lambda: list(map(klondike.advise, views)),
        "review()": partial(klondike.review, game),
        "review(), choices": partial(klondike.review, game_with_choices(scale)),
        "strength()": partial(klondike.strength, reviews),
        "simulate()": lambda: list(klondike.simulate(seeds)),
        "read_rows()": lambda: list(klondike.read_rows("rows.csv")),
        "summarize(rows)": partial(klondike.summarize, rows),
        "summarize(records)": partial(klondike.summarize, records),
        "gym step": partial(play_in_gym, USUAL_ROWS * scale),
        "observe()": lambda: list(map(observe, all_views)),
        "action_of()": lambda: [action_of(view, view.legal[-1]) for view in all_views],
    }


def processor_seconds() -> float:
    """Return the time that this process and its finished children have used."""
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)


def milliseconds_of(job: Job, folder: str) -> float:
    """Return the time that a job takes in the folder of its inputs."""
    # A collection of the earlier jobs' garbage would take longer than some whole jobs.
    gc.collect()
    with chdir(folder):
        started = processor_seconds()
        job()
        return 1000 * (processor_seconds() - started)


def main() -> None:
    with TemporaryDirectory() as usual_folder, TemporaryDirectory() as large_folder:
        os.environ["KLONDIKE_CACHE"] = mkdtemp(dir=usual_folder)
        with chdir(usual_folder):
            usual_jobs = jobs_at(1)
        with chdir(large_folder):
            large_jobs = jobs_at(10)
        print(f"{'milliseconds':20}{'usual':>10}{'ten times':>10}{'ratio':>7}")
        for name in sys.argv[1:] or usual_jobs:
            # The large input goes first, so that any importing is a small part of its time.
            large = milliseconds_of(large_jobs[name], large_folder)
            usual = milliseconds_of(usual_jobs[name], usual_folder)
            print(f"{name:20}{usual:10.1f}{large:10.1f}{large / usual:7.1f}")


if __name__ == "__main__":
    main()
