"""Strength in the statistics, from real games in a terminal."""

import json
import os
import shutil

import pytest

from klondike import Rules
from klondike.saves import Overview
from klondike.saves.statistics import Record
from tests.cli.invoke import invoke
from tests.cli.table import play
from tests.solver.support import needs_speed
from tests.support import klondike, position

pytestmark = needs_speed

#: This is won by sending each card home as it comes up, and lost by drawing past one.
LAST_PASS = position(stock="QH KH", waste="JH", passes=1, pull_back=False)
WIN, LOSS = "wfdwfdwf", "d"


def statistics():
    (found,) = invoke("stats", "--json").objects[0]["by_rules"]
    return found


def test_the_statistics_give_strength_lessons_and_means_with_or_without_the_cache():
    play(LAST_PASS).press("wf").wait(10).press(WIN[2:]).quit()
    play(LAST_PASS).press(LOSS).quit()
    # This is a new process, since an earlier test's fork server would use that test's cache.
    (found,) = json.loads(klondike("stats", "--json").stdout)["by_rules"]
    assert found["strength"]["games"] == 2
    assert [(cost["lesson"], cost["times"]) for cost in found["lessons"]] == [("missed-move", 1)]
    assert (found["mean_moves"], found["mean_seconds"] * 2) == (3, found["total_seconds"])
    assert found["total_seconds"] >= 10
    shutil.rmtree(os.environ["KLONDIKE_CACHE"])
    assert statistics() == found
    text = invoke("stats").out
    assert "Without luck you would win" in text
    assert "Missed move (once)" in text


def test_a_terminal_gets_the_figures_before_many_games_are_reviewed(start):
    for _ in range(3):
        play(LAST_PASS).press(LOSS).quit()
    window = start("stats", ready="Games")
    assert window.finish() == 0
    figures, findings = window.text.split("Waiting  3 games still to be reviewed")
    assert "Without luck" not in figures
    assert "Missed move (3 times)" in findings


def test_the_page_reviews_the_games_that_are_waiting():
    play(LAST_PASS).press(LOSS).quit()
    player = play(LAST_PASS).press("t", think=False)
    assert player.shows("1 game still to be reviewed")
    assert player.think().shows("Without luck you would win")


@pytest.mark.parametrize(
    ("keys", "games"),
    [("wf", None), (f"h{WIN}", None), (f"{LOSS}z{WIN}", 1), (f"{LOSS}uh{WIN}", 1)],
    ids=["in play", "help first", "Z after the loss", "a hint after the loss"],
)
def test_a_game_counts_unless_it_had_help_before_its_first_dead_end(keys, games):
    play(LAST_PASS).press(keys).quit()
    strength = statistics()["strength"]
    assert (strength and strength["games"]) == games


def test_a_second_game_of_a_seed_does_not_count():
    games = [
        Overview(time, time, seed, Rules(), moves=9, score=0, status="dead-end", seconds=5)
        for time, seed in enumerate([7, 8, 7])
    ]
    assert Record(games).first_tries() == {Rules(): games[:2]}
