"""The record that earlier releases stored keeps its streaks and its marks of help."""

import shutil
from pathlib import Path

import msgpack
import pytest

from klondike.saves import open_saved
from tests.cli.invoke import invoke
from tests.cli.player import (
    Player,
    no_player_left,  # noqa: F401
)
from tests.cli.table import figure
from tests.support import klondike


@pytest.fixture(autouse=True)
def _scratch_copy(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(Path(__file__).parent, tmp_path / "stored"))
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[2]))


def stored_overview(path):
    return msgpack.unpackb(Path(path).read_bytes())[3]


def streak_in(folder):
    (found,) = invoke("stats", "--json", "--dir", folder).objects[0]["by_rules"]
    return found["streak"]


def test_looking_at_an_old_lost_game_writes_nothing_and_keeps_the_streak():
    folder = Path("2.0.0/streak")
    before = {file: file.read_bytes() for file in folder.iterdir()}
    assert "Dead end" in klondike("play", "--resume", "--dir", folder).stdout
    assert {file: file.read_bytes() for file in folder.iterdir()} == before
    assert streak_in(folder) == 2


def test_a_game_with_no_time_of_beginning_keeps_its_place_when_it_is_played_on():
    file = "2.0.0/streak/lost-in-1.1.0.klondike"
    saved_at = stored_overview(file)["saved"]
    klondike("play", "--resume", file, keys="d")
    assert (stored_overview(file)["began"], stored_overview(file)["moves"]) == (saved_at, 41)
    assert streak_in("2.0.0/streak") == 2


def test_stored_help_stays_and_is_dated_to_the_time_of_saving():
    file = "2.0.0/games/helped.klondike"
    assert open_saved(file).marks.helped_at == stored_overview(file)["saved"]
    assert not open_saved("1.1.0/games/terminal.klondike").helped
    assert open_saved("1.0.0/games/seed.klondike").helped


@pytest.mark.parametrize(("name", "reviewed"), [("reviewed", True), ("dead-end", False)])
def test_of_the_stored_tips_only_the_one_for_the_review_makes_the_next_move_help(name, reviewed):
    file = Path(f"2.0.0/games/{name}.klondike")
    assert "tips" in stored_overview(file)
    saved = open_saved(file)
    assert (saved.marks.reviewed, saved.helped) == (reviewed, False)
    player = Player("--resume", file, "--no-animation")
    # In the game with a dead end, the five of spades going home is the move that its tip names.
    for key in "ua" if name == "dead-end" else "d":
        moves = figure(player, "Moves")
        assert figure(player.press(key), "Moves") != moves
    overview = stored_overview(file)
    assert (overview["helped"], overview.get("reviewed", False)) == (reviewed, reviewed)
    assert "tips" not in overview
