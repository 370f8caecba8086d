"""Safe moves home, and the best column for a pile."""

import random

import pytest

from klondike import Game, solve
from klondike.advice.shortcuts import best_column, safe_move_home
from tests.support import position


@pytest.mark.parametrize(("draw", "move"), [(1, "wf"), (2, None), (3, None)])
def test_the_waste_is_taken_from_only_at_draw_one(draw, move):
    assert safe_move_home(position(waste="KS QS", draw=draw)) == move


def test_a_card_stays_while_another_could_lie_on_it():
    assert safe_move_home(position("KS", stock="QH KH")) is None
    assert safe_move_home(position("KS", stock="KH")) == "1f"


@pytest.mark.parametrize(("pull_back", "move"), [(True, None), (False, "1f")])
def test_a_card_stays_while_one_could_come_back_onto_it_to_some_purpose(pull_back, move):
    assert safe_move_home(position("KS", stock="TC JC QC KC", pull_back=pull_back)) == move


@pytest.mark.parametrize(
    "rules",
    [{}, {"draw": 3}, {"passes": 1}, {"draw": 2, "passes": 2}, {"draw": 3, "pull_back": False}],
)
def test_a_safe_move_never_turns_a_win_into_a_loss(rules):
    rng, checked = random.Random(0), 0
    for seed in range(100001, 100021):
        game = Game(seed, **rules)
        for move in solve(game.state, max_nodes=2000).moves:
            game.play(move)
            if rng.random() < 0.2 and (safe := safe_move_home(game.state)):
                after = game.copy()
                after.play(safe)
                assert solve(after.state, max_nodes=2000).verdict != "unwinnable"
                checked += 1
    assert checked


def test_the_best_column_buries_fewest_cards_and_suits_the_card_chosen():
    board = position("KD | KS", "KC", "QH JS", "QD", stock="KH QS QC JC")
    assert best_column(board, "3") == "32"
    assert best_column(board, "3", "JS") == "34"
    assert best_column(board, "w") is None
