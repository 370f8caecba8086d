"""Rows as lines of CSV or JSON Lines. A row is always one line, so a cut-off one shows."""

from __future__ import annotations

import csv
import io
import json
import re
from collections.abc import Callable, Iterable
from typing import Any, Final, NamedTuple

from klondike.errors import DealError
from klondike.simulation.rows import OUTCOMES, Row
from klondike.values.cards import DECK
from klondike.values.seeds import check_seed
from klondike.values.state import COLUMNS, STOCK_SIZE

FIELDS: Final = tuple(field for field in Row._fields if field != "played")
_TYPES: Final = (int, int, str, str, str, int, int, int, float, str, str)
# A spreadsheet runs a cell that starts with = + - or @, unless an apostrophe comes first.
# In many locales it starts a cell at each semicolon.
_NEEDS_APOSTROPHE: Final = re.compile(r"""(^|;)(?=[ "]*[=+\-@]|')""")
_ADDED_APOSTROPHE: Final = re.compile("(^|;)'")
# pandas refuses a JSON number that needs more than 64 bits.
_LARGEST_JSON_NUMBER: Final = 2**63 - 1
_FACE_DOWN: Final = len(DECK) - STOCK_SIZE - COLUMNS
#: More moves or seconds than any game takes.
_TOO_MANY: Final = 10**12


class ImpossibleRowError(ValueError):
    """A line has the form of a row, but no game could have made it."""


class Format(NamedTuple):
    header: str
    write: Callable[[Row], str]
    #: Raises ValueError for a line that is not a row.
    read: Callable[[str], Row]

    def is_cut_from(self, data: bytes, row: Row) -> bool:
        """Whether `data` is the start of this row's line, whatever its figures and error."""
        number, error = "\x01", "\x02"
        figures: dict[str, Any] = dict.fromkeys(("score", "moves", "cards_home", "seconds"), number)
        blank = row._replace(**figures, error=error if row.reason == "policy error" else "")
        line = self.write(blank).replace('"\\u0001"', number).replace("\\u0002", error)
        wild = {ord(number): rb"[-.\de]*", ord(error): rb"[^\0-\x1f]*"}
        # Without its last character and its end, so that a whole row is not taken for a cut one.
        parts = (wild.get(c) or b"(?:%s|\\Z)" % re.escape(bytes([c])) for c in line.encode()[:-2])
        return re.fullmatch(b"".join(parts), data) is not None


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
    # By way of its text, since int() would take 2.5 and True.
    row = Row._make([*(kind(str(cell)) for kind, cell in zip(_TYPES, cells, strict=True)), ""])
    try:
        check_seed(row.seed)
        points = row.rules.points
    except DealError as error:
        raise ImpossibleRowError(error) from None
    most = (
        points.home * row.cards_home + points.turn_up * _FACE_DOWN + points.off_waste * STOCK_SIZE
    )
    possible = {
        "outcome": OUTCOMES.get(row.reason) == row.outcome,
        "moves": 0 <= row.moves < _TOO_MANY,
        "cards_home": 0 <= row.cards_home <= len(DECK)
        and (row.cards_home == len(DECK)) == (row.outcome == "won"),
        "score": min(points.pull_back, points.recycle) * row.moves
        <= row.score - points.start
        <= most,
        "seconds": 0 <= row.seconds < _TOO_MANY and (not row.seconds or round(row.seconds, 9) > 0),
    }
    for field, is_possible in possible.items():
        if not is_possible:
            raise ImpossibleRowError(f"{field} cannot be {getattr(row, field)!r:.24} there")
    return row


_JSON_LINES: Final = Format("", _write_json, _read_json)
#: The formats by file ending.
FORMATS: Final = {
    ".csv": Format(",".join(FIELDS) + "\n", _write_csv, _read_csv),
    ".jsonl": _JSON_LINES,
    ".ndjson": _JSON_LINES,
}
