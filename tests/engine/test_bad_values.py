"""A bad value raises an error, and never crashes the compiled modules."""

from contextlib import suppress
from dataclasses import fields, replace
from functools import partial
from random import Random

import pytest

import klondike
from klondike import (
    Card,
    Column,
    Game,
    KlondikeError,
    Move,
    State,
    fold,
    legal_moves,
    step,
    view_of,
)
from klondike.engine.stuck import is_stuck
from klondike.events import Dealt, Drew, Moved, Swept, TurnedUp

ERRORS = TypeError, AttributeError, LookupError, ValueError, ArithmeticError, KlondikeError
ACE = Card("AC")
STATE = step(Game(1).state, "d")


class OwnTuple(tuple):
    pass


def hollow(kind):
    """Return an object that has not been through its constructor."""
    return kind.__new__(kind)


BAD_PILES = [None, 7, "AC", [], [ACE], OwnTuple([ACE]), (None,), ("AC",), (ACE,) * 300]
BAD_PILES.append((hollow(Card.__base__),))
BAD_COLUMNS = [
    hollow(Column),
    *(Column(pile, (ACE,)) for pile in BAD_PILES),
    *(Column((ACE,), pile) for pile in BAD_PILES),
]
BAD_NUMBERS = [-1, 99, 2**31 - 1, -(2**63), 2**70, 1.5]
BAD_VALUES = [
    (),
    *BAD_PILES,
    *BAD_NUMBERS,
    *((number,) * count for number in BAD_NUMBERS for count in (4, 90)),
    *((column,) * 7 for column in [None, (None, None), *BAD_COLUMNS]),
    STATE.columns * 10,
    view_of(STATE).columns * 10,
]


def spoiled(value):
    """Yield copies of a state or a view, each with one field that is wrong or missing."""
    yield None
    yield hollow(type(value))
    for field in fields(value):
        for bad in BAD_VALUES:
            with suppress(*ERRORS):
                yield replace(value, **{field.name: bad})


def assert_some_are_refused(call, values):
    """Try every value. A harmless one may be answered, and the rest must raise a usual error."""
    refused = 0
    for value in values:
        try:
            call(value)
        except ERRORS:
            refused += 1
    assert refused
    assert step(STATE, "6f").score == 15


@pytest.mark.parametrize(
    "call",
    [
        legal_moves,
        view_of,
        is_stuck,
        hash,
        Game.from_position,
        partial(klondike.solve, max_nodes=50),
    ],
)
def test_a_bad_state_raises_an_error(call):
    assert_some_are_refused(call, spoiled(STATE))


@pytest.mark.parametrize("move", ["d", "6f", "wf", "w1", "a", "bh1", "b1", "12"])
def test_a_step_from_a_bad_state_raises_an_error(move):
    assert_some_are_refused(partial(step, move=move), spoiled(STATE))


def test_a_bad_move_raises_an_error():
    assert_some_are_refused(partial(step, STATE), [hollow(Move.__base__), *BAD_VALUES])


def test_a_bad_view_raises_an_error():
    greedy = klondike.policy("greedy")
    assert_some_are_refused(lambda view: greedy(view, None), spoiled(view_of(STATE)))
    assert_some_are_refused(lambda view: view.sample(Random(1)), spoiled(view_of(STATE)))


def test_observing_a_bad_view_raises_an_error():
    gym = pytest.importorskip("klondike.gym", exc_type=ImportError)
    assert_some_are_refused(gym.observe, spoiled(view_of(STATE)))


def test_a_bad_event_raises_an_error():
    events = [hollow(kind) for kind in (Drew, Moved, Swept, TurnedUp)]
    for bad in BAD_VALUES:
        events += [bad, Drew(bad), TurnedUp(bad, ACE), TurnedUp(1, bad), Swept(0, bad)]
        events += [Moved(bad, 1, (ACE,)), Moved(1, bad, (ACE,)), Moved("home", 1, bad)]
    assert_some_are_refused(lambda event: fold([Dealt(1, STATE), event]), events)


def test_a_good_event_after_a_bad_deal_raises_an_error():
    events = Drew((ACE,)), Moved("waste", 0, (ACE,)), Swept(1, ACE), TurnedUp(1, ACE)
    for event in events:
        logs = [[Dealt(1, state), event] for state in spoiled(STATE)]
        assert_some_are_refused(fold, logs)


def test_a_bad_card_raises_an_error():
    assert_some_are_refused(ACE.fits_on, BAD_VALUES)


def test_a_subclass_of_state_plays_as_a_state_does():
    class Labelled(State):
        label = "mine"

    labelled = Labelled(**{field.name: getattr(STATE, field.name) for field in fields(State)})
    assert legal_moves(labelled) == legal_moves(STATE)
    assert step(labelled, "6f") == step(STATE, "6f")


def test_plain_strings_in_one_state_never_reach_the_events_of_another():
    state = Game(77, draw=3).state
    first, *others = state.stock
    step(replace(state, stock=(first, *map(str, others))), "d")
    assert [type(card) for card in step(state, "d").waste] == [Card] * 3
