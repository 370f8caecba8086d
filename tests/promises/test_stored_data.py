"""What a user stored with a release opens whole. Each folder here was written by that release."""

import json
import shutil
from datetime import date
from pathlib import Path

import pytest

from klondike import Rules, load, read_rows, simulate
from klondike.saves import Library, open_saved
from klondike.saves.practice import PracticeRecord
from tests.cli.invoke import invoke
from tests.cli.player import (
    Player,
    no_player_left,  # noqa: F401
)
from tests.cli.table import options_shown
from tests.support import klondike

VEGAS = Rules(3, 3, "vegas")
#: The seed, rules, number of moves and score of each.
GAMES = {
    "1.0.0/games/seed.klondike": (1, Rules(), 4, 45),
    "1.0.0/games/recycled.klondike": (10**20, Rules(3), 10, -20),
    "1.0.0/games/no-seed.klondike": (None, Rules(3), 2, 0),
    "1.0.0/games/won.klondike": (42, Rules(), 139, 695),
    "1.0.0/games/lost.klondike": (100002, Rules(), 1, 0),
    "1.1.0/games/vegas.klondike": (1, VEGAS, 3, -47),
    "1.1.0/games/draw-2.klondike": (2, Rules(2, pull_back=False), 3, 0),
    "1.1.0/games/turns-used.klondike": (None, Rules(24, 4), 1, 0),
    "1.1.0/games/terminal.klondike": (42, Rules(), 139, 695),
    "2.0.0/games/dead-end.klondike": (15, Rules(), 40, 210),
    "2.0.0/games/won.klondike": (42, Rules(), 118, 725),
    "2.0.0/games/helped.klondike": (42, Rules(), 118, 725),
    "2.0.0/games/vegas.klondike": (42, VEGAS, 107, 208),
    "2.0.0/games/daily.klondike": (202701010002, Rules(), 3, 0),
    "2.0.0/games/reviewed.klondike": (100002, Rules(), 1, 0),
    "2.0.0/games/simulated/100001-greedy-7841d146.klondike": (100001, Rules(), 123, 725),
    "3.0.0/games/taken-back.klondike": (400040, Rules(3), 3, 5),
}
FIRST_BATCH = "--seeds 1-4,100000000000000000000 --policy greedy --policy random"
SECOND_BATCH = "--seeds 1-4,9007199254740993 --policy greedy --policy solver --repeat 2"
#: The command that wrote each, with one more seed, and the games that each policy then has.
RESULTS = {
    "1.0.0/rows.csv": (FIRST_BATCH, 5),
    "1.0.0/rows.jsonl": (f"{FIRST_BATCH} --draw 3", 5),
    "1.1.0/rows.csv": (f"{SECOND_BATCH} --draw 3 --scoring vegas", 10),
    "1.1.0/rows.jsonl": (f"{SECOND_BATCH} --draw 3 --scoring vegas", 10),
}


@pytest.fixture(autouse=True)
def _scratch_copy(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(Path(__file__).parent, tmp_path / "stored"))
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[2]))


@pytest.mark.parametrize("name", GAMES)
def test_a_saved_game_opens(name):
    state = load(name).state
    assert (state.seed, state.rules, state.moves, state.score) == GAMES[name]


def test_a_saved_game_resumes_in_its_own_file():
    klondike("play", "--resume", 1, "--dir", "1.0.0/games", keys="d")
    assert load("1.0.0/games/seed.klondike").moves == ("d", "d", "6f", "a", "d")


def test_the_turns_used_before_a_game_began_are_kept():
    assert load("1.1.0/games/turns-used.klondike").state.recycles_left == 1


def test_a_game_played_at_a_terminal_keeps_its_records():
    (found,) = invoke("stats", "--json", "--dir", "1.1.0/games").objects[0]["by_rules"]
    assert (found["games"], found["wins"], found["best_seconds"]) == (1, 1, 321)


def test_played_games_keep_their_results_their_help_and_their_days():
    (listing,) = invoke("games", "--json", "--dir", "2.0.0/games").objects
    found = {
        Path(game["file"]).stem: (game["result"], game["helped"], game["daily"])
        for game in listing["games"]
    }
    assert found == {
        "dead-end": ("dead-end", False, None),
        "won": ("won", False, None),
        "helped": ("won", True, None),
        "vegas": ("won", False, None),
        "daily": ("playing", False, "2027-01-01"),
        "reviewed": ("dead-end", False, None),
    }
    standard, vegas = invoke("stats", "--json", "--dir", "2.0.0/games").objects[0]["by_rules"]
    assert (standard["games"], standard["wins"], standard["helped_wins"]) == (5, 1, 1)
    assert (vegas["games"], vegas["balance"]) == (1, 208)


def test_a_followed_game_that_is_a_saved_game_resumes():
    run = klondike("advise", "--resume", "--dir", "2.0.0/games", keys="d")
    assert run.stdout.splitlines()[-1] == "Which is card 1 of the 3 drawn?"
    game = open_saved("2.0.0/games/advised/followed.klondike", allow_followed=True).game
    assert (game.moves, game.state.waste[:3]) == (("5f", "d", "d"), ("KH", "QD", "TC"))


def test_a_simulated_game_in_the_players_folder_opens_and_is_told_apart():
    library = Library(Path("1.1.0/games"))
    (simulated,) = [entry for entry in library.entries() if entry.overview.policy == "greedy"]
    assert load(simulated.file).state.won
    assert library.latest(1).name == "vegas.klondike"


def test_a_followed_game_resumes_with_every_card_that_was_named():
    file = Path("1.1.0/games/advised/followed.json")
    run = klondike("advise", "--resume", "--dir", "1.1.0/games", keys="d")
    assert run.stdout.splitlines()[-1] == "Which is card 1 of the 3 drawn?"
    game = open_saved(file, allow_followed=True).game
    assert (game.moves, game.state.draw, len(game.unknown)) == (("5f", "d", "d"), 3, 42)
    assert (game.state.waste[1:3], game.named["JD"]) == (("QD", "TC"), 1)
    assert list(file.parent.iterdir()) == [file]


def test_preferences_are_read(monkeypatch):
    monkeypatch.setenv("KLONDIKE_CONFIG", "1.1.0/config.toml")
    player = Player("--seed", 1, theme="felt").press("o")
    expected = {
        "Draw": "3",
        "Passes": "unlimited",
        "Scoring": "Vegas",
        "Pull back": "off",
        "Tell a loss": "if stuck",
        "Undo limit": "unlimited",
        "Difficulty": "hard",
        "Theme": "plain",
        "Winnable": "on",
        "One key": "on",
        "Auto-home": "on",
        "Four colours": "on",
        "Animation": "off",
        "Clock": "off",
    }
    assert options_shown(player).items() >= expected.items()
    assert player.output.isascii()
    assert "?1000h" not in player.output
    assert (player.quit(), player.text) == (0, "")


@pytest.mark.parametrize("name", RESULTS)
def test_a_results_file_resumes_and_keeps_its_rows(name):
    flags, games = RESULTS[name]
    old = Path(name).read_text().splitlines()
    result = invoke("simulate", *flags.split(), "--out", name, "--resume", "--json")
    assert [policy["games"] for policy in result.objects[0]["policies"]] == [games, games]
    new = Path(name).read_text().splitlines()
    assert len(new) == 2 * games + name.endswith("csv")
    assert all(now.startswith(was) for was, now in zip(old, new, strict=False))


@pytest.mark.parametrize(
    ("name", "flags", "games"),
    [
        ("sweep.csv", "--seeds 1-4,100002 --policy greedy --policy solver --draw 1 --draw 3", 20),
        (
            "rules.jsonl",
            "--seeds 1-4 --repeat 2 --policy expert:1 --policy two=mine.py:play(lead=2) "
            "--scoring vegas --no-pull-back",
            16,
        ),
    ],
)
def test_results_with_rules_and_blame_resume_and_keep_their_rows(name, flags, games):
    old = Path("2.0.0", name).read_bytes()
    run = klondike("simulate", *flags.split(), "--blame", "--out", name, "--resume", cwd="2.0.0")
    assert run.returncode == 0, run.stderr
    assert Path("2.0.0", name).read_bytes().startswith(old)
    assert len(read_rows(f"2.0.0/{name}")) == games


def test_an_earlier_experts_rows_are_reported_but_never_joined_to_todays():
    name, before = "1.1.0/expert.csv", Path("1.1.0/expert.csv").read_bytes()
    assert invoke("report", name, "--json").objects[0]["policies"][0]["wins"] == 1
    run = ("simulate", "--seeds", "17-18", "--policy", "expert:1", "--out")
    assert invoke(*run, name, "--resume").is_refusal(1, "the expert of another release")
    assert Path(name).read_bytes() == before
    invoke(*run, "today.csv")
    assert invoke("report", name, "today.csv").is_refusal(1, "two policies are named expert:1")


def test_a_sweep_with_blame_is_reported():
    at_one, at_three = invoke("report", "2.0.0/sweep.csv", "--json").objects
    assert [policy["wins"] for policy in at_one["policies"]] == [3, 3]
    assert [policy["wins"] for policy in at_three["policies"]] == [2, 3]
    assert at_three["policies"][0]["losing_kinds"]["home too soon"] == 1


def test_a_line_that_was_taken_back_is_kept():
    (line,) = load("3.0.0/games/taken-back.klondike").undone_lines
    assert (line.start, line.moves) == (3, ("wf",))


def test_a_missed_puzzle_comes_back(monkeypatch):
    monkeypatch.setattr("klondike.saves.practice.today", lambda: date(2027, 1, 5))
    (puzzle,) = PracticeRecord(Path("3.0.0/games")).due()
    assert (puzzle.title, puzzle.lesson) == ("Puzzle 5", "twins")


def test_the_kind_of_hints_is_read(monkeypatch):
    monkeypatch.setenv("KLONDIKE_CONFIG", "3.0.0/config.toml")
    assert options_shown(Player("--seed", 1).press("o"))["Hints"] == "fair"


def test_a_row_of_a_deal_that_was_not_played_has_no_figures():
    *_, played, not_played = read_rows("3.0.0/rows.csv")
    assert (played.score, not_played.score, not_played.reason) == (270, None, "proved lost")


def test_greedy_and_random_make_the_moves_that_people_have_compared_against():
    for line in Path("1.0.0/policies.jsonl").read_text().splitlines():
        policy, draw, seed, reason, moves = json.loads(line)
        limit = 2000 if policy == "greedy" else 150
        options = {"draw": draw, "jobs": 1, "max_moves": limit, "move_timeout": float("inf")}
        (row,) = simulate([seed], [policy], **options)
        assert (row.reason, row.played) == (reason, moves)
