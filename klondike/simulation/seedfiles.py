"""Seeds from a file: a plain list, or a column of a table with a header."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterator
from typing import Final

from klondike.errors import DealError
from klondike.formats.files import AnyPath, parse_file
from klondike.formats.text import decode
from klondike.simulation.seeds import Seeds, parse_spans

_DELIMITERS: Final = "\t;,|"
# A spreadsheet's errors, such as #N/A and #REF!, stand for a lost seed, and "#," titles a column.
_COMMENT: Final = re.compile(r"#(?!N/A|[A-Z/0]+[!?]|\"?[\t;,|]+\"?\w)")
_NO_DATA: Final = re.compile(rf'[ "]*({_COMMENT.pattern}|sep=|```)|[{_DELIMITERS} "]*$')
_SEED_TITLES: Final = (r"\W*seeds?\W*", r"(\D*[\W_])?seeds?([\W_]\D*)?")
# A number, a slip for one such as O42, or the mark of a lost one is never passed over as a title.
_NUMERIC: Final = re.compile(
    r"\W*([a-z]?|(seed|deal|game)s?\W*)\d|\W*(nan?|n/a|inf|null|none)\W*$|#[a-z/0]+[!?]",
    re.IGNORECASE,
)
_GROUPED: Final = re.compile(r"[1-9]\d{0,2}([,. '\u2019_])\d{3}(\1\d{3})*")
_TOTAL: Final = re.compile(r"((grand |sub)?totals?|sum|average|mean):?", re.IGNORECASE)


def read_seeds(path: AnyPath) -> Seeds:
    return parse_file(path, _parse, DealError)


def _parse(data: bytes) -> Seeds:
    text = decode(data)
    if "\0" in text:
        raise DealError("this is not a text file: save a spreadsheet as CSV")
    seeds = Seeds(_spans(["" if _NO_DATA.match(line) else line for line in text.split("\n")]))
    if not seeds.count:
        raise DealError("the file has no seeds")
    return seeds


def _spans(lines: list[str]) -> Iterator[range]:
    number, alone = _header_line(lines), sum(map(bool, lines)) == 1
    try:
        if not number:
            for number, line in enumerate(lines, 1):  # noqa: B007 - an error names it
                yield from _in_list(line, alone)
            return
        header, delimiter = number, max(_DELIMITERS, key=lines[number - 1].count)
        rows = csv.reader(
            lines[header - 1 :], delimiter=delimiter, skipinitialspace=True, strict=True
        )
        titles = _trimmed(next(rows))
        column = _seed_column(titles)
        for cells in map(_trimmed, rows):
            number = header - 1 + rows.line_num
            if cells and cells != titles:
                yield from _in_row(cells, titles, column)
    except csv.Error as error:
        raise DealError(f"line {header - 1 + rows.line_num}: this is not CSV ({error})") from None
    except DealError as error:
        raise DealError(f"line {number}: {error}") from None


def _header_line(lines: list[str]) -> int:
    """Titles may stand above a header that names the seeds. A list has no header, and gives 0."""
    above = []
    for number, line in enumerate(lines, 1):
        if any(map(_NUMERIC.match, re.split(f"[{_DELIMITERS}]", line))):
            # pandas writes this header for a column with no name.
            above += [number] if line == ",0" else []
            break
        above += [number] if line else []
    naming = [number for number in above if "seed" in lines[number - 1].lower()]
    return naming[-1] if naming else above[0] if above else 0


def _seed_column(titles: list[str]) -> int:
    for pattern in (*_SEED_TITLES, r"\D+|0"):
        fitting = [i for i, title in enumerate(titles) if re.fullmatch(pattern, title.lower())]
        # Only a column that stands alone may have any title.
        if len(fitting) == 1 and (pattern in _SEED_TITLES or sum(map(bool, titles)) == 1):
            return fitting[0]
    raise DealError("name one of these columns 'seed', or delete the line if it is no header")


def _in_row(cells: list[str], titles: list[str], column: int) -> list[range]:
    if len(cells) > len(titles):
        raise DealError(f"there are more cells than the header's {len(titles)}")
    if any(map(_TOTAL.fullmatch, cells[:column])):
        raise DealError("this is a row of totals, which holds no seed: delete it")
    # A spreadsheet may have written 100001 as '100001, ="100001", 100001.0 or 100,001.
    cell = _COMMENT.split("".join(cells[column : column + 1]))[0].strip(" '=\"")
    cell = re.sub(r"(?<=\d)[.,]00?$", "", cell)
    if _GROUPED.fullmatch(cell) and not (" " in cell and " " in titles[0] and len(titles) == 1):
        cell = re.sub(r"\D", "", cell)
    if len(spans := parse_spans(cell)) > 1:
        raise DealError(f"{cell!r:.40} is not one seed: put commas or tabs between the columns")
    if not spans:
        raise DealError("the seed is missing")
    return spans


def _in_list(line: str, alone: bool) -> list[range]:
    text = _COMMENT.split(line)[0].strip(f"{_DELIMITERS} []")
    quoted = re.findall('"(.*?)"', text)
    if any(map(_GROUPED.fullmatch, quoted if alone else [text, *quoted])):
        raise DealError(
            f"{text!r:.40} may be one seed or several: put the header 'seed' above single "
            "seeds, or a comma and a space between several"
        )
    return parse_spans(re.sub(r"""(?<!\d)["'=]+|"(?!\d)|(?<=\d)\.00?\b""", "", text))


def _trimmed(cells: list[str]) -> list[str]:
    while cells and not cells[-1].strip():
        cells.pop()
    return [cell.strip() for cell in cells]
