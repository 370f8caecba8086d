"""Why a position is lost, in words: the card that can never move, what it needs, and where."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Final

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
from klondike.solver import BETWEEN_KEYS, NODES_PER_SECOND, Budget, Reachability, Search, Work
from klondike.values.cards import BUILDERS, KING, Card, card_of
from klondike.values.rules import MAX_PASSES, VEGAS, Rules
from klondike.values.state import Position, can_go_home

_MAX_NODES: Final = 4 * NODES_PER_SECOND
_NODES_FOR_EASIER_RULES: Final = 500_000
_RANK_NAMES: Final = {1: "ace", 11: "jack", 12: "queen", 13: "king"}


@frozen
class Why:
    #: The fewest cards that no line of play moves from where they are.
    cards: tuple[Card, ...]
    #: The cards that the text says they need.
    needs: tuple[Card, ...]
    text: str

    def as_json(self) -> dict[str, object]:
        return {"cards": self.cards, "text": self.text}


def explain(
    position: Position, max_nodes: int | None = None, timeout: float | None = None
) -> Work[Why | None]:
    """None if the position is not lost, or if the budget runs out before a reason is proved."""
    position = position.position
    budget = Budget(_MAX_NODES if max_nodes is None else max_nodes, timeout)
    search = Search(position, BETWEEN_KEYS)
    if not (yield from budget.spend_on(search)) or search.win is not None:
        return None
    reason = yield from find_reason(position, Reachability(position, budget))
    if reason is None:
        return None
    winning = []
    for words, rules in _easier_rules(position.rules):
        yield
        easier = Search(replace(position, rules=rules), BETWEEN_KEYS)
        if (yield from easier.decide(budget, _NODES_FOR_EASIER_RULES)).verdict == "winnable":
            winning.append(words)
    text = Wording(position, reason).text()
    if winning:
        text += f" The game could be won {', or '.join(winning)}."
    needs = tuple(each.card for each in reason.obstacles if each.kind is not Kind.COVERED)
    return Why((*reason.others, reason.card), needs, text)


def _easier_rules(rules: Rules) -> Iterator[tuple[str, Rules]]:
    if rules.draw > 1:
        # Vegas usually has fewer passes at draw 1.
        limit = " in as many passes" if rules.scoring == VEGAS else ""
        yield f"at draw 1{limit}", evolve(rules, draw=1)
    if rules.passes is not None and rules.passes < MAX_PASSES:
        yield "with one more pass", evolve(rules, passes=rules.passes + 1)
    if not rules.pull_back:
        yield "if cards could come back from home", evolve(rules, pull_back=True)


class Wording:
    """A reason as sentences, with one clause for all the obstacles of each kind."""

    def __init__(self, position: Position, reason: Reason) -> None:
        self._position = position
        self._card, self._others, self._obstacles, self._cleared = reason
        self._column = column_of(position, self._card)

    def text(self) -> str:
        card, others, obstacles = self._card, self._others, self._obstacles
        if others:
            named = _listed([f"{each} {self._where(each)}" for each in (*others, card)])
            if len(others) == 1:
                stuck = f"{named} can each move, but never both. Once {others[0]} has moved,"
            else:
                stuck = f"No line moves all of {named}. Once the others have moved,"
            if not obstacles:
                return f"{stuck} {card} never comes to the top of the waste."
            return f"{stuck} {card} needs {self._needs()}, but {self._clauses()}."
        if self._column:
            stuck = f"{card} can never leave column {self._column}"
        elif self._position.recycles_left == 0:
            stuck = f"{card} cannot be played from the waste in this last pass"
        else:
            stuck = f"{card} can never be played from the waste"
        if [each.kind for each in obstacles] == [Kind.UNDER_IT] * 3:
            return f"{stuck}. It needs {self._needs()}, and all three lie under it."
        clauses = self._clauses()
        return f"{stuck}: it needs {self._needs()}. {clauses[0].upper()}{clauses[1:]}."

    def _needs(self) -> str:
        *places, lower = self._obstacles
        place = " or ".join(each.card for each in places) or "an empty column"
        home = "a clear way" if lower.kind is Kind.COVERED else lower.card
        return f"{place}, or {home} home"

    def _clauses(self) -> str:
        clauses = []
        for kind in Kind:
            if group := [each for each in self._obstacles if each.kind is kind]:
                clauses.append(self._clause(kind, group))
            if kind is Kind.UNDER_IT and self._card.rank == KING:
                clauses.append(self._no_column())
        return _listed(clauses, ", and ")

    def _clause(self, kind: Kind, group: list[Obstacle]) -> str:
        card, cards = self._card, [obstacle.card for obstacle in group]
        names, first, one = _listed(cards), cards[0], len(cards) == 1
        s = "s" if one else ""
        match kind:
            case Kind.UNDER_IT:
                return f"{names} lie{s} under it"
            case Kind.CARRIES_TWIN:
                return f"{names} carries {twin_of(card)}"
            case Kind.COMES_LATER:
                return f"{names} come{s} later in the stock"
            case Kind.HOME:
                for_it = f" for {card}" if self._position.rules.pull_back else ""
                return f"{names} cannot come back from home{for_it}"
            case Kind.NEVER_DRAWN:
                return f"{names} never come{s} to the top of the waste"
            case Kind.NO_PLACE:
                return self._no_place(group)
            case Kind.NO_PLACE_IN_TIME:
                return f"{self._no_place(group)} in time"
            case Kind.TAKEN if one:
                return f"{self._twin()} gets to {names} first"
            case Kind.TAKEN:
                return f"{self._twin()} takes the only {_pair(first)} that can be out in time"
            case Kind.GONE_HOME:
                return f"{names} cannot wait in a column for {card}"
            case Kind.TAKEN_OR_HOME:
                unless = f"unless {first if one else 'they'} go{'es' * one} home"
                return f"{self._twin()} gets to {' or '.join(cards)} first {unless}"
            case Kind.NOT_BOTH:
                freed = " or ".join(each for each in cards if each.suit != card.suit)
                gains = [f"frees {freed}"] if freed else []
                gains += [f"gets {each} home" for each in cards if each.suit == card.suit]
                return f"no line that turns up {card} also {', or '.join(gains)}"
            case Kind.NEVER_HOME:
                return self._never_home(first)
            case Kind.COVERED:
                return f"a {_pair(BUILDERS[card][0])} covers {card} whenever it could go home"
            case Kind.NOT_FREE_IN_TIME:
                return f"{names} {'is' if one else 'are'} never free{self._in_time()}"
            case Kind.NOT_HOME_IN_TIME:
                bare = "uncovered" if self._column else "on top of the waste"
                return f"{card} is never {bare} with {names} home"
            case Kind.UNDER_STUCK:
                return self._under_stuck(group)

    def _twin(self) -> str:
        twin = twin_of(self._card)
        above = twin in cards_on(self._position, self._card)
        return f"the {twin} above it" if above else twin

    def _no_column(self) -> str:
        match [str(number) for number in self._cleared]:
            case []:
                when = self._in_time()
                return f"no column is ever empty{when}" if when else "no column can be cleared"
            case [number]:
                return f"another king gets to column {number} first"
            case numbers:
                return f"other kings get to columns {_listed(numbers)} first"

    def _never_home(self, card: Card) -> str:
        position, where = self._position, self._where(card)
        if any(card in column.up[:-1] for column in position.columns):
            return f"{card} cannot get home from under {cards_on(position, card)[0]} {where}"
        if can_go_home(card, position.foundations):
            return f"{card} {where} can never get home"
        return f"{card} {where} is never free once {card_of(card.rank - 1, card.suit)} is home"

    def _no_place(self, group: list[Obstacle]) -> str:
        first, _, under = group[0]
        cards, s = [each.card for each in group], "s" * (len(group) == 1)
        piles = {self._where(card) for card in cards}
        names = f"{_listed(cards)} {piles.pop()}" if len(piles) == 1 else _listed(cards)
        if first.rank == KING:
            return f"{names} never get{s} an empty column"
        places = places_for(first)
        if under:
            return f"{names} need{s} {' or '.join(places)}, trapped under {_listed(under)}"
        return f"{names} never get{s} a {_pair(places[0])} to go on"

    def _under_stuck(self, group: list[Obstacle]) -> str:
        by_cover: dict[Card, list[Card]] = {}
        for card, _, (cover,) in group:
            by_cover.setdefault(cover, []).append(card)
        parts: list[str] = []
        for cover, cards in by_cover.items():
            verb = "" if parts else " lies" if len(cards) == 1 else " lie"
            parts.append(f"{_listed(cards)}{verb} under {cover} {self._where(cover)}")
        which = ("which is", "both", "all")[len(parts) - 1]
        return f"{_listed(parts)}, {which}{' then' * bool(self._others)} stuck too"

    def _in_time(self) -> str:
        if self._column is None:
            return f" when {self._card} comes up"
        face_down = self._card in self._position.columns[self._column - 1].down
        return f" once {self._card} is turned up" if face_down else ""

    def _where(self, card: Card) -> str:
        if column := column_of(self._position, card):
            return f"in column {column}"
        return "in the waste" if card in self._position.waste else "in the stock"


def _pair(card: Card) -> str:
    """A card and its twin, as in "red queen"."""
    return f"{'red' if card.is_red else 'black'} {_RANK_NAMES.get(card.rank, card.rank)}"


def _listed(items: Sequence[str], last: str = " and ") -> str:
    return f"{', '.join(items[:-1])}{last}{items[-1]}" if items[1:] else items[0]
