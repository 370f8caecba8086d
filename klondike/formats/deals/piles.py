"""Step 4 of reading: piles as they were read, and the checks that make a position of them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Final, NamedTuple, TypeAlias

from klondike.errors import DealError
from klondike.values.cards import DECK, SUITS, Card
from klondike.values.checks import validated_position
from klondike.values.rules import Changes
from klondike.values.state import (
    COLUMNS,
    NONE_HOME,
    Column,
    PartialPosition,
    Position,
    cards_at_home,
)

#: The cards of a pile, with None for each one that has not been seen.
Cards: TypeAlias = Sequence[Card | None]

#: How many cards each column is dealt.
OPENING_SIZES: Final = list(range(1, COLUMNS + 1))


class MarkedCard(NamedTuple):
    """A card of a column, or None for an unseen one, and whether it is marked as face down."""

    card: Card | None
    is_face_down: bool

    @property
    def is_hidden(self) -> bool:
        return self.is_face_down or self.card is None


MarkedPile: TypeAlias = list[MarkedCard]


class BoardColumn(NamedTuple):
    """A column's face-down and face-up cards, of which some may be unknown."""

    down: Cards
    up: Cards


class Board(NamedTuple):
    """A deal that has been read but not yet checked. Its piles run as those of a Position do."""

    columns: list[BoardColumn]
    stock: Cards
    waste: Cards = ()
    foundations: tuple[int, ...] = NONE_HOME
    recycles: int = 0

    def to_position(self, rules: Changes) -> PartialPosition:
        """Return the board's position, or raise a DealError that names what is wrong with it."""
        unknown = self._unknown_cards()
        # A Position needs a real card in every place, so the unknown ones are dealt in any order.
        stand_ins = iter(unknown)

        def fill(pile: Cards) -> tuple[Card, ...]:
            return tuple([card or next(stand_ins) for card in pile])

        position = Position(
            columns=tuple([Column(fill(down), fill(up)) for down, up in self.columns]),
            stock=fill(self.stock),
            waste=fill(self.waste),
            foundations=self.foundations,
            recycles=self.recycles,
        )
        return PartialPosition(validated_position(position, rules), frozenset(unknown))

    def _unknown_cards(self) -> list[Card]:
        """Return the cards that the board does not name, which must be its unknown cards.

        A board with unknown cards is refused if one is face up, or if they cannot complete the
        deck.
        """
        cards = [*self.stock, *self.waste]
        for down, up in self.columns:
            cards += down
            cards += up
        if None not in cards:
            return []
        for number, column in enumerate(self.columns, 1):
            if None in column.up:
                raise DealError(f"column {number} is impossible: a face-up card cannot be unknown")
        counts = Counter([*cards, *cards_at_home(self.foundations)])
        if repeated := [card for card in DECK if counts[card] > 1]:
            raise DealError(f"not a whole deck (repeated: {' '.join(repeated)})")
        total, unknown = counts.total(), counts[None]
        if total != len(DECK):
            raise DealError(
                f"not a whole deck ({total - unknown} known and {unknown} unknown cards "
                f"make {total}, not {len(DECK)})"
            )
        return [card for card in DECK if card not in counts]


def foundation_heights(cards: Iterable[Card | None]) -> tuple[int, ...]:
    """Return the heights of the foundations that hold these cards. Their top cards are enough."""
    heights = dict.fromkeys(SUITS, 0)
    for card in cards:
        if card is None:
            raise DealError("a card at home cannot be unknown")
        heights[card.suit] = max(heights[card.suit], card.rank)
    return tuple(heights.values())


def is_run(pile: MarkedPile) -> bool:
    """Return whether each card of a pile is known to fit on the one before it."""
    for (lower, _), (upper, _) in pairwise(pile):
        if lower is None or upper is None or not upper.fits_on(lower):
            return False
    return True


def split_columns(piles: list[MarkedPile], *, may_be_opening: bool) -> list[BoardColumn]:
    """Return the face-down and face-up cards of piles that end with their top cards.

    `may_be_opening` says that the waste and the foundations are empty.
    """
    has_marks = any(marked.is_face_down for pile in piles for marked in pile)
    if not has_marks:
        is_opening = may_be_opening and [len(pile) for pile in piles] == OPENING_SIZES
        piles = _with_face_down_cards_inferred(piles, is_opening)
    return [_split_column(number, pile) for number, pile in enumerate(piles, 1)]


def _with_face_down_cards_inferred(piles: list[MarkedPile], is_opening: bool) -> list[MarkedPile]:
    """Return columns that were written with no face-down signs, adding any that are needed.

    If the known cards on top of every column form a run, they are face up. The piles are then
    returned unchanged, because unknown cards already count as face down. Otherwise the board must
    be an opening deal, and every card but each column's top one is set face down. A board that fits
    neither case, or that could be read in two ways, is refused.
    """
    known_tops = [pile[_depth_of_unknown(pile) :] for pile in piles]
    for number, cards in enumerate(known_tops, 1):
        if is_run(cards):
            continue
        if is_opening:
            return [_with_only_top_face_up(pile) for pile in piles]
        raise DealError(
            f"column {number} is not a run, and this is not an opening deal "
            "(columns of 1 to 7 cards, none in the waste or at home): "
            "mark the face-down cards, as in <AD> TD, or Ad in JSON"
        )
    has_unknown_cards = known_tops != piles
    if is_opening and has_unknown_cards:
        _refuse_ambiguous_opening(known_tops)
    return piles


def _refuse_ambiguous_opening(known_tops: list[MarkedPile]) -> None:
    """Refuse an opening deal in which a column ends in several known cards, as "? 8D 7S" does.

    The 8D may be face up, or it may be a face-down card that the player happens to know.
    """
    for number, cards in enumerate(known_tops, 1):
        if len(cards) > 1:
            raise DealError(
                f"column {number} may have one card face up or more: "
                "put a | between its face-down and face-up cards"
            )


def _with_only_top_face_up(pile: MarkedPile) -> MarkedPile:
    *covered, top = pile
    return [*(MarkedCard(marked.card, is_face_down=True) for marked in covered), top]


def _split_column(number: int, pile: MarkedPile) -> BoardColumn:
    """Return a pile split into its face-down and face-up cards.

    A face-down card that lies on a face-up one is refused.
    """
    depth = _depth_of_unknown(pile)
    while depth < len(pile) and pile[depth].is_face_down:
        depth += 1
    for card, is_face_down in pile[depth:]:
        if is_face_down:
            raise DealError(f"column {number} is impossible: {card} is face down on a face-up card")
    cards = [marked.card for marked in pile]
    return BoardColumn(down=cards[:depth], up=cards[depth:])


def _depth_of_unknown(pile: MarkedPile) -> int:
    """Return the index just after a pile's last unknown card, or 0 if every card is known.

    The cards before that index are all face down.
    """
    depth = len(pile)
    while depth and pile[depth - 1].card is not None:
        depth -= 1
    return depth
