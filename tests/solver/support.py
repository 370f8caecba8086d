"""Helpers for the tests that use the solver."""

import pytest

from klondike import Game
from klondike.formats.deals import parse_deal, parse_deals
from klondike.solver import COMPILED
from klondike.values.rules import parse_rules
from tests.support import cases

needs_speed = pytest.mark.skipif(not COMPILED, reason="too slow for the interpreted solver")
#: Deals, each with the fewest moves that win it, as another solver found.
SHORTEST = [
    (parse_deal(case["deck"], {"draw": case["draw"]}), case["fewest"]) for case in cases("shortest")
]


def after(position, moves):
    """Return the state that `moves` lead to on the real engine."""
    game = Game.from_position(position)
    for move in moves:
        game.play(move)
    return game.state


def wins(position, moves):
    return after(position, moves).won


def board_of(case):
    """Return the board of a case from odds.jsonl, with its unknown cards."""
    rules, _ = parse_rules(case["flags"].split())
    (deal,) = parse_deals(case["board"], rules, allow_unknown=True)
    return deal.partial
