"""A board with a line for each pile, as other programs print it or people type it."""

from __future__ import annotations

from typing import Final

from klondike.errors import DealError
from klondike.formats.deals.board import Board, Places
from klondike.formats.deals.columns import OPENING_SIZES, Piles, columns_of, runs_top_first
from klondike.formats.deals.names import heights
from klondike.formats.deals.statements import Role, Statement
from klondike.formats.files import Warn
from klondike.values.cards import DECK
from klondike.values.state import COLUMNS, STOCK_SIZE

_LAST_ADVICE: Final = "write 'Stock (next card last):'"


def read(lines: list[Statement], warn: Warn) -> Board:
    lines = _with_pile_zero(_unwrapped(lines))
    column_lines = [line for line in lines if line.role is Role.COLUMN]
    stock, waste = (_only(lines, role) for role in (Role.STOCK, Role.WASTE))
    home = (card for line in lines if line.role is Role.HOME for card, _ in line.cards)
    foundations = heights(home, tops_suffice=True)
    piles = _in_order(column_lines)
    top_first = _columns_run_top_first(piles, lines)
    if top_first:
        piles = [pile[::-1] for pile in piles]
    untouched = not (any(foundations) or (waste and waste.cards))
    columns = columns_of(piles, untouched=untouched)
    drawn = _waste(waste, top_first) if waste else ()
    if stock and stock.text.endswith(": ?"):
        rest = len(DECK) - sum(map(len, piles)) - len(drawn) - sum(foundations)
        return Board(columns, (None,) * rest, drawn, foundations)
    if stock:
        return Board(columns, _stock(stock, lines, top_first, warn), drawn, foundations)
    # Someone who has seen only the deal has nothing to say of the stock.
    unseen = untouched and list(map(len, piles)) == OPENING_SIZES and None in columns[-1].down
    return Board(columns, (None,) * STOCK_SIZE if unseen else (), drawn, foundations)


def _unwrapped(lines: list[Statement]) -> list[Statement]:
    """The lines, with each long pile that an editor or a mail program wrapped on one again."""
    columns = [line for line in lines if line.role is Role.COLUMN]
    numbered = any(line.pile is not None for line in columns)
    spare = len(columns) - COLUMNS
    joined: list[Statement] = []
    for line in lines:
        last = joined[-1] if joined and not line.label else None
        if last and (numbered or (spare > 0 and _has_room(last))):
            joined[-1] = last._replace(cards=[*last.cards, *line.cards])
            spare -= 1
        else:
            joined.append(line)
    return joined


def _has_room(line: Statement) -> bool:
    return line.role is not Role.COLUMN and len(line.cards) < STOCK_SIZE


def _with_pile_zero(lines: list[Statement]) -> list[Statement]:
    """Pile 0 is the waste where the stock is pile 8, and otherwise the first column."""
    numbers = {line.pile for line in lines if line.role is Role.COLUMN}
    if 0 not in numbers:
        return lines
    if COLUMNS in numbers or any(line.pile == COLUMNS + 1 for line in lines):
        return [line._replace(role=Role.WASTE) if line.pile == 0 else line for line in lines]
    return [line if line.pile is None else line._replace(pile=line.pile + 1) for line in lines]


def _only(lines: list[Statement], role: Role) -> Statement | None:
    found = [line for line in lines if line.role is role]
    filled = [line for line in found if line.cards]
    if filled[1:]:
        raise DealError(f"line {filled[1].number} is a second {role.name.lower()}")
    return next(iter(filled or found), None)


def _in_order(columns: list[Statement]) -> Piles:
    if all(line.pile is None for line in columns):
        if len(columns) != COLUMNS:
            raise DealError(
                f"a deal has {COLUMNS} columns, not {len(columns)}: "
                "give each a line, with - for an empty one"
            )
        return [list(line.cards) for line in columns]
    for line in columns:
        if line.pile not in range(1, COLUMNS + 1):
            raise DealError(f"line {line.number} needs the number of a column, 1 to {COLUMNS}")
    # A column that is left out is empty: any cards it held will be missed.
    by_number = {line.pile: list(line.cards) for line in columns}
    return [by_number.get(number, []) for number in range(1, COLUMNS + 1)]


def _columns_run_top_first(piles: Piles, lines: list[Statement]) -> bool:
    shown = runs_top_first(piles)
    said = {line.top_first for line in lines if line.role is Role.COLUMN} - {None}
    if said and (len(said) > 1 or shown not in (None, *said)):
        raise DealError("its columns do not all run one way: end each with its face-up card")
    if shown is not False and list(map(len, piles)) == OPENING_SIZES[::-1]:
        raise DealError(
            "these lines may be rows, or columns from the right: "
            "give each column a line, from the left, ending with its face-up card"
        )
    if said or shown is not None:
        return bool(said.pop() if said else shown)
    return any(line.label == "nalot" for line in lines) or _numbers_every_pile(lines)


def _numbers_every_pile(lines: list[Statement]) -> bool:
    """Whether this is Klondike-Solver's diagram, whose every pile starts with its top card."""
    numbered = [line for line in lines if line.label == ":"]
    return any(line.role is Role.STOCK for line in numbered) and any(
        line.role in (Role.WASTE, Role.HOME) or "-" in line.text for line in numbered
    )


def _stock(stock: Statement, lines: list[Statement], columns_top_first: bool, warn: Warn) -> Places:
    if stock.label in ("talon", "nalot") or (columns_top_first and _numbers_every_pile(lines)):
        usual = True
    elif stock.label == "stock" and any(ln.label == "tableau" and "|" in ln.text for ln in lines):
        # As sigoden's solver writes it.
        usual = False
    elif stock.label == ":" or "[" in stock.text or any(ln.label == "tableau" for ln in lines):
        # Programs print their lists from either end.
        usual = None
    else:
        # People note a stock as they draw it.
        usual, cards = True, [card for card, _ in stock.cards]
        if stock.top_first is None and cards != cards[::-1]:
            warn("the stock is read as drawn from its first card: if not, " + _LAST_ADVICE)
    advice = f"label it 'Talon:' if its first card is drawn first, or else {_LAST_ADVICE}"
    return _top_first(stock, usual, advice)


def _waste(waste: Statement, columns_top_first: bool) -> Places:
    usual = (True if waste.pile == 0 else None) if columns_top_first else False
    advice = "label it 'Waste (top card first):' or 'Waste (top card last):'"
    return _top_first(waste, usual, advice)[::-1]


def _top_first(line: Statement, usual: bool | None, advice: str) -> Places:
    cards = tuple(card for card, _ in line.cards)
    top_first = usual if line.top_first is None else line.top_first
    if top_first is None and cards != cards[::-1]:
        name = line.role.name.lower()
        raise DealError(f"the {name} on line {line.number} may run either way: {advice}")
    return cards if top_first else cards[::-1]
