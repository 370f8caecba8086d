"""Random play on one core: `legal_moves` and `step` against OpenSpiel, and the environment.

python benchmarks/lookahead.py
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from random import Random
from statistics import median
from time import process_time

import gymnasium
import pyspiel

from klondike import Game, legal_moves, step

ROUNDS = 40
GAMES = 50
#: OpenSpiel's solitaire draws three, and stops a game after this many moves.
DRAW, DEPTH = 3, 150


def ours(rng: Random) -> int:
    moves = 0
    for _ in range(GAMES):
        state = Game(rng.getrandbits(60), draw=DRAW).state
        for _ in range(DEPTH):
            if not (legal := legal_moves(state)):
                break
            state = step(state, rng.choice(legal))
        moves += state.moves
    return moves


def open_spiel(rng: Random) -> int:
    """It deals each card as it turns up, by a chance action, which is no move."""
    game, moves = pyspiel.load_game("solitaire", {"depth_limit": DEPTH}), 0
    for _ in range(GAMES):
        state = game.new_initial_state()
        while legal := state.legal_actions():
            moves += not state.is_chance_node()
            state.apply_action(rng.choice(legal))
    return moves


def environment(env: gymnasium.Env[object, int], rng: Random) -> int:
    steps = 0
    for _ in range(GAMES // 5):
        _, info = env.reset(seed=rng.getrandbits(60))
        over = cut = False
        while not (over or cut):
            action = rng.choice(info["action_mask"].nonzero()[0].tolist())
            _, _, over, cut, info = env.step(action)
            steps += 1
    return steps


def rate(play: Callable[[Random], int], seed: int) -> float:
    started = process_time()
    return play(Random(seed)) / (process_time() - started)


def main() -> None:
    plays = ours, open_spiel, partial(environment, gymnasium.make("klondike.gym:Klondike-v0"))
    # Taken in turn, and in short rounds, since a machine's speed drifts.
    rounds = [[rate(play, seed) for play in plays] for seed in range(ROUNDS)]
    engine, peer, env = map(median, zip(*rounds, strict=True))
    print(f"the median of {ROUNDS} rounds, in processor time, with dealing")
    print(f"  legal_moves and step {engine:9,.0f} moves a second")
    print(f"  OpenSpiel            {peer:9,.0f} moves a second")
    print(f"  ours against it      {median(each[0] / each[1] for each in rounds):9.2f} times")
    print(f"  Gymnasium            {env:9,.0f} steps a second")


if __name__ == "__main__":
    main()
