"""The waste and the stock in their groups, when `faces` shows them."""

import re

import pytest

from klondike import Game
from klondike.cli.render.board import board_text
from klondike.cli.render.display import Display, Span, spot_at
from klondike.cli.render.piles import pile_words
from klondike.cli.render.stage import Stage
from klondike.cli.render.theme import Mark, Marking
from klondike.values.cards import DECK
from tests.cli.table import TALLEST, cards_in, review, spelled
from tests.support import position

ASCII = Display(unicode=False)
FELT = Display(colour=True, felt=True)
EVERY_CARD = dict.fromkeys(DECK)
each_display = pytest.mark.parametrize("display", [ASCII, Display(colour=True), FELT])


def dealt(in_waste, in_stock, **rules):
    """Return a position whose only cards away from home are in the waste and the stock."""
    cards = sorted(DECK, key=lambda card: -card.rank)
    waste, stock = cards[:in_waste], cards[in_waste : in_waste + in_stock]
    return position(waste=" ".join(waste), stock=" ".join(stock), **rules)


def window(board, display=ASCII, faces=EVERY_CARD, marks=(), size=(80, 24)):
    """Return a window with as many rows of text around the table as the review has."""
    text = [Span("text")]
    return Stage(display, size, [text], [text] * 4, [text], may_crowd=True).show(
        board, marks, faces
    )


def text_of(lines):
    return "\n".join("".join(span.text for span in line) for line in lines)


def signed(text, sign):
    return cards_in(" ".join(re.findall(rf"(\w+\S){re.escape(sign)}", text)))


def drawn_to_the_top(board):
    """Return the cards that drawing brings up in this pass, and those in the next if it has one."""
    game, passes = Game.from_position(board), [set(), set()]
    for cards in passes:
        while game.state.stock:
            game.play("d")
            cards.add(game.state.waste[-1])
        if game.state.recycles_left == 0:
            break
        game.play("d")
    return passes


@pytest.mark.parametrize("draw", [2, 3, 4, 7, 24])
@pytest.mark.parametrize("passes", [1, None])
def test_the_signs_are_on_the_cards_that_drawing_brings_up(draw, passes):
    for in_waste, in_stock in (0, 24), (2, 3), (5, 19), (6, 7), (23, 1), (10, 0):
        board = dealt(in_waste, in_stock, draw=draw, passes=passes)
        now, later = drawn_to_the_top(board)
        text = text_of(window(board, Display()))
        if "^now" in text:
            assert signed(text, "^") == now
            assert signed(text, "+") | {board.stock[-1]} == later
        else:
            assert signed(text, "+") == (later or now)
            assert signed(text, "+") & set(board.stock) == now
        words = pile_words(board, "d", faces=EVERY_CARD)
        heard = dict(re.findall(r"(This|next) pass brings up ([^.]*)", words))
        assert cards_in(heard.get("This", "")) == now
        assert cards_in(heard.get("next", "")) == (later if in_waste else set())


def test_a_broken_group_shows_both_passes_and_the_bar():
    text = board_text(dealt(5, 6, draw=3), ASCII, faces=EVERY_CARD)
    assert [row[:30].rstrip() for row in text.splitlines()[:4]] == [
        " waste | stock ^now +next",
        "  KC   KD   KH+  KS   QC | QD+",
        "",
        "  QH   QS^  JC+  JD   JH^",
    ]


def test_the_bar_tells_an_empty_waste_from_an_empty_stock():
    assert "| KC   KD" in text_of(window(dealt(0, 2)))
    assert "KC   KD |" in text_of(window(dealt(2, 0)))


@each_display
@pytest.mark.parametrize("size", [(69, 24), (80, 24), (120, 35), (200, 60)])
def test_every_card_fits(display, size):
    for board in Game(1, draw=3).state, Game(1, draw=7).state, dealt(20, 32, draw=3), TALLEST:
        lines = window(board, display, size=size)
        assert len(lines) <= size[1]
        assert cards_in(text_of(lines)) >= {*board.waste, *board.stock}


@each_display
def test_a_lit_card_keeps_its_sign_and_a_dimmed_card_looks_different(display):
    board = dealt(0, 9, draw=3)
    lit = window(board, display, EVERY_CARD | {"KH": Mark.NEEDED, "QD": Mark.STUCK})
    assert re.search(r"> K.\+<.*! Q.\+!", text_of(lit))
    assert window(board, display, EVERY_CARD | {"KD": Mark.DIMMED}) != window(board, display)


def test_cards_that_are_not_in_faces_are_unknown_in_every_theme():
    board = Game(1, draw=3).state
    seen = dict.fromkeys(board.stock[:4])
    in_view = {*seen, *(column.up[-1] for column in board.columns)}
    for text in text_of(window(board, FELT, seen)), board_text(board, ASCII, faces=seen):
        assert cards_in(text) == in_view
        assert text.count("??") == 20
    words = board_text(board, Display(unicode=False, words=True), faces=seen)
    assert cards_in(words) == in_view
    assert "2 unknown cards; 3 unknown cards" in " ".join(words.split())
    assert pile_words(dealt(3, 0), "w", faces={"KH": None}) == (
        "Waste: KH, on top of 2 unknown cards."
    )


@each_display
def test_the_piles_take_clicks_and_highlights(display):
    def spot_of(phrase, lines):
        rows = text_of(lines).splitlines()
        y = next(y for y, row in enumerate(rows) if phrase in row)
        return spot_at(lines, rows[y].index(phrase), y)

    faces = dict.fromkeys(["KC", "KD"])
    lines = window(dealt(2, 4, draw=3), display, faces, [Marking("d", Mark.HINTED)])
    assert spot_of(display.spell("KD"), lines)[:2] == ("w", False)
    assert spot_of(display.spell("KC"), lines)[:2] == ("w", True)
    assert spot_of("??+*", lines).keys == "d"
    lines = window(dealt(2, 0), display, faces, [Marking(key, Mark.HINTED) for key in "wd"])
    assert re.search(r"\*stock\*.*\n.*\* K", text_of(lines))
    assert spot_of("stock", lines).keys == "d"


def test_the_review_shows_and_says_the_groups():
    game = Game.from_position(dealt(0, 4, draw=3))
    first_top = game.state.stock[2]
    assert review(game, theme="felt").press("c").shows(f"{spelled(first_top)}+", "+ comes up")
    listener = review(game, theme="words").press("c")
    assert listener.shows(f"This pass brings up {spelled(first_top, 'words')}")
