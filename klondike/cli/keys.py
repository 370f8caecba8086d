"""The keys that a session is given, and how they spell out a move.

A key is one character, or the name of a key such as "escape" or "left". A `Move` also counts as a
key, for a click that makes a whole move at once.
"""

from __future__ import annotations

from typing import Final, NamedTuple

from klondike.errors import MoveError
from klondike.values.moves import COLLECT, DRAW, Move

ESCAPE: Final = "escape"
ENTER: Final = "enter"
BACKSPACE: Final = "backspace"
TAB: Final = "tab"
CTRL_D: Final = "c-d"
#: A turn of the mouse's wheel, or a swipe on a touch screen.
WHEEL_UP: Final = "wheel-up"
WHEEL_DOWN: Final = "wheel-down"
#: The keys that choose whatever is pointed at.
CHOOSING: Final = (" ", ENTER)
#: A click that was on no pile and no button.
CLICK_ON_NOTHING: Final = "click"
#: A click on a time line. A position's number follows: in the game, or in the line that is shown.
GO_TO_IN_GAME: Final = "@"
GO_TO: Final = "#"
HELP: Final = "?"
QUIT: Final = "q"

COLUMN_KEYS: Final = frozenset("1234567")
_SUIT_KEYS: Final = frozenset("cdhs")
#: After B these may be mistyped suits, and must not start over, finish or open the review.
_NOT_AFTER_B: Final = frozenset("sev")


class Pasted(str):
    """A character that the terminal says was pasted."""


class Clicked(str):
    """The key of a button that was clicked."""


class Comment(str):
    """The text of a line in a pipe that holds only a comment. It may be a game's heading."""


class Typed(NamedTuple):
    """The result of one more key: an unfinished move, a whole move, or a possible command."""

    #: The keys of a move that is not yet whole: "", "3", "w", "b" or "bh".
    picked: str = ""
    #: The move that the key completes, if it does.
    move: Move | None = None
    #: The key in lower case, if it is no part of a move and so may be a command.
    command: str = ""


def typed(picked: str, key: str) -> Typed:
    """Add `key` to `picked`, the keys of a move so far. One that cannot follow raises MoveError.

    The cards are not looked at, so even an empty pile can be picked. With an empty waste, `w3` is
    then refused as one move, and its `3` does not start another.
    """
    if isinstance(key, Move):
        return Typed(move=key)
    key = lower(key)
    if key == ESCAPE:
        return Typed()
    if picked == "b" and key in _SUIT_KEYS:
        return Typed(picked + key)
    # Pressing the picked pile's key again sends its card home, so "33" means the same as "3f".
    if key in ("f", picked[:1]):
        return Typed(move=_move_home(picked))
    if picked and key in COLUMN_KEYS:
        return Typed(move=Move(picked + key))
    if key in COLUMN_KEYS or key in ("w", "b"):
        return Typed(key)
    if key in (DRAW, COLLECT):
        return Typed(move=Move(key))
    if picked.startswith("b") and key in _NOT_AFTER_B:
        raise MoveError(f"{key!r} is not a key after B: press a column")
    return Typed(command=key)


def lower(key: str) -> str:
    """Return an ASCII key in lower case, and any other key unchanged.

    Lowering other characters could make a command of them: the Kelvin sign would become "k".
    """
    return key.lower() if key.isascii() else key


def is_named(key: str) -> bool:
    """Return whether a key is given by its name, as "left" is, and is not a character or a move."""
    return len(key) > 1 and not isinstance(key, Move)


def _move_home(picked: str) -> Move:
    """Return the move that sends the picked card home, or raise MoveError if none can."""
    if not picked:
        raise MoveError("nothing is picked: press 1 to 7 or W first")
    if picked.startswith("b"):
        raise MoveError("those cards are home already: B takes one back to a column")
    return Move(picked + "f")
