"""The review's keys and screen, and what it means for a game in play, with no terminal."""

import re
import subprocess
import sys
from copy import copy
from functools import cache
from random import Random

import pytest

from klondike import Game
from klondike.advice.why import Why
from klondike.cli.commands.play.session import Session
from klondike.cli.commands.replay.screen import review_screen
from klondike.cli.commands.replay.session import ENTER, ESCAPE, ReviewSession
from klondike.cli.render.display import Display, width_of
from klondike.cli.settings import Settings
from klondike.saves import SavedGame
from klondike.values.cards import DECK
from tests.cli.play.test_session import lost_game, press
from tests.cli.render.test_stage import ASCII, FELT, RUN, TALLEST, characters, themes
from tests.support import cards, position

SIZES = [(80, 24), (69, 24), (100, 30), (120, 40), (200, 60), None]


@cache
def _finished():
    session = ReviewSession(SavedGame(lost_game(6)))
    while session.thinking and None in session.review.chances:
        session.think()
    return session


@pytest.fixture
def lost():
    """The review of a game of six moves that was lost by its fourth."""
    return copy(_finished())


def after(session, *keys):
    for key in keys:
        session.press(key)
    return session


def text(session, display=ASCII, size=(80, 24)):
    return characters(review_screen(session, display, size))


def table(session, display, size=(80, 24)):
    return "\n".join(text(session, display, size).splitlines()[:-5])


def test_a_key_moment_is_shown_before_its_move_from_either_side(lost):
    assert after(lost, "]").at == after(lost, "e", "[").at == after(lost, "e", "]").at == 3
    assert "[X]" in text(lost)
    assert re.search("(Mistake|Bad luck): ", text(lost))


def test_the_better_line_branches_off_and_esc_comes_back_to_the_game(lost):
    usual = review_screen(after(lost, "l"), FELT, (80, 24))[1][0].style
    after(lost, ENTER)
    assert lost.shown.moves[:4] == (*lost.saved.game.moves[:3], lost.branch.better_line[0].move)
    assert review_screen(lost, FELT, (80, 24))[1][0].style != usual
    assert "Better line" in text(lost)
    assert after(lost, "s", "b").at == 3
    assert (after(lost, "e", ESCAPE).at, lost.shown) == (3, lost.saved.game)


def test_play_goes_on_from_within_the_better_line_as_the_same_game_with_help(lost):
    session = at_table(lost.saved.game.copy())
    began, chosen = session.saved.began, after(lost, "l", ENTER, "p").chosen
    session.play_on(chosen)
    assert chosen == (*lost.saved.game.moves[:3], lost.branch.better_line[0].move)
    assert (session.game.moves, session.saved.began, session.helped) == (chosen, began, True)


def test_a_key_with_nothing_to_do_says_why(lost):
    assert "] goes to the next" in text(after(lost, ENTER))
    assert "not a key" in text(after(lost, "x"))
    assert "The deal" in text(after(lost, "s"))


@themes
def test_hidden_cards_show_only_when_asked_for(lost, display):
    state = lost.saved.game.state
    hidden = [*state.stock, *(card for column in state.columns for card in column.down)]

    def showing():
        return sum(display.spell(card) in table(lost, display) for card in hidden)

    after(lost, "]", "e")
    assert showing() == 0
    after(lost, "c")
    assert showing() == len(hidden)
    after(lost, "c")
    assert showing() == 0


def explained(board, stuck, needs):
    session = ReviewSession(SavedGame(Game.from_position(board)))
    session.review.analysis.record(0, "unwinnable")
    session.review.why = Why(cards(stuck), cards(needs), "It can never leave its column. " * 9)
    return after(session, "y")


@themes
@pytest.mark.parametrize("size", SIZES[:-1])
def test_why_shows_every_card_and_marks_those_that_matter_without_colour(display, size):
    session = explained(TALLEST, "TC", "3H QS 7S")
    lines = review_screen(session, display, size)
    assert len(lines) <= size[1]
    assert max(map(width_of, lines)) <= size[0]
    shown = characters(lines)
    out = [card for card in DECK if card.rank > TALLEST.foundations["CDHS".index(card.suit)]]
    assert all(display.spell(card) in shown for card in out)
    for card, sign in (("TC", "!"), ("3H", ">"), ("QS", ">"), ("7S", ">")):
        assert re.search(rf"{sign}.{{0,3}}{display.spell(card)}", shown)


@themes
@pytest.mark.parametrize("size", SIZES[:-1])
def test_the_tallest_column_fits_above_the_graph(display, size):
    lines = review_screen(ReviewSession(SavedGame(Game.from_position(TALLEST))), display, size)
    places = [characters(lines).index(display.spell(card)) for card in RUN.split()]
    assert places == sorted(places)
    assert len(lines) <= size[1]
    assert "Chance" in characters(lines)


@pytest.mark.parametrize("display", [ASCII, Display(), FELT])
@pytest.mark.parametrize("size", SIZES)
def test_every_view_fits_its_window(lost, display, size):
    if size is None and display.felt:
        return
    for key in ("l", "c", ENTER, "e", ESCAPE, "y", ESCAPE, "a", "?"):
        lines = review_screen(after(lost, key), display, size)
        assert max(map(width_of, lines)) <= (size or (80,))[0]
        assert size is None or len(lines) <= size[1]
        assert display.unicode or characters(lines).isascii()


def test_any_keys_are_safe_while_the_findings_come_in():
    rng, session = Random(1), ReviewSession(SavedGame(lost_game(6)), in_play=True)
    keys = [*"][lycasefb+-?pvx ", ENTER, ENTER, ESCAPE, "down", "up", "f5"]
    for _ in range(300):
        session.think()
        session.press(rng.choice(keys))
        if session.over:
            session.open_at(6)
        size = rng.choice([(1, 1), (20, 5), (69, 20), (80, 24), (98, 28)])
        lines = review_screen(session, rng.choice([ASCII, FELT]), size)
        assert session.helping or max(map(width_of, lines)) <= size[0]
        assert session.first <= session.at <= session.last


def test_a_large_window_has_a_taller_graph_and_the_moves_beside_the_table(lost):
    small, large = (text(after(lost, "l"), FELT, size) for size in ((80, 24), (120, 40)))
    assert [bool(re.search(r" 4 X \w", each)) for each in (small, large)] == [False, True]
    assert ["100%" in each for each in (small, large)] == [False, True]


def test_a_costly_move_of_a_won_game_is_a_key_moment():
    game = Game.from_position(position("KH QS", stock="KS QH"))
    for move in ["d", "d", "d", "d", "d", "wf", "1f", "wf", "1f"]:
        game.play(move)
    session = ReviewSession(SavedGame(game))
    while session.thinking:
        session.think()
    assert "Costly: " in text(after(session, "]"))
    assert "nothing lost this game" in after(session, "y").error


def at_table(game):
    return press(Session(game, Settings(in_terminal=True)), "\x1b")


def test_the_review_is_not_for_a_plain_pipe():
    assert "terminal only" in press(Session(Game(1), Settings()), "v").error


@pytest.mark.parametrize(
    ("keys", "helped"),
    [("", False), ("u", False), ("s", False), ("d", True), ("ur", True), ("ssd", True)],
)
@pytest.mark.parametrize("moves", [3, 4], ids=["winnable", "dead end"])
def test_the_next_move_after_the_review_is_help_even_after_starting_over(moves, keys, helped):
    session = at_table(lost_game(moves))
    session.note_review()
    assert press(session, keys).helped == helped


def test_finishing_after_the_review_is_help_and_reviewing_a_win_is_not():
    for keys_before, helped in (("", True), ("e", False)):
        session = press(at_table(Game.from_position(position("KS QH", "KH QS"))), keys_before)
        session.note_review()
        assert (press(session, "e").game.state.won, session.helped) == (True, helped)
        assert press(session, "se").helped == helped


def test_p_is_help_even_at_the_position_in_hand():
    session = at_table(lost_game(3))
    session.play_on(session.game.moves)
    assert session.helped


def test_the_first_board_waits_for_none_of_the_review():
    script = "import sys, klondike.cli.commands.play.interactive; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert not re.search(r"replay|advice\.(review|chances|why)", loaded)
