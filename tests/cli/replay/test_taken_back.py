"""A losing move that was undone stays in the review."""

import pytest

import klondike
from klondike.saves import open_saved
from tests.advice.games import gamble, gamble_taken_back
from tests.cli.invoke import invoke
from tests.cli.player import ENTER, ESCAPE
from tests.cli.table import QUIET, analysis, analysis_json, on_file, play, review, saved_games
from tests.solver.support import needs_speed

pytestmark = needs_speed


def taken_back(game):
    return [(found.move, found.better_move) for found in klondike.review(game).taken_back]


def test_it_is_listed_apart_from_the_mistakes_and_the_account():
    found = analysis_json(gamble_taken_back())
    (move,) = found["taken_back"]
    assert (move["move"], move["better_move"], move["chance_lost"]) == (1, "w4", 0.417)
    assert (found["losing_move"], found["mistakes"], found["account"]["choices"]) == (None, [], 0)
    text = analysis(gamble_taken_back())
    assert "You took back 1 losing move." in text
    assert "Move 1. Taken back: 5C home" in text


def test_a_move_that_did_not_lose_leaves_no_trace():
    game = gamble("w4")
    game.undo()
    assert taken_back(game) == []


def test_a_losing_move_that_was_tried_twice_is_listed_once():
    game = gamble()
    for moves in (["wf"], ["wf", "5f"]):
        for move in moves:
            game.play(move)
        while game.undoable:
            game.undo()
    assert taken_back(game) == [(1, "w4")]


def test_a_losing_move_that_is_redone_is_the_games_own():
    game = gamble("wf")
    game.undo()
    assert taken_back(game) == [(1, "w4")]
    game.redo()
    assert (taken_back(game), klondike.review(game).losing_move) == ([], 1)


@pytest.mark.parametrize(
    ("keys", "flags"),
    [("wfu", []), ("wfz", []), ("wf5fz", ["--undo-limit", 1]), ("wfvlp", [])],
    ids=["U", "Z", "Z past the undo limit", "P from the review"],
)
def test_each_way_of_going_back_saves_the_losing_move(keys, flags):
    play(gamble().state, *flags).press(keys + "w4").quit()
    game = saved_games()[-1].game
    assert (game.moves, taken_back(game)) == (("w4",), [(1, "w4")])


def test_a_piped_game_saves_it_even_if_no_loss_was_reported(tmp_path):
    file = tmp_path / "piped"
    invoke("play", "--deal", on_file(gamble()), "--save", file, *QUIET, keys="wf u w4")
    assert taken_back(klondike.load(file)) == [(1, "w4")]
    assert not open_saved(file).lost_unaided


@pytest.mark.parametrize(("keys", "is_marked"), [("w4", False), ("wfuw4", True), ("hwf", False)])
def test_a_file_says_whether_the_game_was_lost_before_any_help(keys, is_marked):
    play(gamble().state).press(keys).quit()
    assert saved_games()[-1].lost_unaided == is_marked


def test_the_moves_that_at_leaves_out_were_not_taken_back():
    assert analysis_json(gamble("wf"), "--at", 0)["taken_back"] == []


def test_the_screen_shows_it_with_its_better_line_and_its_reason():
    player = review(gamble_taken_back(), "--at", 1, theme="ascii").press("]")
    assert player.shows("Move 0 of 1", "[U]", "Taken back: 5C home")
    at_the_moment = player.text
    assert player.press(ENTER).shows("Better line", "5C from the waste to column 4")
    assert player.press(ESCAPE).text == at_the_moment
    first_step = klondike.review(gamble("wf")).why.steps[0]
    assert player.press("y").shows("A line that you took back", *first_step.text.split()[:4])
    assert player.press(ESCAPE).text == at_the_moment
    assert player.press("ey").shows("Nothing lost this game")


def test_it_comes_before_the_mistake_that_replaced_it():
    game = gamble("w4", "4f")
    game.undo()
    game.undo()
    game.play("wf")
    player = review(game, theme="ascii").press("]")
    assert player.shows("Taken back: 5C home", "A line that you took back")
    assert not player.shows("P play on")
    assert player.press("]").shows("Mistake: 5C home")
    assert player.press("]").shows("Taken back: 5C home")
