"""Every screen in the smallest window, by keys and by touch, and text that scrolls."""

import re

from klondike import Game, solve
from klondike.values.cards import DECK
from tests.cli.player import DOWN, END, ESCAPE, PAGE_DOWN, TAB, UP, WHEEL_DOWN, Player
from tests.cli.table import (
    LOST_AT_4,
    NEARLY_WON,
    QUIET,
    REST_OF_THE_SUITS,
    RUN,
    TALLEST,
    both_themes,
    figure,
    lost_game,
    options_shown,
    play,
    review,
    saved_moves,
    spelled,
)
from tests.solver.support import needs_speed
from tests.support import position

SMALLEST = {"columns": 40, "rows": 20}
#: There is one of these for each size of narrow card, and one for the smallest usual card.
WIDTHS = [40, 43, 49, 56, 63, 69]
#: This has the tallest column and the largest stock.
FULLEST = position(
    f"8C 9C TC JC QC KC | {RUN}",
    stock=f"{REST_OF_THE_SUITS} 2D 3D 4D 5D 6D 7D 8D 9D TD JD QD KD",
    draw=3,
)


def names_on_table(player):
    """Return the cards that are named above the messages, in reading order, even if they touch."""
    suits = str.maketrans("♣♦♥♠", "CDHS")
    table = "\n".join(player.rows[1:]).translate(suits).replace("10", "T")
    return re.findall(r"[A2-9TJQK][CDHS]", table)


def is_whole(player):
    """Return whether the picture fills no more than its window, and ends with the key to leave."""
    return player.fits and len(player.rows) <= player.size[1] and "Q " in player.rows[-1]


def scrolled_through(player, key, prompt):
    """Return the text that is seen by pressing `key` until `prompt` goes or a page repeats."""
    pages = [player.prose]
    while prompt in pages[-1] and player.press(key).prose not in pages:
        assert player.fits
        pages.append(player.prose)
    return " ".join(pages)


@both_themes
def test_the_tallest_column_shows_every_face_up_card_in_order_at_any_width(theme):
    player = play(TALLEST, *QUIET, theme=theme, **SMALLEST).press("d")
    for columns in WIDTHS:
        assert is_whole(player.resize(columns, 20))
        in_the_run = [card for card in names_on_table(player) if card in RUN.split()]
        assert list(dict.fromkeys(in_the_run)) == RUN.split()


@both_themes
def test_the_review_shows_every_card_of_the_fullest_table_at_any_width(theme):
    player = review(Game.from_position(FULLEST), theme=theme, think=False, **SMALLEST)
    player.press("c", think=False)
    for columns in WIDTHS:
        assert is_whole(player.resize(columns, 20, think=False))
        assert set(names_on_table(player)) == set(DECK) - {"AC", "2C", "3C", "4C", "5C", "6C"}


@both_themes
def test_a_game_can_be_won_by_touch_alone(theme):
    player = play(42, *QUIET, theme=theme, **SMALLEST)
    labels = next(y for y, row in enumerate(player.rows) if row.split() == list("1234567"))
    places = {key: (player.rows[labels].index(key), labels + 1) for key in "1234567"}
    places |= {"d": (places["1"][0], 2), "w": (places["2"][0], 2), "f": (places["7"][0], 2)}
    places |= {f"b{suit}": (places[key][0], 2) for suit, key in zip("cdhs", "4567", strict=True)}
    moves = solve(42).moves
    for move in moves:
        if move == "a":
            player.click("A Collect")
            continue
        for key in re.findall("b.|.", move):
            player.click(places[key])
        assert is_whole(player)
    assert saved_moves() == moves
    assert player.shows("You won")


@both_themes
def test_each_key_has_a_line_of_its_own_in_a_help_that_scrolls(theme):
    player = play(1, *QUIET, theme=theme, rows=40).press("?")
    rows = [row.strip() for row in player.rows]
    keys = [match[1] for row in rows if (match := re.match(r"(\S+) {2,}\w", row))]
    assert keys[:5] == ["1-7", "W", "F", "Esc", "D"]
    assert set("UHNQAERZSBVOT") <= set(keys)
    for key in (DOWN, PAGE_DOWN, WHEEL_DOWN, " "):
        player.press(ESCAPE).resize(40, 20).press("?")
        seen = scrolled_through(player, key, "more below")
        assert all(f" {name} " in seen for name in keys)
        assert player.shows("turned over -20.", "more above")


def test_a_key_that_does_not_scroll_closes_the_help_and_it_opens_again_at_its_top():
    player = play(1, *QUIET, **SMALLEST).burst("?" + END)
    assert not player.shows("Build each suit")
    assert figure(player.press("d"), "Moves") == 1
    assert player.press("?").shows("Build each suit")
    assert player.press(END + " ").shows("Q Quit")


def test_a_touch_on_a_key_in_the_help_presses_it():
    player = play(1, *QUIET, **SMALLEST).press("d").click("? Help")
    assert figure(player.click("U       undo"), "Moves") == 0
    assert figure(player.click("? Help").click("N       deal"), "Seed") == 2
    assert player.click("? Help").click("more below").click("O       change").shows("Options")


def test_every_option_can_be_reached_and_changed():
    player = play(1, *QUIET, **SMALLEST).press("o")
    assert "Score" not in options_shown(player)
    assert player.press(UP).shows("Score: shows the score and the points.")
    before = player.rows
    assert options_shown(player.click("Clock"))["Clock"] == "on"
    assert player.shows("Clock: shows the time.")
    x, y = player.find("Clock")
    assert options_shown(player.click((x + 20, y)))["Clock"] == "off"
    assert player.find("Clock")[1] == next(y for y, row in enumerate(before) if "Clock" in row)
    assert "Draw" in options_shown(player.click("more above"))
    assert player.click("Esc goes back").shows("Q Quit")


@needs_speed
@both_themes
def test_a_narrow_review_says_all_that_a_wide_one_does(theme):
    game = lost_game(LOST_AT_4["losing_move"])
    wide = review(game, theme=theme, columns=97, rows=30)
    narrow = review(game, theme=theme, **SMALLEST)
    for key in "lyyy":
        rows = wide.press(key).rows
        graph = next(y for y, row in enumerate(rows) if re.search(r"Move +\d+ of", row))
        words = " ".join(rows[graph + 3 : graph + 5]).split()
        seen = scrolled_through(narrow.press(key), TAB, "Tab more").split()
        assert is_whole(narrow)
        assert len(words) > 5
        assert set(words) <= set(seen)


@needs_speed
@both_themes
def test_a_puzzle_can_be_solved_and_its_lesson_read(theme):
    player = Player("practice", "--seed", 5, "--no-save", theme=theme, **SMALLEST)
    for _ in range(4):
        assert is_whole(player.click("D Draw"))
    seen = scrolled_through(player.click(spelled("7C", theme)).press("1"), TAB, "Tab more")
    assert "Solved" in seen
    assert "frees more." in seen


@needs_speed
def test_the_buttons_that_are_tapped_again_and_again_keep_their_places():
    player = review(lost_game(LOST_AT_4["losing_move"]), theme="felt", **SMALLEST)
    step, why = player.find("→ step"), player.find("Y why")
    for moves in range(1, LOST_AT_4["losing_move"] + 1):
        assert figure(player.click(step), "Moves") == moves
    assert player.click(why).click(why).shows("Step 2 of")
    player = play(LOST_AT_4["seed"], "--draw", LOST_AT_4["draw"], theme="felt", **SMALLEST)
    undo = player.find("U Undo")
    assert player.burst(*lost_game(LOST_AT_4["losing_move"]).moves).shows("Dead end", "Z Go back")
    assert player.find("U Undo") == undo


def test_a_double_click_never_presses_a_button_that_its_first_click_has_brought():
    player = play(NEARLY_WON, theme="felt")
    finish = player.find("E Finish")
    assert player.click(finish).click(finish).shows("You won")
    assert not player.wait(1).click(finish).shows("You won")


def test_a_smaller_window_says_what_is_enough():
    player = play(1, *QUIET, columns=39, rows=20)
    assert player.shows("Window too small: 40x20 is enough.")
    assert player.resize(40, 20).shows("To move")
