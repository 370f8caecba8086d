"""Lines that name piles, which are read or refused, and the remarks that are skipped."""

import pytest

from klondike.errors import DealError
from klondike.formats.deals import parse_deal, parse_deals
from klondike.values.cards import SUIT_SYMBOLS
from tests.formats.test_boards import DEAL, MARKED, PLAIN, board
from tests.formats.test_deals import refusal
from tests.support import CASES, read_deal

BOARDS = {path.stem: path.read_text("utf-8") for path in CASES.glob("status-lines/*")}
#: A deal after one draw, which shows an ace. Without its status line it is an opening deal.
DRAWN = BOARDS["status-line.right"]
COLUMNS = DRAWN[DRAWN.index("1:") :]
MIDDLE = BOARDS["empty-foundations.right"]
WASTE = "Waste: QD 9C 9S 8D 2H 3S 5C 5H QS KH"


@pytest.mark.parametrize("name", ["status-line", "two-piles-on-a-line", "empty-foundations"])
def test_a_printed_board_is_read_as_its_twin(name):
    assert board(BOARDS[name]) == board(BOARDS[f"{name}.right"])


@pytest.mark.parametrize(
    "status",
    [
        "| Stock: 23 | Waste: AD | Score: 0 |",
        "│ Stock: 23 │ Waste: A♦ │",
        "[Stock: 23] [Waste: AD]",
        "Stock=23, Waste=AD",
        "Stock: 23 cards; Waste top: AD; Foundations: -- -- -- --",
        "Stock: 23 / Waste: AD / Moves made: 1",
        "Stock: [23]  Waste: [AD]  Foundations: [ ] [ ] [ ] [ ]",
        "Stock: 23  Waste: -- -- AD  Foundations: __ __ __ __",
        "Seed 42    Score 0    Stock 23    Waste AD",
        "Game #12  Time remaining: 0:05  Deck: 23  Discard: AD  Home: none",
        "Cards left in the stock: 23  Top of waste: AD",
        "Stock size: 23  Waste (top): AD",
        "Waste: AD  Stock: 23  Clubs: 0 Diamonds: 0 Hearts: 0 Spades: 0",
        "**Stock:** 23  **Waste:** ace of diamonds  **Balance:** -$52",
    ],
)
def test_piles_and_figures_may_share_a_line(status):
    assert board(f"{status}\n{COLUMNS}") == board(f"{COLUMNS}{status}") == board(DRAWN)


@pytest.mark.parametrize(
    ("status", "rules"),
    [
        ("Stock: 23 cards Draw: 3 Waste: AD", "draw 3"),
        ("Stock: 23 Redeals: 2 Waste: AD", "passes 3"),
        ("Vegas, Stock: 23, Waste: AD", "scoring vegas"),
    ],
)
def test_a_rule_may_stand_among_piles(status, rules):
    assert board(f"{status}\n{COLUMNS}") == board(f"{rules}\n{DRAWN}")


@pytest.mark.parametrize("label", ["", "Pile "])
@pytest.mark.parametrize("between", ["  ", " | ", ", "])
def test_the_columns_may_share_a_line(label, between):
    columns = between.join(label + column for column in COLUMNS.splitlines())
    assert board(DRAWN.replace(COLUMNS, columns)) == board(DRAWN)


def test_each_deal_of_a_file_keeps_its_own_status_line():
    text = f"Draw: 3  Stock: 23  Waste: AD\n{COLUMNS}Score: 0  Stock: 23  Waste: AH\n{COLUMNS}"
    positions = [deal.position for deal in parse_deals(text, {}, allow_unknown=True)]
    assert [(position.waste, position.draw) for position in positions] == [
        (("AD",), 3),
        (("AH",), 1),
    ]


def test_the_cards_left_over_lie_under_the_top_of_the_waste():
    spelled_out = MIDDLE.replace(WASTE, "Waste: ? ? ? ? ? ? ? ? ? KH")
    assert board(MIDDLE.replace(WASTE, "Waste top: KH")) == board(spelled_out)


@pytest.mark.parametrize(
    ("status", "reason"),
    [
        ("The waste has AD on it", "'The waste has AD on it' names a pile"),
        ("Her stock: 23  Waste: AD", "'Her stock: 23  Waste: AD' names a pile"),
        ("Stock: ##  Waste: AD", "not a whole deck"),
        ("Stock and waste: AD", "unknown card 'waste'"),
        ("Stock: 23  Waste: AD  Next: 5H", "unknown card 'Next'"),
        ("Stock: 23  Waste: AD  Foundations: XX", "unknown card 'XX'"),
        ("Stock: 23 Redeals left: 2 Waste: AD", "'Redeals left: 2' may be a rule"),
        ("Stock: 22  Waste top: AD AH", "may run either way"),
    ],
)
def test_a_line_with_a_pile_that_cannot_be_read_is_refused_in_its_own_words(status, reason):
    with pytest.raises(DealError, match=reason):
        board(f"{status}\n{COLUMNS}")


@pytest.mark.parametrize(
    "remark",
    [
        "Stock is bottom to top",
        "The talon runs the other way",
        "Cards are listed in reverse",
        "# stock is bottom to top",
        "# stock and waste from bottom to top",
        "# waste: top card first",
        "# the columns are reversed",
        "(bottom to top)",
    ],
)
def test_a_remark_that_may_turn_a_pile_round_is_refused(remark):
    assert "pile" in refusal(f"{remark}\n{PLAIN}")
    assert "pile" in refusal(f"{PLAIN}\n{remark}")


@pytest.mark.parametrize(
    "remark",
    [
        "# from my trip to Las Vegas",
        "# I went backwards here",
        "# went through the stock twice",
        "# column 3 is blocked",
        "# stock is top to bottom",
        "# stock: next card first; columns: bottom to top",
        "## Puzzle: 7",
        "Game #4711 from my phone",
        "Time remaining: 3:20",
        "Home sweet home",
    ],
)
def test_an_ordinary_remark_is_skipped(remark):
    assert parse_deal(f"{remark}\n{MARKED}") == parse_deal(f"{MARKED}\n{remark}") == DEAL


def test_a_comment_beside_a_pile_is_about_that_pile():
    assert "may give the order" in refusal(PLAIN.replace("QC", "QC # read it backwards"))
    assert parse_deal(PLAIN.replace("QC", "QC # top first")) == DEAL


def test_suit_signs_survive_a_title_in_guillemets(tmp_path):
    text = "« Partie »\n" + PLAIN.translate(str.maketrans(dict(SUIT_SYMBOLS)))
    (tmp_path / "deal").write_text(text, "utf-8")
    assert read_deal(tmp_path / "deal") == DEAL
