"""Step 3 of reading, for a typed board: which line is which pile, and which way the piles run.

Some boards can be read in several ways. Their columns may run along the lines or down the page,
and "??" may be one unknown card or two. Every reading is tried, and the board is taken only if
exactly one position comes of them.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from enum import Enum
from itertools import groupby
from typing import Final

from klondike.errors import DealError
from klondike.formats.deals import upright
from klondike.formats.deals.labels import STOCK_NUMBER
from klondike.formats.deals.piles import (
    OPENING_SIZES,
    Board,
    Cards,
    MarkedCard,
    MarkedPile,
    foundation_heights,
    is_run,
    split_columns,
)
from klondike.formats.deals.programs import REVERSED_TALONS, pile_orders
from klondike.formats.deals.tokens import read_pile
from klondike.formats.deals.types import (
    SIMPLEST_FORM,
    THE_REST,
    TOP_ONLY,
    Line,
    Order,
    Role,
    WrittenCard,
)
from klondike.values.cards import DECK
from klondike.values.rules import Changes
from klondike.values.state import COLUMNS, STOCK_SIZE, PartialPosition


class _Direction(Enum):
    """Which way the columns run on the page, in the words of a refusal."""

    ACROSS = "a column to a line"
    DOWN = "columns down the page"


#: A stock with one of these labels starts with its next card, whichever program wrote it.
_TALONS: Final = ("talon", *REVERSED_TALONS)
#: Question marks that may be more than one card: "???", "??KS".
_JOINED_QUESTION_MARKS: Final = re.compile(r"\?\?[?\w]")
#: A blank that may be a card's back or only decoration: "[ ]", "**", "--", "__".
_BLANK: Final = re.compile(r"\[[ *]?\]|(?<!\S)(?:\*\*|--|__)(?= )")
#: A card within a sentence: "5h", "KD", "K♦", "five of hearts". The word "as" is not one.
_CARD_IN_SENTENCE: Final = re.compile(
    r"\b(?:\d\d?[CDHScdhs]|[ATJQK][CDHS])\b|\w[♣♦♥♠]| of (?:clu|dia|hea|spa)"
)


def read(lines: list[Line], rules: Changes, recycles: int) -> PartialPosition:
    """Return the position that the lines of a typed board describe.

    Each way of reading the lines is tried, such as columns across or down the page. The board is
    refused if none gives a valid position, or if two give different ones. `recycles` is how often
    the waste has been turned over.
    """
    _refuse_cards_in_titles(lines)
    lines = [line for line in lines if line.role is not Role.TEXT]
    positions: list[PartialPosition] = []
    descriptions = []
    errors = []
    for description, direction, respelled in _readings(lines):
        try:
            piles = upright.gather_piles(respelled) if direction is _Direction.DOWN else respelled
            position = _board(piles)._replace(recycles=recycles).to_position(rules)
        except DealError as error:
            errors.append(error)
            continue
        if position not in positions:
            positions.append(position)
            descriptions.append(description)

    if len(positions) == 1:
        return positions[0]
    if positions:
        raise DealError(
            f"it may be read with {descriptions[0]}, or with {descriptions[1]}: "
            "number each column's line, and put a ? and a space for each unknown card"
        )
    if _is_bare_pack(lines):
        raise DealError(f"a bare pack of 52 may be dealt by rows or by columns: {SIMPLEST_FORM}")
    # The likeliest reading was tried first, so its error is the most helpful.
    raise errors[0]


def _refuse_cards_in_titles(lines: list[Line]) -> None:
    """Refuse a title that names a card, if a pile stands for all the cards that are not listed.

    The title may be a pile that was not understood. Its cards would normally be reported missing,
    but with "Stock: unknown" or "Waste top:" they would silently become unseen cards.
    """
    if not any(line.label in (THE_REST, TOP_ONLY) for line in lines):
        return
    for line in lines:
        is_title = line.role is Role.TEXT and not line.label
        if is_title and _CARD_IN_SENTENCE.search(line.text):
            raise DealError(f"line {line.number} names a card, but is not a pile: {SIMPLEST_FORM}")


def _is_bare_pack(lines: list[Line]) -> bool:
    """Return whether the lines only list the 52 cards, with nothing to show the piles."""
    sizes = [len(line.cards) for line in lines]
    if STOCK_SIZE in sizes or any(line.label for line in lines[1:]):
        return False
    # A list that was wrapped has lines of one length, apart from its first and last.
    if len(set(sizes[1:-1])) > 1:
        return False
    known_cards = {written.card for line in lines for written in line.cards if written.card}
    return len(known_cards) == len(DECK) and sum(sizes) == len(DECK)


# These functions list the ways in which a board may be read.


def _readings(lines: list[Line]) -> Iterator[tuple[str, _Direction, list[Line]]]:
    """Yield each way to read a board, the likeliest first.

    Each has a description for error messages, the direction of the columns, and the lines.
    """
    for description, respelled in _ways_to_count_unknown_cards(lines):
        for direction in _directions(respelled):
            yield description or direction.value, direction, respelled


def _ways_to_count_unknown_cards(lines: list[Line]) -> Iterator[tuple[str, list[Line]]]:
    """Yield a description of each way to count the unknown cards, with the lines read that way.

    "????" may be one card, two or four, and "[ ]" may be a card or mere decoration. The lines as
    they were first read have an empty description.
    """
    text = "\n".join([line.text for line in lines if line.label != THE_REST])
    if _JOINED_QUESTION_MARKS.search(text):
        for unknown_width in _possible_unknown_widths(text):
            respelled = [_read_again(line, line.text, unknown_width) for line in lines]
            yield f"{'?' * unknown_width!r:.9} as one card", respelled
    else:
        yield "", lines
        if _BLANK.search(text):
            yield "blanks as face-down cards", [_with_blanks_as_cards(line) for line in lines]


def _possible_unknown_widths(text: str) -> list[int]:
    """Return each number of question marks that may stand for one unknown card in a text.

    One is always possible. Two is possible if every run of question marks has an even length, and a
    whole run is possible if all runs have the same length.
    """
    lengths = {len(marks) for marks in re.findall(r"\?+", text)}
    possible = {1}
    if all(length % 2 == 0 for length in lengths):
        possible.add(2)
    if len(lengths) == 1:
        possible |= lengths
    return sorted(possible)


def _with_blanks_as_cards(line: Line) -> Line:
    """Return a pile with each blank, such as "[ ]" or "--", read as an unseen card.

    An empty pile is returned unchanged. So are the foundations, where a blank is an empty place.
    """
    if not line.cards or line.role is Role.HOME:
        return line
    return _read_again(line, _BLANK.sub("? ", line.text))


def _read_again(line: Line, text: str, unknown_width: int | None = None) -> Line:
    """Return the pile on `line` read afresh from `text`, or `line` itself if that fails."""
    with suppress(DealError):
        return read_pile(line.number, text, unknown_width) or line
    return line


def _directions(lines: list[Line]) -> list[_Direction]:
    """Return each way that the columns may run, the likelier first."""
    if upright.must_be_upright(lines):
        return [_Direction.DOWN]
    if not upright.may_be_upright(lines):
        return [_Direction.ACROSS]
    if upright.looks_like_staircase(lines):
        return [_Direction.DOWN, _Direction.ACROSS]
    return [_Direction.ACROSS, _Direction.DOWN]


# These functions make a board of one reading.


def _board(lines: list[Line]) -> Board:
    """Return the board that these lines describe. Each pile must be written along a line."""
    lines = _label_bare_stock(lines)
    lines = _join_wrapped_piles(lines)
    lines = _settle_pile_zero(lines)
    piles = _mark_face_down(_cards_of_columns(lines))
    orders = pile_orders(lines, _order_of_columns(lines, piles))
    if orders.columns is Order.TOP_FIRST:
        piles = [pile[::-1] for pile in piles]

    home_lines = [line for line in lines if line.role is Role.HOME]
    home = foundation_heights(written.card for line in home_lines for written in line.cards)
    waste = _cards_from_top(lines, Role.WASTE, orders.waste)[::-1]
    stock = _cards_from_top(lines, Role.STOCK, orders.stock)
    columns = split_columns(piles, may_be_opening=not waste and not any(home))
    return _with_cards_left_over(Board(columns, stock, waste, home), lines)


def _has_numbered_columns(lines: list[Line]) -> bool:
    return any(line.role is Role.COLUMN and line.pile is not None for line in lines)


def _has_stock(lines: list[Line]) -> bool:
    return any(line.role is Role.STOCK for line in lines)


def _label_bare_stock(lines: list[Line]) -> list[Line]:
    """Return the lines, with 24 unlabelled cards made the stock if no line is labelled as one."""
    bare_lines = [line for line in lines if line.is_bare]
    if not bare_lines or _has_stock(lines):
        return lines
    bare_cards = sum(len(line.cards) for line in bare_lines)
    stock: Line | None
    if bare_cards == STOCK_SIZE and _has_numbered_columns(lines):
        # The stock may be wrapped, and the lines after its first are joined to it later.
        stock = bare_lines[0]
    else:
        stock = next((line for line in bare_lines if len(line.cards) == STOCK_SIZE), None)
    return [line._replace(role=Role.STOCK) if line is stock else line for line in lines]


def _join_wrapped_piles(lines: list[Line]) -> list[Line]:
    """Return the lines, with each pile that is wrapped over several lines joined into one.

    An unlabelled line may be a column, or it may continue the pile above. It is joined to that pile
    only if the columns have numbers, or if more than seven lines look like columns.
    """
    are_numbered = _has_numbered_columns(lines)
    if not are_numbered and sum(line.role is Role.COLUMN for line in lines) <= COLUMNS:
        return lines
    joined: list[Line] = []
    for are_bare, group in groupby(lines, lambda line: line.is_bare):
        block = list(group)
        if are_bare and joined and _may_continue_below(joined[-1], are_numbered):
            continuation = block
            columns: list[Line] = []
            if not are_numbered and len(block) >= COLUMNS:
                # The last seven lines of the block are the columns.
                continuation, columns = block[:-COLUMNS], block[-COLUMNS:]
            cards = [written for line in (joined[-1], *continuation) for written in line.cards]
            joined[-1] = joined[-1]._replace(cards=cards)
            joined += columns
        else:
            joined += block
    return joined


def _may_continue_below(line: Line, are_columns_numbered: bool) -> bool:
    """Return whether a pile's cards may run on into the unlabelled lines below it."""
    # The unlabelled lines under "Tableau:" are the columns, unless the columns have numbers.
    if line.role is Role.HEADING and not are_columns_numbered:
        return False
    # A stock or a waste of 24 cards is full already.
    return line.role is Role.COLUMN or len(line.cards) < STOCK_SIZE


def _settle_pile_zero(lines: list[Line]) -> list[Line]:
    """Return the lines, with a pile numbered 0 made either the waste or the first column.

    If there is also a pile 7 or 8, the columns are 1 to 7, so pile 0 is the waste. Otherwise the
    columns are 0 to 6, and are renumbered from 1.
    """
    numbers = {line.pile for line in lines}
    if 0 not in numbers:
        return lines
    if COLUMNS in numbers or STOCK_NUMBER in numbers:
        return [line._replace(role=Role.WASTE) if line.pile == 0 else line for line in lines]
    return [line if line.pile is None else line._replace(pile=line.pile + 1) for line in lines]


def _cards_of_columns(lines: list[Line]) -> list[Sequence[WrittenCard]]:
    """Return the cards of the seven columns, by their numbers or else in the order written."""
    columns = [line for line in lines if line.role is Role.COLUMN]
    if columns and not _has_numbered_columns(columns):
        if len(columns) != COLUMNS:
            raise DealError(
                f"a deal has {COLUMNS} columns, not {len(columns)}: "
                f"{SIMPLEST_FORM}, or - for an empty one"
            )
        return [line.cards for line in columns]
    # A column that is left out is empty. Any cards that it should hold are reported missing later.
    piles: list[Sequence[WrittenCard]] = [()] * COLUMNS
    for line in columns:
        if line.pile is None or not 1 <= line.pile <= COLUMNS:
            raise DealError(f"line {line.number} needs the number of a column, 1 to {COLUMNS}")
        piles[line.pile - 1] = line.cards
    return piles


def _mark_face_down(piles: list[Sequence[WrittenCard]]) -> list[MarkedPile]:
    """Return the piles, with a flag on each card that says whether it is face down.

    A card is face down if it has more signs or brackets, as in "<AD>" or "*AD", than the plainest
    card on the board. So in "[*AD] [TD]" only AD is face down, since every card has brackets.
    """
    markings = [written.marking for pile in piles for written in pile if written.card]
    plainest = min(markings, default=(0, 0))
    return [
        [MarkedCard(written.card, written.marking > plainest) for written in pile] for pile in piles
    ]


def _order_of_columns(lines: list[Line], piles: list[MarkedPile]) -> Order:
    """Return whether the columns are written with their top cards first or last, if that shows.

    The evidence is the cards themselves and notes such as "(top card first)". The board is refused
    if these disagree, or if its lines may be rows instead of columns.
    """
    shown = _order_shown_by_cards(piles)
    noted = {line.order for line in lines if line.role in (Role.COLUMN, Role.HEADING)}
    orders = {shown, *noted} - {Order.UNKNOWN}
    if len(orders) > 1:
        raise DealError("its columns do not all run one way: end each with its face-up card")
    # Lines of 7, 6, ... 1 cards are also what the rows of an opening deal look like.
    if shown is not Order.TOP_LAST and [len(pile) for pile in piles] == OPENING_SIZES[::-1]:
        raise DealError(f"these lines may be rows, or columns from the right: {SIMPLEST_FORM}")
    return orders.pop() if orders else Order.UNKNOWN


def _order_shown_by_cards(piles: list[MarkedPile]) -> Order:
    """Return which end of each column is its top, judging by hidden cards or else by runs."""
    ends = [(pile[0], pile[-1]) for pile in piles if pile]
    hidden_first = sum(first.is_hidden and not last.is_hidden for first, last in ends)
    hidden_last = sum(last.is_hidden and not first.is_hidden for first, last in ends)
    if hidden_first or hidden_last:
        return Order.TOP_FIRST if hidden_last > hidden_first else Order.TOP_LAST
    runs_forward = all(is_run(pile) for pile in piles)
    runs_backward = all(is_run(pile[::-1]) for pile in piles)
    if runs_forward == runs_backward:
        return Order.UNKNOWN
    return Order.TOP_LAST if runs_forward else Order.TOP_FIRST


def _cards_from_top(lines: list[Line], role: Role, usual_order: Order) -> Cards:
    """Return the cards of the stock or the waste, starting with its top card.

    The board is refused if it has two such piles, or if the order of the cards is in doubt.
    """
    name = role.name.lower()
    own_lines = [line for line in lines if line.role is role]
    piles = [line for line in own_lines if line.cards]
    if not piles:
        return []
    pile = piles[-1]
    if len(piles) > 1:
        raise DealError(f"line {pile.number} is a second {name}")
    order = _order_of_pile(pile, usual_order)
    for line in own_lines:
        if line.order not in (Order.UNKNOWN, order):
            raise DealError(
                f"line {line.number} gives the order of the {name} apart from its cards: "
                "put that in the pile's label, as in 'Stock (next card last):'"
            )
    cards = [written.card for written in pile.cards]
    # The order does not matter if there is only one card, or if all the cards are unknown.
    order_matters = cards != cards[::-1]
    if order is Order.UNKNOWN and order_matters:
        top = "next" if role is Role.STOCK else "top"
        raise DealError(
            f"the {name} on line {pile.number} may run either way: label it "
            f"'{name.title()} ({top} card first):' or '{name.title()} ({top} card last):'"
        )
    return cards if order is Order.TOP_FIRST else cards[::-1]


def _order_of_pile(pile: Line, usual_order: Order) -> Order:
    """Return which end of a written stock or waste is its top.

    A note such as "(next card last)" decides first, then the label, and then `usual_order`.
    """
    if pile.order is not Order.UNKNOWN:
        return pile.order
    if pile.label == TOP_ONLY:
        # "Waste top:" promises one card. If it lists several, either end may be the top.
        return Order.UNKNOWN
    if pile.label in _TALONS:
        return Order.TOP_FIRST
    return usual_order


def _with_cards_left_over(board: Board, lines: list[Line]) -> Board:
    """Return the board, with unseen cards added to the stock or the waste to make up the 52.

    The stock gets them if it is written as "Stock: unknown", or is left out of an opening deal that
    has unseen cards. The waste gets them if the stock is given and the waste shows only its top
    card, as in "Waste top: KD". Any other board is returned unchanged.
    """
    sizes = [len(down) + len(up) for down, up in board.columns]
    placed = sum(sizes) + len(board.stock) + len(board.waste) + sum(board.foundations)
    left_over = [None] * (len(DECK) - placed)
    labels = {line.label for line in lines}
    is_opening = sizes == OPENING_SIZES and not board.waste and not any(board.foundations)
    # Someone who has seen only the face-up cards of the deal may leave the stock out.
    is_unseen_opening = is_opening and None in board.columns[-1].down
    if not board.stock and (is_unseen_opening or THE_REST in labels):
        return board._replace(stock=left_over)
    if board.waste and TOP_ONLY in labels and _has_stock(lines):
        return board._replace(waste=[*left_over, *board.waste])
    return board
