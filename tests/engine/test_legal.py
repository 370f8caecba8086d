from random import Random

import pytest

from klondike import Game, MoveError, legal_moves, step
from klondike.engine.decide import decide
from klondike.events.log import move_of
from klondike.values.moves import COLLECT, MOVES
from tests.exhaustive import SOME_RULES


def moves_that_decide_allows(state):
    """Return them as they are listed: without collect, and with the suit of a card from home."""
    allowed = set()
    for move in set(MOVES) - {COLLECT}:
        try:
            events = decide(state, move)
        except MoveError:
            continue
        allowed.add(move_of(events[0]))
    return allowed


@pytest.mark.parametrize("rules", SOME_RULES, ids=str)
def test_the_legal_moves_are_exactly_those_that_decide_allows(rules):
    rng = Random(1)
    for seed in range(50_000, 50_004):
        state = Game(seed, rules=rules).state
        while state.moves < 150:
            moves = legal_moves(state)
            assert sorted(moves) == sorted(moves_that_decide_allows(state))
            if not moves:
                break
            state = step(state, rng.choice(moves))
