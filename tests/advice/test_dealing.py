"""The novice, the daily deal and the grades of difficulty."""

import zlib
from datetime import date
from functools import partial
from random import Random

import pytest

from klondike import KlondikeError, Rules, simulate, solve
from klondike.advice import dealing
from klondike.advice.dealing import daily_seed, first_seed, has_grade
from klondike.advice.novice import novice_win
from klondike.engine.game import Game
from klondike.solver import finish
from klondike.values.seeds import deal

RULES = [Rules(1), Rules(3), Rules(1, 1, "vegas"), Rules(3, 3), Rules(2, pull_back=False)]
DAY = date(2027, 1, 1)


@pytest.mark.parametrize("rules", RULES, ids=str)
@pytest.mark.parametrize("rate", [0, 0.05])
def test_the_novices_wins_are_wins_in_the_real_game(rules, rate):
    rng, wins = Random(0), 0
    for seed in range(300):
        if moves := novice_win(deal(seed, rules), lambda: rng.random() < rate):
            wins += 1
            game = Game(seed, rules=rules)
            for move in moves:
                game.play(move)
            assert game.state.won
    assert wins


def test_the_novice_plays_as_it_always_has():
    """If this fails, the daily deal has changed. Mend the code, never the number."""
    lines = [" ".join(novice_win(deal(seed, rules))) for rules in RULES for seed in range(200)]
    assert zlib.crc32("\n".join(lines).encode()) == 4123424393


def test_a_days_deal_never_changes_and_can_be_won():
    all_rules = [*RULES, Rules(18)]
    seeds = [daily_seed(DAY, rules) for rules in all_rules]
    assert [seed - 2027_01_01_0000 for seed in seeds] == [2, 14, 33, 104, 10, 1075]
    for seed, rules in zip(seeds, all_rules, strict=True):
        assert solve(deal(seed, rules)).verdict == "winnable"


def test_a_days_seeds_go_on_past_four_digits_and_never_into_the_next_days(monkeypatch):
    winnable = deal(2027_01_01_1075, Rules(18))
    lost = deal(2027_01_01_0000, Rules(18))
    monkeypatch.setattr(dealing, "deal", lambda seed, _: winnable if seed > 10**12 else lost)
    assert daily_seed(DAY, Rules(18)) == 2027_01_01_10000


def test_a_day_has_no_deal_where_wins_are_too_rare(monkeypatch):
    monkeypatch.setattr(dealing, "_DAILY_SEEDS_FOR_SOLVER", 50)
    with pytest.raises(KlondikeError, match="no winnable deal among 50"):
        daily_seed(DAY, Rules(24, 1))


def test_greedy_wins_more_of_the_easier_deals():
    wins = []
    for grade in ("easy", "medium", "hard"):
        seeds, accepts = [500_000], partial(has_grade, rules=Rules(3), grade=grade)
        for _ in range(40):
            seeds.append(finish(first_seed(seeds[-1] + 1, accepts, 1000, grade)))
        rows = simulate(seeds[1:], "greedy", draw=3, jobs=1)
        wins.append(sum(row.outcome == "won" for row in rows))
    assert wins[0] > wins[1] > wins[2]


def test_the_search_for_a_deal_ends_where_wins_are_too_rare():
    with pytest.raises(KlondikeError, match="no easy deal"):
        finish(first_seed(1, partial(has_grade, rules=Rules(24, 1), grade="easy"), 50, "easy"))
