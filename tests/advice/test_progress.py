"""Advice must make progress even for a player who plays only the first move of each answer."""

import pytest

from klondike import Game, Move, Rules, step, view_of
from klondike.advice import progress
from klondike.advice.adviser import Advice
from klondike.advice.progress import advise_with_progress
from klondike.values.state import PartialPosition
from tests.solver.support import needs_speed
from tests.support import position


def play_first_moves(game):
    """Play until the advice has no moves, and fail if a board comes up twice."""
    boards = set()
    while True:
        board = PartialPosition.of(game.state, view_of(game.state).unseen)
        assert board not in boards
        boards.add(board)
        advice = advise_with_progress(board, effort=12)
        if not advice.moves:
            return advice
        game.play(advice.moves[0])


def advice_of(keys):
    return Advice(tuple(map(Move, keys.split())), 0.5)


@needs_speed
@pytest.mark.parametrize("seed", [57, 83, 178])
def test_a_card_is_not_pulled_back_and_sent_home_for_ever(seed):
    assert play_first_moves(Game(seed)).verdict == "winnable"


@needs_speed
@pytest.mark.parametrize(
    "rules", [Rules(3), Rules(scoring="vegas"), Rules(3, scoring="vegas")], ids=str
)
def test_first_moves_lead_to_a_win_or_to_a_game_that_is_lost(rules):
    for seed in (42, 45):
        assert play_first_moves(Game(seed, rules=rules)).verdict in ("winnable", "unwinnable")


def test_plans_that_each_pass_over_the_card_in_sight_do_not_draw_for_ever(monkeypatch):
    def plan_for_the_other_king(board, effort):
        state, keys = step(Game.from_position(board.position).state, "d"), "d"
        while state.waste[-1:] not in (("KH",), ("KS",)):
            state = step(state, "d")
            keys += " d"
        return advice_of(f"{keys} wf")

    monkeypatch.setattr(progress, "advise", plan_for_the_other_king)
    state = Game.from_position(position("KC", stock="KH KS")).state
    assert advise_with_progress(PartialPosition(state)).moves == ("d", "wf")
    assert advise_with_progress(PartialPosition(step(state, "d"))).moves == ("wf",)


def test_plans_that_only_ever_undo_each_other_give_no_moves(monkeypatch):
    def pull_back_or_send_home(board, effort):
        return advice_of("2f bh2 1f" if board.position.columns[1].up else "bh2 1f")

    monkeypatch.setattr(progress, "advise", pull_back_or_send_home)
    advice = advise_with_progress(PartialPosition(position("KC")))
    assert (advice.moves, advice.verdict) == ((), "unknown")
