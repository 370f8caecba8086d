"""The form in which a game in progress is typed, pile by pile."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import Final

from klondike.cli import keys
from klondike.cli.render.display import BOLD, DIM, RED, Display, Span, Spans, mixed
from klondike.cli.render.text import labelled, padded, paragraph
from klondike.cli.scene import Message, Scene, Sheet
from klondike.cli.session import Session
from klondike.cli.settings import Settings
from klondike.engine.following import FollowedGame
from klondike.errors import DealError, KlondikeError
from klondike.formats.english import sentence
from klondike.values.cards import Card
from klondike.values.rules import Rules
from klondike.values.state import COLUMNS, PartialPosition, Position

_LONGEST_ANSWER: Final = 50
_COLUMN: Final = "? for each face-down card, then the face-up ones: ? ? 9s 8h"
#: Each field that holds cards, and each that holds a number, with how to fill it in.
_PILES: Final = {
    **{f"Column {number}": _COLUMN for number in range(1, COLUMNS + 1)},
    "Home": "The top card of each foundation: 3c ah",
    "Waste": "The waste's cards that you can see, the playable one last",
}
_NUMBERS: Final = {
    "Stock": "How many cards are left to draw; blank for all the rest",
    "Turns left": "How often the waste may still be turned over",
}
_USUAL_ERROR_ROWS: Final = 3
_MOST_ERROR_ROWS: Final = 8
_INSTRUCTIONS: Final = (
    "Your game, pile by pile. Enter goes on to the next, and Up goes back.\n"
    "Enter at the last one ends it. Esc cancels."
)


class BoardForm(Session):
    """A form with a text field for each pile. Once submitted, `game` holds the typed board."""

    takes_text = True
    scroll_keys = ("pageup", "pagedown")

    def __init__(self, rules: Rules, settings: Settings) -> None:
        super().__init__(settings)
        self._rules = rules
        self.answers = dict.fromkeys([*_PILES, *_NUMBERS], "")
        # With unlimited passes or a single one, there are no turns of the waste to count.
        if rules.passes in (None, 1):
            del self.answers["Turns left"]
        #: The field that is being filled in.
        self.field = next(iter(self.answers))
        self.game: FollowedGame | None = None

    @property
    def is_at_end(self) -> bool:
        return self.field == list(self.answers)[-1]

    def scene(self, display: Display) -> Scene:
        return _FormScene(self, display)

    def press(self, key: str) -> bool:
        """Edit the current field or go to another. Enter at the last one submits the form."""
        answer = self.answers[self.field]
        match key:
            case keys.ENTER if self.is_at_end:
                self._submit()
            case keys.ENTER | keys.TAB | "down":
                self._move_to_field(1)
            case keys.BACKSPACE | "delete" if answer:
                self.answers[self.field] = answer[:-1]
            case keys.BACKSPACE | "delete" | "up":
                self._move_to_field(-1)
            case keys.ESCAPE:
                self.over = True
            case _ if len(key) == 1 and key.isprintable() and len(answer) < _LONGEST_ANSWER:
                self.answers[self.field] += key
        return key == keys.ENTER or self.over

    def _move_to_field(self, steps: int) -> None:
        """Go so many fields down, or up if `steps` is negative, and stop at either end."""
        fields = list(self.answers)
        index = fields.index(self.field) + steps
        self.field = fields[max(0, min(index, len(fields) - 1))]

    def _submit(self) -> None:
        """Close the form with the typed board in `game`, or stay and set `error` if it is wrong."""
        try:
            self.game = FollowedGame(self._board())
            self.over = True
        except KlondikeError as error:
            self.error = str(error)

    def _board(self) -> PartialPosition:
        """Return the position that the fields describe, or raise DealError if they are wrong."""
        # This is imported late because the readers of deals are slow to load.
        from klondike.formats.deals import parse_deals, the_only

        piles = [f"{name}: {self.answers[name].strip() or '-'}" for name in _PILES]
        # The stock's line comes first. If it came after piles that hold all 52 cards, the parser
        # would take it for the start of another deal.
        text = "\n".join(["Stock: unknown", *piles])
        board = the_only(parse_deals(text, {"rules": self._rules}, allow_unknown=True)).partial
        typed = board.position
        # The parser puts all the remaining cards in the stock. If the player says that the stock is
        # smaller, the rest have been drawn already, and lie at the bottom of the waste.
        stock_size = self._number("Stock", len(typed.stock))
        stock, waste = typed.stock[:stock_size], typed.stock[stock_size:] + typed.waste
        turns_used = 0
        if "Turns left" in self.answers and typed.recycles_left is not None:
            turns_used = typed.recycles_left - self._number("Turns left", typed.recycles_left)
        position = Position(
            None,
            typed.columns,
            stock,
            waste,
            typed.foundations,
            rules=typed.rules,
            recycles=turns_used,
        )
        return PartialPosition.of(position, board.unknown)

    def _number(self, field: str, most: int) -> int:
        """Return the number typed in a field, or `most` if it is blank.

        Anything but a number from 0 to `most` raises DealError, and takes the player to that field.
        """
        text = self.answers[field].strip() or str(most)
        if not (text.isascii() and text.isdigit() and int(text) <= most):
            self.field = field
            raise DealError(f"{field.lower()} must be a number from 0 to {most}")
        return int(text)


class _FormScene(Scene):
    """The fields of the form, with how to fill in the current one."""

    def __init__(self, form: BoardForm, display: Display) -> None:
        self._form, self._display = form, display
        self._how_to_fill_in = (_PILES | _NUMBERS)[form.field]

    def sheet(self, width: int) -> Sheet:
        """Return every field, the instructions for the current one, any error, and the keys."""
        form = self._form
        body: list[Spans] = []
        for field in form.answers:
            body += self._lines(field, width)
            if field == form.field:
                focus = len(body) - 1
        error = paragraph(self._display.spell(sentence(form.error)), width, mixed(BOLD, RED))
        enter = "done" if form.is_at_end else "next"
        foot = [
            *paragraph(self._how_to_fill_in, width),
            *padded(error[:_MOST_ERROR_ROWS], _USUAL_ERROR_ROWS),
            [Span(f"Enter {enter}  Up, Down move  Esc cancels", DIM)],
        ]
        return Sheet([[Span("Your game, pile by pile", BOLD)]], body, foot, focus)

    def _lines(self, field: str, width: int) -> list[Spans]:
        """Return a field's name and text. The current field is bold, and ends in a cursor."""
        answer = self._display.spell(self._form.answers[field].upper())
        if field == self._form.field:
            return labelled(Span(f"{field:12}", BOLD), f"{answer}_", width)
        return labelled(Span(f"{field:12}", DIM), answer, width)

    def messages(self) -> Iterator[Message]:
        """Yield the current field and how to fill it in, for a screen reader.

        The word that is being typed is said back after each key.
        """
        form = self._form
        text = form.answers[form.field]
        words = ", ".join(map(_said_back, text.split()))
        field = f"{form.field}: {words}." if text else f"{form.field}."
        yield Message(_INSTRUCTIONS, topic="page", version=form)
        yield Message(sentence(form.error), topic="fault", version=form.error)
        yield Message(field, topic="field", version=(form, form.field, form.error))
        yield Message(
            sentence(self._how_to_fill_in), topic="how", version=(form, self._how_to_fill_in)
        )
        word_being_typed = text.split(" ")[-1]
        yield Message(sentence(_said_back(word_being_typed)), topic="typed", version=text)


def _said_back(word: str) -> str:
    """Return what a screen reader says for a typed word.

    A card or a number is said as such, "??" is "2 face down", and anything else is spelled out.
    """
    with suppress(DealError):
        return Card(word)
    if set(word) == {"?"}:
        return "face down" if word == "?" else f"{len(word)} face down"
    return word if word.isdigit() else " ".join(word.upper())
