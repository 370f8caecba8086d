"""Racing, which finds the best candidate from noisy rollouts and spends most on the close calls."""

from __future__ import annotations

from collections.abc import Sequence
from math import ceil, sqrt
from operator import mul, sub
from statistics import NormalDist
from typing import Final, NamedTuple

from klondike.solver.board.position import Node
from klondike.solver.fair.rollout import Determinizer

#: No decision takes many more nodes than this for each unit of effort.
_NODES_PER_EFFORT: Final = 150
#: This is added to the squared deviations, since two arms that have always tied may yet differ.
_PRIOR_SQUARED_DEVIATIONS: Final = 0.5
#: The first batch has this many samples, if the effort allows.
_FIRST_BATCH_SAMPLES: Final = 12
#: Each later batch adds this share of the samples so far.
_BATCH_SHARE_OF_SAMPLES: Final = 0.5
#: No batch is larger than this, because Ctrl-C is noticed only between batches.
_MAX_BATCH_SAMPLES: Final = 200
#: The share of the nodes that is left never counts as less than this, since it is a divisor.
_LEAST_SHARE_OF_NODES_LEFT: Final = 1e-9
_STANDARD_NORMAL: Final = NormalDist()


class Arm(NamedTuple):
    """A candidate in a race, with any adjustments to its rewards."""

    candidate: Node
    #: This is added to its reward in every sample.
    bonus: float = 0
    #: This is taken once from its total, and so counts for less as the samples grow.
    handicap: float = 0


class _Runner:
    """An arm, and the rewards that it has had so far."""

    def __init__(self, arm: Arm) -> None:
        self.arm = arm
        self.rewards: list[float] = []
        #: The mean reward, after the arm's bonus and handicap.
        self.mean = 0.0

    def add(self, rewards: list[float]) -> None:
        self.rewards += rewards
        self.mean = (sum(self.rewards) - self.arm.handicap) / len(self.rewards) + self.arm.bonus


def race(
    determinizer: Determinizer, arms: Sequence[Arm], effort: int, node_price: float
) -> list[Node]:
    """Return the arms' candidates, best first.

    An arm drops out once more rollouts of it would cost more than they are expected to gain. Both
    are measured in wins: searching one node costs `node_price / effort` wins.
    """
    running = [_Runner(arm) for arm in arms]
    dropped: list[_Runner] = []
    start_nodes = determinizer.rollout.nodes
    max_nodes = effort * _NODES_PER_EFFORT
    # A sample is one determinization, and takes one rollout for each arm that is still running.
    samples = rollouts = 0
    batch = max(1, min(_FIRST_BATCH_SAMPLES, max_nodes // determinizer.most_nodes // len(arms)))
    while len(running) > 1:
        # 1. Roll out every arm that is still running, in the same determinizations.
        candidates = [runner.arm.candidate for runner in running]
        for runner, rewards in zip(running, determinizer.rewards(candidates, batch), strict=True):
            runner.add(rewards)
        samples += batch
        rollouts += batch * len(running)

        # 2. Work out the cost of doubling one arm's rollouts. The cost rises as the nodes run out,
        # so that the last nodes are spent on the closest call.
        spent = determinizer.rollout.nodes - start_nodes
        share_left = max(1 - spent / max_nodes, _LEAST_SHARE_OF_NODES_LEFT)
        cost = node_price / effort * samples * spent / rollouts / share_left

        # 3. Keep the leader, and each rival for which knowing more is worth that cost.
        leader, *rivals = sorted(running, key=lambda runner: runner.mean, reverse=True)
        kept = [rival for rival in rivals if _value_of_information(leader, rival) > cost]
        running = [leader, *kept]
        dropped = [rival for rival in rivals if rival not in kept] + dropped
        batch = min(_MAX_BATCH_SAMPLES, ceil(samples * _BATCH_SHARE_OF_SAMPLES))
    return [runner.arm.candidate for runner in running + dropped]


def _value_of_information(leader: _Runner, rival: _Runner) -> float:
    """Return the expected gain from knowing the true means of the leader and of a rival.

    The gain is the amount by which the rival is really better, or 0 if it is not. The leader's true
    lead is taken to be normally distributed around the measured `gap`.
    """
    gap = leader.mean - rival.mean
    differences = list(map(sub, leader.rewards, rival.rewards))
    count = len(differences)
    squared_deviations = sum(map(mul, differences, differences)) - sum(differences) ** 2 / count
    standard_error = sqrt(squared_deviations + _PRIOR_SQUARED_DEVIATIONS) / count
    z_score = gap / standard_error
    return standard_error * _STANDARD_NORMAL.pdf(z_score) - gap * _STANDARD_NORMAL.cdf(-z_score)
