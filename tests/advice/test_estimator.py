"""The estimator's choice of method, at the expert's effort and at one that works in slices."""

import pytest

from klondike import Game, Move, view_of
from klondike.advice.estimator import Effort, Estimator, expert_effort
from klondike.solver import finish
from klondike.values.state import PartialPosition
from tests.solver.support import board_of, needs_speed
from tests.support import cases

pytestmark = needs_speed

EFFORTS = {
    "race": expert_effort(2500),
    "halving": Effort(100, endgame_nodes=300_000, proof_nodes=10_000, halving_rollouts=60),
}
each_effort = pytest.mark.parametrize("effort", EFFORTS.values(), ids=EFFORTS)
#: An endgame, with the chances that an independent search gave for the board and for each move.
ENDGAME = next(case for case in cases("odds") if len(set(case.get("moves", {}).values())) > 1)


def opening(seed):
    state = Game(seed).state
    return PartialPosition.of(state, view_of(state).unseen)


@each_effort
@pytest.mark.parametrize(("seed", "chance"), [(100003, 1), (100002, 0)])
def test_a_board_with_every_card_known_is_decided(effort, seed, chance):
    estimate = finish(Estimator(PartialPosition.of(Game(seed).state), effort).estimate())
    assert (estimate.chance, estimate.basis) == (chance, "exact")


@each_effort
def test_a_move_in_an_endgame_has_an_exact_cost(effort):
    estimator = Estimator(board_of(ENDGAME), effort)
    for move, chance in ENDGAME["moves"].items():
        cost = finish(estimator.cost_of([Move(move)]))
        assert cost.chance_lost == pytest.approx(ENDGAME["best"] - chance, abs=0.002)
        assert cost.standard_error == 0


@each_effort
def test_an_endgame_is_sampled_when_its_budget_runs_out(effort):
    estimator = Estimator(board_of(cases("odds")[6]), effort._replace(endgame_nodes=20))
    estimate = finish(estimator.estimate())
    assert estimate.basis == "sampled"
    assert 0 < estimate.chance < 1


@each_effort
def test_the_chance_of_a_board_is_that_of_its_best_candidate(effort):
    best, *others = finish(Estimator(opening(42), effort).candidates(3))
    assert finish(Estimator(opening(42), effort).estimate()) == best
    assert all(other.chance <= best.chance for other in others)


@each_effort
def test_a_move_that_reveals_a_card_is_judged_without_knowing_the_card(effort):
    board = opening(42)
    reordered = PartialPosition(board.filled(board.unseen[::-1]), board.unknown)
    cost = finish(Estimator(board, effort).cost_of([Move("72")]))
    assert finish(Estimator(reordered, effort).cost_of([Move("72")])) == cost
    assert cost.standard_error > 0
