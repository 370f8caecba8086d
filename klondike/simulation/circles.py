"""Telling when a policy is going in circles.

One return to a position proves nothing, since a policy may be learning the stock or using
chance. Both limits are far beyond what purposeful play needs.
"""

from __future__ import annotations

from typing import Final

from klondike.engine.view import View

MOST_VISITS: Final = 10
MOST_IDLE_MOVES: Final = 200


class Circles:
    """Progress is turning up a card, playing one off the waste, or a new high of cards home.

    Spending one of a limited number of passes counts too, since no circle can give it back.
    """

    def __init__(self) -> None:
        self._progress: tuple[int, int, int | None] = (0, 0, None)
        self._progress_at = 0
        self._visits: dict[object, int] = {}

    def closed_by(self, view: View) -> bool:
        """Take the game's next view, and say whether to stop there."""
        unplayed = view.stock + len(view.waste) + sum([column.down for column in view.columns])
        progress = (unplayed, max(self._progress[1], sum(view.foundations)), view.recycles_left)
        if progress != self._progress:
            self._progress, self._progress_at = progress, view.moves
            self._visits.clear()
        # The stock never changes its order, so these fix every card's place.
        position = (view.columns, view.stock)
        self._visits[position] = visits = self._visits.get(position, 0) + 1
        return visits == MOST_VISITS or view.moves - self._progress_at == MOST_IDLE_MOVES


def ended_a_pass(view: View) -> bool:
    """Whether the draw that led to `view` turned the waste over, or was the last one allowed."""
    return not view.waste or (view.recycles_left == 0 and not view.stock)
