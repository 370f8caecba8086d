"""Finding what to play in place of a losing move."""

import random

import pytest

from klondike import Game, solve
from klondike.advice.analysis import analyze
from klondike.advice.dead_ends import DeadEndCheck, VerdictCache
from klondike.engine.game import replayed, step_of
from klondike.engine.view import view_of
from klondike.events.types import Collected
from klondike.policies.greedy import greedy
from klondike.solver import finish
from tests.solver.support import needs_speed

pytestmark = needs_speed

#: Sending the four of spades home also keeps the win, but only waits.
WAITING_MOVE_FIRST = """
4f 71 53 23 32 d d d d w3 43 4f 24 32 13 d wf d d d w1 31 d d d wf d d w4 d d w2 d d d d w5 d w1 71
d w2 d wf 4f d w1 w1 d w5 d d d w3 w3 d w5 d w3 63 61 d w1 d w7 d w2 d wf d w5 65 56 5f 6f 63
"""


def lost_live(game, choose):
    """Play with the dead-end check running as far as the losing move, and return its analysis."""
    check = DeadEndCheck(game, VerdictCache())
    while True:
        check.forget()
        finish(check.work_out())
        if check.loss:
            return check.loss
        game.play(choose())


def card_and_target(step):
    """Return the card that a step moves, and the card that it lands on or else "home"."""
    moved = step.events[0]
    if moved.target == "home":
        return moved.cards[0], "home"
    return moved.cards[0], step.after.columns[moved.target].up[-len(moved.cards) - 1]


def by(policy, game):
    """Return a function that gives the next move in `game` of the policy "greedy" or "random"."""
    rng = random.Random(game.state.seed)
    if policy == "greedy":
        return lambda: greedy(view_of(game.state), rng)
    return lambda: rng.choice(game.legal_moves())


def test_the_better_move_is_the_one_that_matters_and_not_a_waiting_move():
    game = Game(500002)
    live = lost_live(game, iter(WAITING_MOVE_FIRST.split()).__next__)
    analysis = analyze(game)
    losing_step = step_of(game.state_at(live.losing_move - 1), game.moves[live.losing_move - 1])
    assert card_and_target(losing_step) == ("9S", "TH")
    assert (analysis.better_move, card_and_target(analysis.plan[0])) == ("53", ("9C", "TH"))


def test_the_check_during_play_works_out_no_better_line():
    game = Game(500002)
    assert lost_live(game, iter(WAITING_MOVE_FIRST.split()).__next__).better_line == []


@pytest.mark.parametrize(
    ("seed", "first_target", "first_card", "key_card"),
    [(600015, "home", "8D", "9D"), (600020, "waste", "4C", "KC")],
    ids=["a move home", "a draw"],
)
def test_a_plan_starts_with_the_move_that_prepares_the_key_move(
    seed, first_target, first_card, key_card
):
    game = Game(seed)
    lost_live(game, by("greedy", game))
    plan = analyze(game).plan
    cards_moved = [step.events[0].cards[0] for step in plan if step.move != "d"]
    assert plan[0].move.target == first_target
    assert (cards_moved[0], cards_moved[-1]) == (first_card, key_card)


@pytest.mark.parametrize(
    ("seed", "policy", "rules"),
    [
        (600001, "greedy", {}),
        (600010, "greedy", {}),
        (600039, "random", {}),
        (600002, "greedy", {"draw": 3}),
        (600007, "random", {"draw": 3}),
        (600004, "greedy", {"draw": 3, "passes": 3}),
        (600001, "random", {"draw": 3, "passes": 3}),
        (600023, "greedy", {"scoring": "vegas"}),
        (600004, "greedy", {"pull_back": False}),
    ],
    ids=str,
)
def test_the_better_line_is_a_win_whose_key_move_ends_the_mistake(seed, policy, rules):
    game = Game(seed, **rules)
    live, later = lost_live(game, by(policy, game)), analyze(game)
    assert live.losing_move == later.losing_move
    assert replayed(game.state_at(later.last_winnable), later.winning_moves).state.won
    mistake, after = game.events_of(live.losing_move)[0], later.key_move.after
    for move in Game.from_position(after).legal_moves():
        again = Game.from_position(after)
        event = again.play(move)[0]
        if move != "d" and event == mistake:
            assert solve(again.state).verdict == "winnable"


def test_a_collect_can_be_the_losing_move():
    game = Game(600021, draw=3)
    lost_live(game, by("greedy", game))
    game.undo()
    game.play("a")
    analysis = analyze(game)
    collect, first_swept, *_ = game.events_of(analysis.losing_move)
    assert isinstance(collect, Collected)
    assert first_swept.card == "AH"
    assert replayed(game.state_at(analysis.last_winnable), analysis.winning_moves).state.won
