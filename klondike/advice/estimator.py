"""The chance of winning a board of which some cards are unknown.

The adviser, the review and rewind all get their figures here. The method depends on the board:

- With every card known, the solver decides it, so the chance is 0 or 1.
- With a few cards unknown, the endgame search gives the exact chance, if its budget is enough.
- Otherwise rollouts measure the best candidate, and their win rate is calibrated.

A *candidate* is a line that ends by turning up a card or by drawing. A *rollout* deals the unknown
cards at random, and plays the game out quickly.

A chance is 0 or 1 only if that is proved. Seeds are fixed and no budget depends on the clock, so
the same board and effort always give the same figures.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from functools import cached_property
from math import exp, log, sqrt
from statistics import fmean
from typing import Final, Literal, NamedTuple

from klondike.advice.race import MEASURING_NODES_PER_EFFORT, Race
from klondike.engine.game import step_of
from klondike.events.log import transfer_of
from klondike.events.reducer import fold
from klondike.events.types import Dealt
from klondike.policies.expert import DRAW_PRICE
from klondike.solver import (
    ENDGAME_NODES_PER_EFFORT,
    INTERACTIVE_TUNING,
    MOST_UNKNOWN,
    NODES_PER_SECOND,
    USUAL_TUNING,
    Budget,
    Endgame,
    ExactPlay,
    Line,
    Sampler,
    Search,
    Tuning,
    Verdict,
    Work,
    best_line,
    kind_of,
    up_to_reveal,
    win_rate,
)
from klondike.values.cards import DECK, Card
from klondike.values.moves import Move
from klondike.values.state import PartialPosition, Position, State

#: Only a proof gives 0 or 1, so any other chance is at least this, and at most 1 minus this.
LEAST_UNPROVED_CHANCE: Final = 0.001
#: Good play wins more often than rollouts do, and the gap grows with the decisions that are left.
#: So each unknown face-down card adds this fitted amount to the log odds, by the kind of game.
_LOG_ODDS_PER_UNKNOWN_CARD: Final = {
    "single": 0.0,
    "several": 0.012,
    "single-limited": 0.0,
    "several-limited": 0.02,
}
#: In an endgame, this many of the expert's other candidates are evaluated as runners-up.
_MAX_ENDGAME_RUNNERS_UP: Final = 6
_EXPERT_SOLVER_NODES: Final = max(NODES_PER_SECOND * 2 // 3, 20_000)
#: A proof that a board is lost follows other searches, so it gets a smaller budget.
_EXPERT_PROOF_NODES: Final = _EXPERT_SOLVER_NODES // 8


class Effort(NamedTuple):
    """How much work an estimate may take, by each method."""

    #: The expert's measure of effort. It sets the number of candidates, and the length of a race.
    breadth: int
    #: The budget for the exact search, where few cards are unknown.
    endgame_nodes: int
    #: The budget for proving that a board with no candidate is lost.
    proof_nodes: int
    #: The budget and the tuning of the solver, where every card is known.
    solver_nodes: int = NODES_PER_SECOND
    tuning: Tuning = INTERACTIVE_TUNING
    #: The rollouts that choose the best candidate by sequential halving, which works in short
    #: slices. With None the expert's race chooses, which cannot be interrupted.
    halving_rollouts: int | None = None
    #: The rollouts that measure a given move, or the candidate that halving chose.
    samples: int = 400
    seed: int = 0


def expert_effort(effort: int) -> Effort:
    """Return the budgets with which an Estimator chooses moves as the expert does at `effort`."""
    return Effort(
        breadth=effort,
        endgame_nodes=effort * ENDGAME_NODES_PER_EFFORT,
        proof_nodes=_EXPERT_PROOF_NODES,
        solver_nodes=_EXPERT_SOLVER_NODES,
        tuning=USUAL_TUNING,
    )


def sliced_effort(*, breadth: int, nodes: int, rollouts: int, samples: int, seed: int) -> Effort:
    """Return an effort that works in short slices, so that it never delays a key press."""
    return Effort(breadth, nodes, nodes, halving_rollouts=rollouts, samples=samples, seed=seed)


class Estimate(NamedTuple):
    """A chance of winning, how it was found, and the moves that it belongs to."""

    #: From an estimator that plays for money, this is the share of the cards that get home.
    chance: float
    #: A chance is "guessed" if a search ran out of budget and left no figure.
    basis: Literal["exact", "sampled", "guessed"]
    #: The line that has this chance, or None if the method gave no line.
    moves: tuple[Move, ...] | None = None
    #: Whether the line finishes an endgame: it reveals no card, and nothing can be gained after it.
    is_last_line: bool = False
    #: The reward in each of a fixed number of rollouts, from which a standard error follows.
    rewards: Sequence[float] = ()


class Cost(NamedTuple):
    """The chance of winning that a move gives up, and the line that would have kept it."""

    chance_lost: float
    standard_error: float
    best_moves: tuple[Move, ...]


class Estimator:
    """Gives the chance of winning one board, as it stands or after some moves.

    `sees_covered` says whether the player sees every card of a draw, or only the top one. With
    `for_money`, `estimate` and `cost_of` count the share of the cards that get home, not the wins.
    """

    def __init__(
        self,
        board: PartialPosition,
        effort: Effort,
        *,
        sees_covered: bool = True,
        for_money: bool = False,
    ) -> None:
        self._board = PartialPosition.of(board.position, board.unknown)
        #: The board as the first state of a game, on which moves can be played.
        self._start = fold([Dealt(None, self._board.position)])
        self._unknown_cards = board.unknown
        self._effort = effort
        #: Whether the player sees every card of a draw, or only the top one.
        self._sees_covered = sees_covered
        self._for_money = for_money
        self._endgame_budget = Budget(effort.endgame_nodes)

    def estimate(self, after: Sequence[Move] = ()) -> Work[Estimate]:
        """Return the chance with best play, from the board or `after` some moves.

        If one of the moves reveals a card, the later moves are ignored, and the chance is averaged
        over the cards that it could reveal.
        """
        after = self._play_until_reveal(after).moves
        if exact := (yield from self._exact_estimate(after)):
            return exact
        return (yield from self._sampled_estimates(after))[0]

    def candidates(self, most: int) -> Work[list[Estimate]]:
        """Return estimates for up to `most` lines of play, best first.

        The list is never empty, and its first chance is the chance of winning the board. If no line
        reveals a card, that first estimate's moves are None.
        """
        exact = yield from self._exact_estimate()
        if exact is None:
            return (yield from self._sampled_estimates(most=most))
        if is_all_known(self._board):
            return [exact]
        if lines := (yield from self._endgame_candidates(exact.chance, most)):
            return lines
        # The budget was enough for the chance but not for a line, so rollouts choose the line.
        (best,) = yield from self._sampled_estimates()
        return [exact._replace(moves=best.moves)]

    def cost_of(self, moves: Sequence[Move]) -> Work[Cost]:
        """Return the best candidate's chance minus the chance after `moves`.

        The two chances are both exact or both sampled. Rollouts fall short of best play, so mixing
        the methods would show a loss where there is none.
        """
        moves = self._play_until_reveal(moves).moves
        exact_best = yield from self._exact_estimate()
        exact_after = yield from self._exact_estimate(moves)
        if exact_best and exact_after and is_all_known(self._board):
            return cost_between(exact_best, exact_after)
        # Rollouts now choose a best line. If both chances are exact, that line is only a proposal
        # for the endgame search. If that search fails, both chances come from rollouts.
        (sampled_best,) = yield from self._sampled_estimates()
        if exact_best and exact_after:
            proposals = [sampled_best.moves or ()]
            if line := (yield from self._endgame.best_line(self._endgame_budget, proposals)):
                return cost_between(exact_best._replace(moves=line.moves), exact_after)
        (sampled_after,) = yield from self._sampled_estimates(moves)
        return cost_between(sampled_best, sampled_after)

    def _exact_estimate(self, after: Sequence[Move] = ()) -> Work[Estimate | None]:
        """Return the chance by search, from the board or `after` some moves.

        Return None if the unknown cards make the search too large, so that rollouts are needed.
        """
        if is_all_known(self._board):
            end, budget = self._play_until_reveal(after).end, Budget(self._effort.solver_nodes)
            solution = yield from Search(end, self._effort.tuning).decide(budget)
            if self._for_money and solution.verdict != "winnable":
                return (yield from self._most_cards_home(end))
            return estimate_from(solution.verdict, solution.moves)
        if len(self._unknown_cards) > MOST_UNKNOWN:
            return None
        chance = yield from self._endgame.chance(self._endgame_budget, after)
        return None if chance is None else Estimate(chance, "exact")

    @cached_property
    def _endgame(self) -> Endgame:
        return Endgame(self._board, for_cards=self._for_money, sees_covered=self._sees_covered)

    def _endgame_candidates(self, chance: float, most: int) -> Work[list[Estimate]]:
        """Return up to `most` lines with exact chances, best first, or [] if the budget runs out.

        `chance` is the board's exact chance, which is also the chance of its best line.
        """
        endgame, budget = self._endgame, self._endgame_budget
        play = ExactPlay(self._board, self._effort.breadth, DRAW_PRICE, endgame, budget)
        line = play.line()
        if line is None:
            return []
        best = Estimate(chance, "exact", line.moves, is_last_line=not line.shown)
        if best.is_last_line or chance == 0:
            return [best]
        rival_lines = [self._play_until_reveal(moves) for moves in play.candidates.values()]
        rivals: list[tuple[Move, ...]] = []
        for rival in rival_lines:
            is_new = rival.moves != line.moves and rival.moves not in rivals
            if rival.shown and rival.moves and is_new:
                rivals.append(rival.moves)
        others = []
        for moves in rivals[:_MAX_ENDGAME_RUNNERS_UP]:
            if other := (yield from self._exact_estimate(moves)):
                others.append(other._replace(moves=moves))
        return [best, *_best_first(others)][:most]

    def _sampled_estimates(self, after: Sequence[Move] = (), most: int = 1) -> Work[list[Estimate]]:
        """Return estimates by rollouts for the best lines, from the board or `after` some moves.

        The list is never empty, and the best comes first. It has just one estimate if `after`
        reveals a card, or if the effort sets `halving_rollouts`. Otherwise it has up to `most`.
        """
        line = self._play_until_reveal(after)
        if line.shown:
            return [(yield from self._estimate_after_reveal(line.moves))]
        if self._effort.halving_rollouts is None:
            estimates = self._choose_by_race(line.end, most)
        else:
            estimates = yield from self._choose_by_halving(line.end, self._effort.halving_rollouts)
        return estimates or [(yield from self._estimate_with_no_card_to_reveal(line.end))]

    def _choose_by_race(self, state: State, most: int) -> list[Estimate]:
        """Return estimates for up to `most` lines that the expert ranks highest, best first.

        The expert ranks the lines by rollouts, and new rollouts then measure each one's chance.
        Return [] if no line reaches an unknown card.
        """
        effort = self._effort.breadth
        race = Race(self._board, self._sees_covered)
        candidates = race.ranked(state, effort)
        winner = next(candidates, None)
        if winner is None:
            return []
        nodes = effort * MEASURING_NODES_PER_EFFORT
        moves = race.extended(state, winner.moves_saving_draws(), effort)
        best_chance = calibrated(state, self._unknown_cards, winner.win_rate(nodes))
        best = Estimate(best_chance, "sampled", moves)
        others: dict[tuple[Move, ...], Estimate] = {}
        for other in candidates:
            if 1 + len(others) == most:
                break
            if other.moves != winner.moves and other.moves not in others:
                # A runner-up is measured roughly, on a third of the nodes. Its chance is capped at
                # the winner's, since the race has shown on more samples that it is no better.
                chance = calibrated(state, self._unknown_cards, other.win_rate(nodes // 3))
                others[other.moves] = Estimate(min(chance, best.chance), "sampled", other.moves)
        return [best, *_best_first(others.values())]

    def _choose_by_halving(self, state: State, rollouts: int) -> Work[list[Estimate]]:
        """Return a list of one estimate, for the best line, or [] if no line reveals a card.

        The lines share the `rollouts` in rounds, and each round drops the worse half of them.
        """
        # This seed is even, so that it never equals the odd seed of `_measuring_sampler`.
        seed = 2 * self._effort.seed
        chooser = Sampler(state, self._unknown_cards, self._effort.breadth, seed)
        leader = yield from chooser.leader(rollouts)
        if leader is None:
            return []
        measurer = self._measuring_sampler(state)
        rewards = yield from measurer.rewards(leader, self._effort.samples, self._for_money)
        return [self._estimate_from_rewards(state, rewards, chooser.moves_of(leader))]

    def _estimate_after_reveal(self, moves: tuple[Move, ...]) -> Work[Estimate]:
        """Return the chance after `moves`, averaged over what the last move could reveal."""
        state = self._play_until_reveal(moves[:-1]).end
        measurer = self._measuring_sampler(state)
        last_step = step_of(state, moves[-1])
        card_move = transfer_of(last_step.events[0])  # This is None for a draw.
        candidate = measurer.candidate_of(card_move)
        rewards = yield from measurer.rewards(candidate, self._effort.samples, self._for_money)
        return self._estimate_from_rewards(state, rewards, moves)

    def _measuring_sampler(self, state: State) -> Sampler:
        """Return a sampler for measuring the chance of a line that has been chosen already."""
        # The chosen line was probably lucky in the rollouts that chose it, so it needs new ones.
        # Lines are chosen with even seeds, and measured with odd seeds.
        seed = 2 * self._effort.seed + 1
        # A sampler spends its effort on finding lines to compare, and this one needs none.
        return Sampler(state, self._unknown_cards, effort=0, seed=seed)

    def _estimate_from_rewards(
        self, state: State, rewards: Sequence[float], moves: tuple[Move, ...]
    ) -> Estimate:
        """Return the estimate for `moves`, given their reward in each rollout from `state`."""
        if self._for_money:
            # The calibration is for chances. The mean share of cards is about right as it is.
            chance = fmean(rewards)
        else:
            chance = calibrated(state, self._unknown_cards, win_rate(rewards))
        return Estimate(chance, "sampled", moves, rewards=rewards)

    def _estimate_with_no_card_to_reveal(self, state: State) -> Work[Estimate]:
        """Return the estimate for a state from which no line was found to reveal an unknown card.

        In play for a win, the figure is the chance of winning, which is usually proved to be 0.
        In play for money, it is the share of the cards that the solver gets home.
        """
        if self._for_money:
            return (yield from self._most_cards_home(state))._replace(moves=None)
        budget = Budget(self._effort.proof_nodes)
        endgame = Endgame(
            PartialPosition(state, self._unknown_cards), sees_covered=self._sees_covered
        )
        if (yield from endgame.can_be_won(budget)) is False:
            return Estimate(0.0, "exact")
        # A win is not ruled out, but no way to one is known.
        return Estimate(LEAST_UNPROVED_CHANCE, "guessed")

    def _most_cards_home(self, state: State) -> Work[Estimate]:
        """Return the share of the cards that the solver gets home, with its line."""
        budget = Budget(self._effort.proof_nodes)
        solution = yield from best_line(state, "home", budget, self._effort.tuning)
        basis: Literal["exact", "guessed"] = "exact" if solution.optimal else "guessed"
        return Estimate(solution.cards_home / len(DECK), basis, solution.moves)

    def _play_until_reveal(self, moves: Sequence[Move]) -> Line:
        """Play `moves` from the board, and stop at the first that reveals an unknown card."""
        return up_to_reveal(self._start, self._unknown_cards, moves, self._sees_covered)


def is_all_known(board: PartialPosition) -> bool:
    """Return whether the player knows every card. A single unknown one is known by elimination."""
    return len(board.unknown) <= 1


def estimate_from(verdict: Verdict, moves: tuple[Move, ...]) -> Estimate:
    """Return the chance that the solver's verdict stands for, on a board with no unknown card.

    If the solver could not decide, the chance is guessed to be even.
    """
    if verdict == "unknown":
        return Estimate(0.5, "guessed", moves)
    return Estimate(1.0 if verdict == "winnable" else 0.0, "exact", moves)


def cost_between(best: Estimate, played: Estimate) -> Cost:
    """Return the chance that is lost by choosing `played` over `best`, with its standard error.

    Both estimates must have been made with the same Effort, so that their rollouts match.
    """
    if best.rewards and played.rewards:
        # The rollouts of both dealt the unknown cards in the same ways, so the rewards pair up.
        pairs = zip(best.rewards, played.rewards, strict=True)
        error = _standard_error([best_reward - reward for best_reward, reward in pairs])
    else:
        error = _standard_error(best.rewards or played.rewards)
    return Cost(best.chance - played.chance, error, best.moves or ())


def calibrated(position: Position, unknown: Collection[Card], rate: float) -> float:
    """Return the chance that good play wins a position where rollouts win at this `rate`.

    Good play beats rollouts by more when more face-down cards are unknown. So each such card adds
    a fitted amount to the log odds of a win.
    """
    hidden = sum(card in unknown for column in position.columns for card in column.down)
    log_odds = log(rate / (1 - rate)) + _LOG_ODDS_PER_UNKNOWN_CARD[kind_of(position)] * hidden
    return _short_of_certain(1 / (1 + exp(-log_odds)))


def rounded(chance: float) -> float:
    """Return a chance to three places, without rounding a doubtful one to 0 or 1."""
    return chance if chance in (0, 1) else _short_of_certain(chance)


def _short_of_certain(chance: float) -> float:
    """Return a chance rounded to three places, and kept just above 0 and just below 1."""
    return min(max(round(chance, 3), LEAST_UNPROVED_CHANCE), 1 - LEAST_UNPROVED_CHANCE)


def _standard_error(values: Sequence[float]) -> float:
    """Return the standard error of the mean of `values`, or 0 if there are none."""
    if not values:
        return 0
    mean = fmean(values)
    squared_deviations = sum((value - mean) ** 2 for value in values)
    # A sample of equal values does not prove that there is no spread, so 0.5 keeps the error above
    # zero.
    return sqrt(squared_deviations + 0.5) / len(values)


def _best_first(estimates: Collection[Estimate]) -> list[Estimate]:
    return sorted(estimates, key=lambda estimate: -estimate.chance)
