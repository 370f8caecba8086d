from collections import Counter
from functools import partial
from random import Random
from types import SimpleNamespace

from klondike.solver import racing
from klondike.solver.racing import Choice

race = partial(racing.race, price=3e-5)


class Coins:
    """Stands in for a sampler. Each choice is a chance of winning."""

    most_nodes = 300

    def __init__(self):
        self.playout, self.tries, self._rng = SimpleNamespace(nodes=0), Counter(), Random(0)

    def rate(self, chances, guesses):
        self.tries.update(dict.fromkeys(chances, guesses))
        self.playout.nodes += 50 * guesses * len(chances)
        return [[self._rng.random() < chance for _ in range(guesses)] for chance in chances]


def test_the_best_choice_wins_and_the_guesses_go_on_the_close_call():
    coins = Coins()
    assert race(coins, [Choice(0.1), Choice(0.55), Choice(0.6)], 2500) == [0.6, 0.55, 0.1]
    assert coins.tries[0.55] > 5 * coins.tries[0.1]


def test_a_race_keeps_near_its_effort():
    coins = Coins()
    race(coins, [Choice(0.5 + number / 1e6) for number in range(16)], 500)
    assert coins.playout.nodes < 1.5 * 150 * 500


def test_extras_and_handicaps_decide_between_choices_that_always_win():
    assert race(Coins(), [Choice(1), Choice(2, extra=0.01)], 100)[0] == 2
    assert race(Coins(), [Choice(1, handicap=0.1), Choice(2)], 100)[0] == 2
