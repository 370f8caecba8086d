"""Choosing how to turn up the next card, without knowing the face-down ones."""

from __future__ import annotations

from math import ceil, log2
from typing import Final

from klondike.solver.encoding import encode
from klondike.solver.follower import Follower
from klondike.solver.kernel.board import Node
from klondike.solver.kernel.choices import ways_to_turn_up
from klondike.solver.kernel.plan import Plan
from klondike.solver.kernel.sampling import Sampler
from klondike.values.moves import Move
from klondike.values.state import Position

# Long ways round are seldom best, and among too many choices one of them wins by luck.
_MOST_CHOICES: Final = 16
_PATIENCE: Final = 500
# Ctrl-C is noticed between batches.
_BATCH: Final = 200


def best_turn_up(position: Position, effort: int, seed: int) -> tuple[Move, ...]:
    """The moves up to the next card turned up, or none if no card can be.

    The face-down cards may be in any order, as they are shuffled. `effort` is about how many games
    are played out in all.
    """
    layout, root = encode(position)
    choices = ways_to_turn_up(layout, root, _MOST_CHOICES, _PATIENCE)
    if not choices:
        return ()
    best = _best_of(choices, Sampler(*encode(position), seed), effort)
    follower = Follower(position, Plan(layout, best))
    follower.follow()
    return tuple(follower.moves)


def _best_of(choices: list[Node], sampler: Sampler, effort: int) -> Node:
    """Drops the worse half, round by round, so that most of the effort goes on close calls."""
    rounds = ceil(log2(len(choices)))
    worth = dict.fromkeys(choices, 0.0)
    while len(choices) > 1:
        guesses = ceil(effort / rounds / len(choices))
        for done in range(0, guesses, _BATCH):
            totals = sampler.rate(choices, min(_BATCH, guesses - done))
            for choice, total in zip(choices, totals, strict=True):
                worth[choice] += total
        choices = sorted(choices, key=worth.__getitem__, reverse=True)[: ceil(len(choices) / 2)]
    return choices[0]
