"""A fair player's first thought about each step: a network with one hidden layer of 32 units.

All its arithmetic is in whole numbers, so it is the same on every machine, compiled or not. A
promise is 4096 times the log of the odds with which the fitting would try that step.
"""

from __future__ import annotations

from klondike.solver.kernel import steps
from klondike.solver.kernel.board import Node
from klondike.solver.kernel.features import Features


class Instinct:
    """`weights` has a row of 32 for the output, and then one for each feature."""

    def __init__(self, weights: list[int]) -> None:
        self.weights = weights

    def rate(
        self, features: Features, node: Node, unseen: int, stack: list[Node], first: int, top: int
    ) -> None:
        """Give a promise to each of a position's steps. Drawing unseen cards has a promise of 0."""
        if top - first > (0 if unseen else 1):
            features.of_position(node, unseen)
            self.sum_up(features, False)
            for slot in range(first, top):
                step = stack[slot]
                if step.promise != steps.VARIANT:
                    features.of_step(node, step)
                    step.promise = self.sum_up(features, True)

    def sum_up(self, features: Features, of_step: bool) -> int:
        """The network's output. A step's units start from those of its position."""
        units = [0] * 32
        if of_step:
            for unit in range(32):
                units[unit] = features.units[unit]
        # Given a counted loop here, GCC merges its rounds and then cannot use vector instructions.
        number = 0
        features.active[features.count] = -1
        while features.active[number] >= 0:
            row = features.active[number] + 1
            row *= 32
            number += 1
            for unit in range(32):
                units[unit] += self.weights[row + unit]
        promise = 0
        for unit in range(32):
            features.units[32 * of_step + unit] = units[unit]
            promise += max(units[unit], 0) * self.weights[unit]
        return promise
