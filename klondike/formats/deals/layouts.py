"""A board from its lines: which pile each one is, and which way the piles run."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby, pairwise, takewhile
from typing import Final, NamedTuple

from klondike.errors import DealError
from klondike.formats.deals.piles import (
    OPENING_SIZES,
    Board,
    Marked,
    Places,
    columns_of,
    heights,
    runs_top_first,
)
from klondike.formats.deals.tokens import (
    FACE_DOWN,
    LONGEST_LINE,
    THE_REST,
    TOP_ONLY,
    Line,
    Role,
    Written,
    pile_line,
)
from klondike.values.cards import DECK, SUITS
from klondike.values.rules import Changes
from klondike.values.state import COLUMNS, STOCK_SIZE, PartialPosition

SIMPLEST: Final = (
    "the simplest form is 'Talon:' and the stock from its next card, "
    "then a line for each column, ending with its face-up card"
)


class _Layout(NamedTuple):
    #: A pattern for the labels, as `_signature` writes them.
    signature: str
    #: Whether each kind of pile starts with its top card, or None if that cannot be told.
    columns: bool
    stock: bool | None
    waste: bool | None


#: The first is taken whose labels match, and whose columns run as the marks and runs show.
_LAYOUTS: Final = (
    _Layout(r"^(?=.*#8).*#(?:0|9|1\d|\d-)", True, True, True),  # Klondike-Solver
    _Layout(r"stock clubs diamonds spades hearts|tableau\d-", True, True, True),  # KSolve
    _Layout(r"nalot|nolat", True, True, None),  # KSolve's reversed input
    _Layout(r"^(?=.*stock).*tableau\d\|", False, False, False),  # sigoden's solver
    _Layout(r"tableau\d|#8|\[", False, None, False),  # some other program
    _Layout(r"tableau\d|#8|\[", True, None, None),
    _Layout("", False, True, False),  # PySol, and people
    _Layout("", True, True, None),
)
_TALONS: Final = ("talon", "nalot", "nolat")
_SIDE_BY_SIDE: Final = "stock | waste"
_CELL: Final = re.compile(r"\[ *\]|(?:[a-zA-Z]{3,} )?[^\s|,;]+")
# In a column, these may be card backs or only decoration.
_BLANK: Final = re.compile(r"\[[ *]?\]|(?<!\S)(?:\*\*|--|__)(?= )")
_A_CARD: Final = re.compile(
    r"\b(?:\d\d?[CDHScdhs]|[ATJQK][CDHS])\b|\w[♣♦♥♠]| of (?:clu|dia|hea|spa)"
)


def read(group: list[Line], rules: Changes) -> PartialPosition:
    """Return the one position that some reading of the lines gives."""
    lines = [line for line in group if line.role is not Role.TEXT]
    _refuse_stray_cards(
        [line for line in group if line.role is Role.TEXT and not line.label], lines
    )
    found: list[tuple[PartialPosition, str]] = []
    faults = []
    for spelling, respelled in _spellings(lines):
        for is_upright in _directions(respelled):
            try:
                at = _board(_upright(respelled) if is_upright else respelled).checked(rules)
            except DealError as fault:
                faults.append(fault)
                continue
            if all(at != other for other, _ in found):
                direction = "columns down the page" if is_upright else "a column to a line"
                found.append((at, spelling or direction))
    if found[1:]:
        raise DealError(
            f"it may be read with {found[0][1]}, or with {found[1][1]}: "
            "number each column's line, and put a ? and a space for each unknown card"
        )
    if found:
        return found[0][0]
    if _is_bare_pack(lines):
        raise DealError(f"a bare pack of 52 may be dealt by rows or by columns: {SIMPLEST}")
    raise faults[0]


def _refuse_stray_cards(titles: list[Line], lines: list[Line]) -> None:
    """Refuse a card in a title if a pile takes up all cards left, since it would not be missed."""
    if not any(line.label in (THE_REST, TOP_ONLY) for line in lines):
        return
    for title in titles:
        if _A_CARD.search(title.text):
            raise DealError(f"line {title.number} names a card, but is not a pile: {SIMPLEST}")


def _is_bare_pack(lines: list[Line]) -> bool:
    sizes = [len(line.cards) for line in lines]
    cards = {card for line in lines for card, _, _ in line.cards if card}
    has_no_piles = not any(line.label for line in lines[1:]) and STOCK_SIZE not in sizes
    is_even = len(set(sizes[1:-1])) <= 1
    return has_no_piles and is_even and len(cards) == sum(sizes) == len(DECK)


def _spellings(lines: list[Line]) -> Iterator[tuple[str, list[Line]]]:
    """Yield the lines under each way to count their unknown cards."""
    text = "\n".join([line.text for line in lines if line.label != THE_REST])
    if re.search(r"\?\?[?\w]", text):
        runs = set(map(len, re.findall(r"\?+", text)))
        for width in sorted({1, 2, min(runs)}):
            if runs == {width} or (width <= 2 and not any(run % width for run in runs)):
                again = [_read_again(line, line.text, width) for line in lines]
                yield f"{'?' * width!r:.9} as one card", again
        return
    yield "", lines
    if _BLANK.search(text):
        yield "blanks as face-down cards", [_with_backs(line) for line in lines]


def _with_backs(line: Line) -> Line:
    """Return a pile with its blanks as unseen cards. At home a blank is only an empty place."""
    if not line.cards or line.role is Role.HOME:
        return line
    return _read_again(line, _BLANK.sub("? ", line.text))


def _read_again(line: Line, text: str, width: int = LONGEST_LINE) -> Line:
    """Return a pile as read from another spelling, or as it was if that cannot be read."""
    with suppress(DealError):
        return pile_line(line.number, text, width) or line
    return line


def _directions(lines: list[Line]) -> list[bool]:
    """Return each way that the columns may run, the likelier first. True is down the page."""
    rows = [line for line in lines if _is_bare(line) and line.cards]
    if any(_names_columns(line) or line.label == _SIDE_BY_SIDE for line in lines):
        return [True]
    if not rows or not _may_be_top_row(next((r for r in rows if len(r.cards) <= COLUMNS), rows[0])):
        return [False]
    return [True, False] if len({row.cards[0].x for row in rows}) > 3 else [False, True]


def _is_bare(line: Line) -> bool:
    return line.role is Role.COLUMN and not line.label


def _names_columns(line: Line) -> bool:
    return line.role is Role.HEADING and line.label == "#"


def _may_be_top_row(row: Line) -> bool:
    counts = len(row.cards), len(_CELL.findall(row.text)), row.text.count("\t") + 1
    return COLUMNS in counts and len(row.cards) <= COLUMNS


def _upright(lines: list[Line]) -> list[Line]:
    """Return the lines, with a line for each pile that ran down the page."""
    headings = [place for place, line in enumerate(lines) if line.role is Role.HEADING]
    tops = [place for place, line in enumerate(lines) if _is_bare(line) and _may_be_top_row(line)]
    start = headings[-1] + 1 if headings else tops[0] if tops else len(lines)
    rows = list(takewhile(lambda row: _is_bare(row) and len(row.cards) <= COLUMNS, lines[start:]))
    # A blank line ends the columns, unless every line has one.
    steps = [below.number - row.number for row, below in pairwise(rows)]
    rows = rows[: next((n for n, step in enumerate(steps, 1) if step > min(steps)), None)]
    above, below = lines[:start], lines[start + len(rows) :]
    names = above[-1] if above and _names_columns(above[-1]) else None
    if names and names.text.split()[0] == "F":
        return _minimal_klondike(above[:-1], names, rows, below)
    for place, line in enumerate(below):
        if line.label == _SIDE_BY_SIDE:
            # Solvitaire prints both from the bottom card down.
            stock, waste = _transposed(below[place + 1 :], None, 2)
            below[place:] = [_pile(Role.STOCK, stock, False), _pile(Role.WASTE, waste, False)]
    return [*above, *_columns(rows, names), *below]


def _minimal_klondike(
    above: list[Line], names: Line, rows: list[Line], below: list[Line]
) -> list[Line]:
    """Return the piles of a board that MinimalKlondike printed.

    Its top row has the playable waste card and home. A + marks any other face-up card.
    """
    shown, *home = _transposed(above[1:], above[0] if above else None, 1 + len(SUITS))
    marked = [
        row._replace(
            cards=[w._replace(mark=not row.text.startswith("+", w.x - 2)) for w in row.cards]
        )
        for row in rows
    ]
    stock, waste = (
        [card for row in below if ("+" in row.text) == is_waste for card in row.cards]
        for is_waste in (False, True)
    )
    return [
        *_columns(marked, names),
        *(_pile(Role.HOME, cards, False) for cards in home),
        _pile(Role.STOCK, stock, True),
        _pile(Role.WASTE, shown + waste, True),
    ]


def _pile(role: Role, cards: list[Written], top_first: bool, pile: int | None = None) -> Line:
    return Line(0, role, "", "upright", pile, cards, top_first)


def _columns(rows: list[Line], names: Line | None) -> list[Line]:
    sizes = [len(row.cards) for row in rows]
    if sizes == OPENING_SIZES[::-1] and all(a.cards[0].x < b.cards[0].x for a, b in pairwise(rows)):
        # A staircase is an opening deal, however roughly it lines up.
        piles = [[rows[row].cards[n - row] for row in range(n + 1)] for n in range(COLUMNS)]
    else:
        piles = _transposed(rows, names, COLUMNS)
    return [_pile(Role.COLUMN, cards, False, number) for number, cards in enumerate(piles, 1)]


def _transposed(rows: list[Line], names: Line | None, count: int) -> list[list[Written]]:
    """Return the piles in some rows. A card joins the pile whose name or first cell is above it."""
    piles: list[list[Written]] = [[] for _ in range(count)]
    if not rows:
        return piles
    top = (names or rows[0]).text
    rule = next((sign for sign in "\t,;|" if count - 1 <= top.count(sign) <= count + 1), None)

    def place(text: str, x: int) -> int:
        return text.count(rule, 0, x) if rule else len(text[:x].expandtabs())

    cells = [sum(cell.span()) // 2 for cell in _CELL.finditer(top)]
    cells = cells if len(cells) == count else [card.x for card in rows[0].cards]
    places = [place(top, x) for x in cells] if len(cells) == count else rule and range(count)
    for depth, row in enumerate(rows):
        for card in row.cards:
            at = place(row.text, card.x)
            nearest = min(((abs(at - x), n) for n, x in enumerate(places or ())), default=None)
            if nearest is None or len(piles[nearest[1]]) != depth:
                raise DealError(f"line {row.number} does not line up with the columns: {SIMPLEST}")
            piles[nearest[1]].append(card)
    return piles


def _board(lines: list[Line]) -> Board:
    lines = _with_pile_zero(_unwrapped(lines))
    piles = _in_order([line for line in lines if line.role is Role.COLUMN])
    layout = _layout(lines, piles)
    home = heights(card for line in lines if line.role is Role.HOME for card, _, _ in line.cards)
    waste = _from_top(lines, Role.WASTE, layout.waste)[::-1]
    stock = _from_top(lines, Role.STOCK, layout.stock)
    untouched = not (waste or any(home))
    columns = columns_of([p[::-1] for p in piles] if layout.columns else piles, untouched=untouched)
    sizes = list(map(len, piles))
    # Someone who has seen only the deal has nothing to say of the stock.
    is_new = untouched and sizes == OPENING_SIZES and None in columns[-1][0]
    labels = {line.label for line in lines}
    cards_left = len(DECK) - sum(sizes) - len(stock) - len(waste) - sum(home)
    if not stock and (is_new or THE_REST in labels):
        stock = [None] * cards_left
    elif waste and TOP_ONLY in labels and any(line.role is Role.STOCK for line in lines):
        waste = [*[None] * cards_left, *waste]
    return Board(columns, stock, waste, home)


def _unwrapped(lines: list[Line]) -> list[Line]:
    """Return the lines, with each bare one that is not a column joined to its pile."""
    bare = list(filter(_is_bare, lines))
    numbered = any(line.role is Role.COLUMN and line.pile is not None for line in lines)
    if bare and not any(line.role is Role.STOCK for line in lines):
        is_stock = numbered and sum(len(line.cards) for line in bare) == STOCK_SIZE
        first = next((line for line in bare if is_stock or len(line.cards) == STOCK_SIZE), None)
        lines = [line._replace(role=Role.STOCK) if line is first else line for line in lines]
    has_columns = numbered or sum(line.role is Role.COLUMN for line in lines) > COLUMNS
    joined: list[Line] = []
    for is_bare, group in groupby(lines, _is_bare):
        run, last = list(group), joined[-1] if joined else None
        if is_bare and has_columns and last and (numbered or last.role is not Role.HEADING):
            # The columns may follow a wrapped pile directly.
            extra = len(run) if numbered or len(run) < COLUMNS else len(run) - COLUMNS
            cards = [card for line in (last, *run[:extra]) for card in line.cards]
            if last.role is Role.COLUMN or len(last.cards) < STOCK_SIZE:
                joined[-1], run = last._replace(cards=cards), run[extra:]
        joined += run
    return joined


def _with_pile_zero(lines: list[Line]) -> list[Line]:
    """Return the lines, with pile 0 as the waste if the stock is pile 8, or else as column 1."""
    numbers = {line.pile for line in lines}
    if 0 not in numbers:
        return lines
    if COLUMNS in numbers or COLUMNS + 1 in numbers:
        return [line._replace(role=Role.WASTE) if line.pile == 0 else line for line in lines]
    return [line if line.pile is None else line._replace(pile=line.pile + 1) for line in lines]


def _in_order(columns: list[Line]) -> list[Marked]:
    if columns and all(line.pile is None for line in columns):
        if len(columns) != COLUMNS:
            raise DealError(
                f"a deal has {COLUMNS} columns, not {len(columns)}: "
                f"{SIMPLEST}, or - for an empty one"
            )
        piles = [line.cards for line in columns]
    else:
        for line in columns:
            if line.pile not in OPENING_SIZES:
                raise DealError(f"line {line.number} needs the number of a column, 1 to {COLUMNS}")
        # A column that is left out is empty: any cards that it held will be missed.
        by_number = {line.pile: line.cards for line in columns}
        piles = [by_number.get(number, ()) for number in OPENING_SIZES]
    # A mark that every card has is only a way of writing cards.
    plain = min([mark for pile in piles for card, mark, _ in pile if card], default=0)
    return [[(card, mark > plain) for card, mark, _ in pile] for pile in piles]


def _layout(lines: list[Line], piles: list[Marked]) -> _Layout:
    shown = runs_top_first(piles)
    said = {line.top_first for line in lines if line.role in (Role.COLUMN, Role.HEADING)}
    if len(ways := {shown, *said} - {None}) > 1:
        raise DealError("its columns do not all run one way: end each with its face-up card")
    if shown is not False and list(map(len, piles)) == OPENING_SIZES[::-1]:
        raise DealError(f"these lines may be rows, or columns from the right: {SIMPLEST}")
    signature = " ".join(map(_signature, lines))
    fitting = (layout for layout in _LAYOUTS if ways <= {layout.columns})
    return next(layout for layout in fitting if re.search(layout.signature, signature))


def _signature(line: Line) -> str:
    """Return a line's label and number, with a sign for face-down cards or a stock in brackets."""
    if line.role is Role.STOCK:
        sign = "[" if line.text.count("[") == 1 else ""
    elif line.text.count("|") == 1:
        sign = "|"
    else:
        sign = "-" if "-" in line.text and any(w.mark >= FACE_DOWN for w in line.cards) else ""
    return f"{line.label}{'' if line.pile is None else line.pile}{sign}"


def _from_top(lines: list[Line], role: Role, usual: bool | None) -> Places:
    """Return the stock or the waste, from its top card."""
    found = [line for line in lines if line.role is role and line.cards]
    if not found:
        return []
    line, name = found[-1], role.name.lower()
    if found[1:]:
        raise DealError(f"line {line.number} is a second {name}")
    cards = [card for card, _, _ in line.cards]
    if line.top_first is not None:
        top_first: bool | None = line.top_first
    elif line.label == TOP_ONLY:
        top_first = None
    else:
        top_first = line.label in _TALONS or usual
    for note in lines:
        if note.role is role and note.top_first not in (None, top_first):
            raise DealError(
                f"line {note.number} gives the order of the {name} apart from its cards: "
                "put that in the pile's label, as in 'Stock (next card last):'"
            )
    if top_first is None and cards != cards[::-1]:
        top = "next" if role is Role.STOCK else "top"
        raise DealError(
            f"the {name} on line {line.number} may run either way: label it "
            f"'{name.title()} ({top} card first):' or '{name.title()} ({top} card last):'"
        )
    return cards if top_first else cards[::-1]
