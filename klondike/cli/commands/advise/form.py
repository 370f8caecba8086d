"""A game in progress, typed on the screen pile by pile."""

from __future__ import annotations

from dataclasses import replace
from typing import Final

from klondike.errors import DealError
from klondike.values.rules import Rules
from klondike.values.state import COLUMNS, PartialPosition

_LONGEST_ANSWER: Final = 50
_COLUMN: Final = "? for each face-down card, then the face-up ones: ? ? 9s 8h"
#: Each question, and how to answer it.
_QUESTIONS: Final = {
    **{f"Column {number}": _COLUMN for number in range(1, COLUMNS + 1)},
    "Home": "The top card of each foundation: 3c ah",
    "Waste": "The waste's cards that you can see, the playable one last",
    "Stock": "How many cards are left to draw; blank for all the rest",
    "Turns left": "How often the waste may still be turned over",
}


class BoardForm:
    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        names = [name for name in _QUESTIONS if name != "Turns left" or (rules.passes or 1) > 1]
        self.answers = dict.fromkeys(names, "")
        #: The question that is being answered.
        self.asked = names[0]

    @property
    def advice(self) -> str:
        return _QUESTIONS[self.asked]

    @property
    def is_at_end(self) -> bool:
        return self.asked == list(self.answers)[-1]

    def type(self, character: str) -> None:
        if character.isprintable() and len(self.answers[self.asked]) < _LONGEST_ANSWER:
            self.answers[self.asked] += character

    def erase(self) -> None:
        if self.answers[self.asked]:
            self.answers[self.asked] = self.answers[self.asked][:-1]
        else:
            self.move(-1)

    def move(self, steps: int) -> None:
        names = list(self.answers)
        self.asked = names[max(0, min(len(names) - 1, names.index(self.asked) + steps))]

    def board(self) -> PartialPosition:
        """What has been typed, or a DealError that names what is wrong with it."""
        # Imported late, since the readers of deals are slow to load.
        from klondike.formats.deals import parse_deals, the_only

        piles = list(self.answers.items())[: COLUMNS + 2]
        lines = [f"{name}: {cards.strip() or '-'}" for name, cards in piles]
        # The stock goes first, or after 52 cards it would be read as the start of another deal.
        text = "\n".join(["Stock: unknown", *lines])
        board = the_only(parse_deals(text, {"rules": self._rules}, allow_unknown=True)).partial
        at = board.position
        # The cards that are not left to draw lie unseen at the bottom of the waste.
        left = self._number("Stock", len(at.stock))
        at = replace(at, stock=at.stock[:left], waste=at.stock[left:] + at.waste)
        if "Turns left" in self.answers and (turns := at.recycles_left) is not None:
            at = replace(at, recycles=turns - self._number("Turns left", turns))
        return PartialPosition.of(at, board.unknown)

    def _number(self, name: str, most: int) -> int:
        text = self.answers[name].strip() or str(most)
        if not (text.isascii() and text.isdigit() and int(text) <= most):
            self.asked = name
            raise DealError(f"{name.lower()} must be a number from 0 to {most}")
        return int(text)
