"""Joining the characters of an escape sequence, so that they are not taken for keys.

The Up arrow sends ESC [ A. Read one at a time, its A would collect cards.
"""

from __future__ import annotations

import re
from typing import Final

ESCAPE: Final = "\x1b"
#: This matches an escape sequence that has begun and is not yet whole.
_UNFINISHED: Final = re.compile(
    r"""
    \x1b (
        \[\[                # a function key of the Linux console, before its letter
      | \[M .{0,2}          # an X10 mouse report, which ends in three raw bytes
      | [\[O] [0-?]{0,32}   # CSI or SS3, with its parameters so far
    )
    """,
    re.DOTALL | re.VERBOSE,
)


class EscapeJoiner:
    """Takes characters one at a time, and holds back those of an unfinished sequence.

    Esc itself passes at once, since what follows it in a sequence is never a game's key.
    """

    def __init__(self) -> None:
        self._begun = ""

    def feed(self, character: str) -> str:
        """Take the next character, and return whatever is now complete.

        That is the character itself if it is an ordinary key or Esc, the whole escape sequence if
        the character ends one, or "" in the middle of a sequence.
        """
        begun, self._begun = self._begun, ""
        if character == ESCAPE:
            self._begun = ESCAPE
        elif _UNFINISHED.fullmatch(begun + character):
            self._begun = begun + character
            return ""
        elif len(begun) > 1:
            return begun + character
        return character

    @property
    def holds_bracket(self) -> bool:
        """Whether the last characters were Esc and [, which are two keys unless more follows."""
        return self._begun == f"{ESCAPE}["

    def abandon(self) -> None:
        """Give up on a sequence that was cut short, so that it swallows no later key."""
        self._begun = ""
