"""Racing, tried on coins whose true chances are known."""

from collections import Counter
from functools import partial
from random import Random
from types import SimpleNamespace

from klondike.solver.fair import racing
from klondike.solver.fair.racing import Arm

race = partial(racing.race, node_price=3e-5)


class Coins:
    """Stands in for a determinizer. Each candidate is a chance of winning."""

    most_nodes = 300

    def __init__(self):
        self.rollout, self.tries, self._rng = SimpleNamespace(nodes=0), Counter(), Random(0)

    def rewards(self, chances, samples):
        self.tries.update(dict.fromkeys(chances, samples))
        self.rollout.nodes += 50 * samples * len(chances)
        return [[self._rng.random() < chance for _ in range(samples)] for chance in chances]


def test_the_best_arm_wins_and_the_samples_go_on_the_close_call():
    coins = Coins()
    assert race(coins, [Arm(0.1), Arm(0.55), Arm(0.6)], 2500) == [0.6, 0.55, 0.1]
    assert coins.tries[0.55] > 5 * coins.tries[0.1]


def test_a_race_keeps_near_its_effort():
    coins = Coins()
    race(coins, [Arm(0.5 + number / 1e6) for number in range(16)], 500)
    assert coins.rollout.nodes < 1.5 * 150 * 500


def test_bonuses_and_handicaps_decide_between_arms_that_always_win():
    assert race(Coins(), [Arm(1), Arm(2, bonus=0.01)], 100)[0] == 2
    assert race(Coins(), [Arm(1, handicap=0.1), Arm(2)], 100)[0] == 2
