"""The sentences of a proof."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final, NamedTuple

from klondike.advice.why.obstacles import PLACES, Cause, Claim, Never, Obstacle, column_of
from klondike.advice.why.proof import (
    Proof,
    claims_under,
    goal_of,
    is_hidden_in_group,
    is_king_staying,
)
from klondike.advice.words import cards_named_in, colour_and_rank, listed
from klondike.values.cards import KING, Card, card_of
from klondike.values.state import Position, cards_at_home

#: The most characters in a step, so that it fits under the table on a small screen.
LONGEST_STEP: Final = 140
#: A proof with more steps than this says early on where it is heading.
_MOST_STEPS_WITHOUT_OUTLINE: Final = 5


class WhyStep(NamedTuple):
    """One point of an explanation."""

    #: The card that the step is about, and then the other cards that it names.
    cards: tuple[Card, ...]
    text: str


def step_saying(text: str) -> WhyStep:
    """Return a step about the first card that a text names."""
    return WhyStep(cards_named_in(text), text)


class Wording:
    """Puts a proof into steps. Most claims take one step."""

    def __init__(self, position: Position, proof: Proof) -> None:
        self._position = position
        self._proof = proof
        self._goal = goal_of(proof)

    def steps(self) -> list[WhyStep]:
        """Return the steps, which start with the card that shows the game to be lost."""
        goal, *others = self._proof
        opening = list(self._texts_for(goal))
        support = [text for claim in others for text in self._texts_for(claim)]
        circle = self._circle()
        if circle and len(opening + support) > _MOST_STEPS_WITHOUT_OUTLINE:
            opening.append(f"{listed(circle)} block each other, as the next steps show.")
        ending = [self._conclusion(circle)] if support else []
        return list(map(step_saying, opening + support + ending))

    def _conclusion(self, circle: list[Card]) -> str:
        """Return the last sentence, given the cards that block each other, if any do."""
        lost = "so the game cannot be won."
        if not circle:
            fate = "never comes up" if self._goal.never is Never.COMES_UP else "is stuck for good"
            return f"{self._goal.card} {fate}, {lost}"
        blocked = f"{listed(circle)} block each other"
        # A run can carry a card to another column, so it would be false to say that none moves.
        text = f"{blocked}: none can get off the card that it lies on, {lost}"
        piles = [column.down + column.up for column in self._position.columns]
        all_lie_on_cards = all(any(card in pile[1:] for pile in piles) for card in circle)
        if all_lie_on_cards and len(text) <= LONGEST_STEP:
            return text
        return f"{blocked} for good, {lost}"

    def _texts_for(self, claim: Claim) -> Iterator[str]:
        """Yield the text of each step that one claim takes."""
        card, obstacles = claim.card, self._proof[claim]
        if claim.is_searched:
            yield from _searched_texts(claim)
        elif claim.never is Never.COMES_UP:
            yield from self._group_texts(claim)
        elif claim.never is Never.HAS_A_PLACE:
            yield from self._no_place_texts(claim)
        else:
            *to_places, to_home = obstacles
            first = self._cannot_move_text(claim, to_places)
            no_way_home = self._no_way_home(card, to_home)
            if len(both := f"{first} It {no_way_home}") <= LONGEST_STEP:
                yield both
            else:
                yield from (first, f"{card} {no_way_home}")

    def _cannot_move_text(self, claim: Claim, obstacles: list[Obstacle]) -> str:
        """Return the sentence on why a card cannot move to a column."""
        card, position = claim.card, self._position
        if claim.never is Never.MOVES_ON and card.rank == KING:
            return f"{card} leaves no column empty once it has moved: {_full_columns(obstacles)}."
        if claim.never is Never.MOVES_ON:
            return f"{card} has only {claim.place} to go on: {self._clauses(card, obstacles)}."
        if card.rank == KING:
            rivals = obstacles[0].others
            why = f"the {rivals[0]} above it takes the last one" if rivals else "never gets one"
            return f"{stuck_clause(position, card)}: it needs an empty column, but {why}."
        if len(obstacles) == 1:
            (other,) = obstacles
            (under,) = set(PLACES[card]) - {other.card}
            why = self._predicate(card, other)
            return f"{card} can never leave {under}: its other place, {other.card}, {why}."
        place, why = _place_name(card), self._clauses(card, obstacles)
        if claim == self._goal:
            return f"{stuck_clause(position, card)}: it needs a {place}, but {why}."
        state = "is stuck" if column_of(position, card) else "cannot be played"
        return f"{card} {state}, with no {place} to go on: {why}."

    def _group_texts(self, claim: Claim) -> Iterator[str]:
        """Yield one step for all the cards that are hidden alike, if `claim` is on the first."""
        played = self._proof[claim][0].others
        alike = [
            obstacles[0]
            for each, obstacles in self._proof.items()
            if is_hidden_in_group(each) and obstacles[0].others == played
        ]
        if alike[0].card != claim.card:
            return
        order = self._position.waste + self._position.stock
        hidden = [each.card for each in alike]
        keys = sorted({key.card for each in alike for key in each.rests_on}, key=order.index)
        be, come = ("is", "It comes") if len(hidden) == 1 else ("are", "They come")
        even = f", even after playing {listed(played)}" if played else ""
        first = f"{listed(hidden)} {be} not on top of a group{even}."
        second = f"{come} up only if {listed(keys, 'or')} is played first."
        both = f"{first} {second}"
        yield from [both] if len(both) <= LONGEST_STEP else [first, second]

    def _no_place_texts(self, claim: Claim) -> Iterator[str]:
        """Yield why some cards never have a place in a column. Those at home are told apart."""
        users = [
            obstacle.others[0] if obstacle.others else obstacle.card
            for obstacles in self._proof.values()
            for obstacle in obstacles
            if claim in obstacle.rests_on
        ]
        home = cards_at_home(self._position.foundations)
        for is_home in False, True:
            if cards := [card for card in dict.fromkeys(users) if (card in home) == is_home]:
                yield self._no_place_text(cards, self._proof[claim], is_home=is_home)

    def _no_place_text(self, cards: list[Card], obstacles: list[Obstacle], *, is_home: bool) -> str:
        """Return the sentence on why twins, or kings, never have a place."""
        names, ending = listed(cards), "s" if len(cards) == 1 else ""
        if cards[0].rank != KING:
            purpose = "come back from home" if is_home else "go on"
            why = self._clauses(None, obstacles)
            return f"{names} need{ending} a {_place_name(cards[0])} to {purpose}, but {why}."
        why = _full_columns(obstacles)
        if is_home:
            return f"No column empties for {names} to come back from home: {why}."
        return f"{names} never get{ending} an empty column: {why}."

    def _no_way_home(self, card: Card, obstacle: Obstacle) -> str:
        """Return the end of a sentence on why a card cannot go home."""
        if obstacle.card == card:
            return f"cannot go home while {obstacle.others[0]} lies on it."
        first = f"cannot go home before {obstacle.card}"
        if obstacle.cause is Cause.NEVER_HOME:
            return f"{first} does."
        return f"{first}, which {self._predicate(card, obstacle)}."

    def _clauses(self, card: Card | None, obstacles: list[Obstacle]) -> str:
        """Return why `card` cannot use its places, such as "TD and TH lie under it"."""
        predicates = [self._predicate(card, obstacle) for obstacle in obstacles]
        names = [obstacle.card for obstacle in obstacles]
        is_said_of_both = len(predicates) > 1 and predicates[0] == predicates[1]
        if is_said_of_both:
            return f"{listed(names)} {self._predicate(card, obstacles[0], is_plural=True)}"
        return ", and ".join(f"{name} {why}" for name, why in zip(names, predicates, strict=True))

    def _predicate(self, card: Card | None, obstacle: Obstacle, *, is_plural: bool = False) -> str:
        """Return why a card that `card` needs is of no use to it, such as "lies under it"."""
        ending, be = ("", "are") if is_plural else ("s", "is")
        other = next(("it" if each == card else each for each in obstacle.others), None)
        match obstacle.cause:
            case Cause.BURIED if column_of(self._position, obstacle.card):
                return f"lie{ending} under {other}"
            case Cause.BURIED:
                return f"lie{ending} under {other} in this last pass"
            case Cause.COVERED:
                return f"{be} covered by {other}"
            case Cause.TAKEN:
                return f"{be} taken first by the {other} above it"
            case Cause.HIDDEN:
                return f"never come{ending} up"
            case Cause.IN_STOCK:
                return f"never get{ending} to a column"
            case Cause.LATE:
                return f"come{ending} after {other} covers it in this last pass"
            case Cause.HOME if other:
                return f"{be} home under {other}"
            case _:
                return "cannot come back from home"

    def _circle(self) -> list[Card]:
        """Return the largest set of stuck cards that all wait for each other, if there is one."""
        waits_for = {claim: self._all_support(claim) for claim in self._proof}
        stuck = [claim for claim in self._proof if claim.never is Never.MOVES]
        circles = [
            [each.card for each in stuck if each in waits_for[claim] and claim in waits_for[each]]
            for claim in stuck
        ]
        return max((circle for circle in circles if len(circle) > 1), key=len, default=[])

    def _all_support(self, claim: Claim) -> list[Claim]:
        """Return a claim and all that it rests on, directly or through other claims."""
        found = [claim]
        # The list grows as it is read, which makes this a breadth-first search.
        for each in found:
            under = dict.fromkeys(claims_under(self._proof[each]))
            found += [support for support in under if support not in found]
        return found


def _searched_texts(claim: Claim) -> Iterator[str]:
    """Yield the step for a searched claim, unless the step that uses the claim says enough."""
    card = claim.card
    if claim.never is Never.COMES_UP:
        yield f"{card} is not on top of a group. Every line was tried, and none brings it up."
    elif claim.never is Never.MOVES:
        places = " nor ".join(PLACES[card])
        no_place = f"neither {places} is free" if places else "no column is empty"
        lower = card_of(card.rank - 1, card.suit)
        yield (
            f"{card} can never be played. "
            f"In every line, when it comes up, {no_place} and {lower} is not home."
        )
    elif claim.never is Never.GOES_HOME and not is_king_staying(claim):
        yield f"Every line was tried, and none gets {card} home."


def _full_columns(obstacles: list[Obstacle]) -> str:
    """Return a clause that names a card that stays in each column."""
    kings = [each.card for each in obstacles if is_king_staying(each.rests_on[0])]
    stuck = [each.card for each in obstacles if each.card not in kings]
    clauses = []
    if kings:
        clauses.append(f"{listed(kings)} {'keeps' if len(kings) == 1 else 'each keep'} a column")
    if stuck:
        where = "is stuck in its column" if len(stuck) == 1 else "are stuck in their columns"
        clauses.append(f"{listed(stuck)} {where}")
    return ", and ".join(clauses)


def stuck_clause(position: Position, card: Card) -> str:
    """Return a clause such as "9S can never leave column 7"."""
    if column := column_of(position, card):
        return f"{card} can never leave column {column}"
    return f"{card}, in the {stock_or_waste(position, card)}, can never be played"


def stock_or_waste(position: Position, card: Card) -> str:
    """Return "waste" or "stock", for a card that is in one of them."""
    return "waste" if card in position.waste else "stock"


def _place_name(card: Card) -> str:
    """Return the colour and rank of a card's places, such as "red queen" or "black 7"."""
    return colour_and_rank(PLACES[card][0])
