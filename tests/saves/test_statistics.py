"""How a player's saved games add up to statistics."""

from itertools import count, permutations

import pytest

from klondike import Rules
from klondike.saves import HelpMarks, Overview
from klondike.saves.statistics import Record

CLOCK = count(step=100)


def game(status, score=0, moves=100, seconds=60, helped=False, seed=1, **rules):
    now = next(CLOCK)
    marks = HelpMarks(now if helped else None)
    return Overview(now, now, seed, Rules(**rules), moves, score, status, seconds, marks)


def statistics(files):
    return Record(files).statistics()


def test_wins_with_help_set_no_record_and_leave_a_streak_alone():
    helped = game("won", 745, 80, 5, helped=True)
    games = [game("playing"), game("won", 600, 120, 90), helped, game("won", 700, 130, 200)]
    (totals,) = statistics([*games, game("playing")]).values()
    assert totals[:8] == (5, 2, 1, 2, 2, 700, 90, 120)


def test_only_games_played_at_a_terminal_count():
    assert not statistics([game("won", seconds=None)])


def test_a_game_whose_moves_were_all_undone_counts():
    (totals,) = statistics([game("playing", -52, moves=0, scoring="vegas")]).values()
    assert (totals.games, totals.balance) == (1, -52)


def test_each_set_of_rules_is_apart_and_vegas_has_a_balance():
    standard = game("won")
    vegas = [game("playing", score, scoring="vegas") for score in (-52, 8)]
    by_rules = statistics([standard, *vegas])
    assert [(part.games, part.balance) for part in by_rules.values()] == [(2, -44), (1, None)]


def test_a_game_begun_from_a_position_sets_no_time():
    (totals,) = statistics([game("won", moves=1, seconds=1, seed=None)]).values()
    assert (totals.wins, totals.best_seconds, totals.fewest_moves) == (1, None, None)


def test_copies_and_branches_of_a_game_count_once():
    won = game("won", 208, scoring="vegas")
    branch = won._replace(status="playing", score=-47)
    (totals,) = statistics([branch, won, won, branch]).values()
    assert (totals.games, totals.wins, totals.balance) == (1, 1, 208)


@pytest.mark.parametrize(("delay", "result"), [(-1, "helped"), (0, "helped"), (1, "won")])
def test_a_win_has_the_help_that_any_file_of_its_game_took_by_then(delay, result):
    won = game("won", 700)
    branch = won._replace(status="playing", saved=won.saved + 5, marks=HelpMarks(won.saved + delay))
    second_win = won._replace(score=745, saved=won.saved + 9, marks=HelpMarks(won.saved + 8))
    for files in permutations([won, branch, second_win]):
        (totals,) = statistics(files).values()
        assert totals.recent == ((result, 700),)


def test_games_go_in_the_order_of_beginning_and_rules_in_that_of_playing():
    first, left, other_rules, last = game("won"), game("playing"), game("won", draw=3), game("won")
    resumed = left._replace(saved=next(CLOCK))
    totals = statistics([first, other_rules, last, resumed])[Rules()]
    assert [finish.result for finish in totals.recent] == ["won", "not-won", "won"]
    assert (totals.streak, totals.best_streak) == (1, 1)
    played_last = other_rules._replace(saved=next(CLOCK))
    assert list(statistics([first, played_last, last])) == [Rules(3), Rules()]
