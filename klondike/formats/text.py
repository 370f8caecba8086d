"""Text files as people's editors, shells and spreadsheets save them."""

from __future__ import annotations

import codecs
import io
import re
from collections.abc import Iterator
from typing import BinaryIO, Final

# These are tried in order, after any byte-order mark. Latin-1 takes any bytes, so UnicodeDammit
# never goes on to a declaration in the text, or to a guess.
_ENCODINGS: Final = ["utf-8", "windows-1252", "latin-1"]
# These are handled first, because UnicodeDammit logs a warning for a text that is empty.
_EMPTY_FILES: Final = (
    b"",
    codecs.BOM_UTF8,
    codecs.BOM_UTF16_LE,
    codecs.BOM_UTF16_BE,
    codecs.BOM_UTF32_LE,
    codecs.BOM_UTF32_BE,
)
_NOT_ASCII: Final = bytes(range(128, 256))
#: A line end of any system, or the "\r\r\n" of a file that was converted to Windows twice.
_LINE_END: Final = re.compile("\r{1,2}\n|[\r\x85\u2028\u2029]")
_INVISIBLE: Final = re.compile(
    # These are byte-order marks and zero-width characters,
    r"[\ufeff\u200b-\u200f\u2060]"
    # the end-of-file mark of DOS,
    r"|\x1a\Z"
    # and the NUL beside each letter of unmarked UTF-16. Other NULs stay, to show a binary file.
    r"|\0(?:(?<=[\t-~]\0)|(?=[\t-~]))"
)
#: A space that does not break, or that has another width.
_SPECIAL_SPACE: Final = re.compile("[\xa0\u2000-\u200a\u202f\u3000]")
#: A terminal's code for a colour: "\x1b[31m".
_COLOUR_CODE: Final = re.compile(r"\x1b\[[0-9;]*m")
#: A mail's "> > ", or Markdown's "```json" or "~~~". Indentation stays, for columns that line up.
_QUOTING: Final = re.compile(r"^[ \t>]*> ?|```\w*+[ \t]*+$|^[ \t]*+(?:```|~~~\w*+$)", re.MULTILINE)
#: Unicode has a full-width twin of each printable ASCII character, this many places further on.
_FULL_WIDTH_OFFSET: Final = 0xFEE0
#: This turns full-width characters, curly quotes and long dashes into ASCII.
_PLAIN_FORMS: Final = {
    **{code + _FULL_WIDTH_OFFSET: code for code in range(ord("!"), ord("~") + 1)},
    **str.maketrans("“”\u2013\u2014", '""--'),
}


def decode(data: bytes) -> str:
    """Return the text in a file's bytes, cleaned up. It never fails."""
    text, _encoding = _decoded(data)
    return clean_up(text)


def text_lines(file: BinaryIO, longest: int) -> Iterator[str]:
    """Yield the lines of a file of any size, cleaned as by `clean_up`.

    A line of more than `longest` characters is yielded in several parts.
    """
    # The encoding is detected from the file's start, trimmed so as not to end within a character.
    _text, encoding = _decoded(file.read(longest).rstrip(_NOT_ASCII))
    file.seek(0)
    text = io.TextIOWrapper(file, encoding, errors="replace")
    while line := text.readline(longest):
        # Cleaning is slow, and nearly every line is plain.
        is_plain = line.isascii() and line.rstrip("\n").isprintable()
        yield line if is_plain else clean_up(line)


def _decoded(data: bytes) -> tuple[str, str]:
    """Return the text in some bytes, and the name of its encoding."""
    # The import is late, since a command that reads no text should not wait for it.
    from bs4 import UnicodeDammit

    if data in _EMPTY_FILES:
        return "", "utf-8"
    decoded = UnicodeDammit(data, user_encodings=_ENCODINGS)
    return decoded.unicode_markup or "", decoded.original_encoding or "utf-8"


def clean_up(text: str) -> str:
    """Return the text with "\\n" line ends, plain spaces and no invisible characters."""
    text = _INVISIBLE.sub("", text)
    text = _LINE_END.sub("\n", text)
    return _SPECIAL_SPACE.sub(" ", text)


def clean_pasted_text(text: str) -> str:
    """Return the text without colour codes, mail's ">" quoting and Markdown's code fences.

    Full-width characters, curly quotes and long dashes are turned into ASCII. No line is added or
    removed, so line numbers stay right.
    """
    text = _COLOUR_CODE.sub("", text)
    text = text.translate(_PLAIN_FORMS)
    return _QUOTING.sub("", text)
