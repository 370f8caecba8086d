"""Advice on a board of which some cards are unknown: what to do, and the chance of winning."""

from __future__ import annotations

from attrs import frozen

from klondike.advice.estimator import (
    Effort,
    Estimate,
    Estimator,
    estimate_from,
    expert_effort,
    is_all_known,
)
from klondike.engine.game import Game
from klondike.policies.expert import DEFAULT_EFFORT
from klondike.solver import BestLineSearch, Budget, Verdict, ending, finish, up_to_reveal
from klondike.values.moves import Move
from klondike.values.state import PartialPosition, State


@frozen
class Option:
    """A line that goes as far as the next unknown card, and the chance of winning with it."""

    moves: tuple[Move, ...]
    chance: float


@frozen
class Advice:
    """The best line as far as the next unknown card, the chance of winning, and the runners-up.

    `chance` is 0 or 1 only if that is proved however the unknown cards lie. It is None if the
    budget ran out with no figure.

    There is a `verdict` when the moves reveal no card, and so finish the game. They are then a
    whole win, or whatever still scores, which may be nothing. If there are neither moves nor a
    verdict, the advice depends on the waste's top card, which is unknown.
    """

    moves: tuple[Move, ...]
    chance: float | None
    others: tuple[Option, ...] = ()
    verdict: Verdict | None = None


def advise(
    board: PartialPosition, effort: int = DEFAULT_EFFORT, *, sees_covered: bool = True
) -> Advice:
    """Return what the expert would do on a valid board, in about a second at most.

    Any card may be unknown, except one that is face up in a column. The advice uses every known
    card, even one that is face down. `sees_covered` says whether the player sees every card of a
    draw, or only the top one. Under Vegas scoring the aim is to get most cards home.
    """
    board = PartialPosition.of(board.position, board.unknown)
    start = Game.from_position(board.position).state
    limits = expert_effort(effort)
    estimator = Estimator(board, limits, sees_covered=sees_covered)
    best, *others = finish(estimator.candidates(most=3))
    if is_all_known(board):
        return _advice_with_all_cards_known(start, best, limits)
    if best.moves is None:
        return _advice_with_no_card_to_reveal(start, board, best, limits, sees_covered)
    if best.is_last_line:
        # The line reveals no card, and nothing can be gained after it, so it ends the game.
        return Advice(best.moves, best.chance, verdict=_verdict_without_win(best))
    options = tuple(Option(other.moves or (), other.chance) for other in others)
    return Advice(best.moves, best.chance, options)


def _advice_with_all_cards_known(start: State, estimate: Estimate, limits: Effort) -> Advice:
    """Return the advice for a board with no unknown card: a short win, or the best-scoring loss."""
    if estimate.chance == 1:
        search = BestLineSearch(start, Budget(limits.solver_nodes), known_line=estimate.moves or ())
        return Advice(finish(search.find(None)).moves, estimate.chance, verdict="winnable")
    # The estimate found no win, so a small search finds the moves that score most.
    solution = ending(start, limits.solver_nodes // 8)
    if estimate.basis == "exact":
        return Advice(solution.moves, estimate.chance, verdict="unwinnable")
    # The estimate was only a guess. The small search may have reached a verdict, so that is used.
    estimate = estimate_from(solution.verdict, solution.moves)
    return Advice(solution.moves, _chance_to_report(estimate), verdict=solution.verdict)


def _advice_with_no_card_to_reveal(
    start: State, board: PartialPosition, estimate: Estimate, limits: Effort, sees_covered: bool
) -> Advice:
    """Return advice to make the moves that still score, when no line to an unknown card was found.

    The advice has a verdict only if the game ends there. It has none if the moves reveal a card
    after all, or if the waste's top card is unknown and a win is not ruled out.
    """
    scoring_moves = ending(start, limits.solver_nodes // 4).moves
    line = up_to_reveal(start, board.unknown, scoring_moves, sees_covered)
    top_is_unknown = not board.unknown.isdisjoint(start.waste[-1:])
    if line.shown or (top_is_unknown and estimate.chance > 0):
        return Advice(line.moves, _chance_to_report(estimate))
    return Advice(line.moves, _chance_to_report(estimate), verdict=_verdict_without_win(estimate))


def _chance_to_report(estimate: Estimate) -> float | None:
    """Return the chance to tell the player, or None if it is only a guess."""
    return None if estimate.basis == "guessed" else estimate.chance


def _verdict_without_win(estimate: Estimate) -> Verdict:
    """Return the verdict for advice that ends the game without a win."""
    return "unwinnable" if estimate.chance == 0 else "unknown"
