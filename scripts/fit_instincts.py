"""Fits the fair player's instinct for one kind of game, by playing random deals.

    python scripts/fit_instincts.py several --games 8000000

It goes on from the weights in klondike/solver/instincts/, unless --afresh is given, and writes
them back. It needs the compiled kernel, Cython and a C compiler.
"""

import argparse
from array import array
from pathlib import Path
from random import Random

import pyximport

from klondike import Rules
from klondike.solver import instincts
from klondike.solver.encoding import BIT_OF, encode, mask_of
from klondike.solver.guessing import CONSOLATION
from klondike.solver.kernel.board import Node
from klondike.solver.kernel.sampling import Sampler
from klondike.values.seeds import deal

#: The draws and the passes that each kind is practised on, the usual ones most.
SEVERAL = [3] * 12 + [2, 2, 4, 5]
KINDS = {
    "single": ([1], [None]),
    "several": (SEVERAL, [None]),
    "single-limited": ([1], [1, 1, 1, 2, 3]),
    "several-limited": (SEVERAL, [3] * 16 + [1, 2, 2, 5]),
}
WEIGHTS = 32 * 635
OPENINGS, GUESSES = 8, 24


def opening(kind, rng, instinct):
    """A sampler for a random deal, and the choice of beginning with a draw."""
    draws, passes = KINDS[kind]
    rules = Rules(rng.choice(draws), rng.choice(passes), pull_back=rng.random() > 0.08)
    position = deal(rng.randrange(10**12, 10**13), rules)
    layout, root = encode(position)
    unknown = mask_of(position.stock) | root.dealt & ~root.anchored
    stock = [BIT_OF[card] for card in position.stock]
    sampler = Sampler(layout, root, stock, 0, unknown, instinct, rng.getrandbits(62))
    sampler.consolation = 0 if rules.passes is None else CONSOLATION
    choice = Node()
    choice.parent = root
    for mask in ("dealt", "anchored", "stock", "turns", "pulls"):
        setattr(choice, mask, getattr(root, mask))
    return sampler, choice


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("kind", choices=KINDS)
    parser.add_argument("--games", type=int, default=8_000_000)
    parser.add_argument("--rate", type=float, default=0.004, help="Adam's step, at its highest")
    parser.add_argument("--curiosity", type=float, default=0.003, help="the worth of entropy")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--afresh", action="store_true")
    options = parser.parse_args()
    pyximport.install(build_dir=str(Path(__file__).parents[1] / "build" / "learner"))
    from learner import Learner

    rng = Random(options.seed)
    if options.afresh:
        learner = Learner([round(rng.gauss(0, 5)) for _ in range(WEIGHTS)])
    else:
        learner = Learner(instincts.instinct_for(options.kind).weights)
    played = 0
    while played < options.games:
        learner.games = learner.wins = learner.cards_home = 0
        while learner.games < options.games / 10:
            for _ in range(OPENINGS):
                start = opening(options.kind, rng, learner.instinct)
                learner.practise(*start, GUESSES, options.curiosity)
            done = min(1, (played + learner.games) / options.games)
            learner.learn(options.rate * min(30 * done, 1 - done))
        played += learner.games
        won, home = learner.wins / learner.games, learner.cards_home / learner.games
        print(f"{played:>10,} games: {won:.1%} won, {home:.1f} cards home", flush=True)
    path = Path(instincts.__file__).with_name(f"{options.kind}.bin")
    path.write_bytes(array("b", learner.instinct.weights).tobytes())


if __name__ == "__main__":
    main()
