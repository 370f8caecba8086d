"""The sentences of a proof, and those that are used when there is no short one."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Final, NamedTuple

from klondike.advice.lessons.words import colour_and_rank
from klondike.advice.why.obstacles import PLACES, Cause, Claim, Never, Obstacle, column_of
from klondike.advice.why.proof import Proof, is_king_staying
from klondike.values.cards import KING, RANKS, SUITS, Card, card_of
from klondike.values.state import Position

#: The most characters in a step, so that it fits under the table on a small screen.
LONGEST_STEP: Final = 140
_CARD_NAME: Final = re.compile(rf"\b[{RANKS}][{SUITS}]\b")


class WhyStep(NamedTuple):
    """One point of an explanation."""

    #: The card that the step is about, and then the other cards that it names.
    cards: tuple[Card, ...]
    text: str


def step_saying(text: str) -> WhyStep:
    """Return a step about the first card that a text names."""
    return WhyStep(tuple(dict.fromkeys(map(Card, _CARD_NAME.findall(text)))), text)


def listed(items: Sequence[str], word: str = "and") -> str:
    """Return the items as an English list, such as "a, b and c"."""
    if len(items) == 1:
        return items[0]
    return f"{', '.join(items[:-1])} {word} {items[-1]}"


class Wording:
    """Puts a proof into steps. Most claims take one step."""

    def __init__(self, position: Position, proof: Proof) -> None:
        self._position = position
        self._proof = proof
        self._goal = next(iter(proof))

    def steps(self) -> list[WhyStep]:
        """Return the steps, which start with the card that shows the game to be lost."""
        texts = [text for claim in self._proof for text in self._texts_for(claim)]
        if circle := self._circle():
            texts.append(f"So {listed(circle)} wait for each other, and none can move first.")
        return list(map(step_saying, texts))

    def _texts_for(self, claim: Claim) -> Iterator[str]:
        """Yield the text of each step that one claim takes."""
        card, obstacles = claim.card, self._proof[claim]
        if claim.is_searched:
            yield from _searched_texts(claim)
        elif claim.never is Never.COMES_UP:
            yield _group_text(obstacles[0])
        elif claim.never is Never.HAS_A_PLACE:
            yield self._no_place_text(claim)
        else:
            *to_places, to_home = obstacles
            first, no_way_home = self._cannot_move_text(claim, to_places), self._home(card, to_home)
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
            return f"{_is_stuck(position, card)}: it needs an empty column, but {why}."
        if len(obstacles) == 1:
            (other,) = obstacles
            (under,) = set(PLACES[card]) - {other.card}
            why = self._predicate(card, other)
            return f"{card} can never leave {under}: its other place, {other.card}, {why}."
        place, why = _place_name(card), self._clauses(card, obstacles)
        if claim == self._goal:
            return f"{_is_stuck(position, card)}: it needs a {place}, but {why}."
        state = "is stuck" if column_of(position, card) else "cannot be played"
        return f"{card} {state}, with no {place} to go on: {why}."

    def _no_place_text(self, claim: Claim) -> str:
        """Return the sentence on why some cards never have a place in a column."""
        users = [
            obstacle.others[0] if obstacle.others else obstacle.card
            for obstacles in self._proof.values()
            for obstacle in obstacles
            if claim in obstacle.rests_on
        ]
        cards, obstacles = list(dict.fromkeys(users)), self._proof[claim]
        names, ending = listed(cards), "s" if len(cards) == 1 else ""
        if claim.card.rank == KING:
            return f"{names} never get{ending} an empty column: {_full_columns(obstacles)}."
        why = self._clauses(None, obstacles)
        return f"{names} need{ending} a {_place_name(claim.card)} to go on, but {why}."

    def _home(self, card: Card, obstacle: Obstacle) -> str:
        """Return the end of a sentence on why a card cannot go home."""
        if obstacle.card == card:
            return f"cannot go home while {obstacle.others[0]} lies on it."
        first = f"cannot go home before {obstacle.card} does"
        if obstacle.cause is Cause.NEVER_HOME:
            return f"{first}."
        return f"{first}, and {obstacle.card} {self._predicate(card, obstacle)}."

    def _clauses(self, card: Card | None, obstacles: list[Obstacle]) -> str:
        """Return why `card` cannot use its places, such as "TD and TH lie under it"."""
        predicates = [self._predicate(card, obstacle) for obstacle in obstacles]
        names = [obstacle.card for obstacle in obstacles]
        if len(obstacles) > len(set(predicates)):
            return f"{listed(names)} {self._predicate(card, obstacles[0], is_plural=True)}"
        return ", and ".join(map(" ".join, zip(names, predicates, strict=True)))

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
        """Return the stuck cards that wait for the goal's card, as it waits for them, if any do."""
        waiting = [self._goal]
        for waited_for in waiting:
            waiting += [
                claim
                for claim, obstacles in self._proof.items()
                if claim not in waiting and any(waited_for in each.rests_on for each in obstacles)
            ]
        cards = [
            claim.card for claim in self._proof if claim in waiting and claim.never is Never.MOVES
        ]
        return cards if len(cards) > 1 else []


def steps_without_proof(position: Position, cards: tuple[Card, ...]) -> list[WhyStep]:
    """Return the steps for cards that cannot all move, if there is no short proof of that."""
    if len(cards) == 1:
        texts = list(_stuck_card_texts(position, cards[0]))
    else:
        texts = [f"{listed(cards)} must move, but any line of play leaves one of them where it is."]
    last = WhyStep(cards, "There is no short reason; every line was tried.")
    return [*map(step_saying, texts), last]


def _stuck_card_texts(position: Position, card: Card) -> Iterator[str]:
    """Yield what a stuck card needs, and what becomes of any place that seems to take it."""
    need = "an empty column" if card.rank == KING else listed(PLACES[card], "or")
    yield f"{_is_stuck(position, card)}. It never gets to move to {need}, or to go home."
    if card.rank != KING and (places := list(_where_places_lie(position, card))):
        yield f"{', and '.join(places)}."
    if buried := [lower for lower in _cards_under(position, card) if _goes_home_first(lower, card)]:
        yield f"{card} cannot go home before {buried[0]} does, and {buried[0]} lies under it."
    # A place that is free now cannot be free when the card could use it, since the card is stuck.
    when = f"once {card} is turned up" if column_of(position, card) else f"when {card} comes up"
    tops = [column.up[-1] for column in position.columns if column.up]
    if card.rank == KING and len(tops) < len(position.columns):
        yield f"A column is empty now, but none is {when}."
    elif free := [place for place in PLACES[card] if place in tops]:
        yield f"{listed(free)} {'is' if len(free) == 1 else 'are'} free now, but never {when}."


def _where_places_lie(position: Position, card: Card) -> Iterator[str]:
    """Yield a clause for each of a card's places that is not free now, such as "6C is home"."""
    for place in PLACES[card]:
        if place in position.waste + position.stock:
            yield f"{place} has yet to get from the stock to a column"
        elif (number := column_of(position, place)) is None:
            yield f"{place} is home"
        elif place in _cards_under(position, card):
            yield f"{place} is beneath {card} itself"
        else:
            column = position.columns[number - 1]
            above = (column.down + column.up)[len(_cards_under(position, place)) + 1 :]
            if above:
                yield f"{place} is beneath {above[0]} in column {number}"


def _cards_under(position: Position, card: Card) -> tuple[Card, ...]:
    """Return the cards under `card` in its column, from the table up."""
    for column in position.columns:
        pile = column.down + column.up
        if card in pile:
            return pile[: pile.index(card)]
    return ()


def _goes_home_first(lower: Card, card: Card) -> bool:
    return lower.suit == card.suit and lower.rank < card.rank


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


def _group_text(obstacle: Obstacle) -> str:
    """Return the sentences on why a card never comes to the top of the waste."""
    keys = listed([claim.card for claim in obstacle.rests_on], "or")
    even = f", even after playing {listed(obstacle.others)}" if obstacle.others else ""
    return (
        f"{obstacle.card} is not on top of a group{even}. "
        f"It comes up only if {keys} is played first."
    )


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


def _is_stuck(position: Position, card: Card) -> str:
    """Return a clause such as "9S can never leave column 7"."""
    if column := column_of(position, card):
        return f"{card} can never leave column {column}"
    return f"{card} can never be played from the waste"


def _place_name(card: Card) -> str:
    """Return the colour and rank of a card's places, such as "red queen" or "black 7"."""
    return colour_and_rank(PLACES[card][0])
