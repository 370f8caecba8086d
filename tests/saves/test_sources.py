"""Files of several deals, and games that stand for a deal."""

import io
import itertools
import json
import textwrap

import pytest
from hypothesis import given, settings

from klondike.errors import DealError
from klondike.formats.deals import FORMATS, parse_deal, write_deal
from klondike.formats.files import MAX_BYTES, OpenFile
from klondike.saves.sources import read_deals
from klondike.values.seeds import deal
from tests.formats.test_deals import ELSEWHERE, PEERS
from tests.saves.support import games

DECK, BOARD, JSON = (write_deal(deal(1), name) for name in ("deck", "pysol", "position"))
FORMS = [
    *(text.strip() for name, text in PEERS.items() if name not in ("two-decks", "unknown-cards")),
    *(write_deal(deal(1), name) for name in FORMATS),
    textwrap.fill(DECK, 50),
    json.dumps(json.loads(JSON), indent=1),
    "greenfelt:1",
    *(
        ELSEWHERE[name].strip("\n")
        for name in ("ksolve-output", "minimal-output", "upright", "kpat")
    ),
]


def deals_in(text, encoding="utf-8"):
    return read_deals(OpenFile("pipe", io.BytesIO(text.encode(encoding))), {})[0]


@pytest.mark.parametrize("gap", ["\n", "\n\n# the next\n"])
def test_any_form_may_follow_any_other(gap):
    texts = [text for pair in itertools.product(FORMS, repeat=2) for text in pair]
    alone = {text: parse_deal(text) for text in FORMS}
    assert [entry.position for entry in deals_in(gap.join(texts))] == list(map(alone.get, texts))


def test_each_deal_has_its_number_and_line_however_often_the_file_is_read():
    deals = deals_in(f"# three\n{DECK}\n\nDeal 2\n{BOARD}\n{JSON}\n")
    for _ in range(2):
        assert [(entry.number, entry.line) for entry in deals] == [(1, 2), (2, 5), (3, 13)]
    assert len(deals) == 3


@given(games())
@settings(max_examples=25)
def test_a_game_under_way_comes_back_whole_with_its_rules(game):
    (only,) = deals_in(write_deal(game.state, "position"))
    assert only.position == game.state.position


def test_deals_may_be_in_a_json_list():
    for indent in (None, 1):
        assert len(deals_in(json.dumps([json.loads(JSON)] * 3, indent=indent))) == 3


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("end", ["\r\n", "\r"])
def test_a_file_longer_than_a_block_is_read_whole(end, encoding):
    text = f"# {'♣' * 2000}\n{PEERS['named-piles']}".replace("\n", end) * 40
    assert [entry.line for entry in deals_in(text, encoding=encoding)] == list(range(2, 400, 10))


def test_a_deal_file_may_be_larger_than_a_saved_game():
    assert len(deals_in(f"{DECK}\n" + f"#{' ' * 8191}\n" * (MAX_BYTES // 8192) + DECK)) == 2


def test_the_checksum_that_results_files_store_never_changes():
    assert deals_in(f"{DECK}\n{BOARD}").checksum == 0x34D3189B


@pytest.mark.parametrize(
    ("text", "draws"),
    [
        (f"Draw: 3\n{BOARD}\nDraw: 2\n{BOARD}", [3, 2]),
        (f"{BOARD}\nDrawCount: 3\n{BOARD}\nDrawCount: 2", [3, 2]),
        (f"{BOARD}\n\ndraw 3\n{BOARD}", [1, 3]),
        (f"{DECK}\ndraw 3\n\n{BOARD}", [3, 1]),
        (f"{DECK}\n# draw 3\n{DECK}\nDeal 3, draw 2\n{BOARD}", [1, 3, 2]),
        (f"{BOARD}\n# draw 3\n\n{BOARD}", [3, 1]),
        (f"[\n{JSON},\n// draw 3\n{write_deal(deal(1), 'solvitaire')}\n]", [1, 3]),
    ],
    ids=range(7),
)
def test_a_line_of_rules_goes_with_its_own_deal(text, draws):
    assert [entry.position.draw for entry in deals_in(text)] == draws


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (f"{DECK}\n{DECK[:-3]}\n{DECK}", "deal 2, on line 2: not a whole deck"),
        (f"{DECK[:-3]}\n{BOARD}", "deal 1, on line 1: not a whole deck"),
        (f"{DECK}\nx{DECK[1:]}\n{BOARD}", "deal 2, on line 2: a deck has only digits"),
        (f"{DECK}\nGame: 5\n{BOARD}", "deal 2, on line 2: 'Game: 5' may be seed 5, or"),
        (f"# draw 3\n{DECK}\n{DECK}", "'draw 3' on line 1 may be for the first deal or for all"),
        (f"{JSON}\n{JSON[:-9]}\n{JSON}", "line 2: not valid JSON"),
        (f"[{JSON},", "it ends within a list"),
        ("Stock: KC\n1: [AD TD\n2: KS", "not a whole deck"),
        (f"{BOARD}\ndraw 3\n{BOARD}", "line 9 may go with the deal above it or the one below"),
        ("100001\n100002\n", "a file of seeds goes in 'simulate --seeds @FILE'"),
        ("y\n" * 1000, "line 1 is not a deal"),
    ],
    ids=lambda value: value[-20:],
)
def test_a_bad_deal_refuses_the_file_by_its_line(text, reason):
    with pytest.raises(DealError, match=f"^pipe: .*{reason}"):
        deals_in(text)
