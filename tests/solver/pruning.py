"""Checks the solver against itself with pruning off.

The tests run this on a few seeds. To run it on more:

    python -m tests.solver.pruning [SEEDS_FOR_EACH_SET_OF_RULES]

Each seed gives a deal, some endgames and a board with a stock of 11 to 20 cards, all played at
random. The first and last positions are checked and, since pruning would most likely go wrong
there, those on either side of the move that lost. The status is 1 if any verdicts differ.
"""

import sys
from bisect import bisect
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from random import Random

from klondike import Game, solve
from klondike.solver import USUAL_TUNING, Budget, Search, Tuning, finish
from tests.advice.claims import long_stock_position
from tests.exhaustive import SOME_RULES, small_position

FIRST_SEED = 900_001
ENDGAMES = 3
UNPRUNED_NODES = 30_000
#: Most of these are decided before the usual first restart, which turns on the rest of the pruning.
TUNINGS = USUAL_TUNING, Tuning(first_restart=0, restart_interval=20, prefixes_after=0)


def telling_states(game, rng):
    """Play at random, and return the first and last states and those around the losing move."""
    for _ in range(rng.randrange(20, 300)):
        if legal := game.legal_moves():
            game.play(rng.choice(legal))
    last = game.state.moves
    losing = bisect(range(last), False, key=lambda n: solve(game.state_at(n)).verdict != "winnable")
    return [game.state_at(moves) for moves in sorted({0, max(0, losing - 1), losing, last})]


def verdict(state, tuning, max_nodes=None):
    return finish(Search(state, tuning).decide(Budget(max_nodes))).verdict


def compare_pruning(seed, rules):
    """Compare the verdicts with and without pruning, and return a count of each outcome."""
    rng, counts = Random(seed), Counter()
    endgames = [Game.from_position(small_position(rng, rules)) for _ in range(ENDGAMES)]
    long_stock = Game.from_position(long_stock_position(Random(seed), rules))
    for game in [Game(seed, rules=rules), *endgames, long_stock]:
        for state in telling_states(game, rng):
            plain = verdict(state, Tuning(prune=False), UNPRUNED_NODES)
            if plain == "unknown":
                counts["too large without pruning"] += 1
            elif all(verdict(state, tuning) == plain for tuning in TUNINGS):
                counts[plain] += 1
                cards = len(state.stock) + len(state.waste)
                counts["of which with stocks of 11 to 20"] += 11 <= cards <= 20
                counts["of which from real deals"] += state.seed is not None
            else:
                sys.stderr.write(f"verdicts differ, for seed {seed}, on {state.position}\n")
                counts["DIFFERENT"] += 1
    return counts


if __name__ == "__main__":
    seeds = range(FIRST_SEED, FIRST_SEED + int(sys.argv[1] if sys.argv[1:] else 600))
    totals = Counter()
    with ProcessPoolExecutor() as pool:
        for rules in SOME_RULES:
            for counts in pool.map(partial(compare_pruning, rules=rules), seeds, chunksize=20):
                totals += counts
    sys.stdout.writelines(f"{count:9,}  {name}\n" for name, count in totals.most_common())
    sys.exit(1 if totals["DIFFERENT"] else 0)
