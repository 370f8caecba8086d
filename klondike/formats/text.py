"""Text files as people's editors, shells and spreadsheets save them."""

from __future__ import annotations

import io
import re
from collections.abc import Iterator
from functools import partial
from typing import BinaryIO, Final

# Left to choose among all code pages, the library misreads short texts and those with suit signs.
# Latin-1 takes any bytes, so there is always an answer.
_ENCODINGS: Final = ["utf_8", "utf_16", "utf_32", "cp1252", "latin_1"]
_LINE_END: Final = re.compile("\r{1,2}\n|[\r\x85\u2028\u2029]")
# Byte-order marks, zero-width characters, the end-of-file mark of DOS, and the NUL that pads each
# letter of unmarked UTF-16. Other NULs stay, to show that a file is binary.
_INVISIBLE: Final = re.compile(r"[\ufeff\u200b-\u200f\u2060]|\x1a\Z|\0(?:(?<=[\t-~]\0)|(?=[\t-~]))")
_WIDE_SPACE: Final = re.compile("[\xa0\u2000-\u200a\u202f\u3000]")
_COLOUR_CODE: Final = re.compile(r"\x1b\[[0-9;]*m")
# A mail program's quote marks, and Markdown's fences. Indentation stays, for columns that line up.
_QUOTING: Final = re.compile(r"^[ \t>]*> ?|```\w*+[ \t]*+$|^[ \t]*+(?:```|~~~\w*+$)", re.M)
_PLAIN_FORMS: Final = {
    **{code + 0xFEE0: code for code in range(ord("!"), ord("~") + 1)},
    **str.maketrans("“”\u2013\u2014", '""--'),
}


def decode(data: bytes) -> str:
    """The text in `data`, with plain spaces and "\\n" line ends. It never fails."""
    from charset_normalizer import from_bytes

    # Cards are not prose, so the scoring of a sample as language is all but switched off.
    found = from_bytes(
        data,
        steps=1,
        chunk_size=2,
        threshold=10,
        cp_isolation=_ENCODINGS,
        preemptive_behaviour=False,
    )
    return _WIDE_SPACE.sub(" ", _LINE_END.sub("\n", _INVISIBLE.sub("", str(found[0]))))


def unquote(text: str) -> str:
    """`text` less what it picks up in a terminal or a message. Its lines keep their numbers."""
    return _QUOTING.sub("", _COLOUR_CODE.sub("", text).translate(_PLAIN_FORMS))


def text_lines(file: BinaryIO, longest: int) -> Iterator[str]:
    """Yield the lines of a file of any size. A line of over `longest` characters comes in parts."""
    from bs4 import UnicodeDammit

    # The sample must not end in the middle of a character.
    sample = file.read(longest).rstrip(bytes(range(128, 256)))
    file.seek(0)
    encoding = UnicodeDammit(sample, user_encodings=["utf-8", "windows-1252"]).original_encoding
    text = io.TextIOWrapper(file, encoding or "utf-8", errors="replace")
    for line in iter(partial(text.readline, longest), ""):
        yield _INVISIBLE.sub("", line)
