"""The board as it is printed."""

import pytest

from klondike import Game
from klondike.values.cards import DECK
from tests.cli.invoke import invoke
from tests.cli.table import (
    QUIET,
    cards_in,
    on_file,
)
from tests.support import position


def test_only_face_up_cards_show_unless_all_are_asked_for():
    face_up = {column.up[0] for column in Game(1).state.columns}
    assert cards_in(invoke("play", "--seed", 1, *QUIET).out) == face_up
    assert cards_in(invoke("deal", 1).out) == set(DECK)


@pytest.mark.parametrize(("draw", "visible"), [(1, {"KS"}), (3, {"KD", "KH", "KS"})])
def test_draw_three_fans_the_top_of_the_waste(draw, visible):
    board = invoke("play", "--deal", on_file(position(waste="KC KD KH KS", draw=draw)), *QUIET).out
    assert cards_in(board) - {"QC", "QD", "QH", "QS"} == visible
