from random import Random

import pytest

from klondike import Game
from klondike.engine.view import view_of
from klondike.policies.greedy import greedy
from klondike.simulation import simulate
from tests.support import position


def choice(*columns, **piles):
    return greedy(view_of(Game.from_position(position(*columns, **piles)).state), Random(0))


@pytest.mark.parametrize(("draw", "games", "least"), [(1, 150, 0.40), (3, 400, 0.13)])
def test_it_wins_its_share_and_never_circles(draw, games, least):
    rows = list(simulate(range(100001, 100001 + games), draw=draw, jobs=1))
    assert sum(row.outcome == "won" for row in rows) >= least * games
    assert {row.reason for row in rows} == {"won", "stuck", "resigned"}


def test_it_turns_up_a_card_from_the_column_that_hides_most():
    assert choice("KC | JC", "QC QS KH | JS", "KS | QH", stock="TC TS") == "23"


def test_it_collects_once_every_card_is_face_up():
    assert choice("KS QH", "KH QS") == "a"
