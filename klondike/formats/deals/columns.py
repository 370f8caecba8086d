"""Columns from lists of cards, which may run either way and need not mark what is face down."""

from __future__ import annotations

from itertools import pairwise
from typing import Final, TypeAlias

from klondike.errors import DealError
from klondike.formats.deals.board import BoardColumn
from klondike.formats.deals.names import Written
from klondike.values.state import COLUMNS

Piles: TypeAlias = list[list[Written]]

OPENING_SIZES: Final = list(range(1, COLUMNS + 1))


def runs_top_first(piles: Piles) -> bool | None:
    """Whether the piles start with their face-up ends, or None if nothing in them shows it."""
    votes = [_hidden(pile[-1]) - _hidden(pile[0]) for pile in piles if pile]
    if any(votes):
        return sum(votes) > 0
    forward, backward = (all(_is_run(pile[::step]) for pile in piles) for step in (1, -1))
    return None if forward == backward else backward


def columns_of(piles: Piles, *, untouched: bool) -> tuple[BoardColumn, ...]:
    """The columns of piles listed bottom first. `untouched` is for an empty waste and home."""
    marks = {face_down for pile in piles for card, face_down in pile if card}
    if len(marks) > 1:
        return _as_marked(piles)
    # A mark that every card has is only a way of writing cards.
    piles = [[Written(card, face_down and not card) for card, face_down in pile] for pile in piles]
    shown = [pile[_covered(pile) :] for pile in piles]
    if any(face_down for pile in piles for _, face_down in pile):
        return _as_marked(piles)
    opening = untouched and list(map(len, piles)) == OPENING_SIZES
    if not all(map(_is_run, shown)):
        if not opening:
            number = next(n for n, cards in enumerate(shown, 1) if not _is_run(cards))
            raise DealError(
                f"column {number} is not a run, and this is not an opening deal "
                "(columns of 1 to 7 cards, none in the waste or at home): "
                "mark the face-down cards, as in <AD> TD, or Ad in JSON"
            )
        piles = [[Written(card, True) for card, _ in pile[:-1]] + pile[-1:] for pile in piles]
    elif opening and shown != piles and any(cards[1:] for cards in shown):
        number = next(n for n, cards in enumerate(shown, 1) if cards[1:])
        raise DealError(
            f"column {number} may have one card face up or more: "
            "put a | between its face-down and face-up cards"
        )
    return _as_marked(piles)


def _as_marked(piles: Piles) -> tuple[BoardColumn, ...]:
    return tuple(_column(number, pile) for number, pile in enumerate(piles, 1))


def _column(number: int, pile: list[Written]) -> BoardColumn:
    down = _covered(pile)
    while down < len(pile) and pile[down].face_down:
        down += 1
    for card, face_down in pile[down:]:
        if face_down:
            raise DealError(f"column {number} is impossible: {card} is face down on a face-up card")
    up = tuple(card for card, _ in pile[down:] if card)
    return BoardColumn(tuple(card for card, _ in pile[:down]), up)


def _covered(pile: list[Written]) -> int:
    """How many cards reach up to the last unknown one. They can only be face down."""
    return max((place for place, (card, _) in enumerate(pile, 1) if card is None), default=0)


def _hidden(written: Written) -> bool:
    return written.face_down or written.card is None


def _is_run(pile: list[Written]) -> bool:
    return all(under and over and over.fits_on(under) for (under, _), (over, _) in pairwise(pile))
