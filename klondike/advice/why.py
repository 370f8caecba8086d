"""Why a position is lost, in words: the card that can never move, what it needs, and where."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Final, NamedTuple

from attrs import evolve, frozen

from klondike.advice.obstacles import (
    Kind,
    Obstacle,
    Reason,
    cards_on,
    column_of,
    find_reason,
    places_for,
    twin_of,
)
from klondike.engine.game import Step
from klondike.solver import INTERACTIVE_TUNING, NODES_PER_SECOND, Budget, Reachability, Search, Work
from klondike.values.cards import BUILDERS, KING, Card, card_of
from klondike.values.rules import MAX_PASSES, VEGAS, Rules
from klondike.values.state import Position, State, can_go_home

#: The default budget for a whole explanation.
_MAX_NODES: Final = 4 * NODES_PER_SECOND
#: The most of that budget that is spent on each set of easier rules.
_NODES_FOR_EASIER_RULES: Final = 500_000
_RANK_NAMES: Final = {1: "ace", 11: "jack", 12: "queen", 13: "king"}


class WhyStep(NamedTuple):
    """One point of an explanation."""

    #: The card that the step is about, and then the other cards that it names.
    cards: tuple[Card, ...]
    text: str


@frozen
class Why:
    """The explanation of a lost position, and the cards that it is about."""

    #: The fewest cards that no single line of play moves from where they are.
    cards: tuple[Card, ...]
    steps: tuple[WhyStep, ...]

    @property
    def text(self) -> str:
        """The whole explanation, as one paragraph."""
        return " ".join(step.text for step in self.steps)

    def as_json(self) -> dict[str, object]:
        steps = [step._asdict() for step in self.steps]
        return {"cards": self.cards, "text": self.text, "steps": steps}


def explain(
    position: Position,
    max_nodes: int | None = None,
    timeout: float | None = None,
    *,
    before: State | None = None,
    losing: Step | None = None,
) -> Work[Why | None]:
    """Return why a position is lost, or None if it is not lost or the budget runs out first."""
    # If the caller passed a State, this takes its bare Position, whose rules can be replaced later.
    position = position.position
    budget = Budget(_MAX_NODES if max_nodes is None else max_nodes, timeout)
    search = Search(position, INTERACTIVE_TUNING)
    is_decided = yield from budget.spend_on(search)
    if not is_decided or search.win is not None:
        return None
    reason = yield from find_reason(position, Reachability(position, budget))
    if reason is None:
        return None
    text = Wording(position, reason).text()
    ways_to_win = yield from _easier_rules_that_win(position, budget)
    if ways_to_win:
        text += f" The game could be won {', or '.join(ways_to_win)}."
    needs = [obstacle.card for obstacle in reason.obstacles if obstacle.kind is not Kind.COVERED]
    return Why((*reason.others, reason.card), (WhyStep((reason.card, *needs), text),))


def _easier_rules_that_win(position: Position, budget: Budget) -> Work[list[str]]:
    """Return a phrase for each change of rules under which the position is proved winnable."""
    phrases = []
    for phrase, rules in _easier_rules(position.rules):
        yield
        search = Search(replace(position, rules=rules), INTERACTIVE_TUNING)
        solution = yield from search.decide(budget, _NODES_FOR_EASIER_RULES)
        if solution.verdict == "winnable":
            phrases.append(phrase)
    return phrases


def _easier_rules(rules: Rules) -> Iterator[tuple[str, Rules]]:
    """Yield each way to ease one rule, as a phrase and the rules that result."""
    if rules.draw > 1:
        # Vegas usually allows fewer passes at draw 1. Only the draw changes here, so that is said.
        limit = " with the same number of passes" if rules.scoring == VEGAS else ""
        yield f"at draw 1{limit}", evolve(rules, draw=1)
    if rules.passes is not None and rules.passes < MAX_PASSES:
        yield "with one more pass", evolve(rules, passes=rules.passes + 1)
    if not rules.pull_back:
        yield "if cards could come back from home", evolve(rules, pull_back=True)


class Wording:
    """Puts into sentences why a card is stuck, with one clause for each kind of obstacle."""

    def __init__(self, position: Position, reason: Reason) -> None:
        self._position = position
        self._stuck_card = reason.card
        #: Cards that cannot all move along with the stuck card. There are usually none.
        self._others_that_move = reason.others
        self._obstacles = reason.obstacles
        #: For a stuck king, the columns that can be emptied in a line that turns it up.
        self._clearable_columns = reason.cleared
        self._stuck_column_number = column_of(position, reason.card)

    def text(self) -> str:
        """Return two sentences, which say what is stuck, what it needs, and what is in the way."""
        if self._others_that_move:
            return self._text_for_several_cards()
        return self._text_for_one_card()

    def _text_for_one_card(self) -> str:
        """Return the explanation for a card that no line of play can move."""
        if self._stuck_column_number:
            opening = f"{self._stuck_card} can never leave column {self._stuck_column_number}"
        elif self._position.recycles_left == 0:
            opening = f"{self._stuck_card} cannot be played from the waste in this last pass"
        else:
            opening = f"{self._stuck_card} can never be played from the waste"
        kinds = [obstacle.kind for obstacle in self._obstacles]
        # A card has at most three obstacles: one for each card that it fits on, and one for home.
        if kinds.count(Kind.UNDER_IT) == 3:
            return f"{opening}. It needs {self._needs_phrase()}, and all three lie under it."
        clauses = self._obstacle_clauses()
        return f"{opening}: it needs {self._needs_phrase()}. {clauses[0].upper()}{clauses[1:]}."

    def _text_for_several_cards(self) -> str:
        """Return the explanation for a card that is stuck only once certain others have moved."""
        stuck, others = self._stuck_card, self._others_that_move
        names = _english_list(
            [f"{card} {self._location_phrase(card)}" for card in (*others, stuck)]
        )
        if len(others) == 1:
            opening = f"{names} can each move, but never both. Once {others[0]} has moved,"
        else:
            opening = f"No line of play moves all of {names}. Once the others have moved,"
        if not self._obstacles:
            return f"{opening} {stuck} never comes to the top of the waste."
        return f"{opening} {stuck} needs {self._needs_phrase()}, but {self._obstacle_clauses()}."

    def _needs_phrase(self) -> str:
        """Return what would let the stuck card move, such as "TD or TH, or 2S home"."""
        # There is an obstacle for each card that the stuck card fits on, and a last one for home.
        *to_places, to_home = self._obstacles
        places = " or ".join(obstacle.card for obstacle in to_places) or "an empty column"
        if to_home.kind is Kind.COVERED:
            return f"{places}, or a clear way home"
        return f"{places}, or {to_home.card} home"

    def _obstacle_clauses(self) -> str:
        """Return the clauses for all the obstacles, joined into one list."""
        clauses = []
        for kind in Kind:
            obstacles = [obstacle for obstacle in self._obstacles if obstacle.kind is kind]
            if obstacles:
                clauses.append(self._clause_for_kind(kind, obstacles))
            # A king also needs a clause on empty columns, which is told right after UNDER_IT.
            if kind is Kind.UNDER_IT and self._stuck_card.rank == KING:
                clauses.append(self._no_column_clause())
        return _english_list(clauses, ", and ")

    def _clause_for_kind(self, kind: Kind, obstacles: list[Obstacle]) -> str:
        """Return one clause for the obstacles of one kind, such as "KC and 4D lie under it"."""
        stuck = self._stuck_card
        cards = [obstacle.card for obstacle in obstacles]
        names = _english_list(cards)
        match kind:
            case Kind.UNDER_IT:
                return f"{names} {_verb_form(cards, 'lies', 'lie')} under it"
            case Kind.CARRIES_TWIN:
                return f"{names} is covered by {twin_of(stuck)}"
            case Kind.COMES_LATER:
                return f"{names} {_verb_form(cards, 'comes', 'come')} later in the stock"
            case Kind.HOME if self._position.rules.pull_back:
                return f"{names} cannot come back from home for {stuck}"
            case Kind.HOME:
                return f"{names} cannot come back from home"
            case Kind.NEVER_DRAWN:
                return f"{names} never {_verb_form(cards, 'comes', 'come')} to the top of the waste"
            case Kind.NO_PLACE:
                return self._no_place_clause(obstacles)
            case Kind.NO_PLACE_IN_TIME:
                return f"{self._no_place_clause(obstacles)} in time"
            case Kind.TAKEN if len(cards) == 1:
                return f"{self._twin_name()} gets to {names} first"
            case Kind.TAKEN:
                place = _colour_and_rank(cards[0])
                return f"{self._twin_name()} takes the only {place} that can be out in time"
            case Kind.GONE_HOME:
                return f"{names} cannot wait in a column for {stuck}"
            case Kind.TAKEN_OR_HOME:
                they_go = _verb_form(cards, f"{names} goes", "they go")
                either = " or ".join(cards)
                return f"{self._twin_name()} gets to {either} first unless {they_go} home"
            case Kind.NOT_BOTH:
                return self._not_both_clause(cards)
            case Kind.NEVER_HOME:
                return self._never_home_clause(cards[0])
            case Kind.COVERED:
                cover = _colour_and_rank(BUILDERS[stuck][0])
                return f"a {cover} covers {stuck} whenever it could go home"
            case Kind.NOT_FREE_IN_TIME:
                when = self._when_needed_phrase()
                return f"{names} {_verb_form(cards, 'is', 'are')} never free{when}"
            case Kind.NOT_HOME_IN_TIME:
                playable = "uncovered" if self._stuck_column_number else "on top of the waste"
                return f"{stuck} is never {playable} with {names} home"
            case Kind.UNDER_STUCK:
                return self._under_stuck_clause(obstacles)

    def _no_column_clause(self) -> str:
        """Return why a stuck king never gets an empty column."""
        numbers = [str(number) for number in self._clearable_columns]
        if len(numbers) > 1:
            return f"other kings get to columns {_english_list(numbers)} first"
        if numbers:
            return f"another king gets to column {numbers[0]} first"
        when = self._when_needed_phrase()
        return f"no column is ever empty{when}" if when else "no column can be cleared"

    def _not_both_clause(self, cards: list[Card]) -> str:
        """Return a clause saying that no line both turns up the stuck card and frees `cards`."""
        # The stuck card could lie on a card of another suit. One of its own suit has to go home.
        places = [card for card in cards if card.suit != self._stuck_card.suit]
        gains = [f"frees {' or '.join(places)}"] if places else []
        gains += [f"gets {card} home" for card in cards if card not in places]
        return f"no line of play that turns up {self._stuck_card} also {', or '.join(gains)}"

    def _never_home_clause(self, card: Card) -> str:
        """Return a clause saying that `card`, which must go home first, never gets there."""
        position, where = self._position, self._location_phrase(card)
        if any(card in column.up[:-1] for column in position.columns):
            return f"{card} cannot get home from under {cards_on(position, card)[0]} {where}"
        if can_go_home(card, position.foundations):
            return f"{card} {where} can never get home"
        return f"{card} {where} is never free once {card_of(card.rank - 1, card.suit)} is home"

    def _no_place_clause(self, obstacles: list[Obstacle]) -> str:
        """Return a clause such as "8C in the stock never gets a red 9 to go on".

        Each obstacle is a card in the stock or the waste that the stuck card could lie on, but that
        never reaches a column.
        """
        cards = [obstacle.card for obstacle in obstacles]
        names = _english_list(cards)
        if len({self._location_phrase(card) for card in cards}) == 1:
            names += f" {self._location_phrase(cards[0])}"
        gets = _verb_form(cards, "gets", "get")
        if cards[0].rank == KING:
            return f"{names} never {gets} an empty column"
        # The cards have one rank and colour, so what the first can lie on holds for both.
        places, covers = places_for(cards[0]), obstacles[0].under
        if covers:
            needs = f"{_verb_form(cards, 'needs', 'need')} {' or '.join(places)}"
            return f"{names} {needs}, which are trapped under {_english_list(covers)}"
        return f"{names} never {gets} a {_colour_and_rank(places[0])} to go on"

    def _under_stuck_clause(self, obstacles: list[Obstacle]) -> str:
        """Return a clause such as "TD and 5C lie under 7C in column 7, which is stuck too"."""
        by_cover: dict[Card, list[Card]] = {}
        for obstacle in obstacles:
            by_cover.setdefault(obstacle.under[0], []).append(obstacle.card)
        parts: list[str] = []
        for cover, cards in by_cover.items():
            subject = _english_list(cards)
            if not parts:
                # Only the first part has the verb.
                subject += f" {_verb_form(cards, 'lies', 'lie')}"
            parts.append(f"{subject} under {cover} {self._location_phrase(cover)}")
        which = {1: "which is", 2: "both", 3: "all"}[len(parts)]
        # "Then" refers to the moves of the other cards, which the opening sentence has named.
        stuck_too = "then stuck too" if self._others_that_move else "stuck too"
        return f"{_english_list(parts)}, {which} {stuck_too}"

    def _twin_name(self) -> str:
        """Return a name for the other card of the stuck card's rank and colour.

        It is like "9C", or "the 9C above it" if that card lies above the stuck card in its column.
        """
        twin = twin_of(self._stuck_card)
        is_above = twin in cards_on(self._position, self._stuck_card)
        return f"the {twin} above it" if is_above else twin

    def _when_needed_phrase(self) -> str:
        """Return when the stuck card becomes free to move, such as " once 9S is turned up".

        Return "" if it is already face up in a column.
        """
        if self._stuck_column_number is None:
            return f" when {self._stuck_card} comes up"
        if self._stuck_card in self._position.columns[self._stuck_column_number - 1].down:
            return f" once {self._stuck_card} is turned up"
        return ""

    def _location_phrase(self, card: Card) -> str:
        """Return a phrase for the pile that holds a card, such as "in column 3"."""
        if column := column_of(self._position, card):
            return f"in column {column}"
        return "in the waste" if card in self._position.waste else "in the stock"


def _colour_and_rank(card: Card) -> str:
    """Return a card's colour and rank in words, such as "red queen" or "black 7"."""
    colour = "red" if card.is_red else "black"
    return f"{colour} {_RANK_NAMES.get(card.rank, card.rank)}"


def _verb_form(subjects: Sequence[Card], singular: str, plural: str) -> str:
    """Return the form that agrees with the number of subjects."""
    return singular if len(subjects) == 1 else plural


def _english_list(items: Sequence[str], last_separator: str = " and ") -> str:
    """Return the items as an English list, such as "a, b and c"."""
    if len(items) == 1:
        return items[0]
    return ", ".join(items[:-1]) + last_separator + items[-1]
