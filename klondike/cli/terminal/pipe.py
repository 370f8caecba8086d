"""Keys from a pipe, where there is no terminal to read them."""

from __future__ import annotations

import codecs
import os
import sys
from collections.abc import Iterator
from typing import Final

from klondike.cli.terminal.escapes import EscapeJoiner

_BATCH_BYTES: Final = 2**16
#: Keys are ASCII, so without these they read the same in UTF-16 and after a byte-order mark.
_PADDING: Final = str.maketrans("", "", "\0\ufeff")
_LONGEST_COMMENT: Final = 2**13


class Comment(str):
    """The text of a line that holds only a comment."""


class KeyReader:
    """Passes over spaces and escape sequences, though a batch may end within one."""

    def __init__(self) -> None:
        self._joiner = EscapeJoiner()
        self._comment: str | None = None
        self._has_keys = False
        self._line = 1

    def keys(self, batch: str) -> Iterator[tuple[int, str]]:
        """Yield each key, or Comment, with the number of its line."""
        for character in batch:
            if character in "\r\n":
                if self._comment and not self._has_keys:
                    yield self._line, Comment(self._comment)
                self._comment, self._has_keys = None, False
                self._line += character == "\n"
                self._joiner.abandon()
            elif self._comment is not None:
                if len(self._comment) < _LONGEST_COMMENT:
                    self._comment += character
            elif character == "#":
                self._comment = ""
            elif len(key := self._joiner.feed(character)) == 1 and not key.isspace():
                self._has_keys = True
                yield self._line, key


def batches() -> Iterator[str]:
    """Yield standard input as it arrives, without waiting for a whole line or a full buffer."""
    decoder = codecs.getincrementaldecoder("utf-8")(errors="ignore")
    while data := os.read(sys.stdin.fileno(), _BATCH_BYTES):
        yield decoder.decode(data).translate(_PADDING)
    yield "\n"
