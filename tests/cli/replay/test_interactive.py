"""The review on a real pseudo-terminal."""

import pytest

from klondike.saves import load
from tests.cli.table import lost_game, on_file
from tests.saves.support import won_game
from tests.support import KLONDIKE

RIGHT, LEFT, DOWN, HOME, END = (f"\x1b[{letter}" for letter in "CDBHF")


def test_the_keys_with_escape_sequences_reach_the_review(start):
    window = start("replay", on_file(won_game().branch(12)), "--step", ready="Q quit")
    window.send(RIGHT * 2 + LEFT).wait("Move  1 of")
    window.send(DOWN).wait("Move 11 of").send(HOME).wait("Move  0 of")
    window.send(END).wait("Move 12 of").resize(40, 10).wait("too small")
    window.resize(80, 23).wait("Move 12 of")
    assert window.send("q").finish() == 0
    assert window.is_cooked


def test_a_bracket_straight_after_escape_is_a_key(start):
    window = start("replay", on_file(lost_game(6)), "--step", "--at", 6, ready="[ ] moments")
    window.send("\x1b[").wait("Move 3 of")
    assert window.send("q").finish() == 0


@pytest.mark.parametrize("redirection", ["", ">/dev/tty"])
def test_a_game_from_a_pipe_takes_its_keys_from_the_terminal(start, redirection, games_dir):
    script = f'echo "# seed 1\nd d 6f" | "$@" replay - --step {redirection}'
    window = start(command=["sh", "-c", script, "sh", *KLONDIKE], ready="Move 0 of 3")
    window.send("e").wait("Move 3 of 3")
    window.send("p").wait("Q Quit").send("d").wait("Moves 4")
    assert window.send("q").finish() == 0
    assert window.is_cooked
    assert [load(file).moves for file in games_dir.glob("*.klondike")] == [("d", "d", "6f", "d")]
