"""The lessons that there are, and the form in which one is given."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Final, NamedTuple

from klondike.advice.words import cards_named_in
from klondike.values.cards import Card

#: The name of each lesson, and its general advice.
LESSONS: Final[Mapping[str, str]] = {
    "stock-order": "Before you take a waste card, work out which cards will come up without it.",
    "see-the-stock": "Look through the whole stock before you make a move that can wait.",
    "twins": "When two cards fit one place, give it to the one that frees more.",
    "keep-the-place": "Leave a place open while your move can wait and another card may need it.",
    "empty-column": "Keep an empty column for the king that does the most good.",
    "home-too-soon": "Keep a card out of home while another card may need to lie on it.",
    "covered-card": "Do not build on a card that needs to go home.",
    "missed-move": "Before you draw, check whether you will need the card that the draw covers.",
    "wasted-pass": "Do not go through the stock without playing a card, since a pass has a price.",
}


class Lesson(NamedTuple):
    """A lesson's name, what it says about one move, and the cards that it is about."""

    name: str
    text: str
    cards: tuple[Card, ...]


def lesson(name: str, *sentences: str) -> Lesson:
    """Return the lesson with these sentences, any of which may be empty, and their cards."""
    text = " ".join(filter(None, sentences))
    return Lesson(name, text, cards_named_in(text))
