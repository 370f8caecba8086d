"""Hints from the solver, which sees every card."""

import random

import pytest

from klondike import Game, Move, simulate, solve
from klondike.advice import lines
from klondike.advice.dead_ends import VerdictCache
from klondike.advice.hints import hint_along, solver_hint
from klondike.engine.game import replayed
from klondike.events.log import length_of
from klondike.solver import finish
from tests.solver.support import SHORTEST, needs_speed
from tests.support import cases, played, position

WINNABLE = [case for case in cases("positions") if case["verdict"] == "winnable"]


def followed(game, cache, lost=False):
    """Yield each state with its hint and then play the hint. Fail if a position comes up twice."""
    seen = set()
    while not game.state.won and (hint := finish(solver_hint(cache, game.state, lost=lost))):
        assert game.state.position not in seen
        seen.add(game.state.position)
        yield game.state, hint
        assert game.play(hint.move) == hint.events


def hints_win(game, cache):
    """Follow the hints, and return whether each promised a win and the game was won."""
    return all(hint.cards_home == 52 for _, hint in followed(game, cache)) and game.state.won


@pytest.mark.parametrize("case", WINNABLE[::2], ids=lambda case: case["seed"])
def test_following_hints_wins_without_a_cycle(case):
    assert hints_win(played(case), VerdictCache())


@pytest.mark.parametrize("draw", [1, 3])
@pytest.mark.parametrize("memory", [50, 20_000])
def test_hints_still_win_after_the_player_has_wandered(draw, memory, monkeypatch):
    monkeypatch.setattr(lines, "_MAX_POSITIONS", memory)
    game, cache, rng = Game(100003, draw=draw), VerdictCache(), random.Random(draw)
    for _ in range(60):
        game.play(rng.choice(game.legal_moves()))
        if finish(cache.verdict_of(game.state)) != "winnable":
            game.undo()
    assert hints_win(game, cache)


def test_a_hint_to_draw_names_the_card_to_reach():
    state, cache = Game.from_position(position(stock="KS QS")).state, VerdictCache()
    cache.lines.add(state, map(Move, ["d", "d", "wf", "wf"]))
    hint = hint_along(cache.lines.steps_from(state))
    assert (hint.move, hint.reason) == ("d", "to reach QS")


@needs_speed
def test_hints_from_the_deal_come_near_the_fewest_moves():
    games = [Game.from_position(deal) for deal, _ in SHORTEST[3:7]]
    for game in games:
        assert all(hint.cards_home == 52 for _, hint in followed(game, VerdictCache()))
    lengths = sum(length_of(game.events) for game in games)
    assert lengths <= 1.03 * sum(fewest for _, fewest in SHORTEST[3:7])


@needs_speed
def test_hints_score_no_less_than_greedy():
    game = Game(100175, draw=3)
    list(followed(game, VerdictCache()))
    assert game.state.score >= next(simulate([100175], draw=3, jobs=1)).score


@needs_speed
def test_what_is_said_of_an_obvious_move_is_true():
    outcomes = set()
    for seed in (100004, 100005, 100175):
        for state, hint in followed(Game(seed, draw=3), VerdictCache()):
            if hint.passed_up and hint.passed_up.outcome not in outcomes:
                outcomes.add(hint.passed_up.outcome)
                (move,) = (
                    move
                    for move in Game.from_position(state).legal_moves()
                    if Game.from_position(state).play(move) == hint.passed_up.events
                )
                lost = solve(replayed(state, [move]).state).verdict == "unwinnable"
                assert lost == (hint.passed_up.outcome == "loses")
    assert outcomes >= {"loses", "costs more"}


@needs_speed
def test_an_obvious_move_that_costs_nothing_is_made_first():
    state, cache = Game.from_position(position("KS | QS", "KH", "QH")).state, VerdictCache()
    cache.lines.add(state, map(Move, ["3f", "2f", "1f", "1f"]), optimized=True)
    hint = finish(solver_hint(cache, state, lost=False))
    assert (hint.move, hint.passed_up) == ("1f", None)


@needs_speed
def test_leaving_the_line_again_and_again_never_makes_a_cycle_of_the_hints():
    game, cache, rng = Game(100003, undo_limit=None), VerdictCache(), random.Random(1)
    for _ in range(12):
        for _ in range(3):
            game.play(finish(solver_hint(cache, game.state, lost=False)).move)
        game.play(rng.choice(game.legal_moves()))
        if finish(cache.verdict_of(game.state)) != "winnable":
            game.undo()
    list(followed(game, cache))
    assert game.state.won


@pytest.mark.parametrize("rules", [{}, {"scoring": "vegas"}])
@needs_speed
def test_a_lost_game_is_led_to_the_most_cards_home(rules):
    game = Game(100002, **rules)
    most = solve(game.state, best="home").cards_home
    assert {hint.cards_home for _, hint in followed(game, VerdictCache(), lost=True)} == {most}
    assert game.state.cards_home == most
