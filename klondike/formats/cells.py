"""Text as a cell of CSV, written so that a spreadsheet will not run it as a formula."""

from __future__ import annotations

import csv
import io
import re
from functools import lru_cache
from typing import Final

# A spreadsheet runs a cell that starts with = + - or @, unless an apostrophe comes first. In many
# locales it also starts a new cell at each semicolon.

#: The start of a cell that looks like a formula, as "=1+1" does, or that has its own apostrophe.
_NEEDS_APOSTROPHE: Final = re.compile(r"""(^|;)(?=[ "]*[=+\-@]|')""")
#: The start of a cell, with the apostrophe that was added there.
_ADDED_APOSTROPHE: Final = re.compile("(^|;)'")


@lru_cache(maxsize=1024)
def text_cell(text: str) -> str:
    """Return a text as one cell of CSV, quoted if need be.

    An apostrophe is put before anything that a spreadsheet would run, so `=1+1` becomes `'=1+1`.
    """
    escaped = _NEEDS_APOSTROPHE.sub(r"\1'", text)
    line = io.StringIO()
    # The row has a second cell because the csv module puts quotes around a lone empty one.
    csv.writer(line, lineterminator="\n").writerow([escaped, ""])
    return line.getvalue().removesuffix(",\n")


def cell_text(cell: str) -> str:
    """Return the text that `text_cell` was given, from the cell as the csv module reads it."""
    return _ADDED_APOSTROPHE.sub(r"\1", cell)
