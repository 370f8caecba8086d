"""The format of results files, in CSV and JSON Lines: a row as a line, and a file's rows.

A row is always one line, so a row that a kill has cut short can be recognized.
"""

from __future__ import annotations

import csv
import json
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache, partial
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO, Final, NamedTuple, get_args

from klondike.errors import DealError, KlondikeError, SimulationError
from klondike.formats.cells import cell_text, text_cell
from klondike.formats.files import AnyPath, path_text, printable
from klondike.formats.json_output import seed_json
from klondike.formats.text import text_lines
from klondike.simulation.players import SOLVER
from klondike.simulation.rows import LosingKind, Row, impossible_field, parse_settings
from klondike.simulation.seeds import delimiter_of, plain_number
from klondike.values.rules import RULE_NAMES
from klondike.values.seeds import check_seed

LONGEST_LINE: Final = 2**16
# The last column is a word, since a number that is cut short is still a number.
_FIELDS: Final = tuple(field for field in Row._fields if field != "played")
#: Release 1.0.0 wrote only these.
_REQUIRED: Final = tuple(field for field in _FIELDS if field not in Row._field_defaults)
_PLAYED: Final = Row._fields.index("played")
_TEXTS: Final = ("policy", "outcome", "reason", "error", "settings", "scoring", "losing_kind")
_MAY_BE_EMPTY: Final = (
    *("seed", "score", "moves", "cards_home", "length"),
    *("deal", "passes", "losing_move", "losing_kind"),
)
_TRUTHS: Final = {"true": True, "1": True, "false": False, "0": False}
#: The words that can end a row of CSV, now and in release 1.1.0.
_LAST_WORDS: Final = (*get_args(LosingKind), *_TRUTHS)
_JSON_START: Final = '{"seed": '
_MOST_LINES_ABOVE_HEADER: Final = 100


class Format(NamedTuple):
    header: str
    line_of: Callable[[Row], str]


def _csv_line(row: Row) -> str:
    # The csv module would take three times as long over a whole row.
    cells = row[:_PLAYED] + row[_PLAYED + 1 :]
    texts = [text_cell(c) if isinstance(c, str) else "" if c is None else str(c) for c in cells]
    return ",".join(texts) + "\n"


def _json_line(row: Row) -> str:
    record = row._asdict()
    del record["played"]
    record["seed"] = seed_json(row.seed)
    return json.dumps(record) + "\n"


_CSV: Final = Format(",".join(_FIELDS) + "\n", _csv_line)
_JSON_LINES: Final = Format("", _json_line)
#: The formats by file ending.
FORMATS: Final = {".csv": _CSV, ".jsonl": _JSON_LINES, ".ndjson": _JSON_LINES}


def read_rows(path: AnyPath) -> list[Row]:
    """Return the rows of a results file, which a run may still be writing.

    A file that is not one raises KlondikeError.
    """
    return list(rows_in(path))


def rows_in(path: AnyPath) -> Iterator[Row]:
    """Yield the rows of a results file one at a time."""
    file = Path(path_text(path, SimulationError))
    with failing_to("read", printable(file)):
        if file.exists() and not file.is_file():
            raise OSError("it is not a regular file")
        with file.open("rb") as data:
            if file.suffix.lower() not in FORMATS:
                raise SimulationError("a results file's name ends in .csv or .jsonl")
            yield from Reader(data, FORMATS[file.suffix.lower()])


@contextmanager
def failing_to(verb: str, name: str) -> Iterator[None]:
    """Turn any failure within the block into one that names the file and what was being done."""
    try:
        yield
    except (OSError, KlondikeError) as error:
        cause = printable(str(getattr(error, "strerror", None) or error))
        raise SimulationError(f"cannot {verb} {name}: {cause}") from None


class Reader:
    """Reads a results file from its start, a line at a time, and raises at the first bad row.

    With `only_ours`, it refuses a title or a column that rewriting the file would lose.
    """

    def __init__(self, file: BinaryIO, form: Format, *, only_ours: bool = False) -> None:
        #: The line that was read last, and its number.
        self.line, self.number = "", 0
        #: The last line, if it is the first part of a row. It is known once all rows are read.
        self.cut_line = ""
        self._is_csv = form is _CSV
        file.seek(0)
        head = file.read(LONGEST_LINE)
        file.seek(0)
        opening = form.header.encode() or b"{"
        #: Whether the file is as this release writes it, so that rows can be added to it.
        self.is_native = opening.startswith(head[: len(opening)]) and not re.search(b"\r.", head)
        self._only_ours = only_ours and not self.is_native
        self._lines = self._numbered_lines(file)
        self._delimiter, self._titles = ",", list(_FIELDS)

    def __iter__(self) -> Iterator[Row]:
        if self._is_csv:
            self._read_header()
        blank = f' "\r\n{self._delimiter}'
        for line in self._lines:
            if not line.strip(blank):
                continue
            try:
                row = self._csv_row(self._cells(line)) if self._is_csv else self._json_row(line)
            except KlondikeError as error:
                if not (self.is_last_line and self._is_cut(line)):
                    raise self._not_a_row(error) from None
                self.cut_line = line
            else:
                yield row

    @property
    def is_last_line(self) -> bool:
        """Whether the line that was just read ends the file with no line end."""
        return not self.line.endswith("\n") and len(self.line.encode()) < LONGEST_LINE

    def _not_a_row(self, cause: object) -> SimulationError:
        if self.number == 1 and not self.line.lstrip().startswith("{"):
            return SimulationError("it is not a file of simulation results: no row starts it")
        return SimulationError(f"line {self.number} is not a row of results: {cause}")

    def _numbered_lines(self, file: BinaryIO) -> Iterator[str]:
        lines: Iterator[str]
        if self.is_native:
            raw = iter(partial(file.readline, LONGEST_LINE), b"")
            lines = (line.decode(errors="replace") for line in raw)
        else:
            lines = text_lines(file, LONGEST_LINE)
        for self.number, self.line in enumerate(lines, 1):
            yield self.line

    def _read_header(self) -> None:
        """Read as far as the header, and take the delimiter and the columns from it."""
        if self.is_native:
            self.cut_line = "" if next(self._lines, "\n").endswith("\n") else self.line
            return
        first_title = None
        for line in islice(self._lines, _MOST_LINES_ABOVE_HEADER):
            if re.search("(?i)outcome|cards.home", line):
                break
            if re.match(r"(?!\W*sep=)\W*\w", line):
                first_title = first_title or self.number
        else:
            raise SimulationError(
                f"it is not a file of simulation results: no header names {_CSV.header:.24}..."
            )
        if self._only_ours and first_title:
            raise SimulationError(f"line {first_title} stands above the header: delete it")
        self._delimiter = delimiter_of(line.rstrip("\n"))
        self._titles = [cell.strip().lower().replace(" ", "_") for cell in self._cells(line)]
        for field in _FIELDS:
            count = self._titles.count(field)
            if count > 1 or (count == 0 and field in _REQUIRED):
                raise SimulationError(f"the header needs one column named {field}, and has {count}")

    def _cells(self, line: str) -> list[str]:
        try:
            return next(csv.reader([line], delimiter=self._delimiter, skipinitialspace=True))
        except csv.Error as error:
            raise SimulationError(f"it is not CSV ({error})") from None

    def _csv_row(self, cells: list[str]) -> Row:
        titles = self._titles
        if len(cells) != len(titles) and (any(cells[len(titles) :]) or any(titles[len(cells) :])):
            raise SimulationError(f"it has {len(cells)} cells, and the header has {len(titles)}")
        if "'" in self.line:
            cells = [cell_text(cell) for cell in cells]
        if self._only_ours:
            _refuse_other_columns(zip(titles, cells, strict=False))
        return _row_from(zip(titles, cells, strict=False))

    def _json_row(self, line: str) -> Row:
        try:
            fields = json.loads(line)
        except (ValueError, RecursionError):
            fields = None
        if not isinstance(fields, dict):
            raise SimulationError("it is not one whole JSON object")
        for field in _REQUIRED:
            if field not in fields:
                raise SimulationError(f"it has no {field}")
        # The values are read by way of their text, since int() would take 2.5 and True.
        cells = {name: "" if value is None else str(value) for name, value in fields.items()}
        if self._only_ours:
            _refuse_other_columns(cells.items())
        return _row_from(cells.items())

    def _is_cut(self, line: str) -> bool:
        """Say whether a line that is not a row could be the first part of one."""
        if not self._is_csv:
            with suppress(ValueError, RecursionError):
                json.JSONDecoder().raw_decode(line)
                return False
            return _JSON_START.startswith(line[: len(_JSON_START)])
        *whole, last = self._cells(line)
        if len(whole) + 1 < len(self._titles):
            # A line of one cell has only its start to go by.
            cells = zip(self._titles, whole or [last], strict=False)
            with suppress(KlondikeError):
                _values_in(cells)
                return True
            return False
        for word in _LAST_WORDS:
            with suppress(KlondikeError):
                if word.startswith(last.lower()) and self._csv_row([*whole, word]):
                    return True
        return False


def _refuse_other_columns(cells: Iterable[tuple[str, str]]) -> None:
    for name, cell in cells:
        if name not in _FIELDS and cell.strip():
            raise SimulationError(f"the column {name!r:.24} is not ours: delete it")


def _value(field: str, cell: str) -> object:
    """Return the value that a cell of a column holds."""
    text = cell.strip()
    try:
        if not text and field in _MAY_BE_EMPTY:
            return None
        if field in _TEXTS:
            return text
        if field in ("peeking", "pull_back"):
            return _TRUTHS[text.lower()]
        if field == "seconds":
            return float(text.replace(",", "."))
        return int(text if text.isdigit() else plain_number(" ".join(text.split())))
    except (ValueError, KeyError):
        raise SimulationError(f"{field} cannot be {text!r:.24}") from None
    except DealError:
        raise SimulationError(f"a spreadsheet has rounded the {field} to {text:.24}") from None


#: Most cells are like earlier ones of their column, and then share their memory too.
_READERS: Final[dict[str, Callable[[str], Any]]] = {
    field: lru_cache(maxsize=4096)(partial(_value, field)) for field in _FIELDS
}


def _values_in(cells: Iterable[tuple[str, str]]) -> dict[str, Any]:
    return {title: _READERS[title](cell) for title, cell in cells if title in _READERS}


def _row_from(cells: Iterable[tuple[str, str]]) -> Row:
    """Return the row that some cells hold, or raise if no game could have made it."""
    values = _values_in(cells)
    # Earlier releases had the rules in the settings alone.
    rules = parse_settings(values["draw"], values["settings"]).rules
    for name in RULE_NAMES:
        rule = getattr(rules, name)
        if values.setdefault(name, rule) != rule:
            raise SimulationError(f"{name} cannot be {values[name]!r:.24} with those settings")
    values.setdefault("peeking", values["policy"] == SOLVER)
    row = Row(**values)
    if row.deal is None:
        check_seed(row.seed)
    if field := impossible_field(row, rules):
        raise SimulationError(f"{field} cannot be {getattr(row, field)!r:.24} there")
    return row
