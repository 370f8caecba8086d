"""Chooses how to explain a lost position."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Final

from attrs import evolve, frozen

from klondike.advice.why.change import Change
from klondike.advice.why.facts import steps_without_proof
from klondike.advice.why.obstacles import Board, Claim, Never, searched
from klondike.advice.why.proof import (
    Proof,
    effort_of,
    goal_of,
    is_king_staying,
    longer_proofs,
    short_proofs,
    true_claims,
)
from klondike.advice.why.wording import WhyStep, Wording
from klondike.engine.game import Step
from klondike.solver import INTERACTIVE_TUNING, NODES_PER_SECOND, Budget, Reachability, Search, Work
from klondike.values.cards import KING, SUITS, Card, card_of
from klondike.values.rules import MAX_PASSES, VEGAS, Rules
from klondike.values.state import Position, State

#: The default budget for a whole explanation.
_MAX_NODES: Final = 4 * NODES_PER_SECOND
#: The budget for each question that a proof puts to the solver. No claim is made without an answer.
_NODES_PER_QUESTION: Final = NODES_PER_SECOND // 50
#: The most that is spent on each set of easier rules.
_NODES_FOR_EASIER_RULES: Final = 500_000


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
    """Return why a position is lost, or None if it is not lost or the budget runs out first.

    If `losing` is the move that led to it from the winnable state `before`, the first step says
    what that move changed.
    """
    position = position.position
    budget = Budget(_MAX_NODES if max_nodes is None else max_nodes, timeout)
    search = Search(position, INTERACTIVE_TUNING)
    is_decided = yield from budget.spend_on(search)
    if not is_decided or search.win is not None:
        return None
    change = Change(before, losing) if before and losing else None
    reachability = Reachability(position, budget)
    why = yield from _with_proof(position, reachability, change)
    return why or (yield from _without_proof(position, reachability, change))


def _with_proof(
    position: Position, reachability: Reachability, change: Change | None
) -> Work[Why | None]:
    """Return an explanation by a short proof, or None if there is none."""
    board = Board(position)
    facts = yield from _searched_claims(position, reachability)
    # The proofs that a reader can check most fully are looked for first.
    on_kings = list(filter(is_king_staying, facts))
    on_stock = [fact for fact in facts if fact.never is not Never.GOES_HOME]
    proofs: list[Proof] = []
    for allowed in on_kings, on_kings + on_stock, facts:
        routes = yield from true_claims(board, allowed)
        goals = []
        for claim in board.fatal_claims():
            if claim in routes and (yield from _can_be_goal(claim, reachability, position, change)):
                goals.append(claim)
        proofs += yield from short_proofs(routes, goals)
        if allowed is on_kings and not (change and _plainest_using(change, proofs)):
            # A longer proof from the board alone is better than one that takes the solver's word.
            proofs += yield from longer_proofs(routes, goals)
        if change is None and proofs:
            return _explanation_by(position, min(proofs, key=effort_of))
        if change and (linked := _plainest_using(change, proofs)):
            proof, opening = linked
            return _explanation_by(position, proof, opening)
    # In these proofs the change acts only through searched claims. One alone explains nothing.
    proofs = [proof for proof in proofs if not goal_of(proof).is_searched]
    if change and proofs:
        proof = min(proofs, key=effort_of)
        return _explanation_by(position, proof, change.plain_step((goal_of(proof).card,)))
    return None


def _explanation_by(position: Position, proof: Proof, *opening: WhyStep) -> Why:
    """Return the explanation that tells a proof, after any opening step."""
    return Why((goal_of(proof).card,), (*opening, *Wording(position, proof).steps()))


def _plainest_using(change: Change, proofs: list[Proof]) -> tuple[Proof, WhyStep] | None:
    """Return the plainest proof that uses the change, and the step that names the change."""
    choices = []
    for proof in proofs:
        if link := change.step_leading_to(proof):
            distance, step = link
            choices.append((effort_of(proof) + distance, proof, step))
    if not choices:
        return None
    _, proof, step = min(choices, key=lambda choice: choice[0])
    return proof, step


def _can_be_goal(
    claim: Claim, reachability: Reachability, position: Position, change: Change | None
) -> Work[bool]:
    """Return whether a claim may start a proof.

    A stuck card must be one that a player can get at. A card that never comes up is named only as
    the result of a move.
    """
    if claim.never is Never.COMES_UP:
        return change is not None
    if claim.card in position.waste + position.stock:
        return bool((yield from reachability.can_draw(claim.card, _NODES_PER_QUESTION)))
    covers = reachability.covers_of(claim.card)
    return bool((yield from reachability.can(covers, (), _NODES_PER_QUESTION)))


def _searched_claims(position: Position, reachability: Reachability) -> Work[list[Claim]]:
    """Return what the solver can quickly prove about going home, and about the stock's groups."""
    claims = []
    for suit, height in zip(SUITS, position.foundations, strict=True):
        for rank in range(height + 1, KING + 1):
            card = card_of(rank, suit)
            if (yield from reachability.can((), [card], _NODES_PER_QUESTION)) is False:
                claims += [searched(Never.GOES_HOME, each) for each in (card, card_of(KING, suit))]
                break
    if position.draw > 1:
        for card in position.waste + position.stock:
            if (yield from reachability.can([card], (), _NODES_PER_QUESTION)) is False:
                comes_up = yield from reachability.can_draw(card, _NODES_PER_QUESTION)
                if comes_up is not None:
                    claims.append(searched(Never.MOVES if comes_up else Never.COMES_UP, card))
    return claims


def _without_proof(
    position: Position, reachability: Reachability, change: Change | None
) -> Work[Why | None]:
    """Return an explanation that only names the stuck cards, or None if the budget runs out."""
    stuck_sets = yield from reachability.fewest_stuck()
    if not stuck_sets:
        return None

    def remoteness(cards: tuple[Card, ...]) -> tuple[bool, int]:
        is_linked = change is not None and any(map(change.took_a_place_from, cards))
        return not is_linked, sum(len(reachability.covers_of(card)) for card in cards)

    cards = min(stuck_sets, key=remoteness)
    opening = [change.plain_step(cards)] if change else []
    return Why(cards, (*opening, *steps_without_proof(position, cards)))


def with_easier_rules(
    why: Why, position: Position, max_nodes: int | None = None, timeout: float | None = None
) -> Work[Why]:
    """Add a step that names each change of rules under which the position is proved winnable."""
    budget = Budget(max_nodes, timeout)
    phrases = []
    for phrase, rules in _easier_rules(position.rules):
        search = Search(replace(position.position, rules=rules), INTERACTIVE_TUNING)
        solution = yield from search.decide(budget, _NODES_FOR_EASIER_RULES)
        if solution.verdict == "winnable":
            phrases.append(phrase)
    if not phrases:
        return why
    step = WhyStep((), f"The game could be won {', or '.join(phrases)}.")
    return Why(why.cards, (*why.steps, step))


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
