"""The felt theme's colours, from the fixed part of the 256, and text dressed in them."""

from __future__ import annotations

from functools import cache
from typing import Final

from klondike.cli.render.display import BOLD, DIM, GREEN, RED, Span, Spans, mixed, width_of

FELT: Final = 29
HOLLOW: Final = 23
BAR: Final = 234
WHITE: Final = 231
BLACK: Final = 16
CRIMSON: Final = 160
GOLD: Final = 220

#: What stands for the terminal's own colours, on the felt and on a bar.
_INKS: Final = {
    FELT: {DIM: 158, RED: 224, GREEN: 229},
    BAR: {DIM: 247, RED: 210, GREEN: 120},
}


@cache
def paint(ink: int, paper: int, *, bold: bool = False) -> str:
    return mixed(f"38;5;{ink};48;5;{paper}", BOLD * bold)


def dressed(line: Spans, paper: int, width: int) -> Spans:
    """`line` on a background of `paper`, which fills `width` cells."""
    spans = (*line, Span(" " * (width - width_of(line))))
    return [Span(text, _on(paper, style), spot) for text, style, spot in spans if text]


@cache
def _on(paper: int, style: str) -> str:
    if style.startswith("38;"):
        return style
    codes = style.split(";")
    ink = next((ink for code, ink in _INKS[paper].items() if code in codes), WHITE)
    return paint(ink, paper, bold=BOLD in codes)
