"""The felt theme: solid cards on a green table, which gain pips and pictures as they grow."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Final, NamedTuple

from klondike.cli.render import artwork
from klondike.cli.render.display import (
    BOLD,
    DIM,
    GREEN,
    RED,
    YELLOW,
    Display,
    Span,
    Spans,
    mixed,
    width_of,
)
from klondike.cli.render.text import filled_out
from klondike.cli.render.theme import NAME_WIDTH, Mark, Picture, Size, centred_name
from klondike.values.cards import ACE, SUIT_SYMBOLS, Card

# Every colour is an index into xterm's 256. Ink is the foreground, and paper the background.
FELT: Final = 29
DARK_FELT: Final = 23
#: The table in a line of play that is not the game.
OTHER_FELT: Final = 60
BAR: Final = 234
WHITE: Final = 231
BLACK: Final = 16
CRIMSON: Final = 160
GOLD: Final = 220

#: The inks that replace the basic styles on the felt and on a bar, for enough contrast.
_INKS: Final = {
    FELT: {DIM: 158, RED: 224, GREEN: 229},
    OTHER_FELT: {DIM: 189, RED: 224, GREEN: 229},
    BAR: {DIM: 247, RED: 210, GREEN: 114, YELLOW: 228},
}


class _Highlight(NamedTuple):
    """How a highlighted card looks: its colour, and the characters to its left and right."""

    paper: int
    pointers: str


_MARKED: Final = {
    Mark.PICKED: _Highlight(228, "►◄"),
    Mark.DESTINATION: _Highlight(157, "»«"),
    Mark.HINTED: _Highlight(159, "**"),
    Mark.LOSING: _Highlight(217, "xx"),
    Mark.CURSOR: _Highlight(189, "[]"),
    Mark.STUCK: _Highlight(217, "!!"),
    Mark.NEEDED: _Highlight(228, "><"),
}
#: The paper of a face-down card whose name is shown.
_REVEALED: Final = 153
_DIMMED_FACE_UP: Final = 108
_DIMMED_FACE_DOWN: Final = 109
_DIMMED_PAPERS: Final = (_DIMMED_FACE_UP, _DIMMED_FACE_DOWN)
_DIMMED_BLACK: Final = 236
_DIMMED_RED: Final = 88
_TWO_COLOURS: Final = {"C": BLACK, "D": CRIMSON, "H": CRIMSON, "S": BLACK}
#: The red suits stay warm and the black ones cool, so that it is still plain which alternate.
_FOUR_COLOURS: Final = _TWO_COLOURS | {"C": 26, "D": 166}
_SPRITE_COLOURS: Final = {"g": 178, "h": 94, "k": BLACK, "r": CRIMSON, "s": 223, "w": 250}
_BACK: Final = 18
_BACK_PATTERN: Final = 68
_LATTICE: Final = "\N{BOX DRAWINGS LIGHT DIAGONAL CROSS}"
_FAINT_INK: Final = 72
_SHADE: Final = 253
#: The ink of the line between two cards of one paper. Any other paper has `_EDGE`.
_EDGES: Final[Mapping[int, int]] = {
    _BACK: _BACK_PATTERN,
    _REVEALED: _BACK_PATTERN,
    **dict.fromkeys(_DIMMED_PAPERS, DARK_FELT),
}
_EDGE: Final = 250
_FLYING_EDGE: Final = 242
#: Cards are drawn for the green table. On the other table, these colours of theirs change.
_ON_OTHER_FELT: Final = {FELT: OTHER_FELT, DARK_FELT: 237, _FAINT_INK: 103}
#: This matches each colour in a style from `paint`: the 16 and the 231 in "38;5;16;48;5;231".
_COLOUR_IN_STYLE: Final = re.compile(r"(?<=8;5;)\d+")


@cache
def paint(ink: int, paper: int, *, bold: bool = False) -> str:
    """Return the style for text of one colour on a background of another."""
    colours = f"38;5;{ink};48;5;{paper}"
    return mixed(colours, BOLD) if bold else colours


def on_background(line: Spans, paper: int, width: int) -> Spans:
    """Return `line` on the background colour `paper`, filled out to `width` cells."""
    spans = filled_out(line, width)
    return [Span(text, _style_on(paper, style), spot) for text, style, spot in spans if text]


@cache
def _style_on(paper: int, style: str) -> str:
    """Return a text style adapted to the background colour `paper`.

    A style that has its own background, as a card's does, is kept. The exception is on OTHER_FELT,
    the table for a line of play that is not the game, where the style's greens are replaced.
    """
    is_painted = style.startswith("38;")
    if is_painted:
        return _COLOUR_IN_STYLE.sub(_for_other_felt, style) if paper == OTHER_FELT else style
    codes = style.split(";")
    for code, ink in _INKS[paper].items():
        if code in codes:
            return paint(ink, paper, bold=BOLD in codes)
    return paint(WHITE, paper, bold=BOLD in codes)


def _for_other_felt(match: re.Match[str]) -> str:
    """Return the colour to use on OTHER_FELT for the colour number that `match` has found."""
    colour = int(match.group())
    return str(_ON_OTHER_FELT.get(colour, colour))


def _pointer_spans(highlight: _Highlight) -> tuple[Span, Span]:
    """Return the two characters that flank a highlighted card, such as ► and ◄."""
    style = paint(highlight.paper, FELT, bold=True)
    return Span(highlight.pointers[0], style), Span(highlight.pointers[1], style)


class Felt:
    """Draws solid cards for a green table. See `Theme` for what each method draws."""

    sizes: Sequence[Size] = (
        Size(17, 13, gap=6, rows=50, above=1, between=1, rim=1),
        Size(15, 11, gap=4, rows=40, above=1, rim=1),
        Size(11, 9, gap=4, rows=30, rim=1),
        Size(11, 9, gap=2, rows=30, rim=1),
        Size(9, 7, rows=25),
        Size(7, 5, rows=20),
        Size(7, 4),
    )
    pointers: Mapping[Mark, tuple[Span, Span]] = {
        mark: _pointer_spans(highlight) for mark, highlight in _MARKED.items()
    }
    narrowest_fanned = 1

    def __init__(self, display: Display) -> None:
        self._display = display
        self._inks = _FOUR_COLOURS if display.four_colour else _TWO_COLOURS

    def face(self, card: Card, size: Size, mark: Mark | None = None) -> Picture:
        return _face(card, size, *self._colours(card, mark, face_down=False))

    def revealed(self, card: Card, size: Size, mark: Mark | None = None) -> Picture:
        """Draw a face-down card whose name shows, beside a scrap of the back's pattern."""
        ink, paper = self._colours(card, mark, face_down=True)
        blank = Span(" ", paint(ink, paper))
        name = Span(self._display.spell(card).ljust(NAME_WIDTH), paint(ink, paper, bold=True))
        scrap_style = paint(_EDGES.get(paper, _EDGE), paper)
        scrap_width = size.width - width_of([blank, name, blank, blank])
        body = _centred([], size.width, size.body_height, blank.style)
        if scrap_width > 0:
            body[0] = [blank, name, blank, Span(_LATTICE * scrap_width, scrap_style), blank]
        else:
            # A narrow card has its scrap in place of the left margin.
            body[0] = _padded([Span(_LATTICE, scrap_style), name], 0, size.width, blank.style)
        return _rimmed(body, size, paper)

    def name_only(self, card: Card | None, width: int, mark: Mark | None, face_down: bool) -> Span:
        """Draw a card as just its name, such as 10♦, centred in `width` cells."""
        if card is None:
            style = paint(BLACK, _MARKED[mark].paper) if mark else paint(_REVEALED, _BACK)
        else:
            style = paint(*self._colours(card, mark, face_down), bold=True)
        return Span(centred_name(card, width, self._display), style)

    def flying(self, card: Card, size: Size) -> Picture:
        """Draw a moving card, with an outline to set it off from the white cards behind it."""
        if size.is_narrow:
            # A narrow card has no margins for an outline, so it is shaded instead.
            return _face(card, size, self._inks[card.suit], _SHADE)
        edge = paint(_FLYING_EDGE, WHITE)
        left, right = ("│", "│") if size.rim else ("▏", "▕")
        body = self.face(card, size).rows[size.rim : size.height - size.rim]
        rows: list[Spans] = []
        for first, *middle, last in body:
            # The outline takes the outermost cell of the margin on each side.
            left_margin = Span(left + first.text[1:], edge)
            right_margin = Span(last.text[:-1] + right, edge)
            rows.append([left_margin, *middle, right_margin])
        if size.rim:
            line = "─" * (size.width - 2)
            rows = [[Span(f"╭{line}╮", edge)], *rows, [Span(f"╰{line}╯", edge)]]
        return Picture(rows, WHITE)

    def back(self, size: Size, mark: Mark | None = None, label: str = "") -> Picture:
        return _back(size, mark, label)

    def empty_place(self, size: Size, mark: Mark | None = None, label: str = "") -> Picture:
        """Draw a dark patch of felt, with a suit's emblem or the words of `label` on it."""
        if mark:
            ink = _MARKED[mark].paper
        elif size.rim:
            ink = FELT
        else:
            ink = _FAINT_INK
        if label in SUIT_SYMBOLS:
            middle = _emblem(label, SUIT_SYMBOLS[label], size, ink, DARK_FELT)
        else:
            middle = _text(label.split(), WHITE, DARK_FELT)
        if mark and len(middle) <= _inner_rows(size):
            # A highlighted place gets an outline, because a filled one would look like a card.
            middle = _outlined(middle, size.width - 2, _inner_rows(size), paint(ink, DARK_FELT))
        return _card(size, DARK_FELT, middle)

    def letter(self, letter: str, size: Size) -> Picture:
        """Draw one letter of YOU WON as a gold card. The space is left as bare table."""
        if letter.isspace():
            return Picture([[Span(" " * size.width)]] * size.height)
        return _card(size, GOLD, _emblem(letter, letter, size, BLACK, GOLD))

    def fanned(self, card: Card, size: Size, width: int, depth: int) -> Picture:
        """Draw the visible left strip of a waste card that has `depth` cards fanned over it."""
        if width >= NAME_WIDTH:
            edge, paper = "▕", WHITE
        else:
            # With no room for an edge, every other card is shaded to tell it from the next.
            edge = ""
            paper = _SHADE if depth % 2 else WHITE
        inside = width - len(edge)
        lines = self._name_in_fan(card, inside)
        lines += [""] * (size.body_height - len(lines))
        style = paint(self._inks[card.suit], paper, bold=True)
        edge_span = Span(edge, paint(_EDGE, paper))
        body = [[Span(line.ljust(inside), style), edge_span] for line in lines]
        # The top and bottom edges are drawn one cell too wide, so that the next card covers their
        # right corners.
        return _rimmed(body, size._replace(width=width + 1), paper)

    def overlapping(
        self, covered: Picture, covering: Picture, size: Size, tight: bool
    ) -> Sequence[Spans]:
        """Return the rows of `covering`, with a top edge that stands out against `covered`.

        A large card's top edge has a row of its own, the rim. `tight` leaves that row out.
        """
        edge = paint(_EDGES.get(covering.paper, _EDGE), covering.paper)
        # Two cards of one colour need a line between them.
        needs_line = covered.paper == covering.paper
        if size.rim and not tight:
            (rim,), *body = covering.rows
            if needs_line:
                return [[Span(f"╭{'─' * (size.width - 2)}╮", edge)], *body]
            return [[Span(rim.text, paint(covering.paper, covered.paper))], *body]
        first, *rest = covering.rows[size.rim :]
        if needs_line:
            first = [_overlined(span, edge) for span in first]
        return [first, *rest]

    def shortened(self, rows: Sequence[Spans], height: int) -> Sequence[Spans]:
        """Cut off the lower rows, as if the card ran off the table."""
        return rows[:height]

    def label(self, key: str, name: str, mark: Mark | None) -> Spans:
        """Draw a pile's key and name, as a coloured badge if `mark` highlights the pile."""
        if mark is None:
            return [Span(key, BOLD), Span(name, DIM)]
        badge = Span(f" {key.strip()}{name} ", paint(BLACK, _MARKED[mark].paper, bold=True))
        # A column's key comes padded to the card's width, and the badge is centred in that width.
        return [Span(" " * ((len(key) - len(badge.text)) // 2)), badge]

    def _name_in_fan(self, card: Card, width: int) -> list[str]:
        """Return the lines of a covered waste card's name, for a strip `width` cells wide.

        In a narrow strip the rank goes on one line and the suit on the next.
        """
        name = self._display.spell(card)
        if width > NAME_WIDTH:
            return [f" {name}"]
        # In a single cell, a ten has room only as a T.
        rank = name[:-1] if width > 1 else card[0]
        return [rank, name[-1]]

    def _colours(self, card: Card, mark: Mark | None, face_down: bool) -> tuple[int, int]:
        """Return a card's text colour and background colour, given any highlight in `mark`."""
        if mark is None:
            return self._inks[card.suit], _REVEALED if face_down else WHITE
        if mark is Mark.DIMMED:
            ink = _DIMMED_RED if card.is_red else _DIMMED_BLACK
            return ink, _DIMMED_FACE_DOWN if face_down else _DIMMED_FACE_UP
        if mark is Mark.STUCK:
            return WHITE, CRIMSON
        return self._inks[card.suit], _MARKED[mark].paper


@cache
def _face(card: Card, size: Size, ink: int, paper: int) -> Picture:
    """Draw a face-up card: its name in two corners, and pips or a picture between them.

    `ink` is the colour of the text and `paper` of the background. A dimmed card has only its names.
    """
    symbol, rows = SUIT_SYMBOLS[card.suit], _inner_rows(size)
    name = Span(Display().spell(card), paint(ink, paper, bold=True))
    if size.is_narrow:
        # So small a card has only its suit in the lower corner, or it would look like two cards.
        return _card(size, paper, [], name, Span(symbol, paint(ink, paper)))
    if paper in _DIMMED_PAPERS:
        middle = []
    elif card.rank == ACE:
        middle = _emblem(card.suit, symbol, size, ink, paper)
    elif card.rank <= 10:
        middle = _text(artwork.pips(card.rank, symbol, size.width, rows), ink, paper)
    else:
        court_letter = card[0]
        middle = _emblem(court_letter, symbol, size, ink, paper)
    return _card(size, paper, middle, name, name)


@cache
def _back(size: Size, mark: Mark | None, label: str) -> Picture:
    """Draw a face-down card. A `label`, such as "x4", is shown in place of its pattern."""
    paper = _MARKED[mark].paper if mark else _BACK
    # Each side has one cell of margin, and on a large card a second for the pattern's outline.
    inside = size.width - 2 - 2 * size.rim
    pattern = _text([_LATTICE * inside] * _inner_rows(size), _BACK_PATTERN, paper)
    if size.rim:
        pattern = _outlined(pattern, inside, _inner_rows(size), paint(_BACK_PATTERN, paper))
    name = Span(label, paint(WHITE, paper, bold=True))
    return _card(size, paper, [] if label else pattern, name)


def _inner_rows(size: Size) -> int:
    """Return how many rows a card has between the names in its corners."""
    return size.body_height - 2


def _card(
    size: Size,
    paper: int,
    middle: Sequence[Spans],
    top: Span | None = None,
    foot: Span | None = None,
) -> Picture:
    """Draw a card with `middle` at its centre, `top` at top left and `foot` at bottom right."""
    blank, width = paint(BLACK, paper), size.width
    body = _centred(middle, width, size.body_height, blank)
    if top and top.text:
        body[0] = _padded([top], 1, width, blank)
    if foot:
        body[-1] = _padded([foot], width - 1 - len(foot.text), width, blank)
    return _rimmed(body, size, paper)


def _padded(row: Spans, left: int, width: int, style: str) -> Spans:
    """Return a row with `left` blanks before it, and enough after it to fill `width`."""
    return [Span(" " * left, style), *row, Span(" " * (width - left - width_of(row)), style)]


def _centred(rows: Sequence[Spans], width: int, height: int, style: str) -> list[Spans]:
    """Return a block of blanks with `rows` at its centre. Rows that do not fit are dropped."""
    blank_rows_above = max(0, (height - len(rows) + 1) // 2)
    block = []
    for y in range(height):
        index = y - blank_rows_above
        row = rows[index] if 0 <= index < len(rows) else []
        block.append(_padded(row, (width - width_of(row)) // 2, width, style))
    return block


def _outlined(rows: Sequence[Spans], width: int, height: int, style: str) -> list[Spans]:
    """Return `rows` at the centre of a box whose inside is `width` by `height`."""
    side = Span("│", style)
    return [
        [Span(f"╭{'─' * width}╮", style)],
        *([side, *row, side] for row in _centred(rows, width, height, style)),
        [Span(f"╰{'─' * width}╯", style)],
    ]


def _overlined(span: Span, style: str) -> Span:
    """Return a blank span as a thin line along the top of its cells, and any other as it is."""
    return Span("▔" * len(span.text), style) if span.text.isspace() else span


def _rimmed(body: Sequence[Spans], size: Size, paper: int) -> Picture:
    """Return a card's picture from its body, with top and bottom edges if its size has them."""
    if not size.rim:
        return Picture(body, paper)
    inside, style = size.width - 2, paint(paper, FELT)
    top, bottom = Span(f"▗{'▄' * inside}▖", style), Span(f"▝{'▀' * inside}▘", style)
    return Picture([[top], *body, [bottom]], paper)


def _text(rows: Sequence[str], ink: int, paper: int) -> list[Spans]:
    return [[Span(row, paint(ink, paper))] for row in rows]


def _emblem(name: str, fallback: str, size: Size, ink: int, paper: int) -> list[Spans]:
    """Draw the picture of a suit, court card or letter, or `fallback` on too small a card."""
    sprite = artwork.sprite(name, size.width - 2, _inner_rows(size))
    return _pixels(sprite, ink, paper) if sprite else _text([fallback], ink, paper)


def _pixels(sprite: artwork.Sprite, ink: int, paper: int) -> list[Spans]:
    """Draw a sprite in half blocks, with two rows of pixels in each row of cells."""
    colours = _SPRITE_COLOURS | {"#": ink, ".": paper}
    rows = list(sprite)
    if len(rows) % 2:
        rows.append("." * len(rows[0]))
    lines: list[Spans] = []
    for upper_row, lower_row in zip(rows[::2], rows[1::2], strict=True):
        line = []
        for upper, lower in zip(upper_row, lower_row, strict=True):
            # Two pixels of one colour are drawn as a space, since a half block can leave a seam.
            character = " " if upper == lower else "▄"
            line.append(Span(character, paint(colours[lower], colours[upper])))
        lines.append(line)
    return lines
