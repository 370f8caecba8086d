"""Practice on the screen, in words, from a pipe and from the review."""

from datetime import date, timedelta

import pytest

from klondike import save
from klondike.advice.puzzles import supply
from klondike.advice.puzzles.puzzle import puzzle_on
from klondike.cli.commands import practice as command
from klondike.saves import practice
from klondike.values.moves import Move
from klondike.values.state import PartialPosition
from tests.advice.games import drawn_past_the_win, gamble, gamble_taken_back, unlucky
from tests.cli.invoke import invoke
from tests.cli.player import ENTER, ESCAPE, RIGHT, UP, Player, no_player_left  # noqa: F401
from tests.support import position


@pytest.fixture(autouse=True)
def _quick_new_puzzles(monkeypatch):
    """Make every new puzzle a small one, in which "wf" solves and a draw loses."""

    def find_puzzle(seed, *_):
        yield
        start = position(stock="QH KH", waste="JH", passes=1, pull_back=False)
        return puzzle_on(PartialPosition(start), [Move("d")], "missed-move", "Puzzle 7")

    monkeypatch.setattr(supply, "find_puzzle", find_puzzle)
    monkeypatch.setattr(command, "find_puzzle", find_puzzle)


@pytest.fixture
def own_game(games_dir):
    """A saved game whose first move, "wf", was a mistake. "w4" was right."""
    games_dir.mkdir()
    save(gamble("wf"), games_dir / "mine.klondike")
    return games_dir / "mine.klondike"


def days_pass(monkeypatch, days):
    monkeypatch.setattr(practice, "today", lambda: date.today() + timedelta(days))


def first_puzzle(*flags):
    return invoke("practice", "--json", *flags).objects[0]["puzzle"]


@pytest.mark.parametrize("theme", ["plain", "felt"])
def test_a_mistake_is_set_with_its_answer_hidden_and_then_explained(own_game, theme):
    player = Player("practice", theme=theme)
    assert player.shows("Your move 1", "You went wrong here.")
    assert "%" not in player.text
    assert player.press("wf").shows("Missed: 5♣ home", "Better: 5♣ onto 6♦", "again in 3 days")
    assert player.fits
    assert player.press("w4").shows("This try is over")
    assert player.press("rw4").shows("Solved: 5♣ onto 6♦", "The trap was 5♣ home")
    assert player.press(ENTER).shows("Puzzle 7")
    assert player.quit() == 0
    assert player.shows("You solved 0 of 1 puzzle at the first try.")


def test_the_mouse_and_the_cursor_make_moves(own_game):
    assert Player("practice", "--no-save").click("5♣").click("6♦").shows("Solved")
    player = Player("practice", "--no-save").press(UP + UP + RIGHT + ENTER)
    assert player.shows("Picked 5♣")


def test_a_miss_comes_back_though_its_game_is_deleted(own_game, monkeypatch):
    lines = invoke("practice", "--json", keys="wf r w4").objects
    assert [line["result"] for line in lines] == [None, "missed", None, "solved"]
    assert first_puzzle() == "Puzzle 7"
    own_game.unlink()
    days_pass(monkeypatch, 3)
    assert first_puzzle("--draw", 3) == first_puzzle("--lesson", "twins") == "Puzzle 7"
    out = invoke("practice", keys="w4").out
    assert "You missed this one before." in out
    assert "Due again in 10 days." in out


def test_flags_choose_among_own_mistakes(own_game):
    assert first_puzzle("--passes", 1) == "Your move 1"
    assert first_puzzle("--draw", 3) == first_puzzle("--lesson", "twins") == "Puzzle 7"


def test_practice_leaves_the_games_and_their_statistics_alone(own_game):
    def all_that_is_kept():
        return own_game.read_bytes(), invoke("stats", "--json"), invoke("games")

    before = all_that_is_kept()
    assert invoke("practice", keys="wf n wf").status == 0
    assert all_that_is_kept() == before


@pytest.mark.parametrize(
    ("flags", "is_recorded"),
    [
        ([], True),
        (["--theme", "words", "--seed", 7], True),
        (["--json"], False),
        (["--seed", 7], False),
        (["--no-save"], False),
    ],
)
def test_only_a_persons_try_at_a_new_puzzle_is_recorded(games_dir, flags, is_recorded):
    assert "Missed" in invoke("practice", *flags, keys="s").out
    assert (games_dir / "practice" / "record").exists() == is_recorded


def test_a_line_of_json_has_the_seen_stock_and_a_refusal():
    start, refused, solved = invoke("practice", "--seed", 7, "--json", keys="3f wf n wf").objects
    assert (start["known_stock"], start["result"], start["error"]) == (["QH", "KH"], None, None)
    assert refused["error"]
    assert solved["result"] == "solved"


def test_a_line_of_json_has_no_unseen_card(own_game):
    out = invoke("practice", "--json").out
    assert not any(card in out for card in gamble().state.columns[0].down)


def test_a_try_is_saved_before_its_result_is_shown(games_dir):
    record = games_dir / "practice" / "record"
    was_saved = []
    player = Player("practice", on_write=lambda: was_saved.append(record.exists()))
    assert player.press("d").shows("Missed")
    assert was_saved[-1]


def test_a_try_is_recorded_if_the_player_quits_without_waiting(games_dir):
    assert not Player("practice").burst("dq", think=False).is_running
    assert (games_dir / "practice" / "record").exists()


def test_a_folder_that_cannot_be_written_gives_one_warning(games_dir):
    games_dir.touch()
    result = invoke("practice", keys="s n s")
    assert result.out.count("Missed:") == 2
    assert (result.status, result.err.count("practice is not being saved")) == (1, 1)
    player = Player("practice")
    assert player.press("s").shows("Missed", "This try is not saved.")
    assert player.press("n").shows("Practice is not being saved")


def test_a_screen_reader_hears_the_stock_the_task_and_the_result():
    player = Player("practice", theme="words")
    assert "starting with queen of hearts, king of hearts" in player.heard
    assert "Find the play" in player.heard
    assert "Solved" in player.press("wf").heard
    assert "Solved" in player.press("g").heard


@pytest.mark.parametrize("game", [gamble("wf"), gamble_taken_back()], ids=["played", "taken back"])
def test_r_in_the_review_retries_a_mistake_and_comes_back(tmp_path, game):
    save(game, tmp_path / "game.klondike")
    player = Player("replay", tmp_path / "game.klondike", "--step")
    assert player.press("r").shows("You went wrong here.")
    assert not player.shows("Better")
    assert player.press("w4").shows("Solved")
    assert player.press(ESCAPE).shows("Better: move 5♣ onto 6♦", "R retry")


def test_a_position_with_every_card_known_is_judged_exactly(games_dir):
    games_dir.mkdir()
    save(drawn_past_the_win(), games_dir / "mine.klondike")
    out = invoke("practice", keys="d r wf").out
    assert "leaves no way to win" in out
    assert "keeps a 100% chance" in out


def test_r_in_the_review_says_if_there_is_no_mistake(tmp_path):
    save(unlucky(), tmp_path / "game.klondike")
    player = Player("replay", tmp_path / "game.klondike", "--step")
    assert player.press("r").shows("This game has no mistake to retry.")


@pytest.mark.parametrize("flags", [[], ["--no-save"]])
def test_practice_from_a_game_is_recorded_only_if_the_game_is(tmp_path, games_dir, flags):
    save(gamble(), tmp_path / "start.klondike")
    player = Player("--deal", tmp_path / "start.klondike", *flags)
    assert player.press("wfvrs").shows("Missed")
    assert player.press("qq").shows("lost the game")
    assert (games_dir / "practice" / "record").exists() != bool(flags)
