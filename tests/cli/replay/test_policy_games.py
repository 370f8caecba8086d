"""`replay --policy`, which leads from a row of a simulation to its game."""

import csv
import json
import shlex
from pathlib import Path

import pytest

from klondike import Game, Rules, simulate
from klondike.saves import Library, save
from tests.cli.invoke import invoke
from tests.simulation.support import policy_file

DRAWS = """
print("loading")
def play(view, rng, draws=2):
    print("thinking")
    return "d" if view.moves < draws else {ending}
"""


def moves_shown(*args):
    result = invoke("replay", *args, "--keys")
    assert result.status == 0, result.err
    return result.out.split("\n", 1)[1].split()


def save_games(*args):
    return invoke("simulate", "--jobs", 1, "--move-timeout", "inf", "--save-games", "all", *args)


@pytest.mark.parametrize("policy", ["greedy", "lucky=random"])
def test_a_game_played_again_is_the_rows_game_and_is_not_saved(policy, games_dir):
    *_, row = simulate([7], policy, jobs=1, repeat=2, max_moves=20, draw=3, scoring="vegas")
    flags = ["--draw", 3, "--scoring", "vegas", "--repeat", 2, "--max-moves", 20]
    assert moves_shown(7, "--policy", policy, *flags) == row.played.split()
    assert not list(games_dir.rglob("*.klondike"))


def test_a_label_finds_only_the_save_of_that_policy_rules_and_repeat(games_dir):
    policies = ["a.b=random", "a_b=greedy"]
    run = ["--seed", 7, "--draw", 1, "--draw", 3, "--repeat", 2, "--max-moves", 9]
    save_games(*run, "--policy", policies[0], "--policy", policies[1])
    save(Game(7), Library(games_dir).new_path(Game(7)))
    for row in simulate([7], policies, jobs=1, draw=[1, 3], repeat=2, max_moves=9):
        flags = ["--policy", row.policy, "--draw", row.draw, "--repeat", row.repeat]
        assert moves_shown(7, *flags) == row.played.split()
    for flags in (["--draw", 2], ["--repeat", 3], ["--max-moves", 5]):
        assert invoke("replay", 7, "--policy", "a.b", *flags).is_refusal(2, "no such game")


def test_a_saved_game_outlasts_its_policy_with_a_warning(tmp_path):
    policy = policy_file(tmp_path, DRAWS.format(ending=None))
    save_games("--seed", 7, "--policy", f"mine={policy}")
    same = invoke("replay", 7, "--policy", f"mine={policy}", "--keys")
    changed = invoke("replay", 7, "--policy", f"mine={policy}(draws=3)", "--keys")
    gone = invoke("replay", 7, "--policy", "mine=absent.py:play", "--keys")
    assert same.out == changed.out == gone.out == "# klondike seed 7 draw 1\nd d\n"
    assert "klondike:" not in same.err
    assert "not what mine plays now" in changed.err
    assert "cannot be loaded" in gone.err


def test_a_policy_error_shows_the_game_so_far(tmp_path):
    policy = policy_file(tmp_path, DRAWS.format(ending="1 / 0"))
    result = invoke("replay", 7, "--policy", policy, "--keys")
    assert result.out == "# klondike seed 7 draw 1\nd d\n"
    assert "failed on seed 7, move 3: ZeroDivisionError" in result.err


def test_the_solver_says_when_it_did_not_play():
    result = invoke("replay", 7, "--policy", "solver", "--max-nodes", 1)
    assert "solver did not play seed 7: out of budget" in result.err


def test_rule_flags_choose_among_the_saved_games_of_a_seed(games_dir):
    for rules in (Rules(3), Rules(3, 2), Rules(1)):
        game = Game(7, rules=rules)
        path = Library(games_dir).new_path(game)
        save(game, path)
    assert invoke("replay", 7, "--draw", 3, "--keys").out.split("\n")[0].endswith("draw 3")
    assert "draw 3 passes 2" in invoke("replay", 7, "--passes", 2, "--keys").out
    assert invoke("replay", 7, "--draw", 2).is_refusal(1, "seed 7 with draw 2")
    assert invoke("replay", path, "--draw", 2).is_refusal(2, "which has draw 1")


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        ("--policy greedy", "needs a seed"),
        ("game.klondike --policy greedy", "needs a seed, not 'game.klondike'"),
        ("7 --policy best", "no policy is named 'best'"),
        ("7 --repeat 2", "--repeat needs --policy"),
    ],
)
def test_bad_input_gets_one_line(args, cause):
    assert invoke("replay", *args.split()).is_refusal(2, cause)


def test_simulate_says_what_it_saved_and_its_command_replays_a_game(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run = ["--seeds", "7-8", "--policy", "@me=random", "--draw", 3, "--max-moves", 2]
    result = save_games(*run, "--dir", "kept", "--json")
    assert json.loads(result.out)["complete"]
    assert f"Saved 2 games in {Path('kept').absolute()}\n" in result.err
    command = shlex.split(result.err.partition("to replay one: klondike ")[2])
    first, _ = csv.DictReader(invoke(*command, "--csv").out.splitlines())
    assert Path(first["file"]).parent.name == "kept"
    assert list(first.values())[5:] == ["7", "'@me", "3", "", "standard", "True"]
    assert "Saved no games." in save_games(*run, "--save-games", "wins").out
