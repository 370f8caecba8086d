"""The player's record, as it comes out of real games in a terminal."""

import re
from contextlib import suppress
from random import Random

import pytest

from klondike import Game, MoveError, load, solve
from klondike.values.cards import DECK, SUITS
from tests.cli.invoke import invoke
from tests.cli.player import (
    Player,
)
from tests.cli.table import (
    QUIET,
    cards_in,
    figure,
    has_help,
    play,
    saved_games,
    saved_moves,
)
from tests.solver.support import needs_speed
from tests.support import klondike, position

#: A wins this deal, before or after 3f.
EASY = position("KS QH", "KH QS", "KC", waste="KD")
LOST_FOR_MONEY = "7f d d d d w6 76 7f 7f d d wf d d w4 24"


def record():
    (found,) = invoke("stats", "--json").objects[0]["by_rules"]
    return found


def results():
    return [game["result"] for game in record()["recent"]]


def resume(*file):
    return Player("play", "--resume", *file, "--no-animation")


def test_going_on_with_a_game_that_was_left_does_not_join_two_streaks():
    for keys in ("aq", "dq", "aq"):
        play(EASY).quit(keys)
    resume().quit("dq")
    assert (results(), record()["streak"]) == (["won", "not-won", "won"], 1)


@needs_speed
@pytest.mark.parametrize("from_play", [True, False], ids=["V", "replay --step"])
def test_winning_again_from_the_review_is_one_game_and_leaves_the_win_clean(from_play):
    line = solve(Game(42, draw=3, scoring="vegas").state).moves
    player = play(42, "--draw", 3, "--scoring", "vegas").burst(*line, think=False)
    assert player.shows("You won")
    if from_play:
        player.press("v", think=False)
    else:
        player.quit()
        player = Player("replay", "--step", think=False)
    assert player.press("ebp", think=False).think().shows("with help", "H Hint")
    assert player.press(line[-1], think=False).shows("You won", "Bankroll $208")
    player.quit()
    assert (results(), record()["balance"]) == (["won"], 208)
    games = invoke("games", "--json").objects[0]["games"]
    assert [game["helped"] for game in games] == [False, True]


def test_z_beyond_the_undo_limit_costs_no_second_stake():
    player = play(100006, "--scoring", "vegas", "--undo-limit", 3)
    assert player.burst("d" * 26).shows("Dead end")
    assert player.press("z").shows("Took back", "Bankroll -$52")
    player.quit("dq")
    assert (record()["games"], record()["balance"]) == (1, -52)


def test_a_game_counts_though_its_moves_were_undone_before_any_save():
    player = play(1, "--scoring", "vegas").burst("d" * 20 + "u" * 20 + "n")
    assert player.shows("Seed 2", "Bankroll -$52")
    player.quit()
    assert (record()["games"], record()["balance"]) == (1, -52)


@pytest.mark.parametrize("moved_on_first", [False, True])
def test_a_hint_in_one_window_is_help_in_the_other(moved_on_first):
    play(1).quit("dq")
    hinted, playing = resume(), resume()
    if moved_on_first:
        assert playing.press("6f").shows("Moves 2")
    assert hinted.press("h").shows("Hint:")
    hinted.quit()
    assert has_help(playing.press("d"))
    playing.quit()
    (saved,) = saved_games()
    assert (saved.helped, saved.game.moves[-1]) == (True, "d")


def test_the_review_in_one_window_makes_the_winning_move_in_the_other_help():
    play(EASY).quit("3fq")
    reviewing, playing = resume(), resume()
    assert reviewing.press("v").shows("Q close")
    assert playing.press("a").shows("You won", "with help")
    assert results() == ["helped"]


def test_the_review_is_help_only_once_a_later_run_plays_on():
    play(1).press("dv", think=False).kill()
    (saved,) = saved_games()
    assert saved.marks == (None, True)
    player = resume()
    assert not has_help(player)
    assert has_help(player.press("d"))
    assert [saved.helped for saved in saved_games()] == [True]


def test_the_review_is_help_in_the_earlier_game_of_that_deal_too():
    player = play(42, *QUIET).press("dsvq", think=False)
    assert not has_help(player.press("u"))
    assert (has_help(player.press("d")), saved_moves()) == (True, ("d", "d"))


def test_help_in_a_branch_is_told_wherever_the_later_win_is(games_dir):
    play(EASY).quit("3fq")
    (first,) = games_dir.iterdir()
    Player("replay", "--step").quit("pq")
    player = resume(first)
    assert has_help(player)
    player.quit("aq")
    assert results() == ["helped"]
    assert "won with help" in invoke("games").out
    assert "\nWon with help: " in invoke("replay", first, "--share").out


def test_a_shared_win_says_whether_it_had_help(tmp_path):
    clean, helped = tmp_path / "clean", tmp_path / "helped"
    play(EASY, "--save", clean).quit("3faq")
    play(EASY, "--save", helped).press("h").quit("aq")
    result = "Won: 65 points in 2 moves, no clear mistake."
    assert f"\n{result}" in invoke("replay", clean, "--share").out
    for more in ((), ("--at", 1)):
        assert "\nWon with help: " in invoke("replay", helped, "--share", *more).out
    compared = invoke("replay", clean, "--against", helped).out
    assert f"First game. {result}" in compared
    assert "Second game. Won with help: " in compared


@needs_speed
def test_a_dead_end_for_money_names_no_card_that_is_not_yet_drawn():
    flags = "--seed", 612212907, "--scoring", "vegas", "--no-save", "--ascii"
    player = Player(*flags).burst(LOST_FOR_MONEY)
    assert player.shows("Moves 16", "Bad luck", "lost the game")
    piped = klondike(*flags, keys=LOST_FOR_MONEY).stdout
    spoken = klondike(*flags, "--theme", "words", keys=LOST_FOR_MONEY).stdout
    assert "lost the game" in piped
    assert "lost the game" in spoken
    assert "8D" not in player.text + piped
    assert "eight of diamonds" not in spoken.lower()


@needs_speed
@pytest.mark.parametrize(
    ("seed", "rules"), [(100006, {"scoring": "vegas"}), (110, {"draw": 3, "passes": 2})]
)
def test_nothing_that_is_said_unasked_names_a_card_that_was_not_seen(seed, rules):
    flags = [f"--{name}={value}" for name, value in rules.items()]
    viewer, listener = (
        play(seed, *flags, "--no-save", theme=theme) for theme in ("ascii", "words")
    )
    rng, game, seen = Random(seed), Game(seed, **rules), set()
    while True:
        state = game.state
        seen.update(state.waste, *(column.up for column in state.columns))
        seen.update(card for card in DECK if card.rank <= state.foundations[SUITS.index(card.suit)])
        assert figure(viewer, "Moves") == state.moves
        assert cards_in(viewer.text) | cards_in(listener.heard) <= seen
        if not (moves := game.legal_moves()) or state.moves >= 60:
            break
        keys = rng.choice([*moves, *moves, "u", "a"])
        viewer.press(keys)
        listener.press(keys)
        with suppress(MoveError):
            if keys == "u":
                game.undo()
            else:
                game.play(keys)
    assert "lost the game" in viewer.output
    assert listener.shows("lost the game")


@needs_speed
def test_par_is_the_same_wherever_it_is_given():
    flags, keys = ("--seed", 110, "--draw", 3), " ".join(solve(Game(110, draw=3).state).moves)
    screens = [
        klondike(*flags, keys=keys).stdout,
        klondike(*flags, "--theme", "words", keys=keys).stdout,
        Player(*flags, "--no-animation").burst(keys).text,
        invoke("replay", "--at", 0, "--analyze").out,
    ]
    scores = {re.search(r"best\s+\w+\s+score\s+is\s+(\d+)", text)[1] for text in screens}
    scores.add(re.search(r"Par.*: (\d+)", invoke("replay", "--at", 0, "--share").out)[1])
    assert len(scores) == 1


@pytest.mark.parametrize("theme", ["felt", "dumb", "words"])
@pytest.mark.parametrize(
    ("command", "keys", "moves"),
    [("play --seed 1", "6fda", 3), ("advise", "8dtd9sjhac5c9c5f", 1)],
)
def test_a_move_is_on_file_before_anything_shows_it(command, keys, moves, theme):
    on_file_when_shown = set()
    player = Player(
        *command.split(),
        theme=theme,
        think=False,
        on_write=lambda: on_file_when_shown.add(saved_moves()),
    )
    for key in keys:
        before = saved_moves()
        on_file_when_shown.clear()
        player.press(key, think=False)
        if saved_moves() != before:
            assert on_file_when_shown == {saved_moves()}
    assert len(saved_moves()) == moves


def test_a_simulated_game_replays_by_its_seed_and_is_never_resumed_in_place(games_dir):
    klondike("simulate", "--seeds", 15, "--policy", "greedy", "--save-games", "all", "--jobs", 1)
    (file,) = (games_dir / "simulated").iterdir()
    data = file.read_bytes()
    assert invoke("replay", 15, "--keys").out == invoke("replay", file, "--keys").out != ""
    assert "same, move for move" in invoke("replay", file, "--against", 15).out
    for folder in (games_dir, file.parent):
        assert "no saved game of seed 15" in klondike("--resume", 15, "--dir", folder).stderr
    klondike("--resume", file, keys="u")
    assert file.read_bytes() == data
    assert invoke("replay", 15, "--json").objects[-1]["moves"] == load(file).state.moves - 1
