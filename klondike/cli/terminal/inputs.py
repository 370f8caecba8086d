"""What a terminal gives: keys, clicks and drags."""

from __future__ import annotations

from typing import NamedTuple, TypeAlias


class Click(NamedTuple):
    """A button went down, or came up, on a cell counted from 0."""

    x: int
    y: int
    released: bool = False
    right: bool = False


class Drag(NamedTuple):
    """The pointer came to a cell with the left button held."""

    x: int
    y: int


#: A click, a character as typed, or a key's name: "escape", "left", "home", "pageup", "c-m".
Input: TypeAlias = Click | str
