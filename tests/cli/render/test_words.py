"""How a move is put into words."""

import re

import pytest

from klondike import Game
from tests.cli.invoke import invoke
from tests.cli.table import (
    on_file,
)
from tests.support import position


@pytest.mark.parametrize(
    ("start", "move", "words"),
    [
        (position(stock="KC KD KH", draw=3), "d", r"Drew KC,? KD,? KH\.?\n"),
        (position(waste="KC"), "d", r"waste over \(-20\)"),
        (position(waste="KC"), "wf", r"KC home from the waste \(\+15\)"),
        (position("KC"), "bh2", r"KH from home to column 2 \(-15\)"),
        (
            position("KH | KC QH"),
            "12",
            r"KC and 1 more .*column 1 to column 2.* up KH \(\+5\)",
        ),
        (position("KC QH", "KH QC", "KS"), "a", r"Collected 5 cards \(\+50\)"),
    ],
)
def test_a_move_is_told_with_its_points(start, move, words):
    game = Game.from_position(start)
    game.play(move)
    assert re.search(words, invoke("replay", on_file(game)).out)
