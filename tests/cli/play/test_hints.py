"""`--hints`, which chooses the kind of hint whatever `--dead-end` says."""

import pytest

from klondike import Game
from tests.cli.invoke import invoke
from tests.cli.player import DOWN, ESCAPE, RIGHT
from tests.cli.table import (
    NEARLY_WON,
    has_help,
    messages,
    on_file,
    options_shown,
    play,
    play_lost_game,
    preferences_file,
)
from tests.support import position


@pytest.mark.parametrize("dead_end", ["proof", "stuck", "off"])
@pytest.mark.parametrize("hints", ["fair", "peek", None])
def test_the_flag_chooses_the_hints_and_only_peeking_is_help(dead_end, hints):
    peeks = hints == "peek" if hints else dead_end == "proof"
    flags = ["--hints", hints] if hints else []
    player = play(42, "--dead-end", dead_end, *flags).press("h")
    assert player.shows("Hint:")
    assert player.shows("has seen the hidden cards") == has_help(player) == peeks
    assert options_shown(player.press("o"))["Hints"] == ("peek" if peeks else "fair")


def test_fair_hints_leave_the_loss_check_on():
    assert play_lost_game(4, "--hints", "fair").shows("Dead end", "lost the game")


def test_a_fair_hint_does_not_know_that_an_unseen_stock_is_useless():
    stuck = position(stock="JD KD QD", draw=3, pull_back=False)
    assert Game.from_position(stuck).is_stuck()
    answer = invoke("play", "--deal", on_file(stuck), "--hints", "fair", "--json", keys="h")
    assert answer.objects[-1]["hint"]["peeked"] is False


@pytest.mark.parametrize("dead_end", ["stuck", "off"])
def test_a_peeking_hint_does_not_tell_a_loss_to_a_player_who_wants_none_told(dead_end):
    for moves in 3, 4:
        player = play_lost_game(moves, "--hints", "peek", "--dead-end", dead_end).press("h")
        assert messages(player)[1] == "This hint has seen the hidden cards."
        assert messages(player.press(ESCAPE))[1] == ""


def test_the_panel_changes_the_hints_at_once_and_saves_the_choice():
    player = play(NEARLY_WON).press("o")
    row = list(options_shown(player)).index("Hints")
    player.press(DOWN * row + RIGHT)
    assert player.shows("Options", "Saved.", "Esc goes back")
    assert player.fits
    assert preferences_file().read_text() == 'hints = "fair"\n'
    assert player.press(ESCAPE + "h").shows("only the cards that you have seen")
    assert play(NEARLY_WON).press("h").shows("only the cards that you have seen")
