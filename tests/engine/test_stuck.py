from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import given, reject, settings

from klondike.engine.stuck import is_stuck
from tests.exhaustive import SOME_RULES, TooManyStatesError, reaches, small_positions
from tests.support import cases, played


def progress(position):
    face_down = sum(len(column.down) for column in position.columns)
    return -face_down, -len(position.stock + position.waste), position.cards_home


@pytest.mark.parametrize("rules", [*SOME_RULES[:2], *SOME_RULES[4::2], SOME_RULES[-1]], ids=str)
def test_stuck_is_exactly_when_no_sequence_of_moves_makes_progress(rules):
    answers = Counter()

    @settings(max_examples=200)
    @given(small_positions(rules))
    def check(position):
        def has_progressed(state):
            return any(
                now > then for now, then in zip(progress(state), progress(position), strict=True)
            )

        try:
            stuck = not (position.won or reaches(position, has_progressed))
        except TooManyStatesError:
            reject()
        assert is_stuck(position) == stuck
        answers[stuck] += 1

    check()
    assert min(answers[True], answers[False]) >= 3


def test_the_check_reads_no_face_down_card():
    for case in cases("positions"):
        position = played(case).state.position
        blind = tuple(
            replace(column, down=(None,) * len(column.down)) for column in position.columns
        )
        assert is_stuck(replace(position, columns=blind)) == case["stuck"]
