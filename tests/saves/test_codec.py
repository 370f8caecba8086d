"""Events as the records that a saved game stores."""

import msgpack
import pytest

from klondike import Card, Game
from klondike.errors import KlondikeError
from klondike.events import Collected, Drew, Moved, Recycled, Swept, TurnedUp
from klondike.saves.codec import from_record, pack
from klondike.values.seeds import MAX_SEED
from tests.support import cards


def unpacked(event):
    return msgpack.unpackb(pack(event), use_list=False)


@pytest.mark.parametrize(
    ("event", "record"),
    [
        (Drew(cards("4H AC TD")), ("d", "4HACTD")),
        (Recycled(), ("r",)),
        (Moved(0, 6, cards("9S 8H")), ("m", "1", "7", "9S8H")),
        (Moved("waste", "home", cards("AC")), ("m", "w", "f", "AC")),
        (Moved("home", 2, cards("5D")), ("m", "f", "3", "5D")),
        (Collected(), ("c",)),
        (Swept("waste", Card("2C")), ("s", "w", "2C")),
        (TurnedUp(3, Card("KH")), ("t", "4", "KH")),
    ],
)
def test_each_event_keeps_its_record(event, record):
    assert unpacked(event) == record
    assert from_record(record) == event


@pytest.mark.parametrize("seed", [0, 2**64, MAX_SEED])
def test_a_deal_keeps_a_seed_of_any_size(seed):
    (dealt,) = Game(seed, draw=3).events
    assert from_record(unpacked(dealt)) == dealt


@pytest.mark.parametrize(
    "record",
    [
        None,
        (),
        "r",
        ("x",),
        ("r", 1),
        ("d", "4"),
        ("m", "1", "1", "AS"),
        ("m", "1", "w", "AS"),
        ("m", "f", "1", ""),
        ("t", "8", "AS"),
        ("g", {"draw": True}, "1", (), "", "", ()),
        ("g", {"draw": 1}, 1, (), "", "", ()),
        ("g", {"draw": 1}, "1", (5,), "", "", ()),
    ],
)
def test_a_malformed_record_is_refused(record):
    with pytest.raises(KlondikeError):
        from_record(record)
