"""Play at a terminal: dead ends, hints, going back, and what counts as help."""

import re
from functools import partialmethod
from itertools import filterfalse

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from klondike.advice.analysis import analyze
from klondike.advice.dead_ends import VerdictCache
from klondike.values.cards import Card
from tests.cli.invoke import invoke
from tests.cli.player import (
    ESCAPE,
)
from tests.cli.table import (
    LOST_AT_4,
    NEARLY_WON,
    QUIET,
    RUN,
    TALLEST,
    figure,
    has_help,
    lost_game,
    messages,
    on_file,
    play,
    play_lost_game,
    saved_games,
    spelled,
    table_rows,
)
from tests.support import cases, played

STUCK = next(case for case in cases("positions") if case["stuck"])
LOSING_MOVE = LOST_AT_4["moves"].split()[3]
#: Any character but a control, or a key that quits, opens the options, or asks the solver.
ANY_CHARACTER = st.characters(exclude_characters="hHzZvVoOqQ", exclude_categories=["Cc", "Cs"])


def hinted_move(player):
    match = re.search(r"Hint: (\w+)", player.text)
    return match[1] if match else None


@settings(max_examples=40)
@given(st.text(st.sampled_from("1234567wfbcdsauret?" + ESCAPE) | ANY_CHARACTER))
def test_any_keys_are_safe_and_the_screen_always_fits(keys):
    player = play(1, "--dead-end", "stuck", "--ascii", "--no-clock", "--no-save")
    for key in "6f7f" + keys:
        heading = player.rows[0]
        player.press(key)
        assert player.fits
        # A refusal shows its key as it was typed.
        assert set(filterfalse(str.isascii, player.text)) <= set(keys)
        if "Q Quit" not in player.rows[-1]:
            assert "Esc" in player.rows[-1]
            player.press(ESCAPE)
        assert len(player.rows) == 24
        # A refusal is the only message that is bold and has no colour.
        is_refused = player.styles(21)[1:2] == ["1"]
        if is_refused:
            assert player.rows[0] == heading
            assert "#=" not in "".join(table_rows(player))
    player.kill()


def test_the_tallest_column_fits_80_by_24():
    player = play(TALLEST, *QUIET).press("1")
    assert player.fits
    assert "Q Quit" in player.rows[23]
    names = [row[7:12].strip("()━ ") for row in player.rows[8:21]]
    assert names == [spelled(Card(name)) for name in RUN.split()]
    assert "x6" in player.rows[7]


@pytest.mark.parametrize(
    "rules", ["", "--draw 24 --passes 1000000000 --scoring vegas --no-pull-back"]
)
def test_help_fits_the_smallest_window(rules):
    player = play(1, *QUIET, *rules.split(), columns=69, rows=20).press("?")
    assert player.fits
    assert "Klondike" in player.rows[0]
    assert "Esc goes back" in player.rows[-1]


@pytest.mark.parametrize(
    ("mode", "dead_end", "outlook"),
    [("proof", True, "unwinnable"), ("stuck", True, None), ("off", False, None)],
)
def test_a_stuck_game_is_a_dead_end_unless_turned_off(mode, dead_end, outlook):
    command = "play", "--resume", on_file(played(STUCK)), "--dead-end", mode
    (state,) = invoke(*command, "--json").objects
    assert (state["status"] == "dead-end", state["outlook"]) == (dead_end, outlook)
    assert ("stuck" in invoke(*command).out) == dead_end


def test_an_undo_says_which_move_it_took_back():
    assert re.match(r"Took back.* A♥ home", messages(play(1, *QUIET).press("6fu"))[0])


def test_no_spoilers_under_stuck():
    player = play_lost_game(4, "--dead-end", "stuck")
    assert messages(player)[1] == ""
    assert player.press("h").shows("Hint:", "cards that you have seen")


@pytest.mark.parametrize("draw", [1, 3])
def test_following_fair_hints_comes_to_an_end(draw):
    player, moves = play(100002, "--draw", draw, *QUIET).press("h"), 0
    while hinted_move(player) and moves < 1000:
        player.burst(hinted_move(player), "h")
        moves += 1
        assert figure(player, "Moves") == moves
    assert 10 < moves < 1000


def test_a_verdict_goes_with_the_position_that_it_was_about():
    player = play_lost_game(3)
    assert player.shows("can be won.")
    player.press(LOSING_MOVE, think=False)
    assert "thinking" in messages(player)[1]
    assert player.think().shows("can no longer be won")


def test_a_spent_budget_is_said_to_be_one_and_is_no_dead_end(monkeypatch):
    monkeypatch.setattr(VerdictCache, "__init__", partialmethod(VerdictCache.__init__, max_nodes=1))
    player = play(101415, "--draw", 3).press("z")
    assert all("could not tell" in row.lower() for row in messages(player))
    assert not player.shows("Dead end")


@pytest.mark.parametrize("limit", [7, 6, 0])
def test_z_goes_on_in_the_same_game_even_beyond_the_undo_limit(limit):
    player = play_lost_game(10, "--undo-limit", limit)
    began = saved_games()[-1].began
    player.press("z")
    assert player.shows("Moves 3 ", "can be won.", "Took back 7 moves", "before the losing")
    saved = saved_games()[-1]
    assert (saved.game.state.moves, saved.began, has_help(player)) == (3, began, True)


@pytest.mark.parametrize(("keys", "moves"), [("r", 4), ("r" + ESCAPE, 10)])
def test_keys_typed_during_z_wait_for_it_and_escape_gives_it_up(keys, moves):
    player = play_lost_game(10, think=False).press("z", think=False)
    assert player.shows("Looking for", "Esc")
    assert figure(player.press(keys, think=False), "Moves") == 10
    assert figure(player.think(), "Moves") == moves


def test_n_deals_only_winnable_games_when_asked():
    assert figure(play(100001, "--winnable").press("n"), "Seed") == 100003


def test_a_player_who_wants_no_spoilers_hears_of_a_stuck_game_after_seeing_the_stock():
    flags = "--draw", 3, "--dead-end", "stuck"
    assert "Dead end" in invoke("play", "--seed", 50135, *flags).out
    player = play(50135, *flags)
    assert hinted_move(player.press("h")) == "d"
    assert not player.press("d" * 7).shows("Dead end")
    assert player.press("d").shows("Dead end")
    assert player.press("d").shows("Dead end")


def test_finding_the_better_move_after_a_dead_end_is_no_help():
    player = play_lost_game(3).press(LOSING_MOVE)
    assert player.shows("Dead end")
    player.press("u").burst(*analyze(lost_game(4)).winning_moves, think=False)
    assert (player.shows("You won"), has_help(player)) == (True, False)


@pytest.mark.parametrize(("dead_ends", "helped"), [("proof", True), ("stuck", False)])
def test_a_hint_is_help_only_if_it_saw_hidden_cards_and_the_screen_says_so(dead_ends, helped):
    player = play(1, "--dead-end", dead_ends).press("h")
    assert (player.shows("Hint:"), has_help(player)) == (True, helped)


@pytest.mark.parametrize(("way", "helped"), [("typed", False), ("pasted", True), ("piped", True)])
@pytest.mark.parametrize("key", ["a", "e"])
def test_moves_are_help_if_they_are_pasted_or_piped(key, way, helped):
    if way == "typed":
        play(NEARLY_WON).press(key)
    elif way == "pasted":
        play(NEARLY_WON).paste(key)
    else:
        invoke("play", "--deal", on_file(NEARLY_WON), keys=key)
    (saved,) = saved_games()
    assert (saved.game.state.won, saved.helped) == (True, helped)


def test_a_loss_that_was_reported_is_a_dead_end_until_it_is_taken_back():
    player, statuses = play_lost_game(4), []
    for key in "duu":
        player.press(key)
        (saved,) = saved_games()
        assert not saved.game.is_stuck()
        statuses.append(saved.status)
    assert statuses == ["dead-end", "dead-end", "playing"]


def test_a_loss_that_was_not_reported_is_no_dead_end():
    play_lost_game(4, *QUIET).press("d")
    assert saved_games()[-1].status == "playing"
