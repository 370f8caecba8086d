"""Forces the search down the paths that only hard deals take, where one move decides the game."""

from bisect import bisect
from collections import Counter
from functools import cache
from random import Random

import pytest

from klondike.engine.game import Game
from klondike.solver import Budget, Search, Tuning, finish
from tests.exhaustive import SOME_RULES
from tests.solver.support import needs_speed
from tests.support import cases, played, position

pytestmark = needs_speed

#: The pruning rules are on, and nothing else: no restart, so no relaxation.
BARE = Tuning(first_restart=10**9)
AT_ONCE = {"first_restart": 0, "restart_interval": 20, "prefixes_after": 0}
FORCED = {
    "free foundations": Tuning(**AT_ONCE, prefixes=()),
    "tiny tables": Tuning(**AT_ONCE, max_bytes=1 << 16),
    "short prefixes": Tuning(**AT_ONCE, prefixes=(0, 2)),
    "long prefixes": Tuning(**AT_ONCE, prefixes=(5, 12, 23)),
}
MOST_NODES = 30_000


@cache
def solved(state, tuning):
    return finish(Search(state, tuning).decide(Budget(MOST_NODES)))


def verdict(state, tuning):
    return solved(state, tuning).verdict


def thrown_away(seed, rules):
    """Play a deal at random, and return its last winnable position and its first lost one."""
    game, rng = Game(seed, rules=rules), Random(seed)
    while game.state.moves < 150 and (legal := game.legal_moves()):
        game.play(rng.choice(legal))
    states = [game.state_at(moves) for moves in range(game.state.moves + 1)]
    lost = bisect(states, False, key=lambda state: verdict(state, BARE) == "unwinnable")
    return states[max(0, lost - 1) : lost + 1]


@cache
def turning_points():
    """Return positions on either side of a losing move, each with its true verdict."""
    known = []
    for case in cases("losing-moves"):
        before, after = map(played(case).state_at, (case["losing_move"] - 1, case["losing_move"]))
        known += [(before, "winnable"), (after, "unwinnable")]
    for number, rules in enumerate(SOME_RULES * 6):
        known += [(state, verdict(state, BARE)) for state in thrown_away(800001 + number, rules)]
    return [(state, truth) for state, truth in known if truth != "unknown"]


@pytest.mark.parametrize("tuning", FORCED.values(), ids=FORCED)
def test_no_relaxation_or_restart_changes_a_verdict(tuning):
    reached = Counter()
    for state, truth in turning_points():
        search = Search(state, tuning)
        answer = finish(search.decide(Budget(MOST_NODES))).verdict
        assert answer in (truth, "unknown")
        reached[answer, "restarts"] += search.restarts > 2
        if search.hierarchy is None:
            continue
        for level, relaxation in enumerate(search.hierarchy.levels):
            reached[answer, level] += relaxation.nodes > 0
        if answer == "unwinnable":
            # Restarts only add to a loss's nodes, so any saving is the relaxations' pruning.
            own_nodes = search.nodes - search.hierarchy.top.nodes
            reached["pruned"] += own_nodes < solved(state, BARE).nodes
    assert reached["pruned"] >= 10
    # Free foundations come first. Of the usual prefixes, a search this short reaches two.
    levels = 1 + (2 if tuning.prefixes is None else len(tuning.prefixes))
    for answer in ("winnable", "unwinnable"):
        assert all(reached[answer, path] >= 3 for path in ("restarts", *range(levels))), reached


def test_a_card_that_loses_if_played_first_may_still_follow_a_later_one_in_a_prefix():
    columns = "3S 5S JH|8C", "6C KD|QS", "", "TD", "7H 9S|8H", "7C|KS", "9D TC|JS"
    stock = "KH QH JC 9C 4S 6S 9H 8S QD TS KC QC JD 7S"
    deal = position(*columns, stock=stock, waste="TH", draw=4)
    assert verdict(deal, Tuning(**AT_ONCE)) == "winnable"


def test_a_king_at_home_may_need_a_column_to_be_emptied():
    columns = "", "7S", "9S", "KD", "JS", "KS", "QS"
    deal = position(*columns, waste="6S TS 8S", draw=3)
    assert verdict(deal, Tuning(**AT_ONCE)) == "winnable"


def test_a_loss_subsumes_only_a_board_that_it_leads_to():
    columns = "QC 9S 9C|QD", "5C 7C JC|KC", "9H 4C TD|JD", "8H KD TC|KH", "9D 6C JH|QS"
    deal = position(*columns, "TH QH JS|8S", "7S TS|KS", stock="8C", waste="5S 6S", draw=3)
    assert verdict(deal, Tuning(**AT_ONCE)) == "winnable"


def test_a_loss_subsumes_only_the_stock_cards_that_it_had_in_reach():
    columns = "7C 9S QC KS|8S", "3C 4C 6C QD|QH", "9H TD TS|7H", "6H 5C 2D|6D", "9C 8D TC|8C"
    stock = "JD 7S JC 3D 3H 8H TH JH 4D 7D QS 5S KH"
    deal = position(*columns, "9D 4H 5D|5H", "JS KD KC|6S", stock=stock, draw=3)
    assert verdict(deal, Tuning(**AT_ONCE)) == "winnable"
