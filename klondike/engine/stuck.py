"""The stuck check: can any sequence of moves still make progress?

Progress is turning up a column card, playing a card off the waste, or having more cards home
than now. Until one happens the stock only goes round, and the face-up cards only shift between
the columns and home, so the search is small. It reads no face-down column card.

Two cards of one rank and colour are twins. A run can always slide from one twin to the other
when that is uncovered, so the search counts the places that twins offer and ignores which of
them is covered. Sets of cards are masks, as in `decide`.
"""

from __future__ import annotations

from typing import Final

from klondike.engine.legal import can_recycle, drawable, due_home, fitting_on, mask_of
from klondike.values.cards import DECK, KING, KINGS
from klondike.values.state import Position

_ACES: Final = mask_of(DECK[::KING])
_KINGS: Final = mask_of(KINGS)
#: The ranks of one suit, as the bits of clubs.
_SUIT: Final = mask_of(DECK[:KING])


def is_stuck(position: Position) -> bool:
    if not (playable := due_home(position.foundations)):
        return False
    # Covers lie on face-down cards. Footings lie on the bare table, and leave a column empty.
    face_up = covers = footings = 0
    for column in position.columns:
        playable |= fitting_on(column.up)
        face_up |= mask_of(column.up)
        if column.down:
            covers |= mask_of(column.up[:1])
        else:
            footings |= mask_of(column.up[:1]) & ~_KINGS
    stock = drawable(position.waste, position.stock, position.rules.draw, can_recycle(position))
    # The usual answer, which needs no search.
    if stock & playable:
        return False
    home = 0
    for suit, height in enumerate(position.foundations):
        home |= _SUIT >> (KING - height) << suit * KING
    face_up |= home
    cards_home = _count(home)

    pending = [(home, footings)]
    seen = set(pending)
    while pending:
        home, footings = pending.pop()
        laid = face_up & ~home
        built = laid & ~covers & ~footings
        taken = _count(covers | footings | (built & _KINGS))
        uncovered = _uncovered(laid, built)
        movable = _builders(uncovered) | (_KINGS if taken < len(position.columns) else 0)
        due = (home << 1 | _ACES) & ~home
        if _count(home) > cards_home or (covers | stock) & movable:
            return False
        if (stock | (covers & uncovered)) & due:
            return False
        shifts = [(home, footings ^ card) for card in _each(footings & movable)]
        if position.rules.pull_back:
            # Nothing builds on an ace, and nothing lies under it at home.
            tops = home & ~((home & ~_ACES) >> 1) & ~_ACES
            shifts += [(home ^ card, footings) for card in _each(tops & movable)]
        # Fuller foundations come off the stack first, since progress most often lies that way.
        shifts += [(home | card, footings & ~card) for card in _each(due & laid & uncovered)]
        for shift in shifts:
            if shift not in seen:
                seen.add(shift)
                pending.append(shift)
    return True


def _uncovered(laid: int, built: int) -> int:
    """The twins of which more are `laid` in the columns than have a card `built` on them."""
    bases = _other_colour(built & ~_KINGS) << 1
    one_laid, two_laid = laid | _twins(laid), laid & _twins(laid)
    one_covered, two_covered = bases | _twins(bases), bases & _twins(bases)
    return (one_laid & ~one_covered) | (two_laid & ~two_covered)


def _builders(cards: int) -> int:
    """The cards that fit on these, if these come with their twins."""
    return _other_colour(cards & ~_ACES) >> 1


def _twins(cards: int) -> int:
    """Clubs change places with spades, and diamonds with hearts."""
    clubs, diamonds = cards & _SUIT, cards >> KING & _SUIT
    hearts, spades = cards >> 2 * KING & _SUIT, cards >> 3 * KING
    return spades | hearts << KING | diamonds << 2 * KING | clubs << 3 * KING


def _other_colour(cards: int) -> int:
    """Clubs change places with hearts, and diamonds with spades."""
    return cards >> 2 * KING | (cards & (_SUIT | _SUIT << KING)) << 2 * KING


def _each(cards: int) -> list[int]:
    masks = []
    while cards:
        masks.append(cards & ~(cards - 1))
        cards &= cards - 1
    return masks


def _count(cards: int) -> int:
    count = 0
    while cards:
        count, cards = count + 1, cards & (cards - 1)
    return count
