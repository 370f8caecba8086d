"""The action of a move."""

from random import Random

import pytest

from klondike import Game, KlondikeError, MoveError, deal, view_of

pytest.importorskip("gymnasium")

from klondike.gym import ACTIONS, KlondikeEnv, action_of


@pytest.mark.parametrize("rules", [{}, {"draw": 3, "scoring": "vegas", "pull_back": False}])
def test_actions_agree_with_the_mask_and_play_their_moves(rules):
    env, game, rng = KlondikeEnv(**rules), Game(42, **rules), Random(1)
    _, info = env.reset(seed=42)
    for _ in range(25):
        view = view_of(game.state)
        for action, move in enumerate(ACTIONS):
            if info["action_mask"][action]:
                assert action_of(view, move) == action_of(game.state, move.upper()) == action
            else:
                with pytest.raises(MoveError):
                    action_of(view, move)
        move = rng.choice(view.legal)
        *_, info = env.step(action_of(view, move))
        game.play(move)
        assert env.game.state == game.state


def test_a_collect_and_a_pull_back_with_no_suit_have_actions():
    game = Game.from_position(deal("Foundations: QC KD KH QS\n1: KC\n2: KS"))
    first_card = game.copy().play("a")[1]
    assert ACTIONS[action_of(view_of(game.state), "a")] == f"{first_card.source + 1}f"
    position = deal("Foundations: QC QD KH KS\n1: KC\n2: KD")
    assert ACTIONS[action_of(view_of(Game.from_position(position).state), "b1")] == "bd1"


def test_what_is_no_move_or_no_view_is_refused():
    with pytest.raises(MoveError):
        action_of(view_of(Game(1).state), "nonsense")
    with pytest.raises(KlondikeError, match="needs a View"):
        action_of(Game(1), "d")
