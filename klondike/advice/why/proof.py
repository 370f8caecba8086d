"""The search for short proofs that a position is lost. `obstacles.py` says what a proof is."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from heapq import heappop, heappush
from typing import Final, TypeAlias

from klondike.advice.why.obstacles import Board, Claim, Never, Obstacle, Route
from klondike.solver import Work
from klondike.values.cards import KING

#: The most effort in a short proof, and in one that is still worth telling. A claim takes 1.
_MOST_EFFORT: Final = 9
_MOST_EFFORT_IF_LONGER: Final = 18
#: A reader has to take a searched claim on trust, so most count for more than a step.
_EFFORT_OF_SEARCHED: Final = {Never.MOVES: 1, Never.COMES_UP: 5, Never.GOES_HOME: 3}
#: The search stops after this many sets of claims, or once it has this many proofs to choose from.
_MOST_SETS: Final = 3000
_MOST_PROOFS: Final = 40
_SETS_IN_A_SLICE: Final = 50

#: Each claim in the order in which it is told, with the obstacle that closes each of its routes.
Proof: TypeAlias = dict[Claim, list[Obstacle]]
#: Each claim with its routes.
Routes: TypeAlias = dict[Claim, list[Route]]
#: For one route, the sets of claims of which any one would close it.
_Choices: TypeAlias = list[frozenset[Claim]]


def true_claims(board: Board, searched: Collection[Claim]) -> Work[Routes]:
    """Return every claim that has a proof of any length, with the obstacles that really hold.

    `searched` has the searched claims that a proof may use.
    """
    routes: Routes = {claim: [] for claim in searched}
    pending = board.fatal_claims()
    while pending:
        claim = pending.pop()
        if claim not in routes and not claim.is_searched:
            routes[claim] = board.routes(claim)
            for route in routes[claim]:
                pending += claims_under(route)
    yield
    true = _self_supporting(frozenset(routes), routes)
    return {
        claim: [_holding(route, true) for route in routes[claim]]
        for claim in routes
        if claim in true
    }


def short_proofs(routes: Routes, goals: list[Claim]) -> Work[list[Proof]]:
    """Return some proofs that each start from one of the `goals`, roughly the shortest first.

    This is a best-first search. It grows a set of claims by closing one open route at a time.
    """
    choices = {claim: list(map(_choices_for, routes[claim])) for claim in routes}
    # An entry has its priority, a number that breaks ties, its claims, and their open routes.
    queue: list[tuple[float, int, frozenset[Claim], list[_Choices]]] = []
    queue.append((0, 0, frozenset(), [[frozenset([goal]) for goal in goals]]))
    seen: set[frozenset[Claim]] = set()
    proofs: list[Proof] = []
    while queue and len(seen) < _MOST_SETS and len(proofs) < _MOST_PROOFS:
        _, _, claims, open_routes = heappop(queue)
        if not open_routes:
            proofs += [_proof_from(goal, claims, routes) for goal in goals if goal in claims]
            continue
        for choice in min(open_routes, key=len):
            larger = claims | choice
            if larger in seen or effort_of(larger) > _MOST_EFFORT:
                continue
            seen.add(larger)
            if len(seen) % _SETS_IN_A_SLICE == 0:
                yield
            # The new claims are sorted, because the order of a set differs from run to run.
            added = [
                route for claim in sorted(choice - claims, key=str) for route in choices[claim]
            ]
            still_open = [
                route for route in open_routes + added if not any(map(larger.issuperset, route))
            ]
            # One more claim tends to close about two routes.
            priority = effort_of(larger) + len(still_open) / 2
            heappush(queue, (priority, len(seen), larger, still_open))
    return proofs


def longer_proofs(routes: Routes, goals: list[Claim]) -> Work[list[Proof]]:
    """Return a proof for each of the `goals` that has one of bearable length.

    Each starts with all the claims that its goal could use, and drops those that it can do without.
    """
    proofs = []
    for goal in goals:
        proof = _proof_from(goal, frozenset(routes), routes)
        for claim in reversed(list(proof)):
            if claim in proof:
                yield
                remaining = _self_supporting(frozenset(proof) - {claim}, routes)
                if goal in remaining:
                    proof = _proof_from(goal, remaining, routes)
        proofs.append(proof)
    return [proof for proof in proofs if effort_of(proof) <= _MOST_EFFORT_IF_LONGER]


def _self_supporting(claims: frozenset[Claim], routes: Routes) -> frozenset[Claim]:
    """Return the claims that are left once all those with an open route have been dropped."""
    while True:
        kept = frozenset(
            claim for claim in claims if all(_holding(route, claims) for route in routes[claim])
        )
        if kept == claims:
            return claims
        claims = kept


def goal_of(proof: Proof) -> Claim:
    """Return the claim that a proof starts from."""
    return next(iter(proof))


def effort_of(claims: Iterable[Claim]) -> int:
    """Return how hard some claims are to follow, in steps."""
    told = [claim for claim in claims if not is_king_staying(claim)]
    # The cards that stay hidden in the stock's groups share a step.
    alone = [claim for claim in told if not is_hidden_in_group(claim)]
    shared = 1 if len(alone) < len(told) else 0
    return shared + sum(
        _EFFORT_OF_SEARCHED[each.never] if each.is_searched else 1 for each in alone
    )


def is_hidden_in_group(claim: Claim) -> bool:
    """Return whether a claim is that a card never comes up, and is shown on the board."""
    return claim.never is Never.COMES_UP and not claim.is_searched


def is_king_staying(claim: Claim) -> bool:
    """Return whether a claim is only that a king never goes home, which a player assumes anyway."""
    return claim.never is Never.GOES_HOME and claim.card.rank == KING


def _proof_from(goal: Claim, claims: frozenset[Claim], routes: Routes) -> Proof:
    """Return the part of a proof that `goal` needs, with each claim followed by its support."""
    proof: Proof = {}

    def add(claim: Claim) -> None:
        def new_effort(obstacle: Obstacle) -> tuple[int, bool]:
            new = [each for each in obstacle.rests_on if each not in proof and each != claim]
            return effort_of(new), obstacle.rests_on != (claim,)

        proof[claim] = [min(_holding(route, claims), key=new_effort) for route in routes[claim]]
        # A searched claim needs no steps after it, so it is told at once.
        for support in sorted(claims_under(proof[claim]), key=lambda each: not each.is_searched):
            if support not in proof:
                add(support)

    add(goal)
    return proof


def _choices_for(route: Route) -> _Choices:
    """Return the different sets of claims that would close a route."""
    return list(dict.fromkeys(frozenset(obstacle.rests_on) for obstacle in route))


def _holding(route: Route, claims: set[Claim] | frozenset[Claim]) -> Route:
    """Return the obstacles that rest only on the given claims."""
    return [obstacle for obstacle in route if claims.issuperset(obstacle.rests_on)]


def claims_under(obstacles: list[Obstacle]) -> Iterator[Claim]:
    """Yield the claims that some obstacles rest on."""
    for obstacle in obstacles:
        yield from obstacle.rests_on
