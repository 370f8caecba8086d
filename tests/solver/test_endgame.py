"""The exact chance of a board with few unknown cards."""

from collections import Counter
from itertools import pairwise
from random import Random

import pytest

from klondike import Move
from klondike.solver import Budget, finish
from klondike.solver.fair.endgame import Endgame
from klondike.values.cards import DECK
from klondike.values.state import PartialPosition
from tests.solver.expectimax import RULES, compare_many
from tests.solver.support import board_of, needs_speed
from tests.support import cases, position

ODDS = cases("odds")


@needs_speed
def test_values_and_lines_agree_with_the_real_engine_under_all_rules():
    kinds = sum((compare_many(rules, Random(str(rules)), 2, 300) for rules in RULES), Counter())
    assert kinds["in doubt"] >= 2


@needs_speed
@pytest.mark.parametrize("case", ODDS, ids=lambda case: case["flags"])
def test_chances_match_an_independent_expectimax(case):
    endgame, budget = Endgame(board_of(case)), Budget()
    assert finish(endgame.chance(budget)) == pytest.approx(case["best"], abs=0.001)
    for move, chance in case.get("moves", {}).items():
        assert finish(endgame.chance(budget, [Move(move)])) == pytest.approx(chance, abs=0.001)


def test_a_search_that_runs_out_claims_nothing_and_can_go_on():
    endgame = Endgame(board_of(ODDS[6]))
    assert finish(endgame.chance(Budget(20))) is None
    assert finish(endgame.best_line(Budget(20))) is None
    assert finish(endgame.chance(Budget())) == 0.9


@needs_speed
def test_a_long_search_goes_in_slices():
    budget, nodes = Budget(), [0]
    nodes += [budget.nodes for _ in Endgame(board_of(ODDS[19])).chance(budget)]
    assert len(nodes) > 3
    assert max(later - earlier for earlier, later in pairwise(nodes)) < 4000


@pytest.mark.parametrize(("cover", "winnable"), [("KS", True), ("QS", False)])
def test_whether_any_filling_wins_is_proved_with_many_unknown_cards(cover, winnable):
    other = {"KS": "QS", "QS": "KS"}[cover]
    down = "AS 2S 3S 4S 5S 6S"
    start = position(f"{down} | {cover}", "TS", "JS", other, stock="7S 8S 9S", pull_back=False)
    board = PartialPosition.of(start, DECK[39:48])
    assert finish(Endgame(board).can_be_won(Budget())) is winnable
