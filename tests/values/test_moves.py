import pickle

import pytest

from klondike import Move
from klondike.errors import MalformedMoveError


@pytest.mark.parametrize(
    ("keys", "written", "source", "target", "suit"),
    [
        ("D", "d", "stock", "waste", None),
        ("w3", "w3", "waste", 2, None),
        ("ww", "wf", "waste", "home", None),
        ("25", "25", 1, 4, None),
        ("22", "2f", 1, "home", None),
        ("BH3", "bh3", "home", 2, "H"),
        ("b3", "b3", "home", 2, None),
        ("a", "a", None, "home", None),
    ],
)
def test_a_move_is_written_as_its_keys(keys, written, source, target, suit):
    move = Move(keys)
    assert (move, move.source, move.target, move.suit) == (written, source, target, suit)
    assert pickle.loads(pickle.dumps(move)) is move


@pytest.mark.parametrize("keys", ["", "8f", "2", "2w", "bf", "bx3", "d d", "u", 25])
def test_other_text_is_malformed(keys):
    with pytest.raises(MalformedMoveError):
        Move(keys)
