"""Measures new puzzles: how long they take to find, and who solves them.

    python benchmarks/practice.py --draw 3 --puzzles 100

Each player sees only the lines of `practice --json`.
"""

from __future__ import annotations

import argparse
import json
import runpy
import statistics
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from random import Random
from typing import Any

import klondike
from klondike.advice.memo import Memo
from klondike.advice.puzzles.finder import find_puzzle
from klondike.advice.puzzles.supply import Task
from klondike.cli.sessions.practice.session import PracticeSession
from klondike.cli.settings import Settings
from klondike.engine.view import SeenColumn, View
from klondike.policies.greedy import greedy
from klondike.policies.policy import Policy
from klondike.saves.practice import PracticeRecord, Puzzle
from klondike.solver import finish
from klondike.values.cards import Card
from klondike.values.moves import Move
from klondike.values.rules import Rules, rules_from

SIMPLE = Path(__file__).parent.parent / "examples" / "simple.py"


def view_in(line: dict[str, Any]) -> View:
    """Return the view that a line of JSON gives."""

    def cards(names: list[str]) -> tuple[Card, ...]:
        return tuple(map(Card, names))

    return View(
        columns=tuple(SeenColumn(pile["down"], cards(pile["up"])) for pile in line["columns"]),
        stock=line["stock"],
        known_stock=cards(line["known_stock"]),
        waste=cards(line["waste"]),
        foundations=tuple(line["foundations"]),
        score=line["score"],
        moves=line["moves"],
        legal=tuple(map(Move, line["legal"])),
        rules=Rules(**line["rules"]),
        recycles_left=line["recycles_left"],
    )


class Adviser:
    """Follows the line that `klondike.advise` gives, and asks again when it runs out."""

    def __init__(self) -> None:
        self.moves: list[Move] = []

    def __call__(self, view: View, rng: Random) -> str | None:
        if not self.moves:
            self.moves = list(klondike.advise(view).moves)
        return self.moves.pop(0) if self.moves else None


def preferring(is_preferred: Callable[[Move], bool], *, else_draw: bool = False) -> Policy:
    """Return a habit that makes the first preferred move, or else any other card move or a draw."""

    def habit(view: View, rng: Random) -> str:
        plays = [move for move in view.legal if move != "d" and move.source != "home"]
        in_order = [*filter(is_preferred, plays), *([] if else_draw else plays)]
        return in_order[0] if in_order else "d"

    return habit


def anything_but_greedy(view: View, rng: Random) -> str | None:
    others = [move for move in view.legal if move != greedy(view, rng)]
    return rng.choice(others) if others else None


def players() -> dict[str, Policy]:
    """Return each player by its name, ready for a new puzzle."""
    return {
        "the adviser": Adviser(),
        "always draw": lambda view, rng: "d",
        "first legal move": lambda view, rng: view.legal[0],
        "last legal move": lambda view, rng: view.legal[-1],
        "random move": lambda view, rng: rng.choice(view.legal),
        "home first": preferring(lambda move: move.target == "home"),
        "waste first": preferring(lambda move: move.source == "waste"),
        "waste or draw": preferring(lambda move: move.source == "waste", else_draw=True),
        "columns first": preferring(lambda move: move.source != "waste"),
        "greedy": greedy,
        "simple.py": runpy.run_path(str(SIMPLE))["play"],
        "anything but greedy": anything_but_greedy,
    }


def solves(player: Policy, puzzle: Puzzle, memo: Memo, rng: Random) -> bool:
    """Return whether a player solves a puzzle. One that has no legal move to offer gives up."""
    settings, record = Settings(), PracticeRecord(Path(__file__), saves=False)
    session, display = (
        PracticeSession(Task(puzzle, "new"), settings, record, memo),
        settings.display(),
    )
    while True:
        session.conclude()
        line = json.loads(json.dumps(session.scene(display).as_json()))
        if line["result"]:
            return bool(line["result"] == "solved")
        move = player(view_in(line), rng)
        if move is None or move not in line["legal"]:
            return False
        for key in move:
            session.receive(key)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--puzzles", type=int, default=100)
    parser.add_argument("--first-seed", type=int, default=3001)
    parser.add_argument("--draw", type=int, default=1)
    parser.add_argument("--passes", type=int)
    parser.add_argument("--scoring")
    options = vars(parser.parse_args())
    rules = rules_from(
        {name: options[name] for name in ("draw", "passes", "scoring") if options[name]}
    )
    seeds = range(options["first_seed"], options["first_seed"] + options["puzzles"])

    seconds = []
    solved: Counter[str] = Counter()
    lessons: Counter[str | None] = Counter()
    for seed in seeds:
        memo, start = Memo(), time.process_time()
        puzzle = finish(find_puzzle(seed, rules, memo=memo))
        seconds.append(time.process_time() - start)
        lessons[puzzle.lesson] += 1
        for name, player in players().items():
            solved[name] += solves(player, puzzle, memo, Random(f"{name} {seed}"))

    median, slow = statistics.median(seconds), statistics.quantiles(seconds, n=20)[-1]
    print(f"{len(seeds)} puzzles, {rules}")
    print(f"Processor time to find one: median {median:.2f} s, 95th percentile {slow:.2f} s")
    print("Lessons:", ", ".join(f"{name} {count}" for name, count in lessons.most_common()))
    for name, count in solved.items():
        print(f"{name:22}{count / len(seeds):5.0%}")


if __name__ == "__main__":
    main()
