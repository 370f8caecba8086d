"""Keys from a pipe, where there is no terminal to read them."""

from __future__ import annotations

import codecs
import os
import sys
from collections.abc import Iterator
from typing import Final

from klondike.cli.terminal.escapes import EscapeJoiner

_BATCH_BYTES: Final = 2**16
_UTF16_MARKS: Final = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


class KeyReader:
    """Passes over spaces, comments and escape sequences, though a batch may end within one."""

    def __init__(self) -> None:
        self._joiner = EscapeJoiner()
        self._in_comment = False
        self._line = 1

    def keys(self, batch: str) -> Iterator[tuple[int, str]]:
        """Each key, with the number of its line."""
        for character in batch:
            self._line += character == "\n"
            if character in "#\r\n":
                self._in_comment = character == "#"
                self._joiner.abandon()
            elif not self._in_comment and character != "\ufeff":
                key = self._joiner.feed(character)
                if len(key) == 1 and not key.isspace():
                    yield self._line, key


def batches() -> Iterator[str]:
    """Standard input as it arrives, with no waiting for a line to end or a buffer to fill."""
    decoder = None
    while data := os.read(sys.stdin.fileno(), _BATCH_BYTES):
        if decoder is None:
            encoding = "utf-16" if data.startswith(_UTF16_MARKS) else "utf-8"
            decoder = codecs.getincrementaldecoder(encoding)(errors="replace")
        yield decoder.decode(data)
