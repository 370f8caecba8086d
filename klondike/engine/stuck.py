"""The stuck check: can any sequence of moves still make progress?

Progress is turning up a column card, playing a card off the waste, or having more cards home
than now. Until one happens the stock only goes round, and the face-up cards only shift between
the columns and home, so the search is small. It reads no face-down column card.

Two cards of one rank and colour are twins. A run can always slide from one twin to the other
when that is uncovered, so the search counts the places that twins offer and ignores which of
them is covered. Sets of cards are masks, as in `legal`.
"""

from __future__ import annotations

from typing import Final

from klondike.engine.legal import can_recycle, drawable, due_home, fitting_on, lowest, mask_of
from klondike.values.cards import DECK, KING, KINGS
from klondike.values.state import Position

_ACES: Final = mask_of(DECK[::KING])
_KINGS: Final = mask_of(KINGS)
#: Every card of clubs. Shifted, it is any other suit.
_SUIT: Final = mask_of(DECK[:KING])


def is_stuck(position: Position) -> bool:
    """Return whether no moves can turn up a card, play one off the waste or get more cards home.

    A won game is not stuck.
    """
    playable = due_home(position.foundations)
    if not playable:
        return False
    for column in position.columns:
        playable |= fitting_on(column.up)
    stock = drawable(position.waste, position.stock, position.rules.draw, can_recycle(position))
    # Usually a card of the stock can be played, and then no search is needed.
    if stock & playable:
        return False
    return not _shifting_makes_progress(position, stock)


def _shifting_makes_progress(position: Position, stock: int) -> bool:
    """Return whether moving face-up cards among the columns and home can lead to progress.

    Progress is turning up a card, playing one off the waste, or having more cards home than now.
    `stock` is a bit mask of the cards that drawing can bring to the top of the waste.
    """
    # Every set of cards here is a bit mask. `covers` has the cards that lie directly on a face-down
    # card. `footings` has the cards other than kings that lie on the bare table, so that moving one
    # empties its column.
    face_up = covers = footings = 0
    for column in position.columns:
        face_up |= mask_of(column.up)
        if column.down:
            covers |= mask_of(column.up[:1])
        else:
            footings |= mask_of(column.up[:1]) & ~_KINGS
    home = _mask_at_home(position.foundations)
    face_up |= home
    cards_home = _count(home)

    # This is a depth-first search. To tell its positions apart, it is enough to know which cards
    # are home and which footings are still in place.
    pending = [(home, footings)]
    seen = set(pending)
    while pending:
        home, footings = pending.pop()
        # `laid` has the face-up cards in the columns, and `built` those that are built on another.
        laid = face_up & ~home
        built = laid & ~covers & ~footings
        uncovered = _uncovered(laid, built)
        movable = _builders(uncovered)
        columns_in_use = _count(covers | footings | (built & _KINGS))
        if columns_in_use < len(position.columns):
            movable |= _KINGS
        # `due` has the next card for each foundation.
        due = (home << 1 | _ACES) & ~home

        # It is progress if more cards are home, or a cover or a stock card can go to a column.
        if _count(home) > cards_home or (covers | stock) & movable:
            return True
        # It is also progress if a stock card, or a cover with nothing on it, can go home.
        if (stock | (covers & uncovered)) & due:
            return True

        # Otherwise try moving a footing, bringing a card back from home, or sending a card home.
        shifts = [(home, footings ^ card) for card in _single_cards(footings & movable)]
        if position.rules.pull_back:
            shifts += [(home ^ card, footings) for card in _single_cards(_tops(home) & movable)]
        # Moves home are added last, and so are tried first, since they most often lead to progress.
        going_home = _single_cards(due & laid & uncovered)
        shifts += [(home | card, footings & ~card) for card in going_home]
        for shift in shifts:
            if shift not in seen:
                seen.add(shift)
                pending.append(shift)
    return False


def _mask_at_home(foundations: tuple[int, ...]) -> int:
    """Return a bit mask of every card on the foundations."""
    home = 0
    for suit in range(len(foundations)):
        height = foundations[suit]
        # Take as many low bits as the foundation has cards, and shift them to this suit's place.
        home |= (_SUIT >> (KING - height)) << (suit * KING)
    return home


def _tops(home: int) -> int:
    """Return the foundations' top cards, but no ace, since bringing one back is never of use."""
    # In a bit mask, a shift right by one gives the card of the next lower rank.
    covered = (home & ~_ACES) >> 1
    return home & ~covered & ~_ACES


def _uncovered(laid: int, built: int) -> int:
    """Return a bit mask of the cards that have room for another card on them, or on their twin.

    Twins are two cards of one rank and colour, such as 7C and 7S, and the mask has both or neither.
    `laid` has the face-up cards in the columns, and `built` those that are built on another card. A
    pair has room if more of its cards are in `laid` than have a card on them.
    """
    # `bases` has one card for each built card to lie on: a rank higher, and of the other colour.
    bases = _other_colour(built & ~_KINGS) << 1
    # A `one_` mask has the pairs with at least one such card, and a `two_` mask those with two.
    one_laid, two_laid = laid | _twins(laid), laid & _twins(laid)
    one_covered, two_covered = bases | _twins(bases), bases & _twins(bases)
    return (one_laid & ~one_covered) | (two_laid & ~two_covered)


def _builders(cards: int) -> int:
    """Return a mask of the cards that can lie on `cards`: one rank lower, of the other colour.

    `cards` must have both suits of a colour together, such as 7C and 7S.
    """
    return _other_colour(cards & ~_ACES) >> 1


def _twins(cards: int) -> int:
    """Return a bit mask with each card replaced by the other card of its rank and colour.

    Clubs change places with spades, and diamonds with hearts.
    """
    clubs, diamonds = cards & _SUIT, (cards >> KING) & _SUIT
    hearts, spades = (cards >> 2 * KING) & _SUIT, cards >> 3 * KING
    return spades | hearts << KING | diamonds << 2 * KING | clubs << 3 * KING


def _other_colour(cards: int) -> int:
    """Return a bit mask with each card replaced by one of the same rank and the other colour.

    Clubs change places with hearts, and diamonds with spades.
    """
    clubs_and_diamonds = cards & (_SUIT | _SUIT << KING)
    hearts_and_spades = cards >> 2 * KING
    return hearts_and_spades | (clubs_and_diamonds << 2 * KING)


def _single_cards(cards: int) -> list[int]:
    """Split a bit mask of cards into a list of masks with one card each."""
    masks = []
    while cards:
        masks.append(lowest(cards))
        cards ^= lowest(cards)
    return masks


def _count(cards: int) -> int:
    """Return how many cards a mask has."""
    count = 0
    while cards:
        count += 1
        cards ^= lowest(cards)
    return count
