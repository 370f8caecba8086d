"""The verdict during play, and the searches that its cache saves."""

import pytest

from klondike import Game
from klondike.advice import dead_ends
from klondike.advice.dead_ends import DeadEndCheck, VerdictCache
from klondike.solver import finish
from tests.support import cases, played


@pytest.fixture
def searches(monkeypatch):
    """Return a list that collects the positions that the solver is asked about."""
    asked, search = [], dead_ends.Search

    def noting(position, tuning):
        asked.append(position)
        return search(position, tuning)

    monkeypatch.setattr(dead_ends, "Search", noting)
    return asked


def worked_out(check):
    """Bring the check up to date with its game, and return its verdict."""
    check.forget()
    finish(check.work_out())
    return check.verdict


@pytest.mark.parametrize("case", cases("losing-moves")[:4], ids=lambda case: case["seed"])
def test_the_verdict_turns_on_the_losing_move_and_the_loss_needs_no_more_search(case, searches):
    game = Game(case["seed"], draw=case["draw"])
    check = DeadEndCheck(game, VerdictCache())
    assert worked_out(check) == "winnable"
    for number, move in enumerate(case["moves"].split(), 1):
        game.play(move)
        searched = len(searches)
        assert worked_out(check) == ("winnable" if number < case["losing_move"] else "unwinnable")
        assert number <= case["losing_move"] or len(searches) == searched
    assert check.losing_move == case["losing_move"]
    assert len(searches) < case["losing_move"] / 2


@pytest.mark.parametrize("case", cases("losing-moves")[4:8], ids=lambda case: case["seed"])
def test_the_losing_move_is_found_in_a_game_taken_up_late(case):
    game = played(case, undo_limit=None)
    check = DeadEndCheck(game, VerdictCache())
    assert (worked_out(check), check.losing_move) == ("unwinnable", case["losing_move"])
    while game.state.moves >= case["losing_move"]:
        game.undo()
    assert (worked_out(check), check.losing_move) == ("winnable", None)


@pytest.mark.parametrize(("seed", "verdict"), [(100003, "winnable"), (100030, "unwinnable")])
def test_going_round_the_stock_needs_no_second_search(seed, verdict, searches):
    game, cache = Game(seed), VerdictCache()
    for _ in range(30):
        assert finish(cache.verdict_of(game.state)) == verdict
        game.play("d")
    assert len(searches) == 1


def test_a_position_after_an_undecided_one_gets_a_smaller_budget(monkeypatch):
    monkeypatch.setattr("klondike.solver.work._NODES_PER_SLICE", 1)
    game, cache = Game(101415, draw=3), VerdictCache(max_nodes=20)
    first = len(list(cache.verdict_of(game.state)))
    game.play(next(move for move in game.legal_moves() if move != "d"))
    assert len(list(cache.verdict_of(game.state))) < first / 2


def test_a_search_comes_in_slices_and_outlives_a_draw(searches, monkeypatch):
    monkeypatch.setattr("klondike.solver.work._NODES_PER_SLICE", 1)
    game, cache = Game(101415, draw=3), VerdictCache()
    for _ in range(3):
        work = cache.verdict_of(game.state)
        assert [next(work, "done") for _ in range(3)] == [None] * 3
        game.play("d")
    assert len(searches) == 1


def test_an_undecided_position_is_never_taken_for_a_winnable_one():
    case = next(case for case in cases("losing-moves") if case["seed"] == 400048)
    check = DeadEndCheck(played(case), VerdictCache(max_nodes=300))
    assert worked_out(check) == "unwinnable"
    assert check.losing_move in (None, case["losing_move"])
    assert (check.loss.last_winnable or 0) < case["losing_move"]
