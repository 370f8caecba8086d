"""What a policy is, and the simplest one."""

from __future__ import annotations

from collections.abc import Callable
from random import Random
from typing import TypeAlias

from klondike.engine.view import View
from klondike.values.moves import Move

#: A policy returns a move or its text, or None to resign.
Policy: TypeAlias = Callable[[View, Random], str | None]
#: A policy with memory is a class, and each game gets a new instance.
PolicyOrClass: TypeAlias = Policy | type[Policy]


def play_at_random(view: View, rng: Random) -> Move:
    """Return any legal move, each with the same chance."""
    return rng.choice(view.legal)


def generator_for(opening: View) -> Random:
    """Return a game's random number generator.

    It is seeded from the face-up cards, so it is the same on every run and gives away no secret.
    """
    return Random(" ".join([card for column in opening.columns for card in column.up]))
