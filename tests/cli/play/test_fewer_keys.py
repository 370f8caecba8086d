"""One-key, auto-home, E and S, at a terminal and from a pipe."""

import re

import pytest

from klondike import Game, load, solve
from klondike.advice.shortcuts import all_face_up
from tests.cli.invoke import invoke
from tests.cli.player import (
    ESCAPE,
)
from tests.cli.table import (
    FINISH,
    QUIET,
    figure,
    games_folder,
    messages,
    picked,
    play,
    saved_moves,
)
from tests.support import klondike, position


def states(*args, keys):
    return invoke("--json", *args, keys=keys).objects


def test_one_key_moves_only_a_pile_that_has_one_move():
    player = play(position("KS", "KC", "QH", "QD | JD", stock="KH KD"), *QUIET, "--one-key")
    assert (picked(player.press("3")), saved_moves()) == ("Q♥", ())
    player.press(ESCAPE + "4")
    assert saved_moves() == ("4f",)
    assert player.press("b").shows("Picked", "suit")


@pytest.mark.parametrize("limit", [1, 50])
def test_a_move_is_undone_and_redone_with_what_followed_by_itself(limit):
    player = play(1, *QUIET, "--auto-home", "--undo-limit", limit).press("d")
    moves = saved_moves()
    assert moves[:3] == ("d", "6f", "7f")
    assert "A♥" in messages(player)[0]
    assert re.match(r"Took back.* draw", messages(player.press("u"))[0])
    assert saved_moves() == ()
    player.press("r")
    assert saved_moves() == moves


def test_a_card_that_the_player_sent_home_is_undone_alone():
    play(1, *QUIET, "--auto-home").paste("d6f").press("u")
    assert saved_moves() == ("d",)


def test_a_card_brought_back_does_not_go_straight_home_again():
    play(position("KS", stock="KH QH KD", draw=3), *QUIET, "--auto-home").press("bd1")
    assert saved_moves() == ("bd1",)


def test_a_pasted_list_is_played_as_it_is_written():
    play(1, *QUIET, "--one-key", "--auto-home").paste("6fd")
    assert saved_moves() == ("6f", "d")


@pytest.mark.parametrize("mode", ["proof", "off"])
def test_e_wins_with_cards_in_the_stock_and_logs_ordinary_moves(mode, games_dir):
    _, last = states("--deal", FINISH, "--dead-end", mode, keys="e")
    assert (last["status"], last["score"]) == ("won", 20 * 10 + 8 * 5)
    (file,) = games_dir.glob("*.klondike")
    assert load(file).state.moves == last["moves"] > 8


def test_e_scores_as_much_as_any_win_can():
    game = Game(100020, draw=3)
    for move in solve(game.state).moves:
        if all_face_up(game.state):
            break
        game.play(move)
    best = game.copy()
    for move in solve(game.state, best="score").moves:
        best.play(move)
    player = play(game, *QUIET).press("e", think=False)
    while not player.shows("You won"):
        assert player.is_thinking
        player.think(rounds=1)
    assert figure(player, "Score") == best.state.score


def test_e_is_refused_while_a_card_is_face_down_or_no_win_is_left():
    assert play(1, *QUIET).press("e").shows("face down")
    lost = position(waste="TH KH JH QH", passes=1, pull_back=False)
    assert play(lost, *QUIET).press("e").shows("no win", "Moves 0")


def test_quitting_a_game_that_only_needs_e_says_so():
    assert "only needs E" in klondike("--deal", FINISH, "--no-save", keys="dq").stderr


@pytest.mark.parametrize("keys", ["bs", "be", "bss", "bhe"])
def test_s_and_e_after_b_leave_the_game_alone(keys):
    assert play(1, *QUIET).press("6f" + keys).shows("Moves 1 ")
    assert saved_moves() == ("6f",)


@pytest.mark.parametrize("keys", ["nu", "su", "nnuu", "sduu"])
def test_u_at_the_deal_returns_to_the_game_that_was_left(keys):
    player = play(1, *QUIET).press("6f")
    (file,) = games_folder().iterdir()
    assert player.press(keys).shows("Seed 1 ", "Moves 1 ")
    player.press("d")
    assert load(file).moves == ("6f", "d")


def test_each_game_keeps_one_file_across_s_and_u(games_dir):
    shown = states("--seed", 1, keys="6f s d u u 7f")
    assert [state["moves"] for state in shown] == [0, 1, 0, 1, 0, 1, 2]
    assert sorted(load(file).moves for file in games_dir.glob("*.klondike")) == [("6f", "7f")]


def test_a_pipe_has_the_daily_deal_and_grades_but_no_panels():
    first, options, statistics = states("--daily", "--draw", 3, keys="ot")
    assert (first["outlook"], len(str(first["seed"]))) == ("winnable", 12)
    assert "terminal only" in options["error"]
    assert "terminal only" in statistics["error"]
    graded = states("--difficulty", "hard", "--seed", 1, keys="n")
    assert [state["outlook"] for state in graded] == ["winnable"] * 2
