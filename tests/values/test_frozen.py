"""Values are shared between games, so none of them may let a caller change it."""

import pytest

from klondike import Card, Game, Move, legal_moves, solve, view_of


def values():
    game = Game(42)
    for move in ["a", "72", *["d"] * 25]:
        game.play(move)
    state, view = game.state, view_of(game.state)
    events = {type(event): event for event in game.events}.values()
    parts = state.position, state.columns[0], state.rules, state.rules.points, view.columns[0]
    return [Card("AC"), Move("bh3"), state, view, solve(42), *parts, *events]


@pytest.mark.parametrize("value", values(), ids=lambda value: type(value).__name__)
def test_no_attribute_can_be_set_or_deleted(value):
    for name in [*dir(value), "something_new"]:
        if not name.startswith("_"):
            with pytest.raises(AttributeError):
                setattr(value, name, None)
            with pytest.raises(AttributeError):
                delattr(value, name)


def test_the_list_of_legal_moves_is_the_callers_own():
    state = Game(42).state
    legal_moves(state).clear()
    assert "d" in legal_moves(state)
