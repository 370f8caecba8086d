"""Whether strength finds the true win rates of four players, and what their accounts say.

    python benchmarks/strength.py --draw 3 --games 200 --first-seed 930001

Each game is stopped at its first dead end, as a person's would be, and then reviewed. The true win
rate comes from `--true-games` other deals. The measured and the true rate of giving up are the
pairs that klondike/advice/strength.py corrects by.
"""

from __future__ import annotations

import argparse
from math import log
from pathlib import Path
from statistics import mean

from klondike import Game, review, simulate, strength
from klondike.advice.analysis import analyze
from klondike.engine.game import replayed

SIMPLE = f"{Path(__file__).parent.parent / 'examples' / 'simple.py'}:play"
PLAYERS = {"simple.py": SIMPLE, "greedy": "greedy", "expert:1": "expert:1", "expert": "expert"}
FIRST_TRUE_SEED = 800001


def stopped_games(policy: str, seeds: range, draw: int) -> list[Game]:
    games = []
    for row in simulate(seeds, policy, draw=draw, jobs=1):
        game = replayed(Game(row.seed, draw=draw).state, row.played.split(), row.seed)
        lost_at = analyze(game, max_nodes=1_000_000).first_unwinnable
        games.append(game if lost_at is None else game.branch(lost_at))
    return games


def measure(name: str, seeds: range, draw: int, true_games: int) -> str:
    reviews = [review(game) for game in stopped_games(PLAYERS[name], seeds, draw)]
    found = strength(reviews)
    # The expert is slow, and its rate is known already.
    true = found.expert_rate
    if name != "expert":
        true_seeds = range(FIRST_TRUE_SEED, FIRST_TRUE_SEED + true_games)
        rows = simulate(true_seeds, PLAYERS[name], draw=draw, jobs=1)
        true = mean(row.reason == "won" for row in rows)
    tries = [reviewed.first_try for reviewed in reviews if reviewed.first_try]
    measured_rate = sum(game.given_up for game in tries) / sum(game.progress for game in tries)
    costs = [sum(reviewed.costs) for reviewed in reviews]
    return (
        f"{name}: strength {found.win_rate:.1%} ({found.ci95[0]:.1%} to {found.ci95[1]:.1%}), "
        f"true {true:.1%}; rate measured {measured_rate:.2f}, "
        f"true {log(found.expert_rate / true):.2f}; "
        f"choices cost {mean(costs):.2f} a game"
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--draw", type=int, default=1)
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--first-seed", type=int, default=930001)
    parser.add_argument("--true-games", type=int, default=4000)
    parser.add_argument("--player", choices=PLAYERS, action="append")
    options = parser.parse_args()
    seeds = range(options.first_seed, options.first_seed + options.games)
    for name in options.player or PLAYERS:
        print(measure(name, seeds, options.draw, options.true_games), flush=True)


if __name__ == "__main__":
    main()
