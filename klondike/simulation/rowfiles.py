"""Rows as lines of CSV or JSON Lines. A row is always one line, so a cut-off one shows."""

from __future__ import annotations

import csv
import io
import json
import re
from collections.abc import Callable, Iterable
from typing import Any, Final, NamedTuple

from klondike.simulation.rows import OUTCOMES, Row

FIELDS: Final = tuple(field for field in Row._fields if field != "played")
_TYPES: Final = (int, int, str, str, str, int, int, int, float, str, str)
# A spreadsheet runs a cell that starts with = + - or @, unless an apostrophe comes first.
# In many locales it starts a cell at each semicolon.
_NEEDS_APOSTROPHE: Final = re.compile(r"""(^|;)(?=[ "]*[=+\-@]|')""")
_ADDED_APOSTROPHE: Final = re.compile("(^|;)'")
# pandas refuses a JSON number that needs more than 64 bits.
_LARGEST_JSON_NUMBER: Final = 2**63 - 1


class Format(NamedTuple):
    header: str
    #: What the first line starts with.
    mark: str
    write: Callable[[Row], str]
    #: Raises ValueError for a line that is not a row.
    read: Callable[[str], Row]


def _write_csv(row: Row) -> str:
    line = io.StringIO()
    csv.writer(line, lineterminator="\n").writerow(map(_defused, row[: len(FIELDS)]))
    return line.getvalue()


def _defused(cell: object) -> object:
    return _NEEDS_APOSTROPHE.sub(r"\1'", cell) if isinstance(cell, str) else cell


def _read_csv(line: str) -> Row:
    try:
        cells = next(csv.reader([line], strict=True))
    except csv.Error as error:
        raise ValueError(error) from None
    return _row(_ADDED_APOSTROPHE.sub(r"\1", cell) if "'" in cell else cell for cell in cells)


def _write_json(row: Row) -> str:
    record = dict(zip(FIELDS, row, strict=False))
    if row.seed > _LARGEST_JSON_NUMBER:
        record["seed"] = str(row.seed)
    return json.dumps(record) + "\n"


def _read_json(line: str) -> Row:
    try:
        record = json.loads(line)
        return _row(record[field] for field in FIELDS)
    except (KeyError, TypeError, OverflowError, RecursionError) as error:
        raise ValueError(error) from None


def _row(cells: Iterable[Any]) -> Row:
    row = Row._make([*(kind(cell) for kind, cell in zip(_TYPES, cells, strict=True)), ""])
    if OUTCOMES.get(row.reason) != row.outcome:
        raise ValueError("the outcome does not suit the reason")
    return row


_CSV_HEADER: Final = ",".join(FIELDS)
_JSON_LINES: Final = Format("", '{"seed": ', _write_json, _read_json)
#: The formats by file ending.
FORMATS: Final = {
    ".csv": Format(f"{_CSV_HEADER}\n", _CSV_HEADER, _write_csv, _read_csv),
    ".jsonl": _JSON_LINES,
    ".ndjson": _JSON_LINES,
}
