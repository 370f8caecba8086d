"""Text files as people's editors, shells and spreadsheets save them."""

from __future__ import annotations

import codecs
import re
from typing import Final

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
    text = _INVISIBLE.sub("", data.decode(_encoding(data), errors="replace"))
    return _WIDE_SPACE.sub(" ", _LINE_END.sub("\n", text))


def unquote(text: str) -> str:
    """`text` less what it picks up in a terminal or a message. Its lines keep their numbers."""
    return _QUOTING.sub("", _COLOUR_CODE.sub("", text).translate(_FULL_WIDTH))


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
        data.decode("utf-8")
    except UnicodeDecodeError:
        return "cp1252"
    return "utf-8"
