"""The felt theme, the marks that the mouse brings, and the animations."""

import pytest

from tests.cli.player import (
    CTRL_C,
    Player,
)
from tests.cli.table import (
    BLACK,
    FINISH,
    GREEN,
    NEARLY_WON,
    QUIET,
    RED,
    WHITE,
    both_themes,
    on_file,
    picked,
    play,
    saved_games,
    saved_moves,
    table_rows,
)

#: No animation lasts this many seconds.
LONGER_THAN_ANY_ANIMATION = 10


def nearly_won(*flags):
    return Player("play", "--deal", on_file(NEARLY_WON), *QUIET, *flags, theme="felt")


def test_256_colours_bring_white_cards_on_felt_to_every_cell():
    player = play(1, *QUIET, theme="felt")
    assert (player.ink("Q♥"), player.ink("10♠"), player.paper("Q♥")) == (RED, BLACK, WHITE)
    assert player.paper("stock") == GREEN
    assert "Q Quit" in player.resize(200, 60).press("d").rows[59]
    for y in range(60):
        assert ["48;5;" in style for style in player.styles(y)] == [True] * 200


@pytest.mark.parametrize(
    ("flags", "environment", "is_felt"),
    [
        (["--theme", "plain"], {"TERM": "xterm-256color"}, False),
        (["--theme", "felt", "--ascii"], {"TERM": "xterm-256color"}, False),
        (["--theme", "felt"], {"TERM": "xterm-256color", "NO_COLOR": "1"}, False),
        (["--theme", "felt"], {}, True),
        ([], {"COLORTERM": "truecolor"}, True),
        ([], {}, False),
    ],
)
def test_the_theme_follows_the_flag_as_far_as_the_terminal_allows(flags, environment, is_felt):
    assert ("48;5;" in play(1, *QUIET, *flags, **environment).output) == is_felt


def test_four_colours_give_each_suit_its_own():
    player = play(42, "--four-colour", *QUIET, theme="felt")
    assert len({player.ink(card) for card in ("A♣", "8♦", "J♥", "9♠")}) == 4


def test_a_click_marks_the_card_and_its_legal_places():
    player = play(42, *QUIET, columns=120, rows=35, theme="felt").click("8♦")
    assert player.shows("Picked 8♦", "► 8♦", "» 9♠", "» 9♣")
    assert player.text.count("»") == 2
    assert len({player.paper(card) for card in ("8♦", "9♠", "J♥")}) == 3
    assert (player.click("9♠").shows("»"), saved_moves()) == (False, ("13",))


@pytest.mark.parametrize("theme", ["felt", "plain"])
def test_a_click_on_the_bare_table_moves_nothing_but_a_drag_may_end_there(theme):
    player = play(42, *QUIET, theme=theme)
    below_ten, below_eight = ((player.find(card)[0], 20) for card in ("10♦", "8♦"))
    assert picked(player.click("9♣")) == "9♣"
    assert picked(player.click(below_ten)) == ""
    player.click(below_eight, right=True).press("d").drag("9♣", below_ten)
    assert saved_moves() == ("d", "72")


@pytest.mark.parametrize("theme", ["felt", "plain"])
def test_a_dragged_card_follows_the_pointer(theme):
    player = play(42, *QUIET, theme=theme)
    (x, y), ten = player.find("9♣"), player.find("10♦")
    assert picked(player.mouse_down((x, y))) == "9♣"
    for cell in ((x - 20, y + 3), ten):
        assert player.mouse_move(cell).find("9♣") == cell
    player.mouse_up(ten)
    assert saved_moves() == ("72",)
    assert player.quit() == 0
    assert "\x1b[?1002l" in player.output


def test_a_key_rewrites_only_what_changed():
    player = play(1, *QUIET, columns=200, rows=60, theme="felt")
    first_picture = player.output
    change = player.press("d").output.removeprefix(first_picture)
    assert "\x1b[2J" not in change
    assert 0 < len(change) < len(first_picture) / 2


def test_a_win_cascades_and_then_the_screen_rests():
    player = nearly_won().press("a").wait(LONGER_THAN_ANY_ANIMATION)
    assert any("A♣" in "".join(frame) for frame in player.frames)
    assert (player.shows("You won", "K♣"), player.shows("A♣")) == (True, False)
    pictures, table = len(player.frames), table_rows(player)
    assert pictures > 52
    assert len(player.wait(LONGER_THAN_ANY_ANIMATION).frames) == pictures
    assert table_rows(player.press("x")) == table


def test_a_key_ends_the_cascade_and_is_obeyed():
    player = nearly_won().press("a").wait(1)
    assert player.shows("You won")
    assert player.press("n").wait(LONGER_THAN_ANY_ANIMATION).shows("Dealt seed")
    assert len(player.frames) < 52


def test_the_click_that_wins_does_not_end_the_cascade():
    assert len(nearly_won().click("Collect").wait(LONGER_THAN_ANY_ANIMATION).frames) > 52


def test_a_win_is_saved_though_ctrl_c_cuts_its_cascade_short():
    assert nearly_won().quit("a" + CTRL_C) == 130
    assert saved_games()[-1].game.state.won


def test_animation_can_be_turned_off():
    player = nearly_won("--no-animation")
    pictures = len(player.frames)
    assert player.press("a", think=False).shows("You won", "K♠", "K♥")
    assert not player.shows("Q♥")
    assert len(player.frames) == pictures + 1


@both_themes
def test_a_list_of_moves_is_played_out_within_the_window(theme):
    player = Player("play", "--deal", FINISH, *QUIET, theme=theme).press("e")
    first = len(player.frames)
    frames = player.wait(1).frames[first:]
    assert len(frames) > 20
    assert all("Q Quit" in frame[23] and max(map(len, frame)) <= 80 for frame in frames)


def test_a_card_in_flight_passes_between_its_two_places():
    player = Player("play", "--seed", 1, *QUIET, theme="felt").press("a").wait(1)
    pictures = map("\n".join, player.frames)
    rows = [picture[: picture.index("A♥")].count("\n") for picture in pictures]
    assert rows == sorted(rows, reverse=True)
    assert len(set(rows)) > 5


@pytest.mark.parametrize(("columns", "rows"), [(80, 24), (120, 35)])
def test_the_cascade_is_short_and_leaves_the_words_alone(columns, rows):
    player = nearly_won().resize(columns, rows).press("1f2f1f2f")
    first = len(player.frames) - 1
    *frames, at_rest = player.wait(LONGER_THAN_ANY_ANIMATION).frames[first:]
    frames = [frame for frame in frames if frame[:-3] != at_rest[:-3]]
    assert 52 < len(frames) < 120
    assert {len(frame) for frame in frames} == {rows}
    assert all(frame[-3:] == frames[0][-3:] for frame in frames)
