"""The lessons of a move that stops the better line: which play it stops, and how."""

from __future__ import annotations

from klondike.advice.lessons.names import Lesson, lesson
from klondike.advice.lessons.plays import (
    Choice,
    Play,
    base_of,
    cards_shut_out,
    columns_for,
    plays_that_fail,
    try_plays,
)
from klondike.advice.lessons.words import (
    could_have_gone,
    could_have_moved_onto,
    could_have_turned_up,
    shuts_out,
)
from klondike.advice.lines import draws_to, play_card
from klondike.engine.decide import step
from klondike.solver import Work
from klondike.values.cards import KING
from klondike.values.moves import DRAW, HOME, WASTE
from klondike.values.state import State, can_go_home


def missed_move(before: State, line: list[Play]) -> Lesson | None:
    """Return the lesson of a draw that gives up the waste's top card, when the line keeps it."""
    if not before.waste:
        return None
    top = before.waste[-1]
    from_waste = [play for play in line if play.source == WASTE]
    turning_up = [play for play in line if play.depth]
    if from_waste and from_waste[0].card == top:
        missed = could_have_gone(from_waste[0])
    elif turning_up and not from_waste:
        missed = could_have_turned_up(turning_up[0])
    else:
        return None
    if draws_to(step(before, DRAW), top) is None:
        return lesson("missed-move", f"{missed}. After this draw {top} no longer comes up.")
    if before.rules.passes is not None:
        return lesson("missed-move", f"{missed}. Getting back to {top} costs one of your passes.")
    return None


def blocked_lesson(choice: Choice) -> Work[Lesson | None]:
    """Return the lesson of a play of the better line that the move stops, if it stops any.

    A play that the rest of the line can do without is seldom the point. So such a play is dropped
    from the line, and is used only if no later one gives a lesson.
    """
    first_found = None
    while True:
        yield
        made, state = try_plays(choice.after, choice.line, choice.unknown)
        if made == len(choice.line):
            return first_found
        stop = _Stop(choice, made, state)
        found = stop.lesson()
        if stop.is_needed:
            return found or first_found
        first_found = first_found or found
        choice = choice._replace(line=stop.earlier + stop.later)


class _Stop:
    """The point at which the better line stops, when it is tried after the move."""

    def __init__(self, choice: Choice, index: int, state: State) -> None:
        """Take the index of the play that cannot be made, and the state in which it cannot."""
        self._choice, self._state = choice, state
        self._played, self._stopped = choice.played, choice.line[index]
        self.earlier, self.later = choice.line[:index], choice.line[index + 1 :]
        #: The state in which the better line makes the play.
        self._planned = try_plays(choice.before, self.earlier, choice.unknown).state
        failing = plays_that_fail(self._planned, self.later, choice.unknown)
        #: Whether the play turns up a card, or the rest of the line cannot do without it.
        self.is_needed = bool(self._stopped.depth or failing)
        # The card that was moved may do this play's job, so a later play may survive after all.
        failing_after_move = plays_that_fail(state, self.later, choice.unknown)
        self._dependent = [play for play in failing if play in failing_after_move]

    def lesson(self) -> Lesson | None:
        """Return the lesson, or None if the move is not plainly what stops the play."""
        played, stopped = self._played, self._stopped
        if draws_to(self._state, stopped.card) is None:
            return self._card_does_not_come_up()
        if self._played_card_can_move_on():
            return None
        if played.goes_home:
            return self._card_went_home()
        if stopped.goes_home:
            return self._card_is_covered()
        return self._place_is_taken()

    def _played_card_can_move_on(self) -> bool:
        """Return whether the card that was played can simply move again, out of the way."""
        state, card = self._state, self._played.card
        has_place = bool(columns_for(state, card, self._choice.unknown))
        if self._played.goes_home:
            return has_place and state.rules.pull_back
        return has_place or play_card(state, card, HOME) is not None

    def _card_does_not_come_up(self) -> Lesson | None:
        """Return a lesson if taking a waste card is what keeps the play's card from coming up."""
        choice, card = self._choice, self._stopped.card
        if not choice.shifts_groups:
            return None
        shut_out = cards_shut_out(choice, choice.before, choice.after)
        due_home = [lost for lost in shut_out if can_go_home(lost, choice.before.foundations)]
        if due_home and card not in shut_out:
            # The play's card drops out only after other plays. This one is easier to see.
            text = shuts_out(choice, due_home[0], [])
            return lesson("stock-order", text, f"{due_home[0]} could have gone home.")
        text = shuts_out(choice, card, self.earlier)
        return lesson("stock-order", text, self._gain() or f"{could_have_gone(self._stopped)}.")

    def _card_went_home(self) -> Lesson | None:
        """Return a lesson if the play needs the card that went home, or one under it."""
        sent, stopped = self._played.card, self._stopped
        if stopped.base == sent:
            text = f"Sending {sent} home takes away the place that {stopped.card} needed."
        elif stopped.card == sent:
            text = f"{could_have_gone(stopped)}, and cannot come back from home in time."
        elif stopped.source == HOME and stopped.card.suit == sent.suit:
            text = f"Sending {sent} home covers {stopped.card}, which was needed back in a column."
        else:
            return None
        return lesson("home-too-soon", text, self._gain())

    def _card_is_covered(self) -> Lesson | None:
        """Return a lesson if the move lies on the card that the play sends home."""
        cover, card = self._played.card, self._stopped.card
        if base_of(self._state, cover) != card:
            return None
        text = f"{cover} covers {card}, which needed to go home."
        return lesson("covered-card", text, self._gain())

    def _place_is_taken(self) -> Lesson | None:
        """Return a lesson if the move fills the place that the play needs."""
        played, stopped = self._played, self._stopped
        if stopped.base != played.base or stopped.card == played.card:
            return None
        if played.card.rank == KING:
            name = "empty-column"
        elif played.source == WASTE and stopped.source != WASTE:
            name = "keep-the-place"
        else:
            name = "twins"
        place = f"the place on {played.base}" if played.base else "an empty column"
        text = f"{played.card} takes {place} that {stopped.card} needed."
        # With nothing to choose between the two cards, the place is not the point.
        gain = self._depths_compared() or self._gain() or self._card_brought_up()
        return lesson(name, text, gain) if gain else None

    def _depths_compared(self) -> str:
        """Return a sentence that compares the two cards, if each turns up a card."""
        played, stopped = self._played, self._stopped
        if not played.depth or not stopped.depth or played.depth == stopped.depth:
            return ""
        if stopped.depth > played.depth:
            deeper = f"{stopped.card} lies on {stopped.depth} face-down cards"
            return f"{deeper}, and {played.card} on only {played.depth}."
        fewer = f"{stopped.depth} left face down, against {played.depth}"
        return f"The column of {stopped.card} is nearer to being cleared, with {fewer}."

    def _gain(self) -> str:
        """Return a sentence on what the play would have gained, or "" if nothing plain."""
        play, card = self._stopped, self._stopped.card
        if play.depth:
            return f"Moving {card} would have turned up a card."
        goal = next((later for later in self._dependent if later.depth), None)
        if goal and goal.base == card:
            return f"{could_have_moved_onto(goal.card, card)}."
        if goal:
            return f"Playing {card} helps turn up the card under {goal.card}."
        if self._dependent:
            return f"Playing {card} makes way for {self._dependent[0].card}."
        if play.old_base:
            return f"Moving {card} would have freed {play.old_base}."
        if isinstance(play.source, int):
            return f"Moving {card} would have emptied a column."
        return ""

    def _card_brought_up(self) -> str:
        """Return a sentence on a stock card that only this play brings up, or "" if none.

        It names one that the line goes on to play, or else the lowest.
        """
        with_play = try_plays(self._planned, [self._stopped], self._choice.unknown).state
        gained = cards_shut_out(self._choice, with_play, self._state)
        if not gained or self._stopped.source != WASTE:
            return ""
        used = [play.card for play in self.later if play.card in gained]
        card = used[0] if used else min(gained, key=lambda card: card.rank)
        return f"Taking {self._stopped.card} instead lets {card} come up."
