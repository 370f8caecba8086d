"""Rows from a pandas frame or from dicts, which are checked as the rows of a results file are.

pandas is never imported. A frame is known by its methods.
"""

from __future__ import annotations

import csv
from collections.abc import Iterable, Iterator, Mapping
from math import isfinite
from numbers import Integral, Real
from typing import Any, Protocol, runtime_checkable

from klondike.errors import KlondikeError, SimulationError
from klondike.formats.cells import cell_text, text_cell
from klondike.simulation.results import REQUIRED_FIELDS, check_required_fields, row_from_cells
from klondike.simulation.rows import Row


@runtime_checkable
class Frame(Protocol):
    """The parts of a pandas frame that are used here."""

    @property
    def columns(self) -> Any: ...

    def items(self) -> Iterable[tuple[Any, Any]]: ...


def rows_from(given: Iterable[Row | Mapping[str, Any]] | Frame) -> Iterator[Row]:
    """Yield a row for each row or dict that is given, or for each line of a frame."""
    records = _records_in(given) if isinstance(given, Frame) else given
    if not isinstance(records, Iterable):
        raise _not_rows(records)
    for number, record in enumerate(records, 1):
        if isinstance(record, Row):
            yield record
        elif isinstance(record, Mapping):
            try:
                yield _row_of(record)
            except KlondikeError as error:
                raise SimulationError(f"record {number} is not a row of results: {error}") from None
        else:
            raise _not_rows(record)


def _records_in(frame: Frame) -> Iterator[Mapping[str, Any]]:
    """Yield each line of a frame as a dict."""
    # A column's `array` keeps the type of its values, so a seed in a short float can be noticed.
    columns = {name: column.array for name, column in frame.items() if name in Row._fields}
    if not columns and len(frame.columns):
        raise SimulationError("the frame has none of the columns of results, such as seed")
    for values in zip(*columns.values(), strict=True):
        yield dict(zip(columns, values, strict=True))


def _row_of(record: Mapping[str, Any]) -> Row:
    """Return the row that a dict holds. A missing value in an optional column gets its default."""
    check_required_fields(record)
    cells = {
        field: _cell_of(field, record[field])
        for field in Row._fields
        if field in record and field != "played"
    }
    if not cells["policy"]:
        raise SimulationError(
            "its policy is empty: pandas needs keep_default_na=False to read a label such as None"
        )
    return row_from_cells(
        (field, cell) for field, cell in cells.items() if cell or field in REQUIRED_FIELDS
    )


def _cell_of(field: str, value: Any) -> str:
    """Return a value as a results file would hold it. A missing value becomes empty."""
    if isinstance(value, str):
        return _without_added_apostrophes(value)
    text = str(value)
    if value is None or text in ("<NA>", "NaT", "nan"):
        return ""
    if not _is_whole_float(value):
        return text
    if field == "seed" and _may_be_rounded(value):
        raise SimulationError(
            f"a float has rounded the seed to {text}: keep seeds as text or whole numbers, "
            'as with dtype={"seed": str}'
        )
    return str(int(value))


def _is_whole_float(value: Any) -> bool:
    """Say whether a value is a float, Python's or numpy's, that holds a whole number."""
    is_float = isinstance(value, Real) and not isinstance(value, Integral)
    return is_float and isfinite(value) and value == int(value)


def _may_be_rounded(value: Any) -> bool:
    """Say whether a float is too large for its type to tell it from the next whole number."""
    one = type(value)(1)
    return bool(value + one - value != one)


def _without_added_apostrophes(cell: str) -> str:
    """Return the text of a cell that pandas may have read from our CSV, such as =x for '=x.

    An apostrophe is kept if a results file would not have added it.
    """
    if "'" not in cell or not cell.isprintable():
        return cell
    text = cell_text(cell)
    return text if next(csv.reader([text_cell(text)]), None) == [cell] else cell


def _not_rows(given: object) -> SimulationError:
    return SimulationError(
        f"expected rows, as from simulate or read_rows, or a frame of them, not {given!r:.40}"
    )
