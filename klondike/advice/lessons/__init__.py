"""Names the pattern of a mistake, and says in a sentence or two what the move cost."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Final, NamedTuple

from klondike.engine.game import Step
from klondike.solver import Work
from klondike.values.cards import Card
from klondike.values.state import PartialPosition

#: The name of each lesson, and its general advice.
LESSONS: Final[Mapping[str, str]] = {
    "stock-order": "Before you take a waste card, work out which cards will come up next pass.",
    "twins": "When two cards fit one place, move the one that uncovers more.",
    "keep-the-place": "A waste card can often wait, so keep its place for a card from a column.",
    "empty-column": "Keep an empty column for the king that does the most good.",
    "home-too-soon": "Keep a card out of home while another card may need to lie on it.",
    "missed-move": "Before you draw, look for a move that will not be there afterwards.",
    "wasted-pass": "Do not go through the stock without playing a card, since a pass has a price.",
}


class Lesson(NamedTuple):
    """A lesson's name, what it says about one move, and the cards that it is about."""

    name: str
    text: str
    cards: tuple[Card, ...]


def lesson_for(
    board: PartialPosition, played: Step, better_line: Sequence[Step]
) -> Work[Lesson | None]:
    """Return the lesson of a move that was `played` on `board`, or None if no pattern fits."""
    yield
    return None
