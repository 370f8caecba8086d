"""The 52 cards."""

from __future__ import annotations

from typing import Final, NoReturn

from klondike.errors import DealError

RANKS: Final = "A23456789TJQK"
SUITS: Final = "CDHS"
SUIT_SYMBOLS: Final = dict(zip(SUITS, "♣♦♥♠", strict=True))
SUIT_NAMES: Final = dict(zip(SUITS, ("clubs", "diamonds", "hearts", "spades"), strict=True))
ACE: Final = 1
KING: Final = 13

# The variation selectors follow a suit symbol that was typed as an emoji.
_SUIT_LETTERS = str.maketrans("♣♦♥♠♧♢♡♤", SUITS * 2, "\ufe0e\ufe0f")


class Card(str):
    """A card, which is also its own name: ``Card("10♦") == "TD"``.

    ``rank`` runs from 1 (ace) to 13 (king), and ``suit`` is a letter of ``"CDHS"``.
    """

    __slots__ = ("is_red", "number", "rank", "suit")
    rank: int
    suit: str
    is_red: bool
    #: Its index in DECK.
    number: int

    def __new__(cls, name: str) -> Card:
        try:
            return _BY_NAME[name.strip().upper().translate(_SUIT_LETTERS).replace("10", "T")]
        except (KeyError, AttributeError):
            raise DealError(f"unknown card {name!r:.24}: write rank then suit, as in TD") from None

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("a card cannot be changed")

    def __delattr__(self, name: str) -> NoReturn:
        raise AttributeError("a card cannot be changed")

    def __reduce__(self) -> tuple[type[Card], tuple[str]]:
        return Card, (str(self),)

    def fits_on(self, other: Card) -> bool:
        """Whether this card may lie on `other` in a column."""
        return self.rank + 1 == other.rank and self.is_red != other.is_red


def _make(rank: int, suit: str) -> Card:
    card = str.__new__(Card, RANKS[rank - 1] + suit)
    number = SUITS.index(suit) * KING + rank - 1
    fields = {"rank": rank, "suit": suit, "is_red": suit in "DH", "number": number}
    for name, value in fields.items():
        object.__setattr__(card, name, value)
    return card


DECK: Final = tuple(_make(rank, suit) for suit in SUITS for rank in range(ACE, KING + 1))
SUIT_INDEX: Final = {suit: index for index, suit in enumerate(SUITS)}
_BY_NAME: dict[str, Card] = {card: card for card in DECK}

#: The two cards that may lie on each card in a column. An ace has none.
BUILDERS: Final = {card: tuple(other for other in DECK if other.fits_on(card)) for card in DECK}
KINGS: Final = tuple(card for card in DECK if card.rank == KING)


def card_of(rank: int, suit: str) -> Card:
    return DECK[SUIT_INDEX[suit] * KING + rank - 1]
