"""Every budget or limit of a public call either works, or is refused at once by its name."""

from fractions import Fraction
from math import inf, nan
from pathlib import Path

import pytest

from klondike import Game, KlondikeError, load, review, simulate, solve

SAVED_GAME = Path(__file__).parent.parent / "replays" / "dead-end.klondike"
NOT_LIMITS = [nan, -1, -0.5, -inf, "10", [10], 1j]


@pytest.mark.parametrize("best", [None, "good", "moves", "score", "home"])
@pytest.mark.parametrize(("given", "whole"), [(10 / 3, 4), (Fraction(1, 2), 1), (1e2, 100)])
def test_part_of_a_node_counts_as_a_whole_one(given, whole, best):
    found, expected = (solve(42, max_nodes=nodes, best=best) for nodes in (given, whole))
    assert (found.nodes, found.moves) == (expected.nodes, expected.moves)


@pytest.mark.parametrize("name", ["max_nodes", "timeout"])
@pytest.mark.parametrize(
    ("limit", "verdict"),
    [(0, "unknown"), (1e6, "winnable"), (inf, "winnable"), (10**400, "winnable")],
    ids=["zero", "float", "infinity", "huge"],
)
def test_a_budget_runs_from_nothing_to_no_limit(name, limit, verdict):
    assert solve(42, **{name: limit}).verdict == verdict


def test_a_simulation_ends_with_fractional_limits():
    limits = {"max_nodes": 10 / 3, "max_moves": 10 / 3}
    rows = simulate([42], ["solver", "greedy"], jobs=1, blame=True, **limits)
    assert [row.outcome for row in rows] == ["unknown", "lost"]


@pytest.mark.parametrize(("limit", "undoable"), [(0, 0), (1.5, 2), (2.0, 2), (inf, 3)])
def test_an_undo_limit_gives_a_whole_number_of_moves(limit, undoable):
    game = Game(42, undo_limit=limit)
    for _ in range(3):
        game.play("d")
    assert (game.undoable, type(game.undoable)) == (undoable, int)


@pytest.mark.parametrize(
    ("call", "argument", "name"),
    [
        (solve, 42, "max_nodes"),
        (solve, 42, "timeout"),
        (review, Game(42), "max_nodes"),
        (Game, 42, "undo_limit"),
        (Game.from_position, Game(42).state, "undo_limit"),
        (load, SAVED_GAME, "undo_limit"),
        (simulate, [42], "max_nodes"),
        (simulate, [42], "max_moves"),
        (simulate, [42], "move_timeout"),
        (simulate, [42], "jobs"),
        (simulate, [42], "repeat"),
    ],
)
def test_a_bad_limit_is_refused_by_name(call, argument, name):
    for limit in NOT_LIMITS:
        with pytest.raises(KlondikeError, match=f"{name} must be"):
            call(argument, **{name: limit})
