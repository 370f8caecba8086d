import re

import pytest

from klondike.saves import Library, save
from tests.cli.invoke import invoke
from tests.saves.support import contents, encoded, forged, short_game, won_game


@pytest.fixture
def files(games_dir):
    games = [won_game(), short_game(), won_game()]
    paths = [Library(games_dir).new_path(game) for game in games]
    for game, path in zip(games, paths, strict=True):
        save(game, path)
    return paths


def test_games_are_listed_in_order_with_totals(files):
    text = invoke("games").out
    rows = re.findall(r"(\d+) +1  \d{4}-\d\d-\d\d \d\d:\d\d +(\d+) +(\d+)  (\w+)", text)
    won = ("100001", "241", "565", "won")
    assert rows == [won, ("1", "4", "45", "unfinished"), won]
    assert "3 games played, 2 wins (67%). Streak 1, best 1.\nBest score: 565 at draw 1." in text


def test_the_json_listing_names_each_file(files):
    (listing,) = invoke("games", "--json").objects
    assert [game["file"] for game in listing["games"]] == list(map(str, files))
    assert [game["result"] for game in listing["games"]] == ["won", "playing", "won"]
    totals = {"played": 3, "wins": 2, "streak": 1, "best_streak": 1, "best_scores": {"1": 565}}
    assert listing["totals"] == totals


def test_no_games_is_no_error(games_dir):
    assert invoke("games").out.startswith("No saved games")
    assert invoke("games", "--json").objects[0]["games"] == []
    assert not games_dir.exists()


def test_a_bad_file_is_named_and_the_others_are_listed(files):
    files[1].write_bytes(b"")
    result = invoke("games")
    assert result.status == 0
    assert "2 games played" in result.out
    assert result.err == f"klondike: skipped {files[1]}: the file is empty\n"


def test_verify_passes_good_files(files):
    result = invoke("verify", *files)
    assert (result.status, result.out.count(": ok (")) == (0, 3)


def test_verify_goes_on_after_a_failure_and_ends_with_status_1(files):
    summary, events = contents(won_game())
    files[0].write_bytes(forged(summary | {"score": 999}, events))
    files[1].write_bytes(encoded(short_game())[:-1])
    result = invoke("verify", *files)
    assert result.status == 1
    assert result.out == f"{files[2]}: ok (seed 100001, draw 1, 241 moves, score 565, won)\n"
    assert re.fullmatch(r".*its score is 999.*\n.*cut short.*\n", result.err)
