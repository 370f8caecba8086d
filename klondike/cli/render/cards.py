"""Pictures of single cards. A covered card shows only its first row, so its name is there."""

from __future__ import annotations

from enum import Enum
from typing import Final

from klondike.cli.render.display import (
    BOLD,
    CYAN,
    DIM,
    GREEN,
    PLAIN,
    RED,
    REVERSE,
    Display,
    Span,
    Spans,
    mixed,
)
from klondike.values.cards import Card

CARD_WIDTH: Final = 7
_INSIDE: Final = CARD_WIDTH - 2


class Mark(Enum):
    """Why a card stands out. Each has a frame and a pair of pointers, so none needs colour."""

    NONE = "  "
    PICKED = "><"
    HINTED = "**"


# A frame is a card of three cells by three, row by row: first in Unicode, then in ASCII.
_Frame = tuple[str, str]
_FACE: Final = ("╭─╮│ │╰─╯", "+-+| |+-+")
_BACK: Final = ("╭┬╮├┼┤╰┴╯", "+/+|/|+/+")
_VACANCY: Final = ("╭╌╮╎ ╎╰╌╯", "...: :'''")
_MARKED: Final = {
    Mark.PICKED: ("┏━┓┃ ┃┗━┛", "#=## ##=#"),
    Mark.HINTED: ("╔═╗║ ║╚═╝", "*=*| |*=*"),
}


def face(card: Card, display: Display, height: int, mark: Mark = Mark.NONE) -> list[Spans]:
    ink = RED if card.is_red else PLAIN
    # Where colour cannot tell red from black, parentheses do.
    name = ("({})" if card.is_red and not display.colour else " {} ").format(display.spell(card))
    title = Span(name, mixed(ink, BOLD, REVERSE if mark is Mark.PICKED else PLAIN))
    pip = Span(f"{display.suit(card.suit)} ".rjust(_INSIDE), ink)
    return _framed(title, [Span(" " * _INSIDE)] * (height - 3) + [pip], _FACE, ink, display, mark)


def back(display: Display, height: int, mark: Mark = Mark.NONE, label: str = "") -> list[Spans]:
    """A face-down card, with `label` on the row that shows when it is covered."""
    weave = _cells(_BACK, display)[4] * _INSIDE
    return _framed(
        Span(label, CYAN), [Span(weave, CYAN)] * (height - 2), _BACK, CYAN, display, mark
    )


def vacancy(
    display: Display, height: int, mark: Mark = Mark.NONE, label: str = "", ink: str = DIM
) -> list[Spans]:
    """The outline of a place with no card, with a word of `label` on each row."""
    words = label.split()
    rows = [""] * ((height - 1 - len(words)) // 2) + words + [""] * height
    body = [Span(row.center(_INSIDE), ink) for row in rows[: height - 2]]
    return _framed(Span(""), body, _VACANCY, ink, display, mark)


def _cells(frame: _Frame, display: Display) -> str:
    return frame[0] if display.unicode else frame[1]


def _framed(
    title: Span, body: list[Span], frame: _Frame, ink: str, display: Display, mark: Mark
) -> list[Spans]:
    cells = _cells(_MARKED.get(mark, frame), display)
    top, middle, bottom = cells[:3], cells[3:6], cells[6:]
    if mark is Mark.HINTED:
        ink = GREEN
    return [
        [Span(top[0], ink), title, Span(top[1] * (_INSIDE - len(title.text)) + top[2], ink)],
        *([Span(middle[0], ink), row, Span(middle[2], ink)] for row in body),
        [Span(bottom[0] + bottom[1] * _INSIDE + bottom[2], ink)],
    ]
