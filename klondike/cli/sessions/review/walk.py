"""Walking through the reason for a loss, a step at a time."""

from __future__ import annotations

from klondike.advice.losses import TakenBack
from klondike.advice.review import Review
from klondike.advice.why import WhyStep
from klondike.cli.render.theme import Faces, Mark
from klondike.values.cards import DECK, Card
from klondike.values.state import State


class WhyWalk:
    """The player's place in the reason why the game, or a line that was taken back, is lost.

    `asked_at` is the position to go back to afterwards. The reason may not be worked out yet.
    """

    def __init__(self, subject: Review | TakenBack, asked_at: int) -> None:
        self.subject = subject
        self.asked_at = asked_at
        self._index = 0

    @property
    def _steps(self) -> tuple[WhyStep, ...]:
        return self.subject.why.steps if self.subject.why else ()

    @property
    def step(self) -> WhyStep | None:
        """The step that is shown, or None while no reason is known."""
        return self._steps[self._index] if self._steps else None

    @property
    def is_at_end(self) -> bool:
        return self._index + 1 >= len(self._steps)

    @property
    def lost_state(self) -> State:
        """The first position that cannot be won, which is the one that the reason is about."""
        return self.subject.game.state_at(self.subject.analysis.first_unwinnable or 0)

    def go_on(self, steps: int) -> None:
        """Go forward so many steps, or back if that is negative, and stop at either end."""
        self._index = max(0, min(self._index + steps, len(self._steps) - 1))

    def words(self) -> str:
        """Return the step's text after its number, or "" while no reason is known."""
        if self.step is None:
            return ""
        if len(self._steps) == 1:
            return self.step.text
        return f"Step {self._index + 1} of {len(self._steps)}: {self.step.text}"

    def faces(self) -> Faces:
        """Return every card: the step's own lit, those explained so far plain, the rest dimmed."""
        assert self.step
        assert self.subject.why
        faces: dict[Card, Mark | None] = dict.fromkeys(DECK, Mark.DIMMED)
        for earlier in self._steps[: self._index]:
            # A step explains only the first card that it names, and None shows that card plain.
            faces.update(dict.fromkeys(earlier.cards[:1]))
        for card in self.step.cards:
            faces[card] = Mark.STUCK if card in self.subject.why.cards else Mark.NEEDED
        return faces
