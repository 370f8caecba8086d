"""Keeps escape sequences whole. Split up, the Up arrow would collect and a click would move."""

from __future__ import annotations

import re
from typing import Final

ESCAPE: Final = "\x1b"
# What can still grow: CSI or SS3 with parameters, the Linux console's function keys, and the
# old mouse report, which is three raw bytes.
_UNFINISHED = re.compile(r"\x1b(\[\[|\[M.{0,2}|[\[O][0-?]{0,32})", re.DOTALL)


class EscapeJoiner:
    """Esc itself passes at once, since what follows it in a sequence is never a game's key."""

    def __init__(self) -> None:
        self._begun = ""

    def feed(self, character: str) -> str:
        """The character itself, the whole sequence that it ends, or "" in the middle of one."""
        begun, self._begun = self._begun, ""
        if character == ESCAPE:
            self._begun = ESCAPE
        elif _UNFINISHED.fullmatch(begun + character):
            self._begun = begun + character
            return ""
        elif len(begun) > 1:
            return begun + character
        return character

    def abandon(self) -> None:
        """Give up on a sequence that was cut short, so that it swallows no later key."""
        self._begun = ""
