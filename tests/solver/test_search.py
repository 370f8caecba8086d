"""The budgets, arguments and results of `solve`."""

import subprocess
import sys
from statistics import median

import pytest
from attrs import evolve

from klondike import Game, KlondikeError, solve
from klondike.solver import Budget, Search, finish
from tests.support import cases, played, position

#: This deal is lost at either draw, and that is slow to prove.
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
    assert solve(deal).verdict == "winnable"
    assert solve(deal, draw=3).verdict == "unwinnable"


@pytest.mark.parametrize("best", [None, "moves", "score", "home"])
@pytest.mark.parametrize("rules", [{}, {"scoring": "vegas", "passes": 5}], ids=str)
def test_a_state_goes_on_from_its_score_and_its_turns_are_no_part_of_the_length(best, rules):
    game = Game(42, **rules)
    for move in ["5f", *"d" * 50]:
        game.play(move)
    start = game.state
    solution = solve(start, best=best, max_nodes=3000)
    for move in solution.moves:
        game.play(move)
    end = game.state
    assert (start.recycles, end.won, solution.score) == (2, True, end.score)
    assert solution.length == len(solution.moves) - (end.recycles - start.recycles)


def test_a_bare_position_or_another_scoring_starts_as_a_new_game():
    game = Game(42)
    game.play("5f")
    own = solve(game.state).score
    assert solve(game.state, passes=1000).score == own
    assert solve(game.state.position).score == own - game.state.score
    assert solve(game.state, scoring="vegas", passes=1000).score == -52 + 5 * 51


def test_solutions_differ_if_any_field_does():
    solution = solve(42)
    for change in ({"length": 0}, {"score": 0}, {"cards_home": 0}, {"optimal": True}):
        assert evolve(solution, **change) != solution


def test_the_front_loads_fair_play_only_when_it_is_used():
    script = """if True:
        import sys
        from klondike import solver
        assert "klondike.solver.fair" not in sys.modules
        assert all(hasattr(solver, name) for name in solver.__all__)
        assert "klondike.solver.fair" in sys.modules
    """
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_an_impossible_position_is_refused():
    with pytest.raises(KlondikeError, match="KS cannot lie on KH"):
        solve(position("KH KS"))


def test_solutions_are_short_enough_to_follow():
    solutions = [solve(seed, max_nodes=2000) for seed in range(100001, 100041)]
    assert median(len(solution.moves) for solution in solutions if solution.moves) <= 150
