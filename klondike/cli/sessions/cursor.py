"""The cursor, with which the arrow keys point at a pile."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from klondike.cli import keys
from klondike.cli.pointing import keys_for_pile
from klondike.cli.render.display import Spot
from klondike.cli.scene import Table
from klondike.values.state import Position

#: How far each arrow moves it, across and down.
ARROWS: Final = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}
#: The key that a click on "Pick" stands for.
SHOW_CURSOR: Final = "cursor"
#: Keys that mean the same as another key.
_SYNONYMS: Final = {keys.BACKSPACE: "u", keys.CLICK_ON_NOTHING: keys.ESCAPE}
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

    def ignores(self, key: str) -> bool:
        """Return whether to drop a key: white space, or a special key that has no use at a table.

        Space and Enter are kept if they are typed while the cursor is showing, to choose its pile.
        """
        # A pasted list of moves has spaces and line ends, which must not pick cards. Not every
        # terminal marks a paste, so a hidden cursor is also a reason to drop them.
        if key in keys.CHOOSING or key.isspace():
            chooses = self.showing and key in keys.CHOOSING
            return isinstance(key, keys.Pasted) or not chooses
        return keys.is_named(key) and key not in (*ARROWS, SHOW_CURSOR, keys.ESCAPE, *_SYNONYMS)

    def keys_for(self, key: str, position: Position, picked: str) -> Sequence[str]:
        """Take a key, and return the keys of moves or commands that it stands for.

        An arrow only moves the cursor. Space or Enter acts as a click on the cursor's pile. Any
        other key stands for itself, and most of them hide the cursor.
        """
        if key in ARROWS:
            self._move(key)
            return []
        if key == SHOW_CURSOR:
            self.showing = True
            return []
        if key in keys.CHOOSING:
            return keys_for_pile(Table(position=position, picked=picked), Spot(self.pile))
        keeps_cursor = key == keys.BACKSPACE or (key == keys.ESCAPE and bool(picked))
        self.showing = self.showing and keeps_cursor
        return [_SYNONYMS.get(key, key)]

    def _move(self, arrow: str) -> None:
        """Move to the next pile in a direction. If the cursor is hidden, only show it."""
        across, down = ARROWS[arrow]
        start = self.pile
        self.showing = True
        # The waste fills two places in the grid, so leaving it can take two steps. If the cursor
        # was hidden, `start` is "" and no step is taken.
        while self.pile == start:
            self._x = (self._x + across) % len(_GRID[0])
            self._y = (self._y + down) % len(_GRID)
