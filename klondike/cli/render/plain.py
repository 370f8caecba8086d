"""The plain theme: cards as outlines, in the terminal's own colours or in none."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Final, NamedTuple

from klondike.cli.render.display import (
    BLUE,
    BOLD,
    CYAN,
    DIM,
    GREEN,
    PLAIN,
    RED,
    REVERSE,
    YELLOW,
    Display,
    Span,
    Spans,
    mixed,
)
from klondike.cli.render.theme import Mark, Picture, Size, centred_name
from klondike.values.cards import SUIT_NAMES, Card


class _Frame(NamedTuple):
    """The outline of a card, as the three rows of a card that is three cells wide."""

    unicode: tuple[str, str, str]
    ascii: tuple[str, str, str]


_FACE: Final = _Frame(("╭─╮", "│ │", "╰─╯"), ("+-+", "| |", "+-+"))
_BACK: Final = _Frame(("╭┬╮", "├┼┤", "╰┴╯"), ("+/+", "|/|", "+/+"))
_EMPTY_PLACE: Final = _Frame(("╭╌╮", "╎ ╎", "╰╌╯"), ("...", ": :", "'''"))
_HEAVY: Final = _Frame(("┏━┓", "┃ ┃", "┗━┛"), ("#=#", "# #", "#=#"))
_DOUBLE: Final = _Frame(("╔═╗", "║ ║", "╚═╝"), ("*=*", "| |", "*=*"))
_DASHED: Final = _Frame(("┏╍┓", "╏ ╏", "┗╍┛"), ("x=x", "| |", "x=x"))
_MARKED_FRAMES: Final[Mapping[Mark | None, _Frame]] = {
    Mark.PICKED: _HEAVY,
    Mark.HINTED: _DOUBLE,
    Mark.LOSING: _DASHED,
    Mark.STUCK: _HEAVY,
    Mark.NEEDED: _DOUBLE,
}
_FRAME_INKS: Final[Mapping[Mark | None, str]] = {
    Mark.HINTED: GREEN,
    Mark.LOSING: RED,
    Mark.STUCK: RED,
    Mark.NEEDED: YELLOW,
    Mark.DIMMED: DIM,
}
_POINTERS: Final = {
    Mark.PICKED: "><",
    Mark.HINTED: "**",
    Mark.LOSING: "xx",
    Mark.CURSOR: "[]",
    Mark.STUCK: "!!",
    Mark.NEEDED: "><",
}
_FOUR_COLOURS: Final = {"C": BLUE, "D": YELLOW}


class Plain:
    """Draws cards as outlines. See `Theme` for what each method draws.

    A covered card shows only its top edge, so that is where its name is written.
    """

    sizes: Sequence[Size] = (Size(7, 5, rows=26, between=1), Size(7, 4))
    pointers: Mapping[Mark, tuple[Span, Span]] = {
        mark: (Span(pair[0], BOLD), Span(pair[1], BOLD)) for mark, pair in _POINTERS.items()
    }
    narrowest_fanned = 2

    def __init__(self, display: Display) -> None:
        self._display = display

    def face(self, card: Card, size: Size, mark: Mark | None = None) -> Picture:
        """Draw an outlined card, with its name in the top edge and its suit in a corner."""
        display, ink = self._display, self._ink(card)
        name = display.spell(card)
        # Where colour cannot tell red from black, parentheses do.
        title = f"({name})" if card.is_red and not display.colour else _spaced(name, size)
        inside = size.width - 2
        pip_style = mixed(ink, DIM) if mark is Mark.DIMMED else ink
        # The pip is in the lower right corner, on the last row inside the frame.
        body = [Span(" " * inside)] * (size.height - 2)
        body[-1] = Span(f"{display.suit(card.suit)} ".rjust(inside), pip_style)
        return self._framed(Span(title, self._name_style(card, mark)), body, size, _FACE, ink, mark)

    def revealed(self, card: Card, size: Size, mark: Mark | None = None) -> Picture:
        name = Span(f"<{self._display.spell(card)}>", self._name_style(card, mark))
        return self._titled_back(name, size, mark)

    def name_only(self, card: Card | None, width: int, mark: Mark | None, face_down: bool) -> Span:
        """Draw a card as just its name, such as 10♦, centred in `width` cells."""
        style = CYAN if card is None else self._name_style(card, mark)
        return Span(centred_name(card, width, self._display), style)

    def flying(self, card: Card, size: Size) -> Picture:
        return self.face(card, size)

    def back(self, size: Size, mark: Mark | None = None, label: str = "") -> Picture:
        return self._titled_back(Span(_spaced(label, size) if label else "", CYAN), size, mark)

    def empty_place(
        self, size: Size, mark: Mark | None = None, label: str = "", ink: str = DIM
    ) -> Picture:
        """Draw a dotted outline, with a suit's symbol or the words of `label` in its middle."""
        words = [self._display.suit(label)] if label in SUIT_NAMES else label.split()
        blank_rows_above = (size.height - len(words) - 1) // 2
        rows = [""] * blank_rows_above + words
        body = [Span(row.center(size.width - 2), ink) for row in rows]
        return self._framed(Span(""), body, size, _EMPTY_PLACE, ink, mark)

    def letter(self, letter: str, size: Size) -> Picture:
        return self.empty_place(size, label=letter, ink=mixed(BOLD, GREEN))

    def fanned(self, card: Card, size: Size, width: int, depth: int) -> Picture:
        """Draw a covered waste card whose name can be read in its left `width` cells."""
        # The usual face will do if the longest start of a top edge, "+(10", leaves room for a suit.
        if width > len("+(10"):
            return self.face(card, size)
        # Otherwise the rank goes above the suit, just inside the left edge. If there is only one
        # cell beside that edge, a ten is written as T.
        rank = self._display.spell(card)[:-1] if width > 2 else card[0]
        ink = self._ink(card)
        body = [Span(row, mixed(ink, BOLD)) for row in (rank, self._display.suit(card.suit))]
        return self._framed(Span(""), body, size, _FACE, ink, None)

    def overlapping(
        self, covered: Picture, covering: Picture, size: Size, tight: bool
    ) -> Sequence[Spans]:
        """Return the covering card unchanged, since its outline already sets it apart."""
        return covering.rows

    def shortened(self, rows: Sequence[Spans], height: int) -> Sequence[Spans]:
        """Cut a card down to `height` rows, keeping its top edge (with its name) and its bottom."""
        dropped = len(rows) - height
        return [rows[0], *rows[1 + dropped :]]

    def label(self, key: str, name: str, mark: Mark | None) -> Spans:
        """Draw a pile's key and name. This theme never highlights them, so `mark` is unused."""
        return [Span(key, BOLD), Span(name, DIM)]

    def _ink(self, card: Card) -> str:
        """Return the style that gives a card's suit its colour."""
        usual = RED if card.is_red else PLAIN
        return _FOUR_COLOURS.get(card.suit, usual) if self._display.four_colour else usual

    def _name_style(self, card: Card, mark: Mark | None) -> str:
        """Return the style of a card's name: its suit's colour, changed by any highlight."""
        if mark in (Mark.STUCK, Mark.NEEDED):
            return mixed(_FRAME_INKS[mark], BOLD, REVERSE)
        weight = DIM if mark is Mark.DIMMED else BOLD
        return mixed(self._ink(card), weight, REVERSE if mark is Mark.PICKED else PLAIN)

    def _rows_of(self, frame: _Frame) -> tuple[str, str, str]:
        return frame.unicode if self._display.unicode else frame.ascii

    def _titled_back(self, title: Span, size: Size, mark: Mark | None) -> Picture:
        """Draw a card's patterned back, with `title` in its top edge."""
        _, middle_row, _ = self._rows_of(_BACK)
        filling = middle_row[1]
        pattern = Span(filling * (size.width - 2), CYAN)
        return self._framed(title, [pattern] * (size.height - 2), size, _BACK, CYAN, mark)

    def _framed(
        self, title: Span, body: list[Span], size: Size, frame: _Frame, ink: str, mark: Mark | None
    ) -> Picture:
        """Draw a frame around `body`, with `title` in its top edge.

        The body may run on into the bottom edge. A highlight in `mark` may replace the frame's
        characters and its colour, `ink`.
        """
        top, middle, bottom = self._rows_of(_MARKED_FRAMES.get(mark, frame))
        ink = _FRAME_INKS.get(mark, ink)
        rows = [_frame_row(top, title, size.width, ink)]
        patterns = [middle] * (size.height - 2) + [bottom]
        for index, pattern in enumerate(patterns):
            writing = body[index] if index < len(body) else Span("")
            rows.append(_frame_row(pattern, writing, size.width, ink))
        return Picture(rows)


def _frame_row(pattern: str, writing: Span, width: int, ink: str) -> Spans:
    """Return one row of a frame, with some writing just inside its left end.

    `pattern` has three characters: the row's left end, its filling and its right end. Writing that
    is too long covers the left end, then the right end, and at last loses its first characters.
    """
    left, filling, right = tuple(pattern)
    text = writing.text[-width:]
    if len(text) > width - 2:
        left = ""
    cells_after = width - len(left) - len(text)
    after = right.rjust(cells_after, filling) if cells_after else ""
    return [Span(left, ink), Span(text, writing.style), Span(after, ink)]


def _spaced(title: str, size: Size) -> str:
    """Return a card's title with a space on each side, if its top edge has room for a ten's."""
    return f" {title} " if size.width >= len("+ 10S +") else title
