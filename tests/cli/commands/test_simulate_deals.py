"""Deals from a file, repeated games, and policies that peek."""

import shlex
from pathlib import Path

import pytest

from klondike import Game, load, simulate
from klondike.formats.deals import write_deal
from tests.cli.invoke import invoke
from tests.simulation.support import policy_file, posix_only, table

RUN = ("simulate", "--deals", "deals.txt", "--jobs", 1)


def deals(*seeds):
    forms = ["pysol", "deck", "solvitaire"]
    texts = (write_deal(Game(seed).state, forms[seed % 3]) for seed in seeds)
    Path("deals.txt").write_text("\n# another\n".join(texts))


@pytest.fixture(autouse=True)
def _in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    deals(7, 8, 9)


def test_deals_play_as_their_seeds_do_and_rows_number_them():
    both = ("--policy", "greedy", "--policy", "random", "--json", "--draw", 3)
    (summary,) = invoke(*RUN, *both, "--jobs", 2, "--out", "rows.csv").objects
    rows, seeded = table(Path("rows.csv")), simulate("7-9", ["greedy", "random"], draw=3, jobs=1)
    assert [(row["seed"], row["deal"]) for row in rows[::2]] == [("", "1"), ("", "2"), ("", "3")]
    assert [(int(row["score"]), int(row["length"])) for row in rows] == [
        (row.score, row.length) for row in seeded
    ]
    assert (summary["draw"], summary["differences"][0]["games"]) == (3, 3)


@pytest.mark.parametrize("name", ["rows.csv", "rows.jsonl"])
def test_a_cut_run_resumes_unless_the_deals_have_changed(name):
    run, path = (*RUN, "--repeat", 2, "--out", name, "--resume"), Path(name)
    invoke(*run)
    whole = path.read_bytes()
    for cut in (4, 30, 60):
        path.write_bytes(whole[:-cut])
        assert "Played 1 game " in invoke(*run).out
    kept = path.read_bytes()
    assert invoke(*run, "--draw", 3).is_refusal(1, "draw 1, not 3")
    assert invoke(*run, "--repeat", 1).is_refusal(1, "--repeat 2")
    assert invoke("simulate", "--seeds", "1-3", *run[3:]).is_refusal(1, "a file of deals")
    deals(7, 9, 8)
    assert invoke(*run).is_refusal(1, "the file of deals has changed")
    assert path.read_bytes() == kept


def test_each_deal_keeps_its_own_rules_and_its_games_can_be_saved():
    games = [Game(1), Game(2, draw=3)]
    Path("deals.txt").write_text("\n".join(write_deal(game.state, "position") for game in games))
    assert "each deal's own rules" in invoke(*RUN, "--save-games", "all", "--dir", "kept").out
    for number, game in enumerate(games, 1):
        (path,) = Path("kept").glob(f"deal{number}-greedy-*.klondike")
        assert load(path).state_at(0).position == game.state.position


@posix_only
def test_the_command_that_repeats_an_error_plays_that_deal_alone(tmp_path):
    top = Game(8).state.columns[0].up
    policy = policy_file(tmp_path, f"def play(view, rng): assert view.columns[0].up != {top}")
    failure, command = invoke(*RUN, "--policy", policy).err.splitlines()[:2]
    again = invoke(*shlex.split(command.partition("klondike ")[2]))
    assert "failed on deal 2" in failure
    assert (again.err.splitlines()[0], "Played 1 game " in again.out) == (failure, True)


@pytest.mark.parametrize(
    ("more", "cause"),
    [(["--only", "2-4"], "no deal 4: the file has 3"), (["--games", 2], "use --only")],
)
def test_deals_that_are_not_there_are_refused(more, cause):
    assert invoke(*RUN, *more).is_refusal(2, cause)


def test_each_repeat_has_other_chance_and_the_first_is_the_usual_game():
    rows = list(simulate([1], "random", repeat=3, jobs=2))
    assert [row.repeat for row in rows] == [1, 2, 3]
    assert len({row.played for row in rows}) == 3
    assert rows[0].played == next(simulate([1], "random", jobs=1)).played


def test_repeating_a_policy_without_chance_leaves_its_interval_alone():
    once, thrice = (invoke(*RUN, "--repeat", n, "--json").objects[0]["policies"][0] for n in (1, 3))
    assert (thrice["games"], thrice["ci95"]) == (9, pytest.approx(once["ci95"]))


def test_a_row_has_the_length_that_counts_a_collect_as_its_cards():
    (row,) = simulate([1], "solver", jobs=1)
    game, length = Game(1), 0
    for move in row.played.split():
        before = game.state
        game.play(move)
        collected = game.state.cards_home - before.cards_home
        length += collected if move == "a" else move != "d" or bool(before.stock)
    assert row.length == length


def test_a_policy_that_peeks_gets_the_state_and_is_marked(tmp_path):
    text = "def play(state, rng): assert state.columns[6].down[5].rank\nplay.peeking = True"
    policies = ("--policy", policy_file(tmp_path, text), "--policy", "greedy", "--policy", "solver")
    result = invoke(*RUN, *policies, "--out", "rows.csv")
    assert (result.status, result.out.count("play (peeking)")) == (0, 2)
    assert [row["peeking"] for row in table(Path("rows.csv"))[:3]] == ["True", "False", "True"]
    (summary,) = invoke(*RUN, *policies, "--out", "rows.csv", "--resume", "--json").objects
    assert [policy["peeking"] for policy in summary["policies"]] == [True, False, True]
