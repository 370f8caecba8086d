"""The 52 cards."""

from __future__ import annotations

from typing import Final, NoReturn

from klondike.errors import DealError

RANKS: Final = "A23456789TJQK"
SUITS: Final = "CDHS"
SUIT_INDEX: Final = {suit: index for index, suit in enumerate(SUITS)}
SUIT_SYMBOLS: Final = dict(zip(SUITS, "♣♦♥♠", strict=True))
SUIT_NAMES: Final = dict(zip(SUITS, ("clubs", "diamonds", "hearts", "spades"), strict=True))
ACE: Final = 1
KING: Final = 13

# This turns suit symbols into letters, and drops the selector that follows an emoji.
_SUIT_LETTERS = str.maketrans("♣♦♥♠♧♢♡♤", SUITS * 2, "\ufe0e\ufe0f")


class CardFields(str):
    """The base class that holds a Card's fields.

    Card needs a `__new__`, which a compiled class cannot have, so only this base is compiled.
    """

    __slots__ = ("is_red", "number", "rank", "suit")
    rank: int
    suit: str
    is_red: bool
    #: The card's index in DECK.
    number: int

    def fits_on(self, other: Card) -> bool:
        """Return whether this card may lie on `other` in a column."""
        return self.rank + 1 == other.rank and self.is_red != other.is_red


class Card(CardFields):
    """A card, which is also its own name: ``Card("10♦") == "TD"``.

    ``rank`` runs from 1 (ace) to 13 (king), and ``suit`` is a letter of ``"CDHS"``.
    """

    __slots__ = ()

    def __new__(cls, name: str) -> Card:
        """Return the card of DECK with a name such as "TD" or "10♦", or raise DealError."""
        try:
            return _BY_NAME[name.strip().upper().translate(_SUIT_LETTERS).replace("10", "T")]
        except (KeyError, AttributeError):
            raise DealError(f"unknown card {name!r:.24}: write rank then suit, as in TD") from None

    def __setattr__(self, name: str, value: object) -> None:
        """Let each field be set only once, when the deck is made."""
        if hasattr(self, name):
            raise AttributeError("a card cannot be changed")
        super().__setattr__(name, value)

    def __delattr__(self, name: str) -> NoReturn:
        raise AttributeError("a card cannot be changed")

    def __reduce__(self) -> tuple[type[Card], tuple[str]]:
        return Card, (str(self),)


def _new_card(rank: int, suit: str) -> Card:
    """Create one of the cards of DECK. This bypasses `Card(name)`, which only looks one up."""
    card = CardFields.__new__(Card, RANKS[rank - 1] + suit)
    card.rank = rank
    card.suit = suit
    card.is_red = suit in "DH"
    card.number = SUIT_INDEX[suit] * KING + rank - 1
    return card


#: Clubs, diamonds, hearts and spades, each from ace to king.
DECK: Final = tuple(_new_card(rank, suit) for suit in SUITS for rank in range(ACE, KING + 1))
_BY_NAME: Final[dict[str, Card]] = {card: card for card in DECK}

#: The two cards that may lie on each card in a column. An ace has none.
BUILDERS: Final = {base: tuple(card for card in DECK if card.fits_on(base)) for base in DECK}
KINGS: Final = tuple(card for card in DECK if card.rank == KING)


def card_of(rank: int, suit: str) -> Card:
    """Return the card with this rank and suit."""
    return DECK[SUIT_INDEX[suit] * KING + rank - 1]
