"""The ways to spell a card, such as "TD", "d10", "10♦" or "ten of diamonds"."""

from __future__ import annotations

import math
import re
from functools import lru_cache
from typing import Final

from klondike.values.cards import ACE, RANKS, SUIT_NAMES, SUITS, Card, card_of


def any_case(pattern: str) -> re.Pattern[str]:
    """Return a compiled pattern that ignores case."""
    return re.compile(pattern, re.IGNORECASE)


_FILLED_SIGNS: Final = "♣♦♥♠"
_HOLLOW_SIGNS: Final = "♧♢♡♤"
SUIT_SIGNS: Final = _FILLED_SIGNS + _HOLLOW_SIGNS
_RANK_NAMES: Final = "ace|two|three|four|five|six|seven|eight|nine|ten|jack|queen|king"

#: A rank in digits or as a letter: "10", "t". Some programs write "0" for a ten.
SHORT_RANK: Final = "(?:1[0-3]?|[02-9atjqk])"
#: A suit as a letter or a sign: "d", "♦".
SHORT_SUIT: Final = f"[cdhs{SUIT_SIGNS}]"
#: A rank in any spelling: "10", "t", "ten".
ANY_RANK: Final = f"(?:{_RANK_NAMES}|{SHORT_RANK})"
#: A suit as a word: "diamonds".
SUIT_NAME: Final = f"(?:{'|'.join(SUIT_NAMES.values())})"
#: A character of a word, where a card or a card's back counts as a word.
WORD_CHARACTER: Final = rf"[\w?🂠{SUIT_SIGNS}]"
#: A card with a space in it: "ten of diamonds", "10 ♦", "Diamonds Ten".
SPACED_CARD: Final = (
    rf"(?:{ANY_RANK} +(?:of +)?(?:{SUIT_NAME}|{SHORT_SUIT})"
    rf"|(?:{SUIT_NAME}|[{SUIT_SIGNS}]) +{ANY_RANK})(?!{WORD_CHARACTER})"
)
#: A count of cards that have not been seen: "3 hidden", "2 cards face down".
HIDDEN_COUNT: Final = (
    r"\d\d? (?:cards? )?(?:face.?down|down|hidden|unknown|unseen)(?: cards?)?\b(?!:)"
)
#: One of several cards that are run together. They have their ranks first, as in "??AD7S", or
#: their suits first, as in "??DAS7".
_JOINED_CARDS: Final = (
    any_case(rf"\?+|🂠|{SHORT_RANK}{SHORT_SUIT}"),
    any_case(rf"\?+|🂠|{SHORT_SUIT}{SHORT_RANK}"),
)
#: This makes a box's lines plain bars, and drops the selectors that follow an emoji's suit sign.
PLAIN_SIGNS: Final = str.maketrans("│┃", "||", "\ufe0e\ufe0f")


def _rank_spellings() -> dict[str, int]:
    """Return the rank for each spelling in lower case."""
    # Some programs write "0" for a ten.
    ranks = {"0": 10}
    for rank, (word, letter) in enumerate(zip(_RANK_NAMES.split("|"), RANKS, strict=True), ACE):
        for spelling in (word, str(rank), letter.lower()):
            ranks[spelling] = rank
    return ranks


def _suit_spellings() -> dict[str, str]:
    """Return the suit for each spelling in lower case."""
    suits = {}
    for suit, filled, hollow in zip(SUITS, _FILLED_SIGNS, _HOLLOW_SIGNS, strict=True):
        for spelling in (suit.lower(), SUIT_NAMES[suit], filled, hollow):
            suits[spelling] = suit
    return suits


def _card_spellings() -> dict[str, Card]:
    """Return the card for each spelling in lower case with no spaces, with either part first."""
    cards = {}
    for rank_name, rank in RANK_SPELLINGS.items():
        for suit_name, suit in SUIT_SPELLINGS.items():
            # A rank that is spelled out is not combined with a one-letter suit. If it were, the
            # words "aces" and "tend" would be read as the ace of spades and the ten of diamonds.
            if rank_name in _RANK_NAMES.split("|") and suit_name == suit.lower():
                continue
            cards[rank_name + suit_name] = cards[suit_name + rank_name] = card_of(rank, suit)
    return cards


RANK_SPELLINGS: Final = _rank_spellings()
SUIT_SPELLINGS: Final = _suit_spellings()
CARD_SPELLINGS: Final = _card_spellings()


def card_named(name: str) -> Card | None:
    """Return the card that has this name in any spelling, or None for `?` or `??`."""
    if card := CARD_SPELLINGS.get(name.lower()):
        return card
    name = name.strip().translate(PLAIN_SIGNS)
    if name in ("?", "??"):
        return None
    # If the name spells no card, `Card` raises the error that says so.
    return _look_up(name) or Card(name)


@lru_cache(maxsize=1024)
def cards_in(word: str, unknown_width: int | None) -> tuple[Card | None, ...]:
    """Return the cards in a word such as "TD" or "??AD7S", or an empty tuple for any other word.

    An unknown card is returned as None. `unknown_width` is how many question marks stand for one
    unknown card. Without it, each run of question marks is one card.
    """
    if card := _look_up(word):
        return (card,)
    word = word.lower()
    for pattern in _JOINED_CARDS:
        names = pattern.findall(word)
        if "".join(names) != word:
            continue
        cards: list[Card | None] = []
        for name in names:
            if name.startswith("?") and unknown_width:
                cards += [None] * math.ceil(len(name) / unknown_width)
            else:
                cards.append(CARD_SPELLINGS.get(name))
        return tuple(cards)
    return ()


def _look_up(name: str) -> Card | None:
    """Return the card that a name spells, with or without spaces, or None if it spells none."""
    return CARD_SPELLINGS.get(name.lower().replace(" of ", "").replace(" ", ""))
