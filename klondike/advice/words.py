"""The wording that the lessons and the reasons for a loss share."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Final

from klondike.values.cards import RANKS, SUITS, Card

_CARD_NAME: Final = re.compile(rf"\b[{RANKS}][{SUITS}]\b")
_RANK_NAMES: Final = {11: "jack", 12: "queen", 13: "king"}


def cards_named_in(text: str) -> tuple[Card, ...]:
    """Return each card that a text names, in the order of first mention."""
    return tuple(dict.fromkeys(map(Card, _CARD_NAME.findall(text))))


def colour_and_rank(card: Card) -> str:
    """Return a card's colour and rank in words, such as "red queen" or "black 7"."""
    colour = "red" if card.is_red else "black"
    return f"{colour} {_RANK_NAMES.get(card.rank, card.rank)}"


def listed(items: Sequence[str], word: str = "and") -> str:
    """Return the items as an English list, such as "a, b and c"."""
    if len(items) == 1:
        return items[0]
    return f"{', '.join(items[:-1])} {word} {items[-1]}"
