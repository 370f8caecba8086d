"""A grid of styled, clickable cells, on which pictures are put one over another."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby
from typing import TypeAlias

from klondike.cli.render.display import PLAIN, Span, Spans, Spot

#: A cell's style, and what a click on it means.
_Attributes: TypeAlias = tuple[str, Spot | None]
#: The character and the attributes of each cell in a row.
_Row: TypeAlias = tuple[list[str], list[_Attributes]]


class Canvas:
    """A grid of cells that grows downwards as needed, and clips at its other edges."""

    def __init__(self, width: int) -> None:
        self.width = width
        self._rows: list[_Row] = []

    @property
    def height(self) -> int:
        return len(self._rows)

    def put(self, x: int, y: int, picture: Sequence[Spans], spot: Spot | None = None) -> None:
        """Draw a picture with its top left cell at `x`, `y`.

        If `spot` is given, it becomes the click target of every cell of the picture.
        """
        while len(self._rows) < y + len(picture):
            self._rows.append(([" "] * self.width, [(PLAIN, None)] * self.width))
        # The parts of the picture that lie off the top, the left or the right are cut away.
        start = max(0, x)
        visible_cells = slice(start - x, max(0, self.width - x))
        visible_lines = picture[max(0, -y) :]
        rows = self._rows[max(0, y) :]
        for (row_characters, row_attributes), line in zip(rows, visible_lines, strict=False):
            text = ""
            attributes: list[_Attributes] = []
            for part, style, own_spot in line:
                text += part
                attributes += [(style, spot or own_spot)] * len(part)
            text = text[visible_cells]
            end = start + len(text)
            row_characters[start:end] = text
            row_attributes[start:end] = attributes[visible_cells]

    def float_over(self, x: int, y: int, picture: Sequence[Spans]) -> None:
        """Draw a picture as `put` does, but keep the click targets of the cells that it covers."""
        rows = self._rows[max(0, y) : max(0, y + len(picture))]
        spots_beneath = [[spot for _, spot in attributes] for _, attributes in rows]
        self.put(x, y, picture)
        for (_, attributes), spots in zip(rows, spots_beneath, strict=True):
            styles = [style for style, _ in attributes]
            attributes[:] = zip(styles, spots, strict=True)

    def lines(self) -> list[Spans]:
        return [_spans(*row) for row in self._rows]


def _spans(characters: list[str], attributes: list[_Attributes]) -> Spans:
    """Return a row as one span for each run of cells that have the same attributes."""
    text = "".join(characters)
    spans = []
    start = 0
    for (style, spot), run in groupby(attributes):
        end = start + len(list(run))
        spans.append(Span(text[start:end], style, spot))
        start = end
    return spans
