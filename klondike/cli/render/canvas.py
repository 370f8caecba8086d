"""A grid of cells on which later pictures cover earlier ones."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby
from typing import TypeAlias

from klondike.cli.render.display import PLAIN, Span, Spans, Spot

_Manner: TypeAlias = tuple[str, Spot | None]


class Canvas:
    """It grows downwards as needed, and cuts off what falls outside its other edges."""

    def __init__(self, width: int) -> None:
        self.width = width
        self._rows: list[tuple[list[str], list[_Manner]]] = []

    @property
    def height(self) -> int:
        return len(self._rows)

    def put(self, x: int, y: int, picture: Sequence[Spans], spot: Spot | None = None) -> None:
        while len(self._rows) < y + len(picture):
            self._rows.append(([" "] * self.width, [(PLAIN, None)] * self.width))
        start = max(0, x)
        shown = slice(start - x, max(0, self.width - x))
        for row, line in zip(self._rows[max(0, y) :], picture[max(0, -y) :], strict=False):
            text = "".join([span.text for span in line])[shown]
            manners: list[_Manner] = []
            for span in line:
                manners += [(span.style, spot)] * len(span.text)
            row[0][start : start + len(text)] = text
            row[1][start : start + len(text)] = manners[shown]

    def lines(self) -> list[Spans]:
        return [_spans(*row) for row in self._rows]


def _spans(characters: list[str], manners: list[_Manner]) -> Spans:
    text, spans, start = "".join(characters), [], 0
    for manner, run in groupby(manners):
        end = start + len(list(run))
        spans.append(Span(text[start:end], *manner))
        start = end
    return spans
