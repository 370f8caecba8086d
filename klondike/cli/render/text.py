"""Fitting words and buttons to a width."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable, Sequence
from typing import Final

from klondike.cli.render.display import BOLD, DIM, PLAIN, Button, Span, Spans, Spot, width_of

#: The blank cells between two things that share a line.
GAP: Final = 2
#: The width of the usual window, which is assumed for anything that is printed.
USUAL_COLUMNS: Final = 80


def indented(line: Spans, margin: int, columns: int) -> Spans:
    """Return a line with a margin, which shrinks as far as it must for the line to fit."""
    return [Span(" " * min(margin, columns - width_of(line))), *line]


def centred(line: Spans, columns: int) -> Spans:
    return indented(line, (columns - width_of(line)) // 2, columns)


def filled_out(line: Spans, columns: int) -> Spans:
    """Return a line with enough blanks after it to be `columns` wide."""
    return [*line, Span(" " * (columns - width_of(line)))]


def padded(lines: Sequence[Spans], rows: int) -> list[Spans]:
    """Return the lines with enough blank ones after them to make `rows`."""
    return [*lines, *([Span(" ")] for _ in range(rows - len(lines)))]


def paragraph(text: str, width: int, style: str = PLAIN) -> list[Spans]:
    """Return a text wrapped to `width`. An empty text has no lines."""
    return [[Span(row, style)] for row in textwrap.wrap(text, width)]


def labelled(label: Span, text: str, width: int) -> list[Spans]:
    """Return a label with a text wrapped to its right."""
    first, *rest = paragraph(text, width - len(label.text)) or [[]]
    indent = Span(" " * len(label.text))
    return [[label, *first], *([indent, *line] for line in rest)]


def flowed(items: Iterable[Spans], width: int, gap: int = GAP) -> list[Spans]:
    """Return short items side by side, with as many on each line as fit in `width`."""
    lines: list[Spans] = []
    for item in items:
        if lines and width_of(lines[-1]) + gap + width_of(item) <= width:
            lines[-1] = [*lines[-1], Span(" " * gap), *item]
        else:
            lines.append(item)
    return lines


def button_lines(buttons: Iterable[Button], width: int) -> list[Spans]:
    """Return buttons side by side, each as its key and then its name."""
    return flowed(map(_button_spans, buttons), width)


def fitted_button_lines(
    buttons: Sequence[Button], droppable: Sequence[str], width: int, rows: int
) -> list[Spans]:
    """Return buttons in at most `rows` lines, if that can be done by dropping some.

    They are dropped in the order in which `droppable` lists their keys.
    """
    for count in range(len(droppable) + 1):
        kept = [button for button in buttons if button.key not in droppable[:count]]
        lines = button_lines(kept, width)
        if len(lines) <= rows:
            break
    return lines


def _button_spans(button: Button) -> Spans:
    spot = None
    if button.click:
        spot = Spot(button.click, is_button=True, acts_on_release=button.closes_screen)
    key = Span(button.key, button.highlight or BOLD, spot)
    return [key, Span(f" {button.name}", button.highlight or DIM, spot)]
