"""Pictures of single cards. A covered card shows only its first row, so its name is there."""

from __future__ import annotations

from enum import Enum
from typing import Final, NamedTuple

from klondike.cards import Card
from klondike.cli.look import BOLD, CYAN, DIM, GREEN, PLAIN, RED, REVERSE, Line, Look, Span, mixed

CARD_WIDTH: Final = 7
_INSIDE: Final = CARD_WIDTH - 2


class Mark(Enum):
    """Why a card stands out. Each has a frame and a pair of pointers, so none needs colour."""

    NONE = "  "
    PICKED = "><"
    HINTED = "**"


class _Frame(NamedTuple):
    top_left: str
    top_right: str
    bottom_left: str
    bottom_right: str
    across: str
    side: str


_UNICODE_FRAMES = {Mark.NONE: "╭╮╰╯─│", Mark.PICKED: "┏┓┗┛━┃", Mark.HINTED: "╔╗╚╝═║"}
_ASCII_FRAMES = {Mark.NONE: "..''-|", Mark.PICKED: "####=#", Mark.HINTED: "++++=|"}


def face(card: Card, look: Look, height: int, mark: Mark = Mark.NONE) -> list[Line]:
    ink = RED if card.is_red else PLAIN
    # Where colour cannot tell red from black, parentheses do.
    name = ("({})" if card.is_red and not look.colour else " {} ").format(look.spell(card))
    title = Span(name, mixed(ink, BOLD if mark is Mark.NONE else mixed(BOLD, REVERSE)))
    body = [Span(" " * _INSIDE)] * (height - 3) + [
        Span(f"{look.suit(card.suit)} ".rjust(_INSIDE), ink)
    ]
    return _framed(title, body, ink, look, mark)


def back(look: Look, height: int, mark: Mark = Mark.NONE, label: str = "") -> list[Line]:
    """A face-down card, with `label` on the row that shows when it is covered."""
    weave = "░" if look.unicode else "/"
    body = [Span(weave * _INSIDE, CYAN)] * (height - 2)
    return _framed(Span(label.center(_INSIDE, weave), CYAN), body, CYAN, look, mark)


def vacancy(look: Look, height: int, mark: Mark = Mark.NONE, label: str = "") -> list[Line]:
    """The outline of a place with no card, with a word of `label` on each row."""
    words = label.split()
    rows = [""] * ((height - 1 - len(words)) // 2) + words + [""] * height
    body = [Span(row.center(_INSIDE), DIM) for row in rows[: height - 2]]
    return _framed(Span(""), body, DIM, look, mark)


def _framed(title: Span, body: list[Span], ink: str, look: Look, mark: Mark) -> list[Line]:
    frame = _Frame(*(_UNICODE_FRAMES if look.unicode else _ASCII_FRAMES)[mark])
    if mark is Mark.HINTED:
        ink = GREEN
    side = Span(frame.side, ink)
    rest = frame.across * (_INSIDE - len(title.text)) + frame.top_right
    return [
        [Span(frame.top_left, ink), title, Span(rest, ink)],
        *([side, row, side] for row in body),
        [Span(frame.bottom_left + frame.across * _INSIDE + frame.bottom_right, ink)],
    ]
