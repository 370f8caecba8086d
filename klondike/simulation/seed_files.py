"""Reading seeds from a file, which is a plain list or a table with a column of seeds."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Final, TypeAlias

from klondike.errors import DealError
from klondike.formats.files import AnyPath, parse_file
from klondike.formats.text import decode
from klondike.simulation.seeds import Seeds, parse_spans, two_readings_error
from klondike.simulation.spreadsheets import DELIMITERS, GROUPED_NUMBER, delimiter_of, plain_number

#: A # starts a comment, except in a spreadsheet's errors (#N/A, #REF!), which stand for a lost
#: seed, and in a header whose first column is titled # ("#,seed").
_COMMENT: Final = re.compile(r"#(?!N/A|[A-Z/0]+[!?]|\"?[\t;,|]+\"?\w)")
#: A line has no data if it is a comment, Excel's "sep=;", a Markdown fence, or only empty cells.
_NO_DATA: Final = re.compile(rf'[ "]*({_COMMENT.pattern}|sep=|```)|[{DELIMITERS} "]*$')
#: This matches a cell that is meant as a seed, whose line must not be passed over as a title.
_MEANT_AS_SEED: Final = re.compile(
    r"""
      \W* ( [a-z]? | (seed|deal|game)s? \W* ) \d    # 42, "seed 42", or a slip such as O42
    | \W* (nan?|n/a|inf|null|none) \W* $            # a program's mark for a missing number
    | \# [a-z/0]+ [!?]                              # a spreadsheet's error
    """,
    re.IGNORECASE | re.VERBOSE,
)
#: This matches what programs write around a number in a list: ="42", '42 or 42.0.
_DECORATION: Final = re.compile(r"""(?<!\d)["'=]+|"(?!\d)|(?<=\d)\.00?\b""")
#: pandas writes this header for a column with no name.
_PANDAS_HEADER: Final = ",0"

# These match the title of the column of seeds: "Seed" alone, then one such as "Seed no.", and last
# any title at all, which is accepted only if no other column has one.
_SEED_TITLE: Final = re.compile(r"\W*seeds?\W*")
_TITLE_WITH_SEED: Final = re.compile(r"(\D*[\W_])?seeds?([\W_]\D*)?")
_ANY_TITLE: Final = re.compile(r"\D+|0")
#: This matches the label of a row of totals, such as "Grand total:" or "Mean".
_TOTAL: Final = re.compile(r"((grand |sub)?totals?|sum|average|mean):?", re.IGNORECASE)

#: The lines of a file that have data, by their numbers.
_Lines: TypeAlias = dict[int, str]


def read_seeds(path: AnyPath) -> Seeds:
    """Return the seeds of a plain list, or of one column of a table with a header."""
    return parse_file(path, _parse_file, DealError)


def _parse_file(data: bytes) -> Seeds:
    """Return the seeds in a file's bytes, read as a table if it has a header and else as a list."""
    text = decode(data)
    if "\0" in text:
        raise DealError("this is not a text file: save a spreadsheet as CSV")
    numbered = enumerate(text.split("\n"), 1)
    lines = {number: line for number, line in numbered if not _NO_DATA.match(line)}
    header = _find_header(lines)
    seeds = Seeds(_read_list(lines) if header is None else _read_table(lines, header))
    if not seeds.count:
        raise DealError("the file has no seeds")
    return seeds


def _find_header(lines: _Lines) -> int | None:
    """Return the number of a table's header line, or None if the file is a plain list.

    The header is above the first seed. It is the last line there that has the word "seed", or the
    file's first line if none has.
    """
    header = None
    for number, line in lines.items():
        if _has_seed(line):
            break
        if header is None or "seed" in line.lower():
            header = number
    return header


def _has_seed(line: str) -> bool:
    """Say whether any cell looks like a seed, even a mistyped one. Such a line is not a header."""
    if line == _PANDAS_HEADER:
        return False
    return any(_MEANT_AS_SEED.match(cell) for cell in re.split(f"[{DELIMITERS}]", line))


def _read_list(lines: _Lines) -> Iterator[range]:
    """Yield the seeds of a plain list.

    DealError is raised if, say, every line has two numbers, since the file may then be a table
    without its header.
    """
    # A line with a bracket or a range cannot be a row of a table, so it counts as 0 columns.
    column_counts = set()
    for number, line in lines.items():
        with _on_line(number):
            spans = _spans_in_line(line)
        yield from spans
        has_range = any(span.stop > span.start + 1 for span in spans)
        column_counts.add(0 if "[" in line or has_range else len(spans))
    if len(lines) > 1 and len(column_counts) == 1:
        (columns,) = column_counts
        if columns > 1:
            raise DealError(
                f"each line has {columns} numbers, so this may be a list of seeds or a table: "
                "put one seed on each line, or add a header that names the column 'seed'"
            )


def _spans_in_line(line: str) -> list[range]:
    """Return the seeds on one line of a list."""
    text = _without_comment(line).strip(f"{DELIMITERS} []")
    quoted_cells = re.findall('"(.*?)"', text)
    for cell in [text, *quoted_cells]:
        if GROUPED_NUMBER.fullmatch(cell):
            raise two_readings_error(cell)
    return parse_spans(_DECORATION.sub("", text))


def _read_table(lines: _Lines, header: int) -> Iterator[range]:
    """Yield the seeds of a table whose header is on line number `header`."""
    # Lines with no data are given as empty ones, so that the reader's count of lines stays right.
    table = (lines.get(number, "") for number in range(header, max(lines) + 1))
    rows = csv.reader(
        table, delimiter=delimiter_of(lines[header]), skipinitialspace=True, strict=True
    )
    lines_above = header - 1
    try:
        titles = _trimmed(next(rows))
        with _on_line(header):
            column = _seed_column(titles)
        for cells in map(_trimmed, rows):
            # Empty rows and repeats of the header are skipped.
            if cells and cells != titles:
                with _on_line(lines_above + rows.line_num):
                    span = _span_in_row(cells, titles, column)
                yield span
    except csv.Error as error:
        raise DealError(f"line {lines_above + rows.line_num}: this is not CSV ({error})") from None


def _seed_column(titles: list[str]) -> int:
    """Return the index of the column that holds the seeds, or raise DealError if that is unclear.

    A title of "seed" is preferred, then one such as "Seed no.", and then the only title there is.
    """
    patterns = [_SEED_TITLE, _TITLE_WITH_SEED]
    if len([title for title in titles if title]) == 1:
        patterns.append(_ANY_TITLE)
    for pattern in patterns:
        columns = [index for index, title in enumerate(titles) if pattern.fullmatch(title.lower())]
        if len(columns) == 1:
            return columns[0]
    raise DealError("name one of these columns 'seed', or delete the line if it is no header")


def _span_in_row(cells: list[str], titles: list[str], column: int) -> range:
    """Return the seed, or the range of seeds, in one row of a table."""
    if len(cells) > len(titles):
        raise DealError(f"there are more cells than the header's {len(titles)}")
    if any(_TOTAL.fullmatch(cell) for cell in cells[:column]):
        raise DealError("this is a row of totals, which holds no seed: delete it")
    cell = _without_comment(cells[column]).strip() if column < len(cells) else ""
    # Under the header "seed score", 42 725 is two columns and not one number.
    has_spaced_columns = len(titles) == 1 and " " in titles[0] and " " in cell
    spans = parse_spans(cell if has_spaced_columns else plain_number(cell))
    if len(spans) > 1:
        raise DealError(f"{cell!r:.40} is not one seed: put commas or tabs between the columns")
    if not spans:
        raise DealError("the seed is missing")
    return spans[0]


def _without_comment(text: str) -> str:
    return _COMMENT.split(text)[0]


def _trimmed(cells: list[str]) -> list[str]:
    """Return a row without the spaces around its cells, or any empty cells at its end."""
    cells = [cell.strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells


@contextmanager
def _on_line(number: int) -> Iterator[None]:
    """Add a line's number to any DealError that is raised inside the `with` statement."""
    try:
        yield
    except DealError as error:
        raise DealError(f"line {number}: {error}") from None
