"""Seeds from a file: a plain list, or a column of a table with a header."""

from __future__ import annotations

import csv
import re
from collections.abc import Callable, Iterator
from typing import Final, NamedTuple

from klondike.errors import DealError
from klondike.formats.files import AnyPath, parse_file
from klondike.formats.text import decode
from klondike.simulation.seeds import Seeds, parse_spans

_DELIMITERS: Final = "\t;,|"
#: Titles for the column of seeds, the likeliest first.
_TITLES: Final = [
    re.compile(title, re.IGNORECASE)
    for title in (r"\W*seeds?\W*", r"(.*[\W_])?seeds?([\W_].*)?", r"(deal|game)s?([\W_].*)?")
]
_GROUPED: Final = re.compile(r"[1-9]\d{0,2}([,. '\u2019_])\d{3}(\1\d{3})*")
_ZERO_FRACTION: Final = re.compile(r"(?<=\d)[.,]00?$")
_SCIENTIFIC: Final = re.compile(r"\d([.,]\d+)?e\+?\d+", re.IGNORECASE)
_QUOTED: Final = re.compile(rf'(?<![^\n{_DELIMITERS}])"(?:[^"]|"")*+"(?![^\n{_DELIMITERS}])')
# A spreadsheet's errors, such as #N/A and #REF!, start like a comment but stand for a lost seed.
_COMMENT: Final = re.compile(r"#(?!N/A|[A-Z/0]+[!?])")
_REMARK: Final = re.compile(f'[ "]*({_COMMENT.pattern}|sep=|```)')
_TOTAL: Final = re.compile(r"(grand |sub)?totals?:?|sum:?|average:?|mean:?", re.IGNORECASE)
# One letter before several digits is a mistyped seed, and no title.
_NUMERIC: Final = re.compile(r"\W*(\d|[a-zA-Z]\d{3,}$)")


class _Numbered(NamedTuple):
    number: int
    text: str


class _Header(NamedTuple):
    delimiter: str
    column: int
    width: int


def read_seeds(path: AnyPath) -> Seeds:
    return parse_file(path, _parse, DealError)


def _parse(data: bytes) -> Seeds:
    text = decode(data)
    if "\0" in text:
        raise DealError("this is not a text file: save a spreadsheet as CSV")
    seeds = Seeds(_spans(list(_lines(text))))
    if not seeds.count:
        raise DealError("the file has no seeds")
    return seeds


def _lines(text: str) -> Iterator[_Numbered]:
    number = 1
    # A line break within a quoted cell ends no row. Decoding has left "\r" free to stand for it.
    for line in _QUOTED.sub(lambda cell: cell[0].replace("\n", "\r"), text).split("\n"):
        if line.strip(f'{_DELIMITERS} "') and not _REMARK.match(line):
            yield _Numbered(number, line.replace("\r", " "))
        number += 1 + line.count("\r")


def _spans(lines: list[_Numbered]) -> Iterator[range]:
    # Titles and notes may stand above the header, which is the last line to name the column.
    first_data = next((i for i, line in enumerate(lines) if _has_number(line.text)), len(lines))
    # pandas writes this header for a column with no name, beside its row numbers.
    if len(lines) > 1 and lines[0].text == ",0" and not lines[1].text.startswith(","):
        first_data = 1
    above, body = lines[:first_data], lines[first_data:]
    for line in reversed(above):
        if header := _header(line.text):
            # Rows that look like no number are read too, so that a typing slip is named.
            rows = [row for row in lines[lines.index(line) + 1 :] if row.text != line.text]
            return _each(rows, lambda text: _in_column(text, header))
    if not above:
        return _each(body, lambda text: _in_list(text, alone=len(body) == 1))
    only_column = _header_of_one(above[-1])
    return _each(body, lambda text: _in_column(text, only_column))


def _each(lines: list[_Numbered], parse: Callable[[str], list[range]]) -> Iterator[range]:
    for line in lines:
        try:
            yield from parse(line.text)
        except DealError as error:
            raise DealError(f"line {line.number}: {error}") from None


def _header(text: str) -> _Header | None:
    cells = _split(text)
    for title in _TITLES:
        matching = [index for index, cell in enumerate(cells) if title.fullmatch(cell)]
        if matching:
            width = max(index for index, cell in enumerate(cells) if cell) + 1
            return _Header(_delimiter(text), matching[0], width)
    return None


def _header_of_one(line: _Numbered) -> _Header:
    """A header that titles just one column may call it anything."""
    titled = [index for index, cell in enumerate(_split(line.text)) if cell]
    if len(titled) != 1:
        raise DealError(f"line {line.number}: name one of these columns 'seed'")
    return _Header(_delimiter(line.text), titled[0], titled[0] + 1)


def _in_column(text: str, header: _Header) -> list[range]:
    if header.width == 1:
        return _in_cell(_uncommented(text).replace('"', ""))
    cells = _split(text, header.delimiter)
    if any(cells[header.width :]):
        raise DealError(f"there are more cells than the header's {header.width}")
    if any(map(_TOTAL.fullmatch, cells[: header.column])):
        raise DealError("this is a row of totals, which holds no seed: delete it")
    if header.column >= len(cells) or not cells[header.column]:
        raise DealError("the seed is missing")
    return _in_cell(cells[header.column])


def _in_list(text: str, *, alone: bool) -> list[range]:
    text = _uncommented(text)
    if _GROUPED.fullmatch(text) and not (alone and re.fullmatch(r"\d+([, ][1-9]\d+)+", text)):
        raise DealError(
            f"{text!r:.40} may be one seed or several: put the header 'seed' above single "
            "seeds, or a comma and a space between several"
        )
    cells = _split(text) if '"' in text else [text]
    return [span for cell in cells for span in _in_cell(cell, grouped='"' in text)]


def _in_cell(cell: str, *, grouped: bool = True) -> list[range]:
    """A spreadsheet may have written 100001 as '100001, ="100001", 100,001 or 100001.0."""
    cell = cell.strip(" '=\"").removeprefix("+")
    if _SCIENTIFIC.fullmatch(cell):
        raise DealError(f"{cell} may have lost digits: format the column as text and save it again")
    if grouped or "," not in cell:
        cell = _ZERO_FRACTION.sub("", cell)
    if grouped and _GROUPED.fullmatch(cell):
        cell = re.sub(r"\D", "", cell)
    return parse_spans(cell)


def _uncommented(text: str) -> str:
    return _COMMENT.split(text)[0].strip(f"{_DELIMITERS} []")


def _has_number(text: str) -> bool:
    return not _header(text) and any(_NUMERIC.match(cell) for cell in _split(text))


def _delimiter(text: str) -> str:
    unquoted = re.sub('"[^"]*"', "", text)
    return max(_DELIMITERS, key=unquoted.count)


def _split(text: str, delimiter: str | None = None) -> list[str]:
    try:
        rows = csv.reader([text], delimiter=delimiter or _delimiter(text), skipinitialspace=True)
        return [cell.strip() for cell in next(rows)]
    except csv.Error:
        # Only a list can be longer than the limit on a cell.
        return [text]
