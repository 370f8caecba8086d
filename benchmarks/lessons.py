"""How many of a player's mistakes and inaccuracies get a lesson, and which lessons they get.

    python benchmarks/lessons.py "draw 1" "draw 3" --games 100

Each game is played until it is won, stuck or found to be lost. Times are processor time.
"""

from __future__ import annotations

import argparse
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from runpy import run_path
from time import process_time

from review import played

from klondike import Rules
from klondike.advice.lessons import lesson_for
from klondike.advice.mistakes import Judge, Mistake
from klondike.policies.greedy import greedy
from klondike.solver import finish
from klondike.values.rules import parse_rules, rules_from

FIRST_SEED = 970_001
SIMPLE = Path(__file__).parent.parent / "examples" / "simple.py"
PLAYERS = {"greedy": greedy, "simple": run_path(str(SIMPLE))["play"]}


def mistakes_of(player: str, rules: Rules, games: int) -> Iterator[Mistake]:
    """Yield the mistakes and the inaccuracies in a player's games."""
    for seed in range(FIRST_SEED, FIRST_SEED + games):
        game = played(seed, rules, PLAYERS[player], until_lost=True)
        judge = Judge(game)
        for number in range(1, game.state.moves + 1):
            if mistake := finish(judge.judge(number)).mistake:
                yield mistake


def milliseconds_for(mistake: Mistake) -> float:
    began = process_time()
    finish(lesson_for(mistake.board, mistake.played, mistake.better_line))
    return (process_time() - began) * 1e3


def report(heading: str, mistakes: list[Mistake]) -> None:
    """Print the share with a lesson, the longest text and time, and the count of each lesson."""
    counts = Counter(mistake.lesson for mistake in mistakes if mistake.lesson)
    print(
        f"{heading}: {counts.total()} of {len(mistakes)} ({counts.total() / len(mistakes):.0%}),",
        f"at most {max(len(mistake.text) for mistake in mistakes)} characters",
        f"and {max(map(milliseconds_for, mistakes)):.1f} ms",
    )
    print("   ", ", ".join(f"{name} {count}" for name, count in counts.most_common()), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rules", nargs="*", default=["draw 1", "draw 3"])
    parser.add_argument("--games", type=int, default=100)
    parser.add_argument("--player", choices=PLAYERS, help="the default is each of them")
    arguments = parser.parse_args()
    for words in arguments.rules:
        rules = rules_from(parse_rules(words.split())[0])
        for player in [arguments.player] if arguments.player else PLAYERS:
            found = list(mistakes_of(player, rules, arguments.games))
            for grade in "mistake", "inaccuracy":
                if graded := [mistake for mistake in found if mistake.grade == grade]:
                    report(f"{rules}, {player}, {grade}", graded)


if __name__ == "__main__":
    main()
