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
        self._unplayed = self._most_home = self._progress_at = 0
        self._recycles_left: int | None = None
        self._positions: list[object] = []

    def closed_by(self, view: View) -> bool:
        """Take the game's next view, and say whether to stop there."""
        unplayed, home = view.stock + len(view.waste), 0
        for column in view.columns:
            unplayed += column.down
        for height in view.foundations:
            home += height
        if (
            unplayed != self._unplayed
            or home > self._most_home
            or view.recycles_left != self._recycles_left
        ):
            self._unplayed, self._most_home = unplayed, max(home, self._most_home)
            self._recycles_left, self._progress_at = view.recycles_left, view.moves
            self._positions.clear()
        # The stock never changes its order, so these fix every card's place.
        position = (view.stock, view.columns)
        self._positions.append(position)
        return (
            self._positions.count(position) == MOST_VISITS
            or view.moves - self._progress_at == MOST_IDLE_MOVES
        )


def ended_a_pass(view: View) -> bool:
    """Whether the draw that led to `view` turned the waste over, or was the last one allowed."""
    return not view.waste or (view.recycles_left == 0 and not view.stock)
