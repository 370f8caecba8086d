from klondike import Game
from klondike.cli.render.board import board_lines, board_text
from klondike.cli.render.cards import Mark
from klondike.cli.render.display import Display, Spot, spot_at
from klondike.values.cards import DECK
from tests.support import position

ASCII = Display(unicode=False)


def shown(text):
    return {card for card in DECK if ASCII.spell(card) in text}


def test_only_face_up_cards_show_unless_all_are_asked_for():
    state = Game(1).state
    assert shown(board_text(state, ASCII)) == {column.up[0] for column in state.columns}
    assert shown(board_text(state, ASCII, reveal=True)) == set(DECK)


def test_draw_three_fans_the_top_of_the_waste():
    for draw, visible in ((1, {"KS"}), (3, {"KD", "KH", "KS"})):
        text = board_text(position(waste="KC KD KH KS", draw=draw), ASCII)
        assert shown(text) - {"QC", "QD", "QH", "QS"} == visible


def test_marks_differ_in_plain_ascii():
    state = Game(1).state
    boards = {ASCII.text(board_lines(state, ASCII, marks={"3": (mark, 1)})) for mark in Mark}
    assert len(boards) == len(Mark)


def test_each_place_knows_its_keys():
    lines = board_lines(Game(1).state, ASCII, height=20)
    spots = [spot_at(lines, x, y) for x, y in ((3, 2), (12, 2), (63, 2), (13, 6), (13, 19), (9, 8))]
    assert spots == [Spot("d"), Spot("w"), Spot("bs"), Spot("2", covered=True), Spot("2"), None]
