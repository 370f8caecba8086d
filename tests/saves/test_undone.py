"""Undone lines in a saved game's file."""

import pytest

from klondike import load, save
from klondike.engine.undone import MAX_LINES, MAX_MOVES_IN_LINE
from tests.saves.support import contents, forged, short_game


@pytest.fixture
def load_with(tmp_path):
    """Return a function that loads a short game whose file has the given `undone` field."""

    def load_with(undone):
        overview, events = contents(short_game())
        (file := tmp_path / "forged").write_bytes(forged(overview | {"undone": undone}, events))
        game = load(file)
        assert game.events == short_game().events
        return game

    return load_with


def test_undone_lines_are_saved_beside_the_events_and_loaded_again(tmp_path):
    game = short_game()
    assert "undone" not in contents(game)[0]
    game.undo()
    game.undo()
    overview, events = contents(game)
    assert overview["undone"] == [[2, "6f a"]]
    assert events == contents(game.branch(2))[1]
    save(game, tmp_path / "game")
    assert load(tmp_path / "game").undone_lines == game.undone_lines


@pytest.mark.parametrize(
    "entry", [[0, "d 1f"], [0, "what"], [5, "d"], [-1, "d"], ["0", "d"], [0, 7], [0], "d", None]
)
def test_a_line_that_is_illegal_or_malformed_is_dropped_and_the_rest_are_kept(load_with, entry):
    assert load_with([entry, [1, "6f"]]).undone_lines == ((1, ("6f",)),)


@pytest.mark.parametrize("undone", [None, 7, "d", {"0": "d"}])
def test_a_field_that_is_no_list_is_ignored(load_with, undone):
    assert load_with(undone).undone_lines == ()


def test_a_file_cannot_exceed_the_limits(load_with):
    lines = load_with([[0, "d " * (MAX_MOVES_IN_LINE + 1)], *[[1, "d"]] * MAX_LINES]).undone_lines
    assert (len(lines), len(lines[0].moves)) == (MAX_LINES, MAX_MOVES_IN_LINE)
