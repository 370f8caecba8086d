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
    """Play random games with `legal_moves` and `step`, and return how many moves they had."""
    moves = 0
    for _ in range(GAMES):
        state = Game(rng.getrandbits(60), draw=DRAW).state
        for _ in range(DEPTH):
            legal = legal_moves(state)
            if not legal:
                break
            state = step(state, rng.choice(legal))
        moves += state.moves
    return moves


def open_spiel(rng: Random) -> int:
    """Play random games in OpenSpiel, and return how many moves they had.

    It deals each card as it turns up, by a chance action, which does not count as a move.
    """
    game, moves = pyspiel.load_game("solitaire", {"depth_limit": DEPTH}), 0
    for _ in range(GAMES):
        state = game.new_initial_state()
        while legal := state.legal_actions():
            if not state.is_chance_node():
                moves += 1
            state.apply_action(rng.choice(legal))
    return moves


def environment(env: gymnasium.Env[object, int], rng: Random) -> int:
    """Play random episodes, and return how many steps they had. They are long, so they are few."""
    steps = 0
    for _ in range(GAMES // 5):
        _, info = env.reset(seed=rng.getrandbits(60))
        terminated = truncated = False
        while not (terminated or truncated):
            action = rng.choice(info["action_mask"].nonzero()[0].tolist())
            _, _, terminated, truncated, info = env.step(action)
            steps += 1
    return steps


def rate(play: Callable[[Random], int], seed: int) -> float:
    """Return the moves that `play` makes in a second of processor time."""
    started = process_time()
    return play(Random(seed)) / (process_time() - started)


def main() -> None:
    plays = ours, open_spiel, partial(environment, gymnasium.make("klondike.gym:Klondike-v0"))
    # They take turns, in short rounds, since a machine's speed drifts.
    rounds = [[rate(play, seed) for play in plays] for seed in range(ROUNDS)]
    engine, peer, env = map(median, zip(*rounds, strict=True))
    ratio = median(our_rate / peer_rate for our_rate, peer_rate, _ in rounds)
    print(f"the median of {ROUNDS} rounds, in processor time, with dealing")
    print(f"  legal_moves and step {engine:9,.0f} moves a second")
    print(f"  OpenSpiel            {peer:9,.0f} moves a second")
    print(f"  ours against it      {ratio:9.2f} times")
    print(f"  Gymnasium            {env:9,.0f} steps a second")


if __name__ == "__main__":
    main()
