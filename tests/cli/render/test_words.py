import pytest

from klondike import Game
from klondike.cli.render.words import narrate
from tests.support import position


@pytest.mark.parametrize(
    ("start", "move", "words"),
    [
        (position(stock="KC KD KH", draw=3), "d", "Drew KC KD KH"),
        (position(waste="KC"), "d", "Turned the waste over (-20)"),
        (position(waste="KC"), "wf", "Sent KC home from the waste (+15)"),
        (position("KC"), "bh2", "Moved KH from home to column 2 (-15)"),
        (
            position("KH | KC QH"),
            "12",
            "Moved KC and 1 more from column 1 to column 2, turning up KH (+5)",
        ),
        (position("KC QH", "KH QC", "KS"), "a", "Collected 5 cards (+50)"),
    ],
)
def test_a_move_is_told_with_its_points(start, move, words):
    game = Game.from_position(start)
    assert narrate(game.play(move), game.state.score) == words
