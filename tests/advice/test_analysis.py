"""Finding the move that lost a game."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from klondike import Game, Move
from klondike.advice.analysis import Analysis, analyze
from tests.saves.support import won_game
from tests.support import cases, played

LENGTH = 20


@pytest.mark.parametrize("case", cases("losing-moves"), ids=lambda case: case["seed"])
def test_the_losing_move_is_found_and_the_better_move_wins(case):
    game = played(case)
    analysis = analyze(game)
    assert analysis.losing_move == case["losing_move"]
    assert analysis.better_move == analysis.winning_moves[0]
    instead = Game.from_position(game.state_at(case["losing_move"] - 1))
    for move in analysis.winning_moves:
        instead.play(move)
    assert instead.state.won


def test_a_deal_lost_from_the_start_has_losing_move_0():
    stuck = next(case for case in cases("positions") if case["stuck"])
    game = Game.from_position(played(stuck).state)
    game.play("d")
    analysis = analyze(game)
    assert (analysis.losing_move, analysis.better_move) == (0, None)


def test_a_won_game_needs_no_search():
    analysis = Analysis(won_game())
    assert analysis.next_position() is None
    assert (analysis.losing_move, analysis.verdict) == (None, "winnable")


@given(st.integers(0, LENGTH + 1), st.sets(st.integers(0, LENGTH), max_size=8))
def test_undecided_positions_never_lead_to_a_wrong_move(first_lost, undecided):
    analysis = Analysis(played({"seed": 1, "draw": 1, "moves": "d " * LENGTH}))
    asked = []
    while (position := analysis.next_position()) is not None:
        assert position not in asked
        asked.append(position)
        truth = "winnable" if position < first_lost else "unwinnable"
        verdict = "unknown" if position in undecided else truth
        analysis.record(position, verdict, (Move("d"),))
    losing_move = first_lost if first_lost <= LENGTH else None
    if undecided & {first_lost - 1, first_lost}:
        assert analysis.losing_move is None
    elif len(undecided) < 4:
        assert analysis.losing_move == losing_move
    else:
        assert analysis.losing_move in (None, losing_move)
    assert analysis.verdict in ("unknown", "winnable" if losing_move is None else "unwinnable")
