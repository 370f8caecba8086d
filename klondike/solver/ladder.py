"""The easier games that stand between a search and the positions that are not worth its time."""

from __future__ import annotations

from typing import Final

from klondike.solver.encoding import encode, is_limited
from klondike.solver.kernel.board import Layout
from klondike.solver.kernel.judges import Judge, Panel
from klondike.solver.kernel.relaxed import Relaxed
from klondike.solver.kernel.rungs import Rung
from klondike.values.state import Position

#: How many stock cards keep their order on the upper rung. On the lower one, none do.
_FRONT: Final = 9
#: At these draws the real game is largest, and the upper rung repays its cost.
_WIDEST_DRAWS: Final = (3, 4)


def rungs_for(position: Position) -> tuple[int, ...]:
    """The rungs that are easier than the real game by enough to be worth asking, lowest first."""
    if position.draw == 1 and position.rules.pull_back and not is_limited(position):
        return ()
    long_stock = len(position.stock) + len(position.waste) > _FRONT
    if position.draw in _WIDEST_DRAWS and long_stock and not is_limited(position):
        return 0, _FRONT
    return (0,)


class Ladder:
    """The relaxed game, and above it the rungs. Each asks the one below before it searches."""

    def __init__(self, position: Position, layout: Layout, max_bytes: int) -> None:
        self._position = position
        self._goal = layout.goal
        self._max_bytes = max_bytes // 3
        self.games: list[Judge] = [Relaxed(layout, self._max_bytes)]
        #: What the real game asks.
        self.top = Panel(self.games[:1])

    def add_rung(self, ordered: int) -> None:
        layout, _ = encode(self._position, ordered)
        layout.goal = self._goal
        self.games.append(Rung(layout, self._max_bytes, self.top))
        self.top = Panel([self.games[0], self.games[-1]])
