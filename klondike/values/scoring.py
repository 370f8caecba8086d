"""The ways of keeping score."""

from __future__ import annotations

from typing import Final, NamedTuple


class Points(NamedTuple):
    """What each thing that can happen is worth. They add up: waste to home earns two of them."""

    start: int = 0
    home: int = 0
    turn_up: int = 0
    off_waste: int = 0
    pull_back: int = 0
    recycle: int = 0


STANDARD: Final = "standard"
VEGAS: Final = "vegas"
SCORINGS: Final = {
    STANDARD: Points(home=10, turn_up=5, off_waste=5, pull_back=-15, recycle=-20),
    VEGAS: Points(start=-52, home=5, pull_back=-5),
}
