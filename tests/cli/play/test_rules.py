"""Play under rules other than the default."""

import json
import re

import pytest

from klondike import Game, Rules, save
from tests.cli.invoke import complaints, invoke
from tests.cli.table import (
    QUIET,
    figure,
    messages,
    on_file,
    play,
    saved_games,
    table_rows,
)
from tests.support import klondike, position

VEGAS = ("--scoring", "vegas", "--draw", 3, "--dead-end", "off")


def test_the_flags_set_the_rules_and_json_counts_the_turns_down():
    run = klondike("--seed", 1, *VEGAS, "--json", keys="6f" + "d" * 27)
    states = [json.loads(line) for line in run.stdout.splitlines()]
    assert {state["scoring"] for state in states} == {"vegas"}
    assert [state["score"] for state in states[:3]] == [-52, -47, -47]
    assert [states[n]["recycles_left"] for n in (0, 10, 19, 28)] == [2, 1, 0, 0]
    assert "last pass" in states[-1]["error"]


def test_n_keeps_the_rules():
    rules = "--draw", 5, "--passes", 2, "--scoring", "vegas", "--no-pull-back"
    play(1, *QUIET, *rules).press("nd")
    state = saved_games()[-1].game.state
    assert (state.seed, state.rules) == (2, Rules(5, 2, "vegas", pull_back=False))


@pytest.mark.parametrize(
    ("flags", "refusal"),
    [
        ("--draw 3 --passes unlimited --scoring standard --pull-back", ""),
        ("--draw 1", "--draw 1 cannot change a saved game, which has draw 3"),
        ("--passes 3", "--passes 3 cannot change a saved game, which has passes unlimited"),
        ("--no-pull-back", "--no-pull-back cannot change a saved game, which has pull-back"),
    ],
)
def test_a_resumed_game_keeps_its_rules(tmp_path, flags, refusal):
    save(Game(1, draw=3), tmp_path / "game")
    run = klondike("--resume", tmp_path / "game", "--dead-end", "off", *flags.split())
    assert (run.returncode, complaints(run)) == (
        (2, f"klondike: {refusal}\n") if refusal else (0, "")
    )


def test_vegas_is_told_in_dollars():
    assert "(+$5)" in messages(play(1, *VEGAS).press("6f"))[0]
    transcript = " ".join(invoke("replay").out.split())
    for phrase in ("Balance -$52", "Turns left 2", "(+$5)", "balance of -$47"):
        assert phrase in transcript


def test_a_vegas_win_is_told_in_dollars():
    deal = on_file(position("KS", scoring="vegas"))
    balance = invoke("play", "--deal", deal, "--json", keys="1f").objects[-1]["score"]
    assert f"You won with -${-balance} " in invoke("play", "--deal", deal, keys="1f").out


@pytest.mark.parametrize(("passes", "offered"), [(1, False), (2, True)])
def test_an_empty_stock_offers_no_turn_after_the_last_pass(passes, offered):
    player = play(1, *QUIET, "--draw", 24, "--passes", passes).press("d")
    assert ("over" in "".join(table_rows(player))) == offered


def test_a_narrow_heading_drops_its_least_useful_figures_and_keeps_the_rest_apart():
    player = play(10**20, *QUIET, "--draw", 24, "--scoring", "vegas", columns=200).press("d")
    assert player.shows(f"Seed {10**20}", "Draw 24", "Bankroll", "Turns", "Time")
    assert figure(player.resize(80, 24), "Seed") == 10**20
    for columns in range(40, 110, 3):
        assert player.resize(columns, 24).fits
        figures = player.rows[0].split("  ")
        assert {"Balance -$52", "Moves 1", "Turns left 2"} <= set(map(str.strip, figures))


@pytest.mark.parametrize(
    ("rules", "said", "unsaid"),
    [
        ("", ["Score:", "home +10", "turned up +5", "waste +5", "back from home -15"], "$"),
        ("--draw 3 --scoring vegas", ["Balance:", "deal -$52", "home +$5", "home -$5"], "+10"),
        ("--passes 3", ["twice at most"], "$"),
        ("--passes 1", ["never turned over"], "-20"),
        ("--no-pull-back", ["cards stay home"], "back from home"),
    ],
)
def test_help_speaks_of_the_rules_in_force(rules, said, unsaid):
    player = play(1, *QUIET, *rules.split(), rows=40).press("?")
    assert player.shows(*said)
    assert not player.shows(unsaid)


def test_b_says_when_no_card_may_come_back():
    assert play(1, *QUIET, "--no-pull-back").press("b").shows("No card may come back")


def test_a_proved_loss_under_vegas_still_pays_and_gets_hints():
    player = play(100030, "--scoring", "vegas", "--passes", "unlimited")
    assert player.shows("Dead end", "money can still be won")
    assert player.press("h").shows("Hint:", "hidden cards")
    assert re.search(r"\b5 (cards|reach) home", player.prose)
