"""Reviews are worked out between keys and kept. That saves time, and changes nothing else."""

import os
import sys
from pathlib import Path

import pytest

from klondike import save
from klondike.advice import cache
from klondike.advice.review import Review
from tests.advice.games import careless_then_unlucky, gamble, gamble_taken_back, won_after_passes
from tests.cli.invoke import invoke
from tests.cli.table import QUIET, analysis, analysis_json, on_file, play, review, saved_games
from tests.solver.support import needs_speed
from tests.support import klondike

pytestmark = needs_speed


@pytest.fixture
def folder():
    return Path(os.environ["KLONDIKE_CACHE"])


@pytest.fixture
def reviews_done(monkeypatch):
    """Return a list that gains an item whenever a review is worked out and not loaded."""
    done, judge_play = [], Review.judge_play

    def counted(review, *arguments):
        done.append(review)
        return judge_play(review, *arguments)

    monkeypatch.setattr(Review, "judge_play", counted)
    return done


@pytest.mark.parametrize(
    "game",
    [gamble_taken_back(), gamble("wf", scoring="vegas"), won_after_passes(1)],
    ids=["taken back", "vegas", "won"],
)
def test_every_view_is_the_same_cold_and_warm(game, folder, monkeypatch, reviews_done):
    file = on_file(game)
    views = [["--against", file], ["--analyze", "--json"], ["--share"], ["--analyze"]]
    cold = []
    for number, flags in enumerate(views):
        monkeypatch.setenv("KLONDIKE_CACHE", str(folder / str(number)))
        cold.append(invoke("replay", file, *flags))
    assert len(reviews_done) == len(views)
    monkeypatch.setenv("KLONDIKE_CACHE", str(folder / "0"))
    assert [invoke("replay", file, *flags) for flags in views] == cold
    assert review(game, think=False).shows("This deal")
    assert len(reviews_done) == len(views)


def test_one_run_of_the_program_uses_the_work_of_another(reviews_done):
    file = on_file(gamble("wf"))
    first = klondike("replay", file, "--analyze", "--ascii").stdout
    assert invoke("replay", file, "--analyze", "--ascii").out == first
    assert not reviews_done


@pytest.mark.parametrize(
    "harm",
    [
        lambda entry: entry.unlink(),
        lambda entry: entry.write_bytes(b""),
        lambda entry: entry.write_bytes(entry.read_bytes()[:-1]),
        lambda entry: entry.write_bytes(entry.read_bytes().replace(b"\x01", b"\x02") + b"\x00"),
        lambda entry: entry.write_text("not a review"),
    ],
    ids=["deleted", "emptied", "cut short", "altered", "replaced"],
)
def test_a_damaged_entry_is_worked_out_again_and_mended(harm, folder, reviews_done):
    expected = analysis(gamble("wf"))
    for entry in list(folder.iterdir()):
        harm(entry)
    assert analysis(gamble("wf")) == analysis(gamble("wf")) == expected
    assert len(reviews_done) == 2


def test_a_cache_that_cannot_be_written_is_done_without(folder, monkeypatch):
    command = "replay", on_file(gamble("wf")), "--analyze"
    expected = invoke(*command)
    (file := folder / "a file").touch()
    monkeypatch.setenv("KLONDIKE_CACHE", str(file / "cache"))
    assert invoke(*command) == expected


def test_an_entry_that_other_code_made_is_ignored(monkeypatch, reviews_done):
    analysis(gamble("wf"))
    monkeypatch.setattr(cache, "_code_checksum", lambda: b"another release")
    analysis(gamble("wf"))
    assert len(reviews_done) == 2


def test_each_budget_has_its_own_review():
    flags = [[], ["--max-nodes", 1], []]
    game = careless_then_unlucky().branch(1)
    outlooks = [analysis_json(game, *each)["outlook"] for each in flags]
    assert outlooks == ["winnable", "unknown", "winnable"]


def test_a_game_that_has_moved_on_is_reviewed_as_it_now_is(tmp_path):
    game, file = gamble(), tmp_path / "game"

    def findings():
        save(game, file)
        (found,) = invoke("replay", file, "--analyze", "--json").objects
        return found["losing_move"], len(found["taken_back"])

    assert findings() == (None, 0)
    game.play("wf")
    assert findings() == (1, 0)
    game.undo()
    assert findings() == (None, 1)


def test_v_is_of_the_game_as_it_now_is():
    player = play(gamble().state)
    assert player.press("v]").shows("no key moments")
    assert player.press("qwfv").shows("Move 1 lost the game")
    assert player.press("quv]").shows("Taken back")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such modes")
def test_the_cache_is_private_and_apart_from_the_saved_games(folder, games_dir):
    analysis(gamble("wf"))
    assert folder.stat().st_mode & 0o077 == 0
    assert not games_dir.exists()


@pytest.mark.skipif(sys.platform != "linux", reason="other systems have other folders")
def test_the_default_folder_is_in_the_users_cache(tmp_path, monkeypatch):
    monkeypatch.delenv("KLONDIKE_CACHE")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "xdg"))
    analysis(gamble("wf"))
    assert any((tmp_path / "xdg" / "klondike").iterdir())


def test_no_save_writes_nothing(folder, games_dir):
    player = play(gamble().state, "--no-save").press("wf").wait(1)
    assert player.press("v").shows("1 mistake")
    assert player.quit("qq") == 0
    assert not folder.exists()
    assert not games_dir.exists()


@pytest.mark.parametrize("game", [gamble("wf"), won_after_passes(1)], ids=["lost", "won"])
def test_after_a_pause_the_review_is_complete_at_once_and_kept(game, reviews_done):
    player = play(game.state_at(0)).burst(*game.moves)
    assert not reviews_done
    player.wait(1).press("v", think=False)
    assert not player.is_thinking
    assert player.shows("Your choices cost")
    assert "Working out" not in player.output
    player.quit("qq")
    analysis(saved_games()[-1].game)
    assert len(reviews_done) == 1


def test_working_ahead_tells_the_player_nothing():
    player = play(gamble().state, *QUIET).press("wf")
    before = player.rows[1:]
    assert player.wait(1).rows[1:] == before
    player.quit()
    (saved,) = saved_games()
    assert (saved.helped, saved.marks.reviewed, saved.lost_unaided) == (False, False, False)


@pytest.mark.skipif(sys.platform == "win32", reason="a file there has no numbered owner")
def test_an_entry_that_another_user_owns_is_not_loaded(monkeypatch, reviews_done):
    file = on_file(gamble("wf"))
    first = invoke("replay", file, "--analyze")
    another_user = os.getuid() + 1
    monkeypatch.setattr(os, "getuid", lambda: another_user)
    assert invoke("replay", file, "--analyze") == first
    assert len(reviews_done) == 2
