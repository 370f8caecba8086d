import sys

import pytest

from klondike import Game, KlondikeError, Row, Rules, solve
from klondike.engine.game import replayed
from klondike.policies.greedy import greedy
from klondike.simulation import simulate
from klondike.simulation.playout import MOST_IDLE_MOVES, Circles
from klondike.values.rules import rules_from
from tests.simulation.support import untimed

SEED = 100001


def row_of(policy, seed=SEED, **options):
    (row,) = simulate([seed], policy, jobs=1, **options)
    return row


def game_of(row):
    return replayed(Game(row.seed, rules=row.rules).state, row.played.split(), row.seed)


@pytest.mark.parametrize(
    "rules",
    [
        {},
        {"draw": 3},
        {"scoring": "vegas"},
        {"draw": 5, "passes": 2, "pull_back": False},
        {"scoring": "vegas", "passes": None},
    ],
)
def test_a_row_says_what_the_engine_says(rules):
    for row in simulate(range(SEED, SEED + 8), ["greedy", "random"], jobs=1, **rules):
        assert row.rules == rules_from(rules)
        game = game_of(row)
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


@pytest.mark.parametrize(("draw", "draws"), [(1, 24), (3, 8)])
def test_spending_passes_is_no_circle(draw, draws):
    row = row_of(lambda view, rng: "d" if "d" in view.legal else None, draw=draw, passes=12)
    assert row.reason in ("resigned", "stuck")
    assert row.moves == 12 * draws + 11


def test_the_settings_name_the_rules_that_are_not_the_default():
    assert row_of("random", draw=3).settings == "max-moves=2000"
    row = row_of("random", draw=3, scoring="vegas", pull_back=False)
    assert row.settings == "passes=3 scoring=vegas no-pull-back max-moves=2000"


def test_integers_of_any_kind_will_do():
    class Integer:
        def __init__(self, value):
            self.value = value

        def __index__(self):
            return self.value

    numbers = {"draw": 3, "passes": 2, "jobs": 1, "max_moves": 9, "max_nodes": 9, "move_timeout": 9}
    foreign = {name: Integer(value) for name, value in numbers.items()}
    assert untimed(simulate([Integer(4)], **foreign)) == untimed(simulate([4], **numbers))


def test_progress_starts_the_count_again():
    game, circles = Game(SEED), Circles()
    for move in ["d"] * 150 + row_of("greedy").played.split()[:5] + ["d"] * 100:
        assert not circles.closed_by(game.state)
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
    for row in rows:
        assert row.score == (game_of(row).state.score if row.outcome == "won" else None)


def test_under_vegas_the_solver_plays_its_best_line_in_a_lost_deal():
    rows = list(simulate([100002, 100005], "solver", scoring="vegas", jobs=1))
    assert [row.reason for row in rows] == ["proved lost"] * 2
    assert sum(row.score for row in rows) / 2 == -17
    for row in rows:
        assert row.score == game_of(row).state.score
        assert row.score == solve(row.seed, scoring="vegas", best="score").score


def test_a_keyword_overrides_the_rules_given_as_one_value():
    assert row_of("greedy", rules=Rules(3, passes=2), passes=4).rules == Rules(3, passes=4)


def test_a_row_is_a_plain_tuple_of_every_column():
    row = row_of("solver")
    assert Row._fields[10:16] == ("settings", "played", "length", "deal", "repeat", "peeking")
    assert Row._fields[16:] == ("passes", "scoring", "pull_back", "losing_move", "losing_kind")
    assert row[13:] == (None, 1, True, None, "standard", True, None, None)
    assert Row(*row) == row
    assert not hasattr(row, "__dict__")


def test_the_solver_out_of_budget_is_undecided():
    rows = simulate(range(SEED, SEED + 30), "solver", draw=3, jobs=1, max_nodes=1)
    assert ("unknown", "out of budget") in {(row.outcome, row.reason) for row in rows}


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (lambda: 1 / 0, "ZeroDivisionError: division by zero (test_games.py line"),
        (lambda: sys.exit("a\n\x1b[2Jb"), "SystemExit: a \\x1b[2Jb"),
        (lambda: "bs1", "'bs1' was refused: no spades are home yet"),
        (lambda: "u", "'u' is not a move"),
        (lambda: ["d"], "returned list, not a move"),
    ],
)
def test_a_policy_error_names_its_move_and_cause(fault, cause):
    row = row_of(lambda view, rng: "d" if view.moves < 2 else fault())
    assert (row.outcome, row.reason, row.played) == ("unknown", "policy error", "d d")
    assert (row.score, row.moves, row.cards_home) == (None, None, None)
    assert row.error.startswith("move 3: ")
    assert cause in row.error


@pytest.mark.parametrize(
    "options",
    [
        {"deals": 1000},
        {"draw": []},
        {"draw": [1, 25]},
        {"deals": [Game(1).state, "x"]},
        {"draw": 25},
        {"passes": 0},
        {"rules": "vegas"},
        {"drow": 3},
        {"jobs": 0},
        {"jobs": "2"},
        {"max_moves": "9"},
        {"deals": "1-10,000"},
        {"max_moves": 0},
        {"max_nodes": 0},
        {"move_timeout": None},
        {"jobs": 2, "scheduler": "x"},
    ],
)
def test_bad_options_are_refused_at_the_call(options):
    with pytest.raises(KlondikeError):
        simulate(**{"deals": [1], **options})
