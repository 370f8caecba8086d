"""What a losing move changed, as the first step of an explanation."""

from __future__ import annotations

from collections.abc import Iterator

from klondike.advice.why.groups import cards_that_come_up
from klondike.advice.why.obstacles import Cause, Claim, Never, Obstacle, cards_over, twin_of
from klondike.advice.why.proof import Proof
from klondike.advice.why.wording import WhyStep, step_saying
from klondike.advice.words import listed
from klondike.engine.game import Step
from klondike.events.log import transfer_of
from klondike.events.types import Collected, Drew, Moved
from klondike.values.cards import BUILDERS, KING, Card
from klondike.values.moves import HOME, WASTE
from klondike.values.state import Position


class Change:
    """Compares the positions before and after a losing move."""

    def __init__(self, before: Position, losing: Step) -> None:
        self._before = before
        self._after = losing.after
        self._opening = losing.events[0]
        #: Each card or run that the move took to a column or home. A collect has several.
        self._transfers = [moved for moved in map(transfer_of, losing.events) if moved]
        #: The cards that drawing alone brought to the top before the move, but no longer does.
        self._lost_tops = cards_that_come_up(before) - cards_that_come_up(losing.after)

    def step_leading_to(self, proof: Proof) -> tuple[int, WhyStep] | None:
        """Return a step that names a change that the proof uses, or None if it uses none.

        The step comes with the number of claims that are told before the one that uses the change.
        """
        for distance, (claim, obstacles) in enumerate(proof.items()):
            texts = [text for each in obstacles for text in self._texts_on_obstacle(claim, each)]
            if claim.never is Never.COMES_UP:
                texts += self._texts_on_hidden(claim.card)
            elif claim.never is Never.MOVES and claim.is_searched:
                texts += self._texts_on_place_lost(claim.card)
            if texts:
                return distance, step_saying(texts[0])
        return None

    def plain_step(self, stuck: tuple[Card, ...]) -> WhyStep:
        """Return a step on what the move took from a `stuck` card, or else on all that it did."""
        if texts := [text for card in stuck for text in self._texts_on_place_lost(card)]:
            return step_saying(texts[0])
        # The game could be won before the move, so every card could be played then.
        until_then = f"Until then, there was a way to play {listed(stuck)}."
        return step_saying(f"{self._plain_text()} {until_then}")

    def _plain_text(self) -> str:
        """Return sentences on all that the move did."""
        if not self._transfers:
            return self._plain_draw_text()
        moved = self._transfers[-1]
        if moved.target == HOME:
            pile = "the waste" if moved.source == WASTE else "its column"
            change = f"took {moved.cards[0]} from {pile}"
        elif place := self._place_covered(moved):
            change = f"covered {place}"
        else:
            change = "filled an empty column"
        if moved.source == WASTE and self._cards_regrouped(moved.cards[0]):
            change += ", and shifted the groups of the stock"
        return f"{self._name(moved)} lost the game. It {change}."

    def took_a_place_from(self, card: Card) -> bool:
        """Return whether the move took away somewhere that a card could have gone."""
        return any(self._texts_on_place_lost(card))

    def _texts_on_place_lost(self, card: Card) -> Iterator[str]:
        """Yield a sentence if the move took away somewhere that `card` could have gone."""
        for moved in self._transfers:
            name, first = self._name(moved), moved.cards[0]
            if moved.target == HOME:
                if self._could_have_used(card, first):
                    yield f"{name} took away a card that {card} could have gone on."
            elif place := self._place_covered(moved):
                if card != first and self._could_have_used(card, place):
                    yield f"{name} took a place that {card} could have used."
            elif card.rank == KING and card != first:
                yield f"{name} filled an empty column that {card} could have used."

    def _could_have_used(self, card: Card, place: Card) -> bool:
        """Return whether a card fits on a place, and did not lie under it before the move."""
        return card.fits_on(place) and place not in cards_over(self._before, card)

    def _texts_on_obstacle(self, claim: Claim, obstacle: Obstacle) -> Iterator[str]:
        """Yield sentences on how the move made an obstacle, the most telling first."""
        for moved in self._transfers:
            card, name = moved.cards[0], self._name(moved)
            took_column = moved.target != HOME and not self._place_covered(moved)
            if obstacle.cause is Cause.COVERED and obstacle.others == (card,):
                if claim.card.fits_on(obstacle.card):
                    yield from self._texts_on_place_lost(twin_of(card))
                    yield f"{name} covered {obstacle.card}."
                else:
                    yield f"{name} covered {obstacle.card}, which has to be free to go home."
            elif obstacle.cause is Cause.HOME and obstacle.others == (card,):
                yield f"{name} covered {obstacle.card} there."
            elif obstacle.cause is Cause.HOME and obstacle.card == card:
                users = [claim.card] if claim.never is not Never.HAS_A_PLACE else BUILDERS[card]
                if able := [user for user in users if self._could_have_used(user, card)]:
                    yield f"{name} took away a card that {listed(able, 'or')} could have gone on."
            elif obstacle.cause is Cause.STAYS and obstacle.card == card and took_column:
                yield f"{name} filled an empty column."
        if obstacle.cause is Cause.BURIED and obstacle.card in self._lost_tops:
            yield from self._texts_on_hidden(obstacle.card)

    def _texts_on_hidden(self, card: Card) -> Iterator[str]:
        """Yield a sentence if the move changed how a hidden card of the stock is drawn."""
        if not self._transfers and card in self._before.waste[-1:]:
            yield f"{self._draw_name()} went past {card}, which was on top of the waste."
        for moved in self._transfers:
            if moved.source == WASTE and card in self._cards_regrouped(moved.cards[0]):
                shifted = f"{self._name(moved)} shifted the groups of the stock"
                if card in self._lost_tops:
                    yield f"{shifted}. Until then, {card} came up by drawing."
                else:
                    yield f"{shifted}, and so changed the place of {card} in its group."

    def _plain_draw_text(self) -> str:
        """Return sentences that say what a draw, or a turn of the waste, gave up."""
        changes = [f"went past {top}" for top in self._before.waste[-1:]]
        if not isinstance(self._opening, Drew) and self._before.recycles_left is not None:
            changes.append("used a pass")
        lost = f"{self._draw_name()} lost the game."
        return f"{lost} It {listed(changes)}." if changes else lost

    def _cards_regrouped(self, card: Card) -> tuple[Card, ...]:
        """Return the cards that fall in other groups, now that `card` has left the waste."""
        before = self._before
        if before.draw == 1 or before.recycles_left == 0:
            return ()
        order = before.waste + before.stock
        left = self._after.waste + self._after.stock
        return tuple(
            later
            for later in order[order.index(card) + 1 :]
            if later in left and (order.index(later) - left.index(later)) % before.draw
        )

    def _place_covered(self, moved: Moved) -> Card | None:
        """Return the card that a move went onto, or None if it went home or to an empty column."""
        if not isinstance(moved.target, int):
            return None
        pile = self._before.columns[moved.target].up
        return pile[-1] if pile else None

    def _name(self, moved: Moved) -> str:
        """Return the subject of a sentence about a move, such as "Moving 8H onto 9C"."""
        card = moved.cards[0]
        if isinstance(self._opening, Collected):
            return f"Collecting {card}"
        if not isinstance(moved.target, int):
            return f"Sending {card} home"
        verb = "Playing" if moved.source == WASTE else "Moving"
        if place := self._place_covered(moved):
            return f"{verb} {card} onto {place}"
        return f"{verb} {card} to column {moved.target + 1}"

    def _draw_name(self) -> str:
        """Return the subject of a sentence about a draw, or a turn of the waste."""
        if isinstance(self._opening, Drew):
            return f"Drawing {self._opening.cards[-1]}"
        return "Turning the waste over"
