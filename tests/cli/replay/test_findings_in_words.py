"""How the review puts a losing move and its better line into words."""

import re
from random import Random

import pytest

from klondike import Game, solve, view_of
from klondike.engine.game import replayed
from klondike.policies.greedy import greedy
from tests.advice.games import drawn_past_the_win
from tests.advice.test_better_move import WAITING_MOVE_FIRST
from tests.advice.test_review import BAD_LUCK
from tests.cli.invoke import invoke
from tests.cli.table import (
    on_file,
    review,
)
from tests.solver.support import needs_speed

pytestmark = needs_speed


def game_of(seed, moves, **rules):
    return replayed(Game(seed, **rules).state, moves.split(), seed)


def greedy_to_its_losing_move(seed, **rules):
    game, rng = Game(seed, **rules), Random(seed)
    while solve(game.state).verdict == "winnable":
        game.play(greedy(view_of(game.state), rng))
    return game


def words_on_the_losing_move(game):
    """Return the words under the table, once the review has judged the last move of a game."""
    player = review(game, "--at", game.state.moves, theme="ascii", think=False)
    player.press("b", think=False)
    while not player.shows("better line"):
        assert player.is_thinking, player.text
        player.think(rounds=2).resize(80, 24, think=False)
    return " ".join(" ".join(player.rows[-4:-1]).split())


def test_the_win_that_bad_luck_missed_is_put_down_to_hindsight():
    assert re.search("hindsight.* 9H onto 10C", words_on_the_losing_move(game_of(500031, BAD_LUCK)))


def test_a_win_that_was_certain_is_called_sure():
    assert "sure win" in words_on_the_losing_move(drawn_past_the_win())


def test_the_losing_move_and_the_better_one_are_named_by_their_cards():
    words = words_on_the_losing_move(game_of(500002, WAITING_MOVE_FIRST))
    assert re.search("9S onto 10H.* 9C onto 10H", words)


@pytest.mark.parametrize(("seed", "first"), [(600015, "8D home"), (600020, r"draw\w*( on)? to 4C")])
def test_a_better_line_is_named_by_the_move_that_starts_it(seed, first):
    assert re.search(first, words_on_the_losing_move(greedy_to_its_losing_move(seed)), re.I)


def test_a_collect_that_loses_is_named_by_its_cards():
    game = greedy_to_its_losing_move(600021, draw=3)
    game.undo()
    game.play("a")
    assert re.search("[Cc]ollecting AH", invoke("play", "--resume", on_file(game)).out)
