"""Looking up which highlights fall on each pile and card of a table."""

from __future__ import annotations

from collections.abc import Sequence

from klondike.cli.render.theme import Faces, Mark, Marks, Theme
from klondike.values.cards import Card


class Highlights:
    """The marks on a table's piles, and the hidden cards that are shown by name."""

    def __init__(self, theme: Theme, marks: Marks, faces: Faces | None) -> None:
        # A highlight is drawn with a pointer on each side of its card, such as > and <. Those for
        # which the theme has no pointers are dropped. LIFTED is one of them: it only moves the
        # waste's top card aside, to show the card beneath.
        self._marks = [marking for marking in marks if marking.mark in theme.pointers]
        self.is_waste_lifted = any(marking.mark is Mark.LIFTED for marking in marks)
        #: Cards to show by name even where they are hidden, each with any highlight of its own.
        self.faces = faces or {}

    def on_pile(self, keys: str, depth: int = 1) -> list[Mark]:
        """Return the highlights on one card of the pile that `keys` name, such as "w" or "3".

        `depth` counts from the top of the pile, where the top card is 1.
        """
        return [
            marking.mark
            for marking in self._marks
            if marking.keys == keys and marking.depth >= depth
        ]

    def on_card(self, card: Card | None, pile_marks: Sequence[Mark] = ()) -> list[Mark]:
        """Return the highlight given to this very card if it has one, or else `pile_marks`."""
        own_mark = self.faces.get(card) if card else None
        return [own_mark] if own_mark else list(pile_marks)


def first_mark(marks: Sequence[Mark]) -> Mark | None:
    """Return the mark that gives a card its colour, if it has any."""
    return marks[0] if marks else None
