from klondike import Game
from klondike.cli.render.board import board_text
from klondike.cli.render.display import Display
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
