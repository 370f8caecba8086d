"""What `advise FILE` says when the chance is certain, or cannot be given."""

import pytest

from tests.cli.invoke import invoke
from tests.solver.support import needs_speed


@pytest.fixture
def advise(tmp_path):
    def advise(board, *flags):
        (tmp_path / "board").write_text(board.replace("; ", "\n"))
        return invoke("advise", tmp_path / "board", *flags)

    return advise


def test_an_unknown_card_on_top_of_the_waste_is_asked_for(advise):
    board = "1: KS; Waste: ? ?; Home: KC KD KH TS"
    assert "waste's top card" in advise(board, "--draw", 6, "--passes", 1, "--no-pull-back").out


def test_a_chance_that_cannot_be_worked_out_is_not_given(advise):
    board = "1: KS; Waste: ? ? ? ? ? ? ? ?; Home: KC KD KH 4S"
    assert "could not be worked out" in advise(board, "--passes", 1).out
    (answer,) = advise(board, "--passes", 1, "--json").objects
    assert (answer["chance"], answer["verdict"]) == (None, None)


@needs_speed
@pytest.mark.parametrize(
    ("board", "is_sure"),
    [
        ("1: KS; Stock: ? ?; Home: KC KD KH TS", True),
        ("1: KS; Stock: ? ? ? ? ? ? ? ? ?; Home: KC KD KH 3S", False),
    ],
)
def test_only_a_proved_win_is_called_sure(advise, board, is_sure):
    assert ("sure" in advise(board).out) == is_sure
    assert (advise(board, "--json").objects[0]["chance"] == 1) == is_sure
