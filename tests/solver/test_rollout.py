"""Determinizations, and the rollouts that are played in them."""

import pytest

from klondike import Game
from klondike.solver.board.encoding import encode, mask_of
from klondike.solver.fair.candidates import CandidateGenerator
from klondike.solver.fair.rollout import Determinizer
from klondike.solver.fair.weights import kind_of, network_for
from tests.support import position


def determinizer_and_candidates(start):
    """Return both for a player who knows the stock, but knows no face-down card."""
    hidden = mask_of(card for column in start.columns for card in column.down)
    network = network_for(kind_of(start))
    candidates = CandidateGenerator(*encode(start), hidden, 0, network).generate(4, 100)
    return Determinizer(*encode(start), [], 0, hidden, network, 0), candidates


@pytest.mark.parametrize("draw", [1, 3])
def test_rollouts_that_transpose_share_their_work_and_come_out_as_they_would_alone(draw):
    rewards, saved = set(), 0
    for seed in range(100001, 100007):
        start = Game(seed, draw=draw).state.position
        together, candidates = determinizer_and_candidates(start)
        for candidate, rated in zip(candidates, together.rewards(candidates, 4), strict=True):
            alone, _ = determinizer_and_candidates(start)
            assert alone.rewards([candidate], 4) == [rated]
            rewards.update(rated)
            saved += alone.rollout.nodes
        saved -= together.rollout.nodes
    assert {0, 1} <= rewards
    assert saved > 100


def test_each_unknown_card_turns_up_equally_often():
    # The game is lost just when the jack is the card under the queen.
    determinizer, candidates = determinizer_and_candidates(
        position("JS | QS", "KS | KC", pull_back=False)
    )
    [rewards] = determinizer.rewards(candidates, 20)
    assert [sorted(rewards[first : first + 2]) for first in range(0, 20, 2)] == [[0, 1]] * 10
