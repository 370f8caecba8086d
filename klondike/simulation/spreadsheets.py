"""Reading tables and numbers as spreadsheets write them."""

from __future__ import annotations

import csv
import re
from typing import Final

from klondike.errors import DealError

DELIMITERS: Final = "\t;,|"
#: This matches a number with its thousands marked in one way, such as 1,234,567 or 100 001.
GROUPED_NUMBER: Final = re.compile(r"[1-9]\d{0,2}([,. '\u2019_])\d{3}(\1\d{3})*")
#: This matches a number such as 1.23457E+11.
_SCIENTIFIC: Final = re.compile(r"\d([.,]\d+)?e\+?\d+", re.IGNORECASE)
#: This matches the end of 42.0 or 42,00.
_ZERO_DECIMALS: Final = re.compile(r"(?<=\d)[.,]00?$")
_MOST_CHARACTERS_SNIFFED: Final = 1000


def delimiter_of(header: str) -> str:
    """Return the character between a table's cells.

    A table with one column is given a tab, so that a cell such as 100,001 stays whole.
    """
    try:
        return csv.Sniffer().sniff(header[:_MOST_CHARACTERS_SNIFFED], DELIMITERS).delimiter
    except csv.Error:
        return "\t"


def plain_number(cell: str) -> str:
    """Return the bare digits of a cell such as '100001, ="100001", 100001.0 or 100,001."""
    cell = _ZERO_DECIMALS.sub("", cell.strip(" '=\""))
    refuse_rounded(cell)
    return re.sub(r"\D", "", cell) if GROUPED_NUMBER.fullmatch(cell) else cell


def refuse_rounded(text: str) -> None:
    """Raise DealError for a number in scientific notation, which has probably lost digits."""
    if _SCIENTIFIC.fullmatch(text):
        raise DealError(f"{text:.40} may have lost digits: write it in full, or format it as text")
