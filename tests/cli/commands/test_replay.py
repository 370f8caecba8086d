import re
from pathlib import Path

import pytest

from klondike import Game
from klondike.engine.game import replayed
from klondike.saves import Library, SavedGame, load, save
from klondike.saves.recorder import Recorder
from tests.cli.invoke import invoke
from tests.cli.table import on_file
from tests.saves.support import short_game
from tests.solver.support import needs_speed
from tests.support import cases, klondike, played, position

REPLAYS = Path(__file__).parents[3] / "replays"


@pytest.fixture(autouse=True)
def file(games_dir):
    path = Library(games_dir).new_path(short_game())
    save(short_game(), path)
    return path


def test_each_move_is_told_with_its_points_between_two_boards():
    text = invoke("replay", 1).out
    assert " 1. d    Drew 4H\n" in text
    assert " 3. 6f   Sent AH home from column 6, turning up QD (+15)\n" in text
    assert (text.count("D stock"), invoke("replay", 1, "--boards").out.count("D stock")) == (2, 5)
    assert text.endswith("Unfinished after 4 moves, with a score of 45.\n")


def test_with_no_game_it_is_the_players_latest_and_never_a_policys(games_dir):
    for seed, policy in ((2, None), (3, "greedy")):
        game = Game(seed)
        game.play("d")
        Recorder(Library(games_dir).new_path(game)).write(SavedGame(game, policy=policy))
    assert invoke("replay", "--keys").out == "# klondike seed 2 draw 1\nd\n"


def test_share_and_against_print_their_findings(file):
    assert "klondike play --seed 1" in invoke("replay", "--share", "--at", 1).out
    assert "the first stops" in invoke("replay", "--at", 1, "--against", file).out
    assert len(invoke("replay", "--at", 1, "--against", 1, "--json").objects) == 1


def test_a_seed_a_file_and_a_folder_name_the_same_game(file, games_dir, monkeypatch):
    expected = invoke("replay", 1)
    assert invoke("replay", "--seed", 1) == invoke("replay", file) == expected
    monkeypatch.setenv("KLONDIKE_DIR", str(games_dir / "elsewhere"))
    assert invoke("replay", 1, "--dir", games_dir) == expected


def test_at_gives_one_board_one_state_or_the_moves_so_far():
    board = invoke("replay", 1, "--at", 3).out
    assert board.count("D stock") == 1
    assert "Score 15    Moves 3" in board
    assert [state["moves"] for state in invoke("replay", 1, "--at", 3, "--json").objects] == [3]
    assert [state["moves"] for state in invoke("replay", 1, "--at", 0, "--json").objects] == [0]
    assert invoke("replay", 1, "--at", 3, "--keys").out.endswith("\nd d 6f\n")


def test_keys_can_be_piped_into_play_and_json_gives_the_states_that_play_gave(tmp_path):
    case = next(case for case in cases("positions") if case["stuck"])
    save(game := played(case), tmp_path / "game")
    keys = invoke("replay", tmp_path / "game", "--keys").out
    options = ["--draw", game.state.draw, "--dead-end", "stuck", "--json", "--strict"]
    live = klondike("play", "--seed", case["seed"], *options, keys=keys)
    replayed = invoke("replay", tmp_path / "game", "--json")
    assert replayed.out == live.stdout
    assert replayed.objects[-1]["status"] == "dead-end"


def test_keys_are_a_game_too(tmp_path):
    (tmp_path / "message").write_text(invoke("replay", 1, "--keys").out)
    assert invoke("replay", tmp_path / "message") == invoke("replay", 1)


def test_events_are_printed_as_they_are_stored():
    events = invoke("replay", 1, "--events").objects
    assert [event[0] for event in events] == list("gddmtcsts")
    assert events[3] == ["m", "6", "f", "AH"]


def test_a_game_with_no_moves_is_its_deal(tmp_path):
    save(Game(5), tmp_path / "game")
    assert invoke("replay", tmp_path / "game").out.count("D stock") == 1


@pytest.mark.parametrize(
    ("args", "status", "cause"),
    [
        ([7], 1, "no saved game of seed 7"),
        ([7], 1, "'klondike play --seed 7', or see a solution with 'klondike solve 7'"),
        (["nowhere"], 1, "nowhere: cannot be read"),
        (["--dir", "nowhere"], 1, "no game of yours in nowhere"),
        ([1, "--share", "--json"], 2, "do not go together"),
        ([1, "--against", 1, "--step"], 2, "do not go together"),
        ([1, "--seed", 1], 2, "not both"),
        ([10**20 + 1], 2, "a seed is a whole number"),
        (["1.5"], 2, "a seed is a whole number"),
        ([1, "--at", 5], 2, "the game has 4 moves"),
        ([1, "--keys", "--analyze"], 2, "do not go together"),
        ([1, "--step"], 2, "needs a terminal"),
    ],
)
def test_a_bad_request_gets_one_line(args, status, cause):
    assert invoke("replay", *args).is_refusal(status, cause)


def test_analyze_names_the_losing_move_and_a_better_one(tmp_path):
    case = next(case for case in cases("losing-moves") if case["losing_move"] == 4)
    save(played(case).branch(6), tmp_path / "game")
    # The budget cuts par short, which would take seconds to prove.
    analyze = ("replay", tmp_path / "game", "--analyze", "--max-nodes", 50_000)
    (found,) = invoke(*analyze, "--json").objects
    assert (found["losing_move"], found["outlook"]) == (4, "unwinnable")
    assert found["par"]["length"] > 52
    text = invoke(*analyze).out
    assert "\nMove 4 lost the game." in text
    before = invoke(*analyze, "--at", 3).out
    assert "\nThe game can still be won." in before


def test_analyze_says_when_the_budget_ran_out():
    (found,) = invoke("replay", 1, "--analyze", "--json", "--max-nodes", 1).objects
    assert (found["losing_move"], found["outlook"]) == (None, "unknown")
    assert "ran out of budget" in invoke("replay", 1, "--analyze", "--max-nodes", 1).out


def test_a_loss_that_play_reported_is_a_dead_end(tmp_path):
    case, file = cases("losing-moves")[0], tmp_path / "game"
    moves = case["moves"].split()[: case["losing_move"]]
    klondike("--seed", case["seed"], "--save", file, keys=" ".join(moves))
    assert not load(file).is_stuck()
    assert f"A dead end after {len(moves)} moves" in invoke("replay", file).out
    statuses = [state["status"] for state in invoke("replay", file, "--json").objects]
    assert statuses[-2:] == ["playing", "dead-end"]
    for at, status in ((len(moves) - 1, "playing"), (len(moves), "dead-end")):
        assert invoke("replay", file, "--json", "--at", at).objects[0]["status"] == status


@needs_speed
def test_a_move_that_only_adds_to_the_solvers_length_is_in_the_json_alone():
    file = on_file(replayed(position("KH QS", "KS QH"), ["1f", "13", "2f", "3f", "2f"]))
    (found,) = invoke("replay", file, "--analyze", "--json").objects
    assert [(each["extra_length"], each["points_lost"]) for each in found["costly_moves"]] == [
        (1, 0)
    ]
    text = invoke("replay", file, "--analyze").out
    assert "You scored 40 in 5 moves.\n" in text
    assert not re.search("length|Costly", text)
    assert text.count(" moves") == 1


def test_csv_has_a_row_for_each_move_of_each_game_and_no_formula(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("=a,b").write_text("# seed 1\n6f d")
    Path("other").write_text("# seed 42\n5f")
    assert invoke("replay", "=a,b", "other", "--csv").out.splitlines() == [
        "file,number,move,score,cards_home,seed,policy,draw,passes,scoring,pull_back",
        '"\'=a,b",1,6f,15,1,1,,1,,standard,True',
        '"\'=a,b",2,d,15,1,1,,1,,standard,True',
        "other,1,5f,15,1,42,,1,,standard,True",
    ]
    assert invoke("replay", "other", "other").is_refusal(2, "only --csv")
