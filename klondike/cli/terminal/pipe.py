"""Keys from a pipe, where there is no terminal to read them."""

from __future__ import annotations

import codecs
import os
import re
import sys
from collections import deque
from typing import Final

from klondike.cli.keys import ENTER, Comment
from klondike.cli.terminal.escapes import EscapeJoiner

_MOST_BYTES_AT_ONCE: Final = 2**16
#: Keys are ASCII, so without these characters they read the same in UTF-16 and after a BOM.
_PADDING: Final = str.maketrans("", "", "\0\ufeff")
_COLOUR_CODE: Final = re.compile(r"\x1b\[[0-9;]*m")
_LONGEST_COMMENT: Final = 2**13


class KeyReader:
    """Reads standard input as it arrives. It skips white space, escape sequences and comments."""

    def __init__(self) -> None:
        #: The number of the line that is being read.
        self.line = 1
        self._characters: deque[str] = deque()
        self._decoder = codecs.getincrementaldecoder("utf-8")(errors="ignore")
        self._joiner = EscapeJoiner()
        self._is_at_end = False
        #: The comment so far on this line, or None if the line has had no #.
        self._comment: str | None = None
        self._line_has_keys = False
        #: Whether a key or a line end has been read since a form opened for the player to type in.
        #: From then on, spaces and line ends count as keys.
        self._text_has_begun = False

    @property
    def has_input(self) -> bool:
        """Whether some input has arrived that `next_key` has not yet looked at."""
        return bool(self._characters)

    def wait_for_input(self) -> bool:
        """Wait for any input, even a part of a line. Return False if there will be no more."""
        if self._is_at_end:
            return False
        data = os.read(sys.stdin.fileno(), _MOST_BYTES_AT_ONCE)
        self._is_at_end = not data
        # At the end of the input a newline is added, in case the last line has none.
        text = self._decoder.decode(data).translate(_PADDING) if data else "\n"
        self._characters += _COLOUR_CODE.sub("", text)
        return True

    def next_key(self, *, in_text: bool = False) -> str | None:
        """Return the next key that has arrived, or None if there is none yet.

        A line that holds only a comment is returned whole, as a `Comment`.

        `in_text` says that the player is filling in a form, where spaces and line ends are keys
        too. Spaces and one line end straight after the key that opened the form are still skipped.
        """
        if not in_text:
            self._text_has_begun = False
        while self._characters:
            character = self._characters.popleft()
            key = self._key_in(character)
            if in_text and character in " \n":
                # In a form, white space is skipped until the text begins, and is a key after that.
                key = None
                if self._text_has_begun:
                    key = ENTER if character == "\n" else character
            if in_text and (key or character == "\n"):
                self._text_has_begun = True
            if key:
                return key
        return None

    def _key_in(self, character: str) -> str | None:
        """Take the next character, and return the key or the comment that it completes."""
        if character in "\r\n":
            return self._end_line(character)
        if self._comment is not None:
            if len(self._comment) < _LONGEST_COMMENT:
                self._comment += character
        elif character == "#":
            self._comment = ""
        else:
            # The joiner gives "" inside an escape sequence, and the whole sequence at its end.
            key = self._joiner.feed(character)
            if len(key) == 1 and not key.isspace():
                self._line_has_keys = True
                return key
        return None

    def _end_line(self, character: str) -> Comment | None:
        """Start a new line. If the line just ended held only a comment, return that comment."""
        comment = None if self._line_has_keys else self._comment
        self._comment, self._line_has_keys = None, False
        if character == "\n":
            self.line += 1
        self._joiner.abandon()
        return Comment(comment) if comment else None
