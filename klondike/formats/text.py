"""Text files as people's editors, shells and spreadsheets save them."""

from __future__ import annotations

import codecs
import re
from collections.abc import Iterator
from itertools import chain
from typing import Final

from klondike.errors import KlondikeError
from klondike.formats.files import MAX_BYTES, SIZE_LIMIT

# UTF-32's little-endian mark starts with UTF-16's, so it is tried first.
_MARKS: Final = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_LINE_END: Final = re.compile("\r{0,2}\n|[\r\x85\u2028\u2029]")
# Byte-order marks, zero-width characters, and the end-of-file mark of DOS.
_INVISIBLE: Final = re.compile("[\ufeff\u200b-\u200f\u2060]|\x1a\\Z")
_WIDE_SPACE: Final = re.compile("[\xa0\u2000-\u200a\u202f\u3000]")
_COLOUR_CODE: Final = re.compile(r"\x1b\[[0-9;]*m")
# A mail program's quote marks, and Markdown's fences.
_QUOTING: Final = re.compile(r"^[> \t]*+(?:(?:```|~~~)\w*)?|```[ \t]*$", re.MULTILINE)
_FULL_WIDTH: Final = {code + 0xFEE0: code for code in range(ord("!"), ord("~") + 1)}


def decode(data: bytes) -> str:
    """The text in `data`, with plain spaces and "\\n" line ends. It never fails.

    Bytes that mean nothing become U+FFFD, for the caller's parser to refuse in its own words.
    """
    return _plain(data.decode(_encoding(data), errors="replace"))


def lines_of(blocks: Iterator[bytes]) -> Iterator[str]:
    """The lines of a file of any size, decoded and unquoted. Its first block tells the encoding."""
    head = next(blocks, b"")
    decoder = codecs.getincrementaldecoder(_encoding(head))(errors="replace")
    rest = ""
    for block in chain([head], blocks):
        text = decoder.decode(block)
        # A last "\r" may be half of a line end.
        if end := max(text.rfind("\n"), text.rstrip("\r").rfind("\r")) + 1:
            yield from unquote(_plain(rest + text[:end])).split("\n")[:-1]
            rest = ""
        rest += text[end:]
        if len(rest) > MAX_BYTES:
            raise KlondikeError(f"the file is too large: a line of it is over {SIZE_LIMIT}")
    yield from unquote(_plain(rest + decoder.decode(b"", final=True))).split("\n")


def unquote(text: str) -> str:
    """`text` less what it picks up in a terminal or a message. Its lines keep their numbers."""
    return _QUOTING.sub("", _COLOUR_CODE.sub("", text).translate(_FULL_WIDTH))


def _plain(text: str) -> str:
    return _WIDE_SPACE.sub(" ", _LINE_END.sub("\n", _INVISIBLE.sub("", text)))


def _encoding(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    # Without a mark, UTF-16 shows in the zero half of each ASCII character.
    for first_half, encoding in ((1, "utf-16-le"), (0, "utf-16-be")):
        halves = data[first_half:200:2]
        if halves.count(0) * 2 > len(halves):
            return encoding
    try:
        # A block may end within a character.
        codecs.getincrementaldecoder("utf-8")().decode(data)
    except UnicodeDecodeError:
        return "cp1252"
    return "utf-8"
