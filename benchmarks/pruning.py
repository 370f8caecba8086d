"""Checks the solver against itself with pruning off, and shows what the pruning saves.

    python benchmarks/pruning.py [GAMES_AT_EACH_DRAW]

Each game is played at random. It gives its deal, its last position and, where pruning would most
likely go wrong, the positions on either side of the move that lost it. The status is 1 if any
verdicts differ.
"""

from __future__ import annotations

import sys
from bisect import bisect
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from random import Random

from klondike import Game, solve
from klondike.solver import Search

FIRST_SEED = 900_001
UNPRUNED_NODES = 50_000


def check(seed: int, draw: int) -> Counter[str]:
    rng, game = Random(seed), Game(seed, draw=draw)
    for _ in range(rng.randrange(50, 400)):
        if legal := game.legal_moves():
            game.play(rng.choice(legal))
    last = game.state.moves
    losing = bisect(range(last), False, key=lambda n: not solve(game.state_at(n)).moves)
    counts: Counter[str] = Counter()
    for moves in {0, max(0, losing - 1), losing, last}:
        state = game.state_at(moves)
        plain = Search(state, prune=False).run(UNPRUNED_NODES)
        if plain is None:
            counts["too large without pruning"] += 1
            continue
        pruned = solve(state)
        if pruned.verdict != plain.verdict:
            print(f"seed {seed}, draw {draw}: verdicts differ after {' '.join(game.moves[:moves])}")
            counts["DIFFERENT"] += 1
        counts[f"{plain.verdict} {'positions' if moves else 'deals'}"] += 1
        counts.update({"nodes with pruning": pruned.nodes, "nodes without": plain.nodes})
    return counts


def main(games: int) -> None:
    different = 0
    for draw in (1, 3):
        seeds = range(FIRST_SEED, FIRST_SEED + games)
        with ProcessPoolExecutor() as pool:
            counts = sum(pool.map(partial(check, draw=draw), seeds, chunksize=20), Counter[str]())
        print(f"draw {draw}")
        for name, count in sorted(counts.items()):
            print(f"  {name:28}{count:12,}")
        different += counts["DIFFERENT"]
    sys.exit(1 if different else 0)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 6000)
