"""Boards as people word them in a forum post or a bug report."""

import pytest

from klondike import Game
from klondike.errors import DealError
from klondike.formats.deals import parse_deals

DEAL = Game(42).state.position
STOCK = " ".join(DEAL.stock)
ENDING = "1: <KS> KH QS\n3: <JS> KD\n4: QH\nTalon: KC QC QD\nWaste: JC JD\n"


def columns(form):
    lines = [
        form.format(n=n + 1, letter="ABCDEFG"[n], hidden=n, down=" ".join(c.down), up=c.up[0])
        for n, c in enumerate(DEAL.columns)
    ]
    return "\n".join(["", *lines, ""])


BARE = columns("{down} {up}")


def read(text, warn=pytest.fail):
    (deal,) = parse_deals(text.split("\n"), {}, warn, allow_unknown=True)
    return deal.board


@pytest.mark.parametrize(
    "text",
    [
        f"Talon \u2013 {STOCK}" + columns("Pile {n} \u2013 {down} {up}"),
        f"Stock (in draw order): {STOCK}" + columns("Column {letter}: {down} {up}"),
        f"Deck (24 cards, top first): {STOCK}" + columns("Row {n} ({n} cards): {down} {up}"),
        f"Hand (bottom to top): {' '.join(DEAL.stock[::-1])}\nTableau (bottom to top):{BARE}",
        f"* **Talon:** {STOCK}" + columns("- {n}th column: {down} (face up: {up})"),
        f"Talon: {STOCK}{BARE}Foundations: all empty\nWaste: nothing yet",
    ],
    ids=range(6),
)
def test_labels_and_notes_are_understood(text):
    assert read(text).filled() == DEAL


@pytest.mark.parametrize("label", ["Stock", "Deck", "Draw pile", "Remaining cards"])
def test_a_typed_stock_is_read_in_the_order_drawn_and_that_is_said(label):
    notes = []
    assert read(f"{BARE}{label}: {STOCK}", notes.append).filled() == DEAL
    assert "Stock (next card last):" in notes[0]


def test_chat_around_a_board_is_named_and_its_draw_is_kept():
    notes = []
    board = read(f"I'm stuck!\nTurn three\nTalon: {STOCK}{BARE}Can it be won?", notes.append)
    assert (board.rules.draw, board.stock) == (3, DEAL.stock)
    assert "Can it be won?" in notes[0]


@pytest.mark.parametrize(
    "text",
    [
        columns("Column {n}: {hidden} face down, {up}") + "Stock: unknown",
        columns("Pile {n} - {up} ({hidden} hidden)") + "Deck: 24 cards left",
        columns("{hidden} unknown + {up}") + "Stock: " + "XX " * 24,
    ],
    ids=range(3),
)
def test_unseen_cards_may_be_counted(text):
    board = read(text)
    assert (board.columns[2], board.stock) == (((None, None), ("9S",)), (None,) * 24)


@pytest.mark.parametrize(
    "home",
    [
        "Foundations: clubs 10, diamonds up to ten, hearts: J and spades 10",
        "Aces: A-10 of clubs, A-10 of diamonds, A-J of hearts, A-10 of spades",
        "Home: AC-TC, AD-10D, AH to JH, AS..TS",
        "Foundations:\nClubs: A 2 3 4 5 6 7 8 9 10\nDiamonds: A-10\nHearts: AH-JH\nSpades: 10S",
    ],
)
def test_foundations_may_be_given_by_suit_or_as_ranges(home):
    assert read(ENDING + home).foundations == (10, 10, 11, 10)


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        (f"Stock: {list(DEAL.stock)}{BARE}", "label it 'Talon:'"),
        (f"Talon: {STOCK}\nColumns (top to bottom):{BARE}", "write 'face-up card last'"),
    ],
    ids=range(2),
)
def test_two_likely_readings_are_refused_with_what_to_write(text, advice):
    with pytest.raises(DealError, match=advice):
        read(text)


def test_a_letter_that_only_folds_to_an_english_one_is_refused():
    with pytest.raises(DealError):
        read(ENDING + "Home: clubs 10, d\u0131amonds 10, hearts J, spades 10")
