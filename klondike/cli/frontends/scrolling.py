"""Which part of a text is in view, when a window cannot hold all of it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final, NamedTuple

from klondike.cli.keys import TAB, WHEEL_DOWN, WHEEL_UP
from klondike.cli.render.display import Spans

#: How many lines each of these keys scrolls by.
_STEPS: Final = {"up": -1, "k": -1, "down": 1, "j": 1, WHEEL_UP: -1, WHEEL_DOWN: 1}


class Viewport(NamedTuple):
    """The `rows` lines that are in view, out of a `total`, starting at line `first`."""

    first: int = 0
    rows: int = 0
    total: int = 0

    @classmethod
    def of(cls, total: int, rows: int, first: int, focus: int | None) -> Viewport:
        """Return the viewport that starts as near to `first` as it can, and shows any `focus`."""
        if focus is not None:
            first = max(focus - rows + 1, min(first, focus))
        return cls(max(0, min(first, total - rows)), min(rows, total), total)

    @property
    def has_more_below(self) -> bool:
        return self.first + self.rows < self.total

    def part_of(self, lines: Sequence[Spans]) -> list[Spans]:
        return list(lines[self.first : self.first + self.rows])

    def first_line_after(self, key: str) -> int | None:
        """Return the line that a key scrolls to, or None if it should have its usual meaning.

        Space and Tab scroll only while there is more to see. After the end, Tab starts again.
        """
        if key in _STEPS:
            return self.first + _STEPS[key]
        if key == "pagedown" or (key in (" ", TAB) and self.has_more_below):
            return self.first + self.rows
        if key == "pageup":
            return self.first - self.rows
        if key == "home" or (key == TAB and self.first > 0):
            return 0
        return self.total if key == "end" else None
