"""How keys and clicks add up to moves."""

import pytest

from tests.cli.invoke import invoke
from tests.cli.player import (
    ESCAPE,
)
from tests.cli.table import (
    QUIET,
    picked,
    play,
    saved_moves,
)
from tests.support import position

#: The jacks are on top of the foundations.
BOARD = position("KS", "QH", "KH", "KC QD", "KD", waste="QS", stock="QC")


@pytest.mark.parametrize(
    ("keys", "moves", "in_hand"),
    [
        ("21W3", "21 w3", ""),
        ("2f44wW", "2f 4f wf", ""),
        ("w3bd3bC2dw5b5", "w3 bd3 bc2 d w5 bh5", ""),
        ("3d2", "d", "Q♥"),
        ("bhd", "d", ""),
        ("3w", "", "Q♠"),
        (f"3{ESCAPE}2", "", "Q♥"),
        ("d3ua", "a", ""),
    ],
)
def test_keys_spell_moves(keys, moves, in_hand):
    player = play(BOARD, *QUIET).press(keys)
    assert (" ".join(saved_moves()), picked(player)) == (moves, in_hand)


def test_keys_that_spell_no_move_are_refused_together():
    _, *answers = invoke("play", "--seed", 1, *QUIET, "--json", keys="f bb bhf 38 c").objects
    assert [(bool(answer["error"]), answer["moves"]) for answer in answers] == [(True, 0)] * 5


@pytest.mark.parametrize(
    ("keys", "target", "moves", "in_hand"),
    [
        ("", "Q♥", "", "Q♥"),
        ("2", "Q♥", "2f", ""),
        ("4", "K♣", "", ""),
        ("2", "K♠", "21", ""),
        ("bc", "K♣", "bc4", ""),
        ("2", "Seed", "", ""),
        ("", " stock", "", ""),
        ("w", "J♣", "wf", ""),
        ("", "J♥", "", "J♥"),
        ("bh", "J♠", "", "J♠"),
        ("bh", "J♥", "", ""),
        ("b", "D Draw", "d", ""),
    ],
)
def test_clicks_stand_for_keys(keys, target, moves, in_hand):
    player = play(BOARD, *QUIET).press(keys).click(target)
    assert (" ".join(saved_moves()), picked(player)) == (moves, in_hand)


@pytest.mark.parametrize("above", ["K♠", "Q♥"])
def test_a_click_on_the_bare_table_below_a_column_puts_the_card_down(above):
    player = play(BOARD, *QUIET).press("2")
    x, _ = player.find(above)
    assert (picked(player.click((x, 19))), saved_moves()) == ("", ())


def test_a_click_on_hint_after_b_does_not_name_hearts():
    assert play(BOARD, *QUIET).press("b").click("H Hint").shows("Hint:")


def test_a_key_of_another_layout_is_shown_as_typed_with_the_likely_cause():
    assert play(42).press("ж").shows("'ж' is not a key", "layout", "the mouse and the arrows")
    assert play(42, "--no-mouse").press("é").shows("'é'", "still use the arrows")
    assert play(42).press("\u202e").shows("'\\u202e' is not a key")
    assert not play(42).press("~").shows("layout")
    assert "'ж' is not a key: ? lists" in invoke("play", "--no-save", keys="ж").err
