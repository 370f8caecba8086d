import pytest

from klondike import Game
from klondike.solver.encoding import encode, mask_of
from klondike.solver.instincts import instinct_for, kind_of
from klondike.solver.kernel.choices import Ways
from klondike.solver.kernel.sampling import Sampler
from tests.support import position


def sampler_and_ways(start):
    """For a player who knows the stock, but no face-down card."""
    hidden = mask_of(card for column in start.columns for card in column.down)
    instinct = instinct_for(kind_of(start))
    ways = Ways(*encode(start), hidden, 0, instinct).likeliest(4, 100)
    return Sampler(*encode(start), [], 0, hidden, instinct, 0), ways


@pytest.mark.parametrize("draw", [1, 3])
def test_playouts_that_meet_share_their_work_and_come_out_as_they_would_alone(draw):
    worths, saved = set(), 0
    for seed in range(100001, 100007):
        start = Game(seed, draw=draw).state.position
        together, ways = sampler_and_ways(start)
        for way, rated in zip(ways, together.rate(ways, 4), strict=True):
            alone, _ = sampler_and_ways(start)
            assert alone.rate([way], 4) == [rated]
            worths.update(rated)
            saved += alone.playout.nodes
        saved -= together.playout.nodes
    assert {0, 1} <= worths
    assert saved > 100


def test_each_unknown_card_turns_up_equally_often():
    # The game is lost just when the jack is the card under the queen.
    sampler, ways = sampler_and_ways(position("JS | QS", "KS | KC", pull_back=False))
    [worths] = sampler.rate(ways, 20)
    assert [sorted(worths[at : at + 2]) for at in range(0, 20, 2)] == [[0, 1]] * 10
