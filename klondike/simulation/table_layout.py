"""Tables of text, laid out for a terminal or as HTML."""

from __future__ import annotations

import html
import re
import textwrap
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import Final, NamedTuple

_LINE_WIDTH: Final = 80
_GAP: Final = "  "
_DOTS: Final = "..."
#: A label of up to this many characters is never shortened.
_USUAL_LABEL: Final = 24
#: A shortened label keeps at least this much of its end, where it may be marked as peeking.
_SHORTEST_END: Final = len(" (peeking)")
#: These match "examples/" and "examples/mine.py:" in "examples/mine.py:play".
_FOLDER: Final = re.compile(r"^[^(]*[/\\](?=[^(]*\.py:)")
_FILE: Final = re.compile(r"^[^(]*\.py:")


class Table(NamedTuple):
    """Rows of cells under their headings. The first cell of a row is its label."""

    #: A line above the table. A table that only adds to the one before it has none.
    title: str
    headings: list[str]
    rows: list[list[str]]
    #: Sentences to go under the table.
    notes: Sequence[str] = ()


def as_text(tables: Iterable[Table]) -> str:
    """Return tables as text that fits a terminal, with an empty line before each new title."""
    lines: list[str] = []
    for table in tables:
        if table.title:
            lines += ["", *_wrapped(table.title)]
        lines += _grid_lines(table)
        for note in table.notes:
            lines += _wrapped(note)
    return "\n".join(lines).lstrip("\n")


def as_html(tables: Iterable[Table]) -> str:
    """Return tables as HTML in which every cell is text, and every label is whole."""
    parts = []
    for table in tables:
        if table.title:
            parts.append(f"<p><b>{html.escape(table.title)}</b></p>")
        body = "".join(_html_row("td", row) for row in table.rows)
        head = _html_row("th", table.headings)
        parts.append(f"<table><thead>{head}</thead><tbody>{body}</tbody></table>")
        parts += [f"<p>{html.escape(note)}</p>" for note in table.notes]
    # These classes keep a notebook from taking the text between two dollar signs for a formula.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts) or "No games."}</div>'


def shortened(labels: Sequence[str], width: int) -> list[str]:
    """Return labels cut to `width` characters, or whole if every cut would make two alike."""
    if all(len(label) <= width for label in labels):
        return list(labels)
    for cut in _ways_to_cut(labels, width):
        if max(map(len, cut)) <= width and len(set(cut)) == len(set(labels)):
            return cut
    return list(labels)


def _ways_to_cut(labels: Sequence[str], width: int) -> Iterator[list[str]]:
    """Yield lists of shorter labels, with the most readable first.

    The ends of labels usually tell them apart. So a policy's folder goes first, and then its file.
    Failing that, each list keeps more of the starts of the labels, and less of their ends.
    """
    for start in (_FOLDER, _FILE):
        yield [start.sub(_DOTS, label) if len(label) > _USUAL_LABEL else label for label in labels]
    kept = width - len(_DOTS)
    for start_length in range(kept - _SHORTEST_END + 1):
        end_length = kept - start_length
        yield [
            label[:start_length] + _DOTS + label[-end_length:] if len(label) > width else label
            for label in labels
        ]


def _html_row(tag: str, cells: Sequence[str]) -> str:
    """Return a row of HTML, with its label on the left and its other cells on the right."""
    sides = ["left", *["right"] * (len(cells) - 1)]
    tagged = (
        f'<{tag} style="text-align:{side};padding:0.2em 0.6em">{html.escape(cell)}</{tag}>'
        for side, cell in zip(sides, cells, strict=True)
    )
    return f"<tr>{''.join(tagged)}</tr>"


def _grid_lines(table: Table) -> Iterator[str]:
    """Yield a table's headings and rows in columns, with each label indented under its heading.

    If the table is too wide, its headings are wrapped, and long labels are shortened.
    """
    labels = [row[0] for row in table.rows]
    figures = [row[1:] for row in table.rows]
    heading_rows = _fitted_headings(table.headings, labels, figures)
    grid = heading_rows + figures
    labels = shortened(labels, max(_USUAL_LABEL, _room_for_labels(grid)))
    # The labels' own heading is level with the last line of the other headings.
    blanks = [""] * (len(heading_rows) - 1)
    margin = [*blanks, table.headings[0], *(f" {label}" for label in labels)]
    margin_width = max(map(_width, margin))
    widths = _column_widths(grid)
    for label, cells in zip(margin, grid, strict=True):
        padded_label = label + " " * (margin_width - _width(label))
        padded_cells = [cell.rjust(width) for cell, width in zip(cells, widths, strict=True)]
        yield _GAP.join([padded_label, *padded_cells]).rstrip()


def _fitted_headings(
    headings: Sequence[str], labels: Sequence[str], figures: list[list[str]]
) -> list[list[str]]:
    """Return the figures' headings as rows, wrapped just enough to leave room for the labels."""
    label_heading, *figure_headings = headings
    room_needed = min(_USUAL_LABEL, max(map(_width, [label_heading, *labels])))
    for width in range(max(map(len, headings)), 0, -1):
        heading_rows = _stacked(figure_headings, width)
        if _room_for_labels(heading_rows + figures) >= room_needed:
            break
    return heading_rows


def _stacked(headings: Sequence[str], width: int) -> list[list[str]]:
    """Return headings as rows of cells, wrapped to `width` and with their last lines level."""
    columns = [_wrapped(heading, width)[::-1] for heading in headings]
    from_the_bottom = zip_longest(*columns, fillvalue="")
    return [list(row) for row in from_the_bottom][::-1]


def _room_for_labels(rows: Sequence[Sequence[str]]) -> int:
    """Return how much of a line is left beside some columns, after a label's indent of one."""
    return _LINE_WIDTH - 1 - sum(len(_GAP) + width for width in _column_widths(rows))


def _column_widths(rows: Sequence[Sequence[str]]) -> list[int]:
    return [max(map(len, column)) for column in zip(*rows, strict=True)]


def _width(text: str) -> int:
    """Return how many columns a text takes in a terminal, where a Chinese letter takes two."""
    wide = sum(unicodedata.east_asian_width(letter) in ("W", "F") for letter in text)
    combining = sum(unicodedata.combining(letter) > 0 for letter in text)
    return len(text) + wide - combining


def _wrapped(text: str, width: int = _LINE_WIDTH) -> list[str]:
    return textwrap.wrap(text, width, break_long_words=False, break_on_hyphens=False)
