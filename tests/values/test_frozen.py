"""Values are shared between games, so none of them may let a caller change it."""

import copy
import dataclasses
import json
import pickle
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest

from klondike import Card, Column, Game, Move, legal_moves, solve, step, view_of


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


@pytest.mark.parametrize("value", values(), ids=lambda value: type(value).__name__)
def test_a_copy_is_an_equal_value_of_the_same_type(value):
    for twin in (copy.copy(value), copy.deepcopy(value), pickle.loads(pickle.dumps(value))):
        assert (twin, type(twin), hash(twin)) == (value, type(value), hash(value))


def test_states_differ_if_any_field_does():
    state = Game(42).state
    for field in dataclasses.fields(state):
        assert dataclasses.replace(state, **{field.name: "other"}) != state
    assert state != state.position


def test_a_value_shows_its_fields_in_any_thread():
    with ThreadPoolExecutor(1) as pool:
        shown = pool.submit(repr, Game(1).state.columns[1]).result()
    assert shown == "Column(down=('7H',), up=('TS',))"


def test_columns_can_be_matched_and_seen_columns_are_pairs():
    state = Game(1).state
    match state.columns[1], view_of(state).columns[1]:
        case Column(down, up), (count, seen):
            assert (len(down), up) == (count, seen) == view_of(state).columns[1]
        case _:
            pytest.fail("the columns did not match")


def test_a_card_or_a_move_is_a_string_to_other_libraries_and_no_dataclass():
    assert json.dumps([Card("AC"), Move("w3")]) == '["AC", "w3"]'
    assert not dataclasses.is_dataclass(Card("AC"))
    assert not dataclasses.is_dataclass(Move("w3"))


def test_a_value_is_freed_with_its_last_reference():
    state = step(Game(1).state, "6f")
    references = [weakref.ref(value) for value in (state, state.columns[5], view_of(state))]
    del state
    assert [reference() for reference in references] == [None] * 3
