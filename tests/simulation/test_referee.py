import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from klondike import Game, KlondikeError
from klondike.engine.view import view_of
from klondike.policies.greedy import greedy
from klondike.simulation import simulate
from klondike.simulation.circles import MOST_IDLE_MOVES, Circles

SEED = 100001


def row_of(policy, seed=SEED, **options):
    (row,) = simulate([seed], policy, jobs=1, **options)
    return row


def replayed(row):
    game = Game(row.seed, draw=row.draw)
    for move in row.played.split():
        game.play(move)
    return game


@pytest.mark.parametrize("draw", [1, 3])
def test_a_row_says_what_the_engine_says(draw):
    for row in simulate(range(SEED, SEED + 8), ["greedy", "random"], draw=draw, jobs=1):
        game = replayed(row)
        state = game.state
        assert (row.score, row.moves, row.cards_home) == (
            state.score,
            state.moves,
            state.cards_home,
        )
        assert (row.outcome == "won") == state.won
        assert (row.reason == "stuck") == game.is_stuck()


def test_none_resigns():
    row = row_of(lambda view, rng: None)
    assert (row.outcome, row.reason, row.moves) == ("lost", "resigned", 0)


def test_drawing_for_ever_is_going_in_circles():
    row = row_of(lambda view, rng: "D")
    assert (row.outcome, row.reason, row.moves) == ("lost", "going in circles", MOST_IDLE_MOVES)


def test_a_short_circle_ends_at_the_tenth_visit():
    assert row_of(lambda view, rng: "d", draw=3).moves == 9 * 9


def test_progress_starts_the_count_again():
    game, circles = Game(SEED), Circles()
    for move in ["d"] * 150 + row_of("greedy").played.split()[:5] + ["d"] * 100:
        assert not circles.closed_by(view_of(game.state))
        game.play(move)


def test_a_policy_may_study_the_stock_before_it_plays():
    def studious(view, rng):
        return "d" if view.moves < 75 else greedy(view, rng)

    assert "won" in {row.reason for row in simulate(range(SEED, SEED + 5), studious, jobs=1)}


def test_the_move_limit_ends_a_game():
    row = row_of("greedy", max_moves=7)
    assert (row.outcome, row.reason, row.moves) == ("lost", "move limit", 7)


def test_the_solver_wins_or_proves_a_loss():
    rows = list(simulate(range(SEED, SEED + 12), "solver", jobs=1, max_moves=1))
    assert {row.reason for row in rows} == {"won", "proved lost"}
    assert all(replayed(row).state.score == row.score for row in rows)


def test_the_solver_out_of_budget_is_undecided():
    rows = simulate(range(SEED, SEED + 30), "solver", draw=3, jobs=1, max_nodes=1)
    assert ("unknown", "out of budget") in {(row.outcome, row.reason) for row in rows}


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (lambda: 1 / 0, "ZeroDivisionError: division by zero (test_referee.py line"),
        (lambda: sys.exit("a\n\x1b[2Jb"), "SystemExit: a \\x1b[2Jb"),
        (lambda: "bs1", "'bs1' was refused: no spades are home yet"),
        (lambda: "u", "'u' is not a move"),
        (lambda: ["d"], "returned list, not a move"),
    ],
)
def test_a_policy_error_names_its_move_and_cause(fault, cause):
    row = row_of(lambda view, rng: "d" if view.moves < 2 else fault())
    assert (row.outcome, row.reason, row.moves) == ("unknown", "policy error", 2)
    assert row.error.startswith("move 3: ")
    assert cause in row.error


def spin(view, rng):
    while True:
        pass


@pytest.mark.parametrize("policy", [spin, lambda view, rng: time.sleep(600)])
def test_a_policy_that_never_answers_is_stopped(policy):
    assert row_of(policy, move_timeout=0.05).error == "move 1: no answer in 0.05 s"


def test_it_is_stopped_outside_the_main_thread_too():
    with ThreadPoolExecutor(1) as threads:
        assert "no answer" in threads.submit(row_of, spin, move_timeout=0.05).result().error


@pytest.mark.parametrize(
    "options",
    [
        {"seeds": 1000},
        {"draw": 25},
        {"jobs": 0},
        {"max_moves": 0},
        {"max_nodes": 0},
        {"move_timeout": None},
        {"jobs": 2, "scheduler": "x"},
    ],
)
def test_bad_options_are_refused_at_the_call(options):
    with pytest.raises(KlondikeError):
        simulate(**{"seeds": [1], **options})
