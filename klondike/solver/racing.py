"""Finding the best of some choices from noisy trials, with most of the trials on close calls."""

from __future__ import annotations

from collections.abc import Sequence
from math import ceil, sqrt
from operator import mul, sub
from statistics import NormalDist
from typing import Final, NamedTuple

from klondike.solver.kernel.board import Node
from klondike.solver.kernel.sampling import Sampler

#: No decision takes many more nodes than this for each unit of effort.
_MOST_NODES: Final = 150
#: Two choices that have always come out alike may yet differ, as if in half of one guess.
_UNSEEN_SQUARES: Final = 0.5
_FIRST_GUESSES: Final = 12
_GROWTH: Final = 0.5
# Ctrl-C is noticed between batches.
_BATCH: Final = 200
_NORMAL: Final = NormalDist()


class Choice(NamedTuple):
    end: Node
    #: Added to its worth in every guess.
    extra: float = 0
    #: Taken once from its total, so that it counts for less as the guesses grow.
    handicap: float = 0


def race(sampler: Sampler, choices: Sequence[Choice], effort: int, price: float) -> list[Node]:
    """The choices' ends, best first.

    A choice drops out once what could be gained by trying it further is less than that would cost.
    At an effort of 1, a node searched costs `price` of a win.
    """
    running = list(range(len(choices)))
    worths: list[list[float]] = [[] for _ in choices]
    dropped: list[int] = []
    began = sampler.playout.nodes
    nodes = effort * _MOST_NODES
    guesses = trials = 0
    more = max(1, min(_FIRST_GUESSES, nodes // sampler.most_nodes // len(choices)))
    while len(running) > 1:
        for number, results in zip(
            running, sampler.rate([choices[n].end for n in running], more), strict=True
        ):
            worths[number] += results
        guesses += more
        trials += more * len(running)
        spent = sampler.playout.nodes - began
        means = {
            n: (sum(worths[n]) - choices[n].handicap) / guesses + choices[n].extra for n in running
        }
        leader, *others = sorted(running, key=means.__getitem__, reverse=True)
        # The price rises as the nodes run out, so that the last of them go on the closest call.
        left = 1 - spent / nodes
        cost = price / effort * guesses * spent / trials / max(left, 1e-9)
        running = [leader]
        for number in others:
            gap = means[leader] - means[number]
            if _likely_gain(gap, worths[leader], worths[number]) > cost:
                running.append(number)
        more = min(_BATCH, ceil(guesses * _GROWTH))
        dropped = [number for number in others if number not in running] + dropped
    return [choices[number].end for number in running + dropped]


def _likely_gain(gap: float, leader: list[float], other: list[float]) -> float:
    """What knowing the truth would be worth, when one choice leads another by `gap`."""
    differences = list(map(sub, leader, other))
    squares = sum(map(mul, differences, differences)) - sum(differences) ** 2 / len(differences)
    error = sqrt(squares + _UNSEEN_SQUARES) / len(differences)
    return error * _NORMAL.pdf(gap / error) - gap * _NORMAL.cdf(-gap / error)
