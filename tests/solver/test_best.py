"""The shortest win, the highest score and the most cards home."""

from collections import Counter
from itertools import product

import pytest

from klondike import Game, KlondikeError, Rules, solve
from klondike.solver import BestLineSearch, Budget, Tuning, best_line, do_slice, finish
from tests.exhaustive import SOME_RULES
from tests.solver.optimal import compare_best
from tests.solver.support import SHORTEST, after, needs_speed
from tests.support import CASES, cases, read_deal

#: The seeds of random positions whose shortest win pulls a card back under some rules.
NEEDING_A_CARD_BACK = (69, 87, 271, 412)


def test_best_lines_are_those_of_plain_search_on_the_engine_under_all_the_rules():
    counts = Counter()
    for number, rules in enumerate(SOME_RULES * 25):
        counts += compare_best(number // 10 + 37 * number, rules, most_states=500)
    for seed, rules in product(NEEDING_A_CARD_BACK, SOME_RULES[:7:2]):
        counts += compare_best(seed, rules, most_states=500)
    assert min(counts["fewest moves"], counts["most home"], counts["best score"]) >= 10
    assert min(counts["of which bring a card back"], counts["of which lose points"]) >= 2


@needs_speed
def test_the_shortest_length_is_proved_and_is_that_of_another_solver():
    for deal, fewest in SHORTEST:
        solution = solve(deal, best="moves")
        end = after(deal, solution.moves)
        assert (solution.length, solution.optimal, end.won) == (fewest, True, True)
        assert (end.moves - end.recycles, end.score) == (solution.length, solution.score)


@needs_speed
def test_a_good_line_is_near_the_shortest():
    lengths = [finish(best_line(deal, None, Budget())).length for deal, _ in SHORTEST]
    assert sum(lengths) <= 1.02 * sum(fewest for _, fewest in SHORTEST)


@needs_speed
def test_a_good_line_brings_no_card_back_if_the_deal_can_be_won_without():
    def brings_back(solution):
        return any(move.source == "home" for move in solution.moves)

    seeds = [seed for seed in range(140001, 140021) if brings_back(solve(seed, draw=3))]
    assert len(seeds) >= 3
    for seed in seeds:
        good = finish(best_line(Game(seed, draw=3).state, None, Budget()))
        assert brings_back(good) == (not solve(seed, draw=3, pull_back=False).moves)


@needs_speed
@pytest.mark.parametrize(
    "case",
    [case for case in cases("variants") if case["most_home"]],
    ids=lambda case: str(Rules(**case["rules"])),
)
def test_the_most_cards_home_are_those_of_another_solver(case):
    for seed, most in list(case["most_home"].items())[:3]:
        solution = solve(int(seed), best="score", scoring="vegas", **case["rules"])
        assert (solution.verdict, solution.optimal) == ("unwinnable", True)
        assert (solution.cards_home, solution.score) == (most, 5 * most - 52)


@needs_speed
def test_the_best_score_beats_greedy_where_the_first_win_does_not():
    assert solve(100175, draw=3).score < 725 <= solve(100175, draw=3, best="score").score


@needs_speed
def test_a_card_comes_back_only_as_often_as_it_must():
    deal = read_deal(CASES / "deal-files" / "pull-back.deck.txt")
    for best in (None, "score"):
        moves = finish(best_line(deal, best, Budget())).moves
        assert sum(move.source == "home" for move in moves) == 1


@pytest.mark.parametrize("best", ["moves", "score"])
def test_a_spent_budget_gives_the_best_so_far_and_claims_no_more(best):
    solution = solve(100003, best=best, max_nodes=300)
    assert (solution.verdict, solution.optimal) == ("winnable", False)
    assert after(Game(100003).state, solution.moves).won


@needs_speed
def test_a_full_table_gives_the_best_so_far_and_claims_no_more():
    solution = finish(best_line(Game(100003).state, "moves", Budget(), Tuning(beam_bytes=1 << 20)))
    assert (solution.cards_home, solution.optimal) == (52, False)
    assert solution.nodes < 10**6


@needs_speed
def test_a_search_has_a_win_and_a_true_bound_whenever_it_is_stopped():
    deal, fewest = SHORTEST[0]
    search = BestLineSearch(deal, Budget())
    work, seen = search.find("moves"), set()
    while do_slice(work):
        if search.lower_bound is not None and len(seen) < 10:
            seen.add((search.lower_bound, search.so_far().length))
    assert len(seen) > 2
    assert all(bound <= fewest <= length for bound, length in seen)


def test_the_bound_on_the_score_counts_the_points_made_already():
    game = Game(42)
    game.play("5f")
    search = BestLineSearch(game.state, Budget())
    assert finish(search.find("score")).score == search.upper_bound == 745


def test_an_unknown_kind_of_best_is_refused():
    with pytest.raises(KlondikeError, match="best must be one of good, moves, score, home"):
        solve(1, best="fastest")
