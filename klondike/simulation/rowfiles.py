"""Rows as lines of CSV or JSON Lines. A row is always one line, so a cut-off one shows."""

from __future__ import annotations

import csv
import io
import json
import re
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, Final, NamedTuple

from klondike.errors import DealError
from klondike.simulation.rows import OUTCOMES, Row
from klondike.values.cards import DECK
from klondike.values.seeds import check_seed
from klondike.values.state import COLUMNS, STOCK_SIZE

#: The columns that every results file has.
_FIRST: Final = tuple(field for field in Row._fields if field != "played")
# The last is a word, since a number that is cut short is still a number.
FIELDS: Final = (*_FIRST, "length", "deal", "repeat", "peeking")
_TEXTS: Final = ("policy", "outcome", "reason", "error", "settings")
_MAY_BE_EMPTY: Final = ("seed", "length", "deal")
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
        names = ["score", "moves", "cards_home", "seconds", "length", "repeat"]
        figures: dict[str, Any] = dict.fromkeys(names + ["deal"] * bool(row.deal), number)
        blank = row._replace(**figures, error=error if row.reason == "policy error" else "")
        line = self.write(blank).replace('"\\u0001"', number).replace("\\u0002", error)
        wild = {ord(number): rb"[-.\de]*", ord(error): rb"[^\0-\x1f]*"}
        # Without its last character and its end, so that a whole row is not taken for a cut one.
        parts = (wild.get(c) or b"(?:%s|\\Z)" % re.escape(bytes([c])) for c in line.encode()[:-2])
        return re.fullmatch(b"".join(parts), data) is not None


def _write_csv(fields: tuple[str, ...], row: Row) -> str:
    line = io.StringIO()
    csv.writer(line, lineterminator="\n").writerow(_defused(getattr(row, f)) for f in fields)
    return line.getvalue()


def _defused(cell: object) -> object:
    return _NEEDS_APOSTROPHE.sub(r"\1'", cell) if isinstance(cell, str) else cell


def _read_csv(fields: tuple[str, ...], line: str) -> Row:
    try:
        cells = next(csv.reader([line], strict=True))
    except csv.Error as error:
        raise ValueError(error) from None
    cells = [_ADDED_APOSTROPHE.sub(r"\1", cell) if "'" in cell else cell for cell in cells]
    return _row(dict(zip(fields, cells, strict=True)))


def _write_json(row: Row) -> str:
    record = {field: getattr(row, field) for field in FIELDS}
    if row.seed and row.seed > _LARGEST_JSON_NUMBER:
        record["seed"] = str(row.seed)
    return json.dumps(record) + "\n"


def _read_json(line: str) -> Row:
    try:
        return _row(json.loads(line))
    except (KeyError, TypeError, OverflowError, RecursionError) as error:
        raise ValueError(error) from None


def _value(field: str, cell: object) -> Any:
    if cell in ("", None) and field in _MAY_BE_EMPTY:
        return None
    if field == "peeking":
        return bool(("false", "true").index(str(cell).lower()))
    # By way of its text, since int() would take 2.5 and True.
    return (str if field in _TEXTS else float if field == "seconds" else int)(str(cell))


def _row(cells: Mapping[str, object]) -> Row:
    row = Row(*[_value(field, cells[field]) for field in _FIRST])
    vars(row).update({f: _value(f, cells[f]) for f in FIELDS[len(_FIRST) :] if f in cells})
    try:
        if row.deal is None:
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
        "length": 0 <= (row.length or 0) < _TOO_MANY,
        "repeat": row.repeat > 0,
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


def _csv(fields: tuple[str, ...]) -> Format:
    return Format(",".join(fields) + "\n", partial(_write_csv, fields), partial(_read_csv, fields))


#: The CSV of release 1.0.0. A file that has its header is finished with its columns.
SHORT_CSV: Final = _csv(_FIRST)
_JSON_LINES: Final = Format("", _write_json, _read_json)
#: The formats by file ending.
FORMATS: Final = {
    ".csv": _csv(FIELDS),
    ".jsonl": _JSON_LINES,
    ".ndjson": _JSON_LINES,
}
