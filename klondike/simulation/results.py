"""The format of results files, in CSV and JSON Lines: a row as a line, and a file's rows.

A row is always one line, so a row that a kill has cut short can be recognized.
"""

from __future__ import annotations

import csv
import json
import re
from collections.abc import Callable, Container, Generator, Iterable, Iterator
from contextlib import contextmanager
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
from klondike.simulation.spreadsheets import delimiter_of, plain_number
from klondike.values.rules import RULE_NAMES
from klondike.values.seeds import check_seed

LONGEST_LINE: Final = 2**16
#: These are a file's columns. The last must hold a word, so that a row that is cut short in it can
#: be recognized. A number that is cut short would still read as a number.
_FIELDS: Final = tuple(field for field in Row._fields if field != "played")
#: Every file has these columns. A file from release 1.0.0 has no others.
REQUIRED_FIELDS: Final = tuple(field for field in _FIELDS if field not in Row._field_defaults)
_PLAYED_INDEX: Final = Row._fields.index("played")
_TEXT_FIELDS: Final = ("policy", "outcome", "reason", "error", "settings", "scoring", "losing_kind")
_MAY_BE_EMPTY: Final = (
    "seed",
    "score",
    "moves",
    "cards_home",
    "length",
    "deal",
    "passes",
    "losing_move",
    "losing_kind",
)
_BOOLEANS: Final = {"true": True, "1": True, "false": False, "0": False}
#: A row of CSV can end in one of these words. The booleans end a row from release 1.1.0.
_LAST_WORDS: Final = (*get_args(LosingKind), *_BOOLEANS)
_JSON_START: Final = '{"seed": '
_MOST_LINES_ABOVE_HEADER: Final = 100
#: A header is known by one of these titles, even if a spreadsheet has restyled it: "Cards Home".
_HEADER_TITLE: Final = re.compile("outcome|cards.home", re.IGNORECASE)
#: This matches a line that has any words, other than Excel's "sep=;".
_USERS_TEXT: Final = re.compile(r"(?!\W*sep=)\W*\w")
#: This matches a carriage return that is not part of CR LF.
_LONE_RETURN: Final = re.compile(b"\r.")


class Format(NamedTuple):
    """How one kind of results file is written: its first line, if any, and each row's line."""

    header: str
    line_of: Callable[[Row], str]


def _csv_line(row: Row) -> str:
    """Return a row as a line of CSV, without its moves."""
    # The cells are joined by hand, because the csv module would take three times as long.
    cells = []
    for value in row[:_PLAYED_INDEX] + row[_PLAYED_INDEX + 1 :]:
        if isinstance(value, str):
            cells.append(text_cell(value))
        elif value is None:
            cells.append("")
        else:
            cells.append(str(value))
    return ",".join(cells) + "\n"


def _json_line(row: Row) -> str:
    """Return a row as a line of JSON, without its moves."""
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

    Any other kind of file raises KlondikeError.
    """
    return list(rows_in(path))


def rows_in(path: AnyPath) -> Generator[Row, None, None]:
    """Yield the rows of a results file one at a time."""
    file = Path(path_text(path, SimulationError))
    with reporting_failure_to("read", printable(file)):
        if file.exists() and not file.is_file():
            raise OSError("it is not a regular file")
        with file.open("rb") as data:
            if file.suffix.lower() not in FORMATS:
                raise SimulationError("a results file's name ends in .csv or .jsonl")
            yield from Reader(data, FORMATS[file.suffix.lower()])


@contextmanager
def reporting_failure_to(verb: str, name: str) -> Iterator[None]:
    """Turn a failure inside the `with` statement into the error "cannot `verb` `name`: ..."."""
    try:
        yield
    except (OSError, KlondikeError) as error:
        cause = printable(str(getattr(error, "strerror", None) or error))
        raise SimulationError(f"cannot {verb} {name}: {cause}") from None


class Reader:
    """Reads a results file from its start, a line at a time, and raises at the first bad row.

    With `refuses_additions`, it refuses a title or a column that the user has added, because
    rewriting the file would lose them.
    """

    def __init__(self, file: BinaryIO, form: Format, *, refuses_additions: bool = False) -> None:
        #: The line that was read last, and its number.
        self.line, self.number = "", 0
        #: The last line, if it is the first part of a row. It is known once all rows are read.
        self.cut_line = ""
        self._is_csv = form is _CSV
        #: Whether the file is as this release writes it, so that rows can be added to it.
        self.is_native = _starts_as_ours(file, form)
        #: Whether to refuse a user's added titles and columns, which a rewrite would lose.
        self._refuses_additions = refuses_additions and not self.is_native
        self._lines = self._tracked_lines(file)
        self._delimiter, self._titles = ",", list(_FIELDS)

    def __iter__(self) -> Iterator[Row]:
        if self._is_csv:
            self._read_header()
        # A spreadsheet may write an empty row as ,,, or as "","". Such a row is skipped.
        empty_row_characters = f' "\r\n{self._delimiter}'
        for line in self._lines:
            if not line.strip(empty_row_characters):
                continue
            try:
                row = self._csv_row(self._cells(line)) if self._is_csv else self._json_row(line)
            except KlondikeError as error:
                if not (self.is_last_line and self._may_start_a_row(line)):
                    raise self._not_a_row(error) from None
                # The writer was killed in the middle of this row, or is still writing it.
                self.cut_line = line
            else:
                yield row

    @property
    def is_last_line(self) -> bool:
        """Whether the line that was just read ends the file with no line end."""
        return not self.line.endswith("\n") and len(self.line.encode()) < LONGEST_LINE

    def _not_a_row(self, cause: object) -> SimulationError:
        """Return the error for the line that was just read."""
        if self.number == 1 and not self.line.lstrip().startswith("{"):
            return SimulationError("it is not a file of simulation results: no row starts it")
        return SimulationError(f"line {self.number} is not a row of results: {cause}")

    def _tracked_lines(self, file: BinaryIO) -> Iterator[str]:
        """Yield the file's lines, and keep `line` and `number` up to date."""
        lines: Iterator[str]
        if self.is_native:
            raw_lines = iter(partial(file.readline, LONGEST_LINE), b"")
            lines = (line.decode(errors="replace") for line in raw_lines)
        else:
            lines = text_lines(file, LONGEST_LINE)
        for line in lines:
            self.line = line
            self.number += 1
            yield line

    def _read_header(self) -> None:
        """Read as far as the header, and take the delimiter and the columns from it.

        Our own header needs no parsing. If the file ends within it, it becomes `cut_line`.
        """
        if self.is_native:
            header = next(self._lines, "")
            if not header.endswith("\n"):
                self.cut_line = header
            return
        header = self._find_header()
        self._delimiter = delimiter_of(header.rstrip("\n"))
        self._titles = [cell.strip().lower().replace(" ", "_") for cell in self._cells(header)]
        for field in _FIELDS:
            count = self._titles.count(field)
            if count > 1 or (count == 0 and field in REQUIRED_FIELDS):
                raise SimulationError(f"the header needs one column named {field}, and has {count}")

    def _find_header(self) -> str:
        """Read past any lines that the user has put above the header, and return the header."""
        users_lines: list[int] = []
        for line in islice(self._lines, _MOST_LINES_ABOVE_HEADER):
            if _HEADER_TITLE.search(line):
                if self._refuses_additions and users_lines:
                    raise SimulationError(
                        f"line {users_lines[0]} stands above the header: delete it"
                    )
                return line
            if _USERS_TEXT.match(line):
                users_lines.append(self.number)
        raise SimulationError(
            f"it is not a file of simulation results: no header names {_CSV.header:.24}..."
        )

    def _cells(self, line: str) -> list[str]:
        try:
            return next(csv.reader([line], delimiter=self._delimiter, skipinitialspace=True))
        except csv.Error as error:
            raise SimulationError(f"it is not CSV ({error})") from None

    def _csv_row(self, cells: list[str]) -> Row:
        """Return the row that a line's cells hold.

        There must be a cell for each title in the header, and no more, not counting empty ones at
        the end of either.
        """
        titles = self._titles
        extra_cells, extra_titles = cells[len(titles) :], titles[len(cells) :]
        if any(extra_cells) or any(extra_titles):
            raise SimulationError(f"it has {len(cells)} cells, and the header has {len(titles)}")
        # This removes any apostrophe that was added so that a spreadsheet would see no formula.
        if "'" in self.line:
            cells = [cell_text(cell) for cell in cells]
        if self._refuses_additions:
            _refuse_other_columns(zip(titles, cells, strict=False))
        return row_from_cells(zip(titles, cells, strict=False))

    def _json_row(self, line: str) -> Row:
        """Return the row that a line of JSON holds."""
        try:
            fields = json.loads(line)
        except (ValueError, RecursionError):
            fields = None
        if not isinstance(fields, dict):
            raise SimulationError("it is not one whole JSON object")
        check_required_fields(fields)
        # Each value is turned to text and parsed as a cell, since int() would accept 2.5 and True.
        cells = {name: "" if value is None else str(value) for name, value in fields.items()}
        if self._refuses_additions:
            _refuse_other_columns(cells.items())
        return row_from_cells(cells.items())

    def _may_start_a_row(self, line: str) -> bool:
        """Say whether a line that failed to parse could be a valid row that was cut short."""
        if not self._is_csv:
            return _may_start_json_row(line)
        *whole_cells, cut_cell = self._cells(line)
        is_cut_in_last_column = len(whole_cells) + 1 >= len(self._titles)
        if is_cut_in_last_column:
            # The last column holds one of a few words, so each word that fits is tried.
            endings = [word for word in _LAST_WORDS if word.startswith(cut_cell.lower())]
            return any(self._is_csv_row([*whole_cells, ending]) for ending in endings)
        # Only the whole cells are checked, unless the line is cut in its very first cell.
        cells = whole_cells or [cut_cell]
        try:
            _values_in(zip(self._titles, cells, strict=False))
        except KlondikeError:
            return False
        return True

    def _is_csv_row(self, cells: list[str]) -> bool:
        try:
            self._csv_row(cells)
        except KlondikeError:
            return False
        return True


def _starts_as_ours(file: BinaryIO, form: Format) -> bool:
    """Say whether a file starts as this release writes one, and rewind the file.

    It must start with our CSV header, or "{" for JSON, and no line may end in a lone carriage
    return. A file that is empty, or cut short within the header, also counts.
    """
    file.seek(0)
    head = file.read(LONGEST_LINE)
    file.seek(0)
    expected = form.header.encode() or b"{"
    return expected.startswith(head[: len(expected)]) and not _LONE_RETURN.search(head)


def _may_start_json_row(line: str) -> bool:
    """Say whether a line starts as our rows of JSON do, and stops before the object is whole."""
    try:
        json.JSONDecoder().raw_decode(line)
    except (ValueError, RecursionError):
        return _JSON_START.startswith(line[: len(_JSON_START)])
    return False


def _refuse_other_columns(cells: Iterable[tuple[str, str]]) -> None:
    """Raise SimulationError if a column that the user has added holds anything."""
    for name, cell in cells:
        if name not in _FIELDS and cell.strip():
            raise SimulationError(f"the column {name!r:.24} is not ours: delete it")


def _parse_cell(field: str, cell: str) -> object:
    """Return a cell as the type that its column `field` has, or raise SimulationError."""
    text = cell.strip()
    try:
        if not text and field in _MAY_BE_EMPTY:
            return None
        if field in _TEXT_FIELDS:
            return text
        if field in ("peeking", "pull_back"):
            return _BOOLEANS[text.lower()]
        if field == "seconds":
            return float(text.replace(",", "."))
        if not text.isdigit():
            # Splitting turns any kind of space between thousands into a plain one.
            return int(plain_number(" ".join(text.split())))
        return int(text)
    except (ValueError, KeyError):
        raise SimulationError(f"{field} cannot be {text!r:.24}") from None
    except DealError:
        raise SimulationError(f"a spreadsheet has rounded the {field} to {text:.24}") from None


#: Each column has a cached reader. Most cells repeat an earlier one, so this saves time and memory.
_READERS: Final[dict[str, Callable[[str], Any]]] = {
    field: lru_cache(maxsize=4096)(partial(_parse_cell, field)) for field in _FIELDS
}


def _values_in(cells: Iterable[tuple[str, str]]) -> dict[str, Any]:
    """Return the value of each of our columns, from pairs of a title and a cell."""
    return {title: _READERS[title](cell) for title, cell in cells if title in _READERS}


def check_required_fields(fields: Container[str]) -> None:
    """Raise SimulationError if a field that every row has is not among `fields`."""
    for field in REQUIRED_FIELDS:
        if field not in fields:
            raise SimulationError(f"it has no {field}")


def row_from_cells(cells: Iterable[tuple[str, str]]) -> Row:
    """Return the row that some cells hold, or raise if no game could have made it."""
    values = _values_in(cells)
    # An older file has the rules only in its settings. A newer one's columns must agree with them.
    rules = parse_settings(values["draw"], values["settings"]).rules
    for name in RULE_NAMES:
        rule = getattr(rules, name)
        if values.setdefault(name, rule) != rule:
            raise SimulationError(f"{name} cannot be {values[name]!r:.24} with those settings")
    # In an older file with no `peeking` column, only the solver counts as seeing every card.
    values.setdefault("peeking", values["policy"] == SOLVER)
    row = Row(**values)
    if row.deal is None:
        check_seed(row.seed)
    if field := impossible_field(row, rules):
        raise SimulationError(f"{field} cannot be {getattr(row, field)!r:.24} there")
    return row
