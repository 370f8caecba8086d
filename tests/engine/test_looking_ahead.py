from pathlib import Path
from random import Random

import pytest

import klondike
from klondike import Game, KlondikeError, MoveError, legal_moves, step, view_of
from klondike.policies.policy import generator_for
from tests.exhaustive import SOME_RULES


@pytest.mark.parametrize("rules", SOME_RULES, ids=str)
def test_steps_give_the_states_that_a_game_goes_through(rules):
    rng, game = Random(1), Game(50_000, rules=rules)
    state = game.state
    while state.moves < 150 and (moves := legal_moves(state)):
        move = rng.choice(moves)
        game.play(move)
        state = step(state, move.upper())
        assert state == game.state
    assert state.moves > 20


def test_a_step_leaves_its_state_alone_even_when_refused():
    state = Game(1).state
    assert step(state, "6f").score == 15
    for move in ("1f", "zz", None):
        with pytest.raises(MoveError):
            step(state, move)
    assert state == Game(1).state


@pytest.mark.parametrize("name", ["random", "greedy", "expert:5"])
def test_a_policy_by_name_plays_as_it_does_in_a_simulation(name):
    (row,) = klondike.simulate([50_001], name, jobs=1)
    player, state = klondike.policy(name), Game(50_001).state
    rng = generator_for(view_of(state))
    for move in row.played.split():
        assert player(view_of(state), rng) == move
        state = step(state, move)
    assert state.moves > 20


def test_a_policy_with_memory_is_new_each_time():
    assert klondike.policy("expert") is not klondike.policy("expert")


@pytest.mark.parametrize("name", ["solver", "examples/simple.py:play", "expert:0", "", None, []])
def test_only_a_built_in_fair_policy_has_a_name(name):
    with pytest.raises(KlondikeError, match=r"no fair policy|effort"):
        klondike.policy(name)


@pytest.mark.parametrize(("draw", "seed"), [(1, 60_211), (3, 60_045)])
def test_the_rollout_example_wins_a_game_that_greedy_loses(draw, seed):
    example = f"{Path(__file__).parents[2] / 'examples' / 'rollout.py'}:play"
    rows = klondike.simulate([seed], [example, "greedy"], draw=draw, jobs=1)
    assert [row.outcome for row in rows] == ["won", "lost"]
