"""Checks each kind of best line against plain search on the real engine.

The tests run this on a few positions. To run it on more:

    python -m tests.solver.optimal [POSITIONS_FOR_EACH_SET_OF_RULES]
"""

import sys
from collections import Counter
from contextlib import suppress
from random import Random

from klondike import solve
from tests.exhaustive import SOME_RULES, TooManyStatesError, cheapest, small_position, tiny_position
from tests.solver.support import after

#: Easy positions test little, so only one in this many is checked.
EASY_SHARE = 10


def extra_length(before, state):
    """Return a move's length, less the one move that every win spends on each card."""
    turned = state.recycles - before.recycles
    return 1 - turned - (state.cards_home - before.cards_home)


def points_lost(before, state):
    """Return a move's penalty, which is 20 for a turn of the waste and 5 net for a pull-back."""
    if state.recycles > before.recycles:
        return 20
    return 5 if state.cards_home < before.cards_home else 0


def perfect_score(position):
    """Return the score of a win with no penalty."""
    face_down = sum(len(column.down) for column in position.columns)
    in_stock = len(position.stock + position.waste)
    return 10 * (52 - position.cards_home) + 5 * in_stock + 5 * face_down


def is_easy(position):
    """Return whether a position can be won with no turn of the waste and no pull-back."""
    return solve(position, passes=position.recycles + 1, pull_back=False).verdict == "winnable"


def compare_best(seed, rules, most_states=3000):
    """Check the best lines of one random position, and return a count of each kind of check."""
    rng, counts = Random(seed), Counter()
    make_position = small_position if seed % 4 == 3 else tiny_position
    position = make_position(rng, rules)
    if seed % EASY_SHARE != 0 and is_easy(position):
        return counts
    with suppress(TooManyStatesError):
        extra, most_home = cheapest(position, extra_length, most_states)
        best = solve(position, best="home" if extra is None else "moves")
        assert best.optimal, position
        assert after(position, best.moves).cards_home == best.cards_home == most_home, position
        if extra is None:
            counts["most home"] += 1
            return counts
        assert best.length == extra + 52 - position.cards_home, position
        counts["fewest moves"] += 1
        counts["of which bring a card back"] += any(move.source == "home" for move in best.moves)
        penalty, _ = cheapest(position, points_lost, most_states)
        best = solve(position, best="score")
        assert (best.score, best.optimal) == (perfect_score(position) - penalty, True), position
        counts["best score"] += 1
        counts["of which lose points"] += penalty > 0
    return counts


if __name__ == "__main__":
    seeds = range(int(sys.argv[1] if sys.argv[1:] else 1000))
    totals = sum((compare_best(seed, rules) for rules in SOME_RULES for seed in seeds), Counter())
    sys.stdout.writelines(f"{count:9,}  {name}\n" for name, count in totals.items())
