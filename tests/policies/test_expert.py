from random import Random

import pytest

from klondike import Game, simulate
from klondike.engine.view import view_of
from klondike.policies.expert import Expert
from klondike.simulation.players import players_for
from klondike.solver import COMPILED
from tests.support import position


@pytest.mark.skipif(not COMPILED, reason="too slow for the interpreted solver")
@pytest.mark.parametrize("draw", [1, 3])
def test_the_expert_beats_greedy_and_ends_its_games_itself(draw):
    rows = list(simulate(range(100001, 100101), ["expert:2", "greedy"], draw=draw, jobs=1))
    expert, greedy = ([row.reason for row in rows[first::2]] for first in (0, 1))
    assert set(expert) <= {"won", "resigned", "stuck"}
    assert expert.count("won") >= greedy.count("won") + 8


def test_it_plays_the_aces_and_then_looks_through_the_stock():
    game, expert = Game(1, draw=3), Expert(1)
    while game.state.stock:
        game.play(expert(view_of(game.state), Random(0)))
    assert sorted(game.moves[:2]) == ["6f", "7f"]
    assert game.moves[2:] == ("d",) * 8


def test_it_plans_again_when_another_move_was_made():
    game, expert, rng = Game(100003), Expert(1), Random(0)
    for _ in range(60):
        move = expert(view_of(game.state), rng)
        assert move in game.legal_moves()
        game.play(move if game.state.moves % 3 else game.legal_moves()[0])


def test_it_resigns_when_no_card_can_be_turned_up():
    game = Game.from_position(position("TS KS KH KD QH QD | JS", "QS"))
    assert Expert(1)(view_of(game.state), Random(0)) is None


@pytest.mark.parametrize("name", ["greedy", "expert:8"])
@pytest.mark.parametrize("draw", [1, 3])
def test_no_limited_pass_is_spent_just_to_look(name, draw):
    for row in simulate(range(100001, 100005), name, draw=draw, passes=2, jobs=1):
        first_pass = row.played.split("d")[: 24 // draw + 1]
        assert "w" in "".join(first_pass)


@pytest.mark.parametrize("name", ["greedy", "expert:8"])
def test_under_vegas_a_lost_game_is_played_on_for_cards_home(name):
    # The jack can never leave the ten that has to go home before it.
    lost = position(
        "TS QS KS KH QH | JS", "KD", stock="KC", scoring="vegas", passes=1, pull_back=False
    )
    game, policy = Game.from_position(lost), players_for([name])[0].start()
    while (view := view_of(game.state)).legal and (move := policy(view, Random(0))):
        game.play(move)
    assert game.state.foundations == (13, 13, 11, 9)
