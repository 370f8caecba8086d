"""The review's keys and screen, and what it means for a game in play."""

import re
import subprocess
import sys
from functools import partial
from pathlib import Path
from random import Random

import pytest

import klondike
from klondike import Card, Game
from klondike.advice.why import Why, WhyStep
from klondike.saves import load
from tests.advice.games import careless_then_unlucky, gamble
from tests.cli.invoke import invoke
from tests.cli.player import (
    DOWN,
    END,
    ENTER,
    ESCAPE,
    F5,
    HOME,
    LEFT,
    RIGHT,
    UP,
    Player,
)
from tests.cli.table import (
    GREEN,
    NEARLY_WON,
    QUIET,
    REST_OF_THE_SUITS,
    RUN,
    TALLEST,
    both_themes,
    cards_in,
    has_help,
    hidden_cards,
    lost_game,
    on_file,
    play,
    play_lost_game,
    review,
    saved_games,
    spelled,
)
from tests.saves.support import short_game, won_game
from tests.support import cases, played, position

SIZES = [(80, 24), (69, 24), (100, 30), (120, 40), (200, 60)]
#: The tallest column, in a game that is lost because its waste cannot be turned over.
TALLEST_AND_LOST = position(
    f"8C 9C TC JC QC KC | {RUN}", waste=REST_OF_THE_SUITS, passes=1, pull_back=False
)


@pytest.fixture(scope="module")
def shared_cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture
def review_of_lost_game(shared_cache):
    """Return a function that opens the review of a game of six moves that was lost by its fourth.

    The tests that use it share a cache, so that the review is worked out only once.
    """
    return partial(review, lost_game(6), KLONDIKE_CACHE=str(shared_cache))


def move_shown(player):
    return int(re.search(r"Move +(\d+) of", player.text)[1])


def table(player):
    """Return the text above the graph."""
    return "\n".join(player.rows[:-5])


def test_keys_step_jump_and_stop_at_the_ends():
    player = review(won_game(), think=False)
    assert player.shows("Move 0 of 241", "Working out what luck", "The game was won")
    assert player.press(LEFT + RIGHT * 3 + LEFT, think=False).shows("Move 2 of", "Drew 4♥")
    assert move_shown(player.press(DOWN, think=False)) == 12
    assert player.press(END + RIGHT, think=False).shows("Move 241 of", "Score 565")
    assert not player.shows("P play on")
    assert move_shown(player.press("p" + HOME + "F", think=False)) == 1
    assert player.resize(40, 10, think=False).shows("too small")
    assert move_shown(player.resize(80, 23, think=False)) == 1
    assert player.quit() == 0


def test_autoplay_runs_to_the_end_and_stops():
    player = review(short_game()).press("a")
    assert (move_shown(player), move_shown(player.wait(0.6))) == (1, 2)
    assert player.wait(2).shows("Move 4 of 4", "A autoplay")
    assert player.press("++++a").wait(0.2).shows("Move 4 of 4", "A autoplay")


def test_the_graph_is_a_time_line_for_clicks_and_drags():
    player = review(short_game())
    x, y = player.find("Chance")
    assert move_shown(player.click((x + 59, y))) == 4
    assert move_shown(player.mouse_down((x + 8, y))) == 0
    assert move_shown(player.mouse_move((x + 34, y))) == 2
    assert player.click("stock").click("? help").shows("The review")
    assert move_shown(player.press("?")) == 2
    assert player.click("Q quit").status == 0


def test_a_key_moment_is_shown_before_its_move_from_either_side(review_of_lost_game):
    player = review_of_lost_game()
    assert [move_shown(player.press(keys)) for keys in ("]", "e[", "e]")] == [3, 3, 3]
    assert player.shows("[X]")
    assert re.search("Mistake|Inaccuracy|Bad luck", player.text)


@both_themes
def test_the_played_move_and_the_better_one_are_marked_without_colour(theme):
    player = review(gamble("wf"), theme=theme)
    five, four, six = (spelled(card, theme) for card in ("5C", "4C", "6D"))
    for marked in (
        rf"x.{{1,2}}{five}.{{3,4}}\*",
        rf"x.{{1,2}}{four}.{{3,4}}x",
        rf"\*.{{1,2}}{six}",
    ):
        assert re.search(marked, table(player))


def test_the_better_line_branches_off_and_esc_comes_back_to_the_game(review_of_lost_game):
    player = review_of_lost_game(theme="felt").press("l")
    before_the_loss, usual_felt = player.text, player.paper("stock")
    assert player.press(ENTER).shows("Better line")
    assert (move_shown(player), player.paper("stock") == usual_felt) == (4, False)
    assert move_shown(player.press("sb")) == 3
    assert player.press("e" + ESCAPE).text == before_the_loss
    assert player.paper("stock") == usual_felt


def test_play_goes_on_from_within_the_better_line_as_the_same_game_with_help():
    player = play_lost_game(6)
    (lost,) = saved_games()
    assert player.press("vl" + ENTER + "p").shows("Moves 4 ", "with help")
    better_move = klondike.review(lost.game).better_move
    branch = saved_games()[-1]
    assert branch.game.moves[:3] == lost.game.moves[:3]
    assert branch.game.moves[3:] == (better_move,) != lost.game.moves[3:4]
    assert (branch.began, branch.helped) == (lost.began, True)


def test_the_losing_move_is_marked_and_play_goes_on_from_there_in_a_new_file():
    game = played(cases("losing-moves")[0])
    file = on_file(game)
    player = Player("replay", file, "--step", "--at", 63, think=False)

    def think_until(*phrases):
        while not player.shows(*phrases):
            assert player.is_thinking, player.text
            player.think(rounds=2).resize(80, 24, think=False)

    player.press("bf", think=False)
    think_until("Move 63 lost the game", "the losing move", "X")
    player.press("l", think=False)
    think_until("Move 62 of", "Q♥ onto K♣ lost the game", "hindsight")
    assert player.press(ENTER, think=False).shows("Better line")
    assert not player.press(ESCAPE, think=False).shows("Better line")
    assert move_shown(player.press("e", think=False)) == 120
    assert move_shown(player.press("[", think=False)) == 62
    assert player.press("p", think=False).shows("Moves 62", "Q Quit")
    assert player.quit("dq") == 0
    assert [saved.game.moves for saved in saved_games()] == [(*game.moves[:62], "d")]
    assert load(file).events == game.events


def test_the_key_moment_at_which_the_review_opens_is_not_passed_over():
    player = review(gamble("wf"), theme="ascii")
    assert not player.shows("Mistake: 5C home")
    assert player.press("]").shows("Mistake: 5C home")


def test_a_key_with_nothing_to_do_says_why(review_of_lost_game):
    player = review_of_lost_game()
    assert player.press(ENTER).shows("key moment", "] goes to the next")
    assert player.press("x").shows("not a key")
    assert player.press("s").shows("This deal gave you")


def test_a_spent_budget_marks_nothing():
    player = review(short_game(), "--max-nodes", 1)
    assert player.shows("Could not tell")
    assert not player.shows("L loss")


@both_themes
def test_hidden_cards_show_only_when_asked_for(theme, review_of_lost_game):
    hidden, player = hidden_cards(lost_game(6).state), review_of_lost_game(theme=theme)
    showing = [cards_in(table(player.press(keys))) & hidden for keys in ("]e", "c", "c")]
    assert showing == [set(), hidden, set()]


@both_themes
@pytest.mark.parametrize("size", SIZES)
def test_why_shows_every_card_and_marks_those_that_matter_without_colour(theme, size):
    why = klondike.review(Game.from_position(TALLEST_AND_LOST)).why
    player = review(TALLEST_AND_LOST, theme=theme, columns=size[0], rows=size[1]).press("y")
    assert player.fits
    assert "Q quit" in player.rows[-1]
    assert cards_in(player.text).issuperset([*hidden_cards(TALLEST), *RUN.split()])
    assert why.steps[0].cards
    for card in why.steps[0].cards:
        sign = "!" if card in why.cards else ">"
        assert re.search(rf"{sign}.{{0,3}}{spelled(card, theme)}", player.text)


def test_y_walks_through_the_reason_and_lights_the_cards_of_each_step(monkeypatch):
    stuck, needed, buried = map(Card, ["4H", "5C", "3H"])
    steps = WhyStep((stuck,), "One."), WhyStep((stuck, needed), "Two."), WhyStep((buried,), "End.")

    def explain(*_arguments, **_options):
        yield
        return Why((stuck,), steps)

    def lit_cards():
        return set(re.findall(r"([!>])[^\w!>]{0,3}(\d[CDHS])", table(player)))

    monkeypatch.setattr("klondike.advice.losses.explain", explain)
    player = review(gamble("wf"), theme="ascii").press("]")
    at_the_moment = player.text
    assert player.press("y").shows("Step 1 of 3: One.", "Moves 1 ", "Y next")
    assert lit_cards() == {("!", "4H")}
    assert player.press("y").shows("Step 2 of 3: Two.")
    assert lit_cards() == {("!", "4H"), (">", "5C")}
    assert player.press(LEFT * 2).shows("Step 1 of 3")
    assert player.press(RIGHT * 3).shows("Step 3 of 3: End.")
    assert (lit_cards(), player.shows("Y next")) == ({(">", "3H")}, False)
    assert player.press("y").text == at_the_moment
    assert player.press("yy" + ESCAPE).text == at_the_moment


@both_themes
@pytest.mark.parametrize("size", SIZES)
def test_the_tallest_column_fits_above_the_graph(theme, size):
    player = review(TALLEST, theme=theme, columns=size[0], rows=size[1], think=False)
    places = [player.text.index(spelled(card, theme)) for card in RUN.split()]
    assert places == sorted(places)
    assert player.shows("Chance")
    assert "Q quit" in player.rows[-1]


@pytest.mark.parametrize("theme", ["ascii", "plain", "felt", "dumb"])
def test_every_view_fits_its_window(theme, review_of_lost_game):
    player = review_of_lost_game(theme=theme)
    for size in [(80, 24)] if theme == "dumb" else SIZES:
        player.resize(*size)
        for key in ("l", "c", ENTER, "e", ESCAPE, "y", ESCAPE, "a", "?", ESCAPE, "c"):
            assert player.press(key).fits
            assert re.search("Q quit|Esc goes back to", player.text.rstrip().splitlines()[-1])
    assert player.output.isascii() == (theme == "ascii")


@both_themes
def test_any_keys_are_safe_while_the_findings_come_in(theme):
    rng = Random(theme)
    keys = [*"][lycasefb+-?pvx ", ENTER, ENTER, ESCAPE, DOWN, UP, F5]
    game = careless_then_unlucky()
    player = play(game.state_at(0), "--no-save", think=False, theme=theme)
    player.burst(*game.moves, think=False)
    for _ in range(100):
        if player.resize(80, 24, think=False).shows("Q Quit"):
            player.press(ESCAPE + "v", think=False)
        player.think(rounds=2).press(rng.choice(keys), think=False)
        is_help = player.shows("Esc goes back to")
        if place := re.search(r"Move +(\d+) of (\d+)", player.text):
            assert int(place[1]) <= int(place[2])
        size = rng.choice([(1, 1), (20, 5), (69, 20), (80, 24), (98, 28)])
        assert player.resize(*size, think=False).fits or is_help


def test_a_large_window_has_a_taller_graph_and_the_moves_beside_the_table(review_of_lost_game):
    player = review_of_lost_game(theme="felt").press("l")
    small, large = player.text, player.resize(120, 40).text
    assert [bool(re.search(r" 4 X \w", text)) for text in (small, large)] == [False, True]
    assert ["100%" in text for text in (small, large)] == [False, True]


def test_the_review_has_the_felt_too_and_play_goes_on_in_the_same_look():
    player = review(short_game(), "--four-colour", theme="felt", columns=120, rows=35)
    assert player.press("f").shows("Move 1 of 4", "►")
    assert player.paper("stock") == GREEN
    assert player.press("pd").shows("Moves 2", "Q Quit")
    assert player.paper("stock") == GREEN
    assert player.quit() == 0
    assert player.shows("--four-colour")


def test_a_dumb_terminal_gets_plain_ascii():
    player = review(short_game(), "--ascii", theme="dumb")
    assert "Move 4 of 4" in player.press("e").heard
    assert player.quit() == 0
    assert player.output.isascii()
    assert "\x1b" not in player.output


def test_a_costly_move_of_a_won_game_is_a_key_moment():
    game = Game.from_position(position("KH QS", stock="KS QH"))
    for move in ["d", "d", "d", "d", "d", "wf", "1f", "wf", "1f"]:
        game.play(move)
    player = review(game)
    assert player.press("]").shows("Costly")
    assert player.press("y").shows("Nothing lost this game")


def test_v_reviews_the_game_in_play_and_comes_back_to_it():
    player = play(1).press("dd")
    assert player.press("vb", think=False).shows("Move 1 of 2", "Q close")
    assert player.press("qd").shows("Moves 3", "with help", "Q Quit")
    assert player.press("vbbp", think=False).shows("from move 1")
    assert player.quit("uq") == 0
    longest = max(saved_games(), key=lambda saved: saved.game.state.moves)
    assert (longest.game.moves, longest.helped) == (("d", "d", "d"), True)


def test_the_review_is_not_for_a_plain_pipe():
    assert "terminal only" in invoke("--seed", 1, *QUIET, keys="v").err


@pytest.mark.parametrize(
    ("keys", "helped"),
    [("", False), ("u", False), ("s", False), ("d", True), ("ur", True), ("ssd", True)],
)
@pytest.mark.parametrize("moves", [3, 4], ids=["winnable", "dead end"])
def test_the_next_move_after_the_review_is_help_even_after_starting_over(moves, keys, helped):
    player = play_lost_game(moves).press("vq", think=False)
    assert has_help(player.press(keys)) == helped


@pytest.mark.parametrize(("keys_before", "helped"), [("", True), ("e", False)])
def test_finishing_after_the_review_is_help_and_reviewing_a_win_is_not(keys_before, helped):
    player = play(NEARLY_WON).press(keys_before + "vqe")
    assert (player.shows("You won"), has_help(player)) == (True, helped)
    assert (player.press("se").shows("You won"), has_help(player)) == (True, helped)


def test_p_is_help_even_at_the_position_in_hand():
    assert play_lost_game(3).press("vp", think=False).shows("Moves 3 ", "with help")


def test_the_first_board_waits_for_none_of_the_review():
    pytest.importorskip("termios")
    script = (
        "import sys; from tests.cli.player import Player;"
        "assert Player('--seed', 1, think=False).shows('Q Quit'); print(*sys.modules)"
    )
    root = Path(__file__).parents[3]
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True, cwd=root)
    assert not re.search(
        r"klondike\S*(replay|review(er)?\b|advice\.(chances|mistakes|why))", loaded
    )
