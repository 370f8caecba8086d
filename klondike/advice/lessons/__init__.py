"""Names the pattern of a mistake, and says in a sentence or two what the move cost.

`plays` tries the better line after the move. If the move stops that line, `blocked` says how. If it
does not, `risks` says what the move gave up and the line kept. No lesson names a card that the
player had not seen, or depends on where one lies.
"""

from __future__ import annotations

from collections.abc import Sequence

from klondike.advice.lessons.blocked import blocked_lesson, missed_move
from klondike.advice.lessons.names import LESSONS, Lesson
from klondike.advice.lessons.plays import Choice, plays_of
from klondike.advice.lessons.risks import risk_lesson
from klondike.advice.lines import single_moves
from klondike.engine.game import Step, steps_of
from klondike.solver import Work, up_to_reveal
from klondike.values.moves import DRAW
from klondike.values.state import PartialPosition, State

__all__ = ["LESSONS", "Lesson", "lesson_for"]


def lesson_for(
    board: PartialPosition, played: Step, better_line: Sequence[Step]
) -> Work[Lesson | None]:
    """Return the lesson of a move that was `played` on `board`, or None if no pattern fits.

    The board's position must be a State. `better_line` is what to play from it instead.
    """
    before, unknown = board.position, board.unknown
    assert isinstance(before, State)
    if not better_line:
        return None
    line = plays_of(before, better_line)
    if played.move == DRAW:
        return missed_move(before, line)

    # A collect is taken a card at a time, until it shows a card that the player had not seen.
    moves = single_moves(played.events)
    steps = list(steps_of(before, up_to_reveal(before, unknown, moves).moves))
    choices = [
        Choice(before, unknown, play, step.after, line, better_line[-1].after)
        for play, step in zip(plays_of(before, steps), steps, strict=True)
    ]
    for choice in choices:
        if found := (yield from blocked_lesson(choice)):
            return found
    return next(filter(None, map(risk_lesson, choices)), None)
