from random import Random

import pytest

from klondike import Game, simulate
from klondike.engine.view import view_of
from klondike.policies.expert import Expert
from klondike.solver import COMPILED
from tests.support import position


@pytest.mark.skipif(not COMPILED, reason="too slow for the interpreted solver")
@pytest.mark.parametrize("draw", [1, 3])
def test_the_expert_beats_greedy_and_ends_its_games_itself(draw):
    rows = list(simulate(range(100001, 100081), ["expert:30", "greedy"], draw=draw, jobs=1))
    expert, greedy = ([row.reason for row in rows[first::2]] for first in (0, 1))
    assert set(expert) <= {"won", "resigned", "stuck"}
    assert expert.count("won") >= greedy.count("won") + 8


def test_it_plays_the_aces_and_then_looks_through_the_stock():
    game, expert = Game(1, draw=3), Expert(1)
    while game.state.stock:
        game.play(expert(view_of(game.state), Random(0)))
    assert game.moves == ("6f", "7f", *"d" * 8)


def test_it_plans_again_when_another_move_was_made():
    game, expert, rng = Game(100003), Expert(1), Random(0)
    for _ in range(60):
        move = expert(view_of(game.state), rng)
        assert move in game.legal_moves()
        game.play(move if game.state.moves % 3 else game.legal_moves()[0])


def test_it_resigns_when_no_card_can_be_turned_up():
    game = Game.from_position(position("TS KS KH KD QH QD | JS", "QS"))
    assert Expert(1)(view_of(game.state), Random(0)) is None
