"""Trains the policy network for one kind of game, by playing random deals.

    python scripts/train_network.py several --games 8000000

It goes on from the weights in klondike/solver/fair/weights/, unless --afresh is given, and writes
them back. It needs the compiled kernel, Cython and a C compiler.
"""

import argparse
from array import array
from pathlib import Path
from random import Random

import pyximport

from klondike import Rules
from klondike.solver.board.encoding import BIT_OF, encode, mask_of
from klondike.solver.board.position import Node
from klondike.solver.fair import weights
from klondike.solver.fair.decision import CARD_REWARD
from klondike.solver.fair.rollout import Determinizer
from klondike.values.seeds import deal

#: Each kind is trained on these draws and passes. A value is repeated to be chosen more often.
SEVERAL = [3] * 12 + [2, 2, 4, 5]
KINDS = {
    "single": ([1], [None]),
    "several": (SEVERAL, [None]),
    "single-limited": ([1], [1, 1, 1, 2, 3]),
    "several-limited": (SEVERAL, [3] * 16 + [1, 2, 2, 5]),
}
SHARE_WITHOUT_PULL_BACK = 0.08
#: Training uses seeds from this range, far from those of the manual's figures.
SEEDS = (10**12, 10**13)
#: The network has 32 hidden units, each with 635 weights, as in reinforce.pyx.
WEIGHTS = 32 * 635
#: New weights are random, with this standard deviation.
INITIAL_SPREAD = 5
#: Each update of the weights follows so many openings, each with so many guesses at its cards.
OPENINGS, SAMPLES = 8, 24
#: The learning rate rises for about one part in this many of the training, and then falls to 0.
WARM_UP_PARTS = 30
REPORTS = 10


def opening(kind, rng, network):
    """Return a determinizer for a random deal, and the candidate that begins with a draw."""
    draws, passes = KINDS[kind]
    rules = Rules(
        rng.choice(draws), rng.choice(passes), pull_back=rng.random() > SHARE_WITHOUT_PULL_BACK
    )
    position = deal(rng.randrange(*SEEDS), rules)
    layout, root = encode(position)
    face_down = root.dealt & ~root.anchored
    unknown = mask_of(position.stock) | face_down
    stock = [BIT_OF[card] for card in position.stock]
    determinizer = Determinizer(layout, root, stock, 0, unknown, network, rng.getrandbits(62))
    determinizer.card_reward = 0 if rules.passes is None else CARD_REWARD
    candidate = Node()
    candidate.parent = root
    for mask in ("dealt", "anchored", "stock", "turns", "pulls"):
        setattr(candidate, mask, getattr(root, mask))
    return determinizer, candidate


def parse_options():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("kind", choices=KINDS)
    parser.add_argument("--games", type=int, default=8_000_000)
    parser.add_argument("--rate", type=float, default=0.004, help="Adam's peak learning rate")
    parser.add_argument(
        "--entropy", type=float, default=0.003, help="the weight of the entropy bonus"
    )
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--afresh", action="store_true")
    return parser.parse_args()


def train(trainer, options, rng):
    """Play the games and update the weights, and print the results at regular intervals."""
    played = 0
    while played < options.games:
        trainer.games = trainer.wins = trainer.cards_home = 0
        while trainer.games < options.games / REPORTS:
            for _ in range(OPENINGS):
                determinizer, candidate = opening(options.kind, rng, trainer.network)
                trainer.play_batch(determinizer, candidate, SAMPLES, options.entropy)
            share_done = min(1, (played + trainer.games) / options.games)
            trainer.update(options.rate * min(WARM_UP_PARTS * share_done, 1 - share_done))
        played += trainer.games
        won, home = trainer.wins / trainer.games, trainer.cards_home / trainer.games
        print(f"{played:>10,} games: {won:.1%} won, {home:.1f} cards home", flush=True)


def main():
    options = parse_options()
    pyximport.install(build_dir=str(Path(__file__).parents[1] / "build" / "reinforce"))
    from reinforce import Trainer

    rng = Random(options.seed)
    if options.afresh:
        trainer = Trainer([round(rng.gauss(0, INITIAL_SPREAD)) for _ in range(WEIGHTS)])
    else:
        trainer = Trainer(weights.network_for(options.kind).weights)
    train(trainer, options, rng)
    path = Path(weights.__file__).with_name(f"{options.kind}.bin")
    path.write_bytes(array("b", trainer.network.weights).tobytes())


if __name__ == "__main__":
    main()
