"""Strength: a win rate with the luck taken out."""

from random import Random

import pytest

import klondike
from klondike import Game, KlondikeError
from klondike.advice.strength import FirstTry, strength_of, trend_of
from klondike.engine.game import replayed
from tests.solver.support import needs_speed
from tests.support import position

#: This is won by sending each card home as it comes up, and lost by drawing past one.
LAST_PASS = position(stock="JH QH KH", waste="TH", passes=1, pull_back=False)


def tries(count, share_given_up, seed=0):
    """Return games in which a player gives up about this share in a whole journey."""
    rng = Random(seed)
    progress = [rng.uniform(0.1, 0.9) for _ in range(count)]
    return [FirstTry(1, 0.77, rng.uniform(0, 2 * share_given_up) * at, at) for at in progress]


def test_a_player_who_gives_up_more_is_weaker():
    rates = [strength_of(tries(50, share)).win_rate for share in (0, 0.2, 0.5, 1, 3)]
    assert rates == sorted(set(rates), reverse=True)
    assert rates[0] == pytest.approx(0.77, abs=0.04)


def test_games_that_are_cut_short_do_not_change_the_strength():
    lucky, unlucky = ([FirstTry(1, 0.77, 0.3 * at, at)] * 20 for at in (0.9, 0.2))
    assert strength_of(lucky).win_rate == strength_of(unlucky).win_rate


def test_the_interval_narrows_with_more_games_and_usually_holds_the_long_run_rate():
    long_run = strength_of(tries(20_000, 0.3)).win_rate
    intervals = [strength_of(tries(10, 0.3, seed)).ci95 for seed in range(100)]
    assert sum(low <= long_run <= high for low, high in intervals) >= 90
    few, many = (strength_of(tries(count, 0.3)).ci95 for count in (3, 300))
    assert few[1] - few[0] > 3 * (many[1] - many[0])


def test_a_trend_needs_ten_games_and_is_clear_only_beyond_the_noise():
    assert trend_of(tries(9, 0.3)) is None
    assert not trend_of(tries(40, 0.3)).is_clear
    improved = trend_of(tries(20, 1) + tries(20, 0.1))
    assert improved.is_clear
    assert improved.later > improved.earlier


@needs_speed
def test_only_the_first_try_counts():
    lost = replayed(LAST_PASS, ["wf", "d", "d"])
    won_after_undo = lost.copy()
    won_after_undo.undo()
    for move in ("wf", "d", "wf", "d", "wf"):
        won_after_undo.play(move)
    won_at_once = replayed(LAST_PASS, won_after_undo.moves)
    first, second, clean = (
        klondike.strength([klondike.review(game)]) for game in (lost, won_after_undo, won_at_once)
    )
    assert won_after_undo.state.won
    assert first == second
    assert clean.win_rate > first.win_rate + 0.3


@needs_speed
def test_a_deal_that_was_lost_from_the_start_says_nothing_of_the_player():
    found = klondike.strength(iter([klondike.review(replayed(Game(100002).state, ["d"]))]))
    assert (found.games, found.ci95) == (1, (0, 1))


@pytest.mark.parametrize("reviews", [[], [Game(1)], 42, "abc"])
def test_anything_but_reviews_is_refused(reviews):
    with pytest.raises(KlondikeError, match="strength needs"):
        klondike.strength(reviews)
