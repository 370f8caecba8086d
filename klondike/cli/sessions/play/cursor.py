"""The cursor, with which the arrow keys point at a pile."""

from __future__ import annotations

from typing import Final

#: How far each arrow moves it, across and down.
ARROWS: Final = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}
#: The key that a click on "Pick" stands for.
SHOW_CURSOR: Final = "cursor"
#: The keys of the piles as they lie on the table. The waste's fan takes two places.
_GRID: Final = (("d", "w", "w", "bc", "bd", "bh", "bs"), tuple("1234567"))


class Cursor:
    """The pile that the arrow keys point at. It is remembered while the cursor is hidden."""

    def __init__(self) -> None:
        self.showing = False
        # These index `_GRID`, whose row 1 holds the columns. The cursor starts on the first column.
        self._x, self._y = 0, 1

    @property
    def pile(self) -> str:
        """The keys of the pile that it is on, or nothing while it is hidden."""
        return _GRID[self._y][self._x] if self.showing else ""

    def move(self, arrow: str) -> None:
        """Move to the next pile in a direction. If the cursor is hidden, only show it."""
        across, down = ARROWS[arrow]
        start = self.pile
        self.showing = True
        # The waste fills two places in the grid, so leaving it can take two steps. If the cursor
        # was hidden, `start` is "" and no step is taken.
        while self.pile == start:
            self._x = (self._x + across) % len(_GRID[0])
            self._y = (self._y + down) % len(_GRID)
