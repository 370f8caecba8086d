from statistics import median

import pytest

from klondike import Game, KlondikeError, solve
from klondike.solver.search import Search
from klondike.solver.work import Budget, finish
from tests.support import cases, played, position

#: Lost at either draw, and slow to prove so.
HARD_SEED = 100119


def test_a_search_out_of_nodes_says_unknown():
    solution = solve(HARD_SEED, max_nodes=1000)
    assert (solution.verdict, solution.moves) == ("unknown", ())
    assert 1000 <= solution.nodes < 1100


def test_a_search_out_of_time_says_unknown():
    assert solve(HARD_SEED, draw=3, timeout=1e-6).verdict == "unknown"


@pytest.mark.parametrize("seed", range(100001, 100009))
def test_a_search_in_small_slices_comes_to_the_same_verdict(seed):
    search = Search(Game(seed, draw=3).state)
    while (solution := finish(search.decide(Budget(7)))).verdict == "unknown":
        pass
    assert solution.verdict == solve(seed, draw=3).verdict


def test_a_won_game_is_winnable_in_no_moves():
    solution = solve(played(cases("wins")[0]).state)
    assert (solution.verdict, solution.moves) == ("winnable", ())


def test_the_draw_can_be_overridden():
    deal = Game(100001).state
    assert [solve(deal, draw=draw).verdict for draw in (None, 3)] == ["winnable", "unwinnable"]


def test_an_impossible_position_is_refused():
    with pytest.raises(KlondikeError, match="KS cannot lie on KH"):
        solve(position("KH KS"))


def test_solutions_are_short_enough_to_follow():
    solutions = [solve(seed, max_nodes=2000) for seed in range(100001, 100041)]
    assert median(len(solution.moves) for solution in solutions if solution.moves) <= 150
