"""Advice on a board of which some cards are unknown: what to do, and the chance of winning."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from functools import partial
from itertools import islice
from math import exp, log
from typing import Final, NamedTuple

from attrs import frozen

from klondike.engine.decide import legal_moves, step
from klondike.engine.game import Game
from klondike.policies.expert import DEFAULT_EFFORT, DRAW_PRICE
from klondike.solver import (
    MOST_UNKNOWN,
    NODES_PER_SECOND,
    Budget,
    Decision,
    Endgame,
    ExactPlay,
    Line,
    Verdict,
    best_line,
    ending,
    finish,
    kind_of,
    up_to_reveal,
)
from klondike.values.cards import Card
from klondike.values.moves import DRAW, Move
from klondike.values.state import PartialPosition, Position, State

_OTHERS: Final = 2
#: In an endgame, the others are the best of so many candidates.
_RIVALS: Final = 6
#: For each unit of effort, the rollouts' nodes that estimate the best option's chance.
_CHANCE_NODES: Final = 24
_SOLVING_NODES: Final = max(NODES_PER_SECOND * 2 // 3, 20_000)
#: An estimate stays this far from 0 and 1, which are kept for what is proved.
LEAST_ESTIMATE: Final = 0.001
#: The advice wins more often than the rollouts that estimate its chance, and the more so the more
#: decisions are left. These are the fitted log odds that it gains for each unknown face-down card.
_CALIBRATION: Final = {
    "single": 0.0,
    "several": 0.012,
    "single-limited": 0.0,
    "several-limited": 0.02,
}


@frozen
class Option:
    """Moves up to the next unknown card revealed, and the chance of a win from there."""

    moves: tuple[Move, ...]
    chance: float


@frozen
class Advice:
    """The best moves up to the next unknown card revealed, the chance of a win, and the next best.

    `chance` is 0 or 1 only if that is proved however the unknown cards lie, and None if the budget
    ran out with no figure. There is a `verdict` when the moves reveal nothing, and so go to the
    end: a whole win, or whatever still scores, which may be nothing. With neither moves nor a
    verdict, the advice depends on the waste's top card, which is unknown.
    """

    moves: tuple[Move, ...]
    chance: float | None
    others: tuple[Option, ...] = ()
    verdict: Verdict | None = None


def advise(
    board: PartialPosition, effort: int = DEFAULT_EFFORT, *, sees_covered: bool = True
) -> Advice:
    """What the expert would do on a valid board, under its rules, in about a second at most.

    Any card may be unknown but a face-up one in a column. Known cards are used as known, wherever
    they lie, and a single unknown card is as good as known. Without `sees_covered`, a draw teaches
    nothing unless its top card is unknown. Under Vegas the moves play for money.
    """
    board = PartialPosition.of(board.position, board.unknown)
    start = Game.from_position(board.position).state
    if len(board.unknown) <= 1:
        return _with_all_known(start)
    adviser = _Adviser(board, start, sees_covered)
    if len(board.unknown) > MOST_UNKNOWN:
        return adviser.sampled(effort)
    exact = ExactPlay(board, effort, DRAW_PRICE, sees_covered=sees_covered)
    if (chance := exact.chance()) is not None and (line := exact.line()):
        return adviser.exact(exact, line, chance)
    estimate = adviser.sampled(effort)
    return estimate if chance is None else Advice(estimate.moves, chance, (), estimate.verdict)


def _with_all_known(start: State) -> Advice:
    solution = finish(best_line(start, None, Budget(_SOLVING_NODES)))
    verdict = solution.verdict
    if verdict != "winnable":
        solution = ending(start, _SOLVING_NODES // 8)
        verdict = solution.verdict if verdict == "unknown" else verdict
    return Advice(solution.moves, {"winnable": 1.0, "unwinnable": 0.0}.get(verdict), (), verdict)


class _Candidate(NamedTuple):
    moves: tuple[Move, ...]
    #: The same moves, with stock cards played as they come up where that is as good.
    thrifty_moves: Callable[[], tuple[Move, ...]]
    #: The rollouts' win rate, from so many nodes.
    share_won: Callable[[int], float]


class _Adviser:
    def __init__(self, board: PartialPosition, start: State, sees_covered: bool) -> None:
        self._board = board
        self._start = start
        self._sees_covered = sees_covered

    def exact(self, exact: ExactPlay, line: Line, chance: float) -> Advice:
        if not line.shown:
            return Advice(line.moves, chance, (), "unknown" if chance else "unwinnable")
        if not chance:
            return Advice(line.moves, chance)
        lines = (self._played(self._start, moves) for moves in exact.candidates.values())
        rivals = dict.fromkeys(each.moves for each in lines if each.shown and each.moves)
        rivals.pop(line.moves, None)
        chances = {moves: exact.chance(moves) for moves in islice(rivals, _RIVALS)}
        return Advice(line.moves, chance, _best_first(chances)[:_OTHERS])

    def sampled(self, effort: int) -> Advice:
        candidates = self._candidates(self._start, effort)
        if not (best := next(candidates, None)):
            return self._without_candidates()
        nodes = effort * _CHANCE_NODES
        moves = self._extended(best.thrifty_moves(), effort)
        chance = calibrated(self._start, self._board.unknown, best.share_won(nodes))
        others: dict[tuple[Move, ...], float | None] = {}
        for other in candidates:
            if len(others) < _OTHERS and other.moves not in (best.moves, *others):
                estimate = calibrated(self._start, self._board.unknown, other.share_won(nodes // 3))
                # The race, on more samples than these, has shown them to be no better.
                others[other.moves] = min(estimate, chance)
        return Advice(moves, chance, _best_first(others))

    def _candidates(self, state: State, effort: int) -> Iterator[_Candidate]:
        """Best first."""
        unread = not self._board.unknown.isdisjoint(state.stock + state.waste)
        stops = list(_stops(state)) if unread and not self._sees_covered else []
        if not stops or self._played(state, [DRAW] * len(stops[1:])).shown:
            return self._raced(state, effort, 0)
        # A race would draw for ever to see the covered cards. So each stop must offer a real move.
        effort = effort // len(stops) + 1
        firsts = [
            first
            for draws, stop in enumerate(stops)
            for first in islice(self._raced(stop, effort, draws, must_move=True), 1)
        ]
        return iter(sorted(firsts, key=lambda each: -each.share_won(effort * _CHANCE_NODES)))

    def _raced(
        self, state: State, effort: int, draws: int, *, must_move: bool = False
    ) -> Iterator[_Candidate]:
        unknown, before = self._board.unseen, (DRAW,) * draws
        decision = Decision(
            state, unknown, effort=effort, seed=0, draw_price=DRAW_PRICE, patient=not must_move
        )
        for node in decision.ranked():
            moves = before + decision.moves_of(node)
            if not (must_move and set(moves) == {DRAW}):
                thrifty = partial(decision.thrifty_moves_of, node)
                yield _Candidate(
                    moves,
                    partial(tuple, moves) if draws else thrifty,
                    partial(decision.share_won, node),
                )

    def _extended(self, moves: tuple[Move, ...], effort: int) -> tuple[Move, ...]:
        """A draw may show only cards that are known already, and then the advice goes further."""
        line = self._played(self._start, moves)
        while not line.shown:
            effort = effort // 2 + 1
            if not (best := next(self._candidates(line.end, effort), None)):
                break
            line = self._played(self._start, line.moves + best.moves)
        return line.moves

    def _without_candidates(self) -> Advice:
        """Mostly no unknown card can be reached, and that is soon proved."""
        endgame = Endgame(self._board, sees_covered=self._sees_covered)
        is_lost = finish(endgame.can_be_won(Budget(_SOLVING_NODES // 8))) is False
        chance = 0.0 if is_lost else None
        line = self._played(self._start, ending(self._start, _SOLVING_NODES // 4).moves)
        top_decides = not (is_lost or self._board.unknown.isdisjoint(self._start.waste[-1:]))
        if line.shown or top_decides:
            return Advice(line.moves, chance)
        return Advice(line.moves, chance, (), "unwinnable" if is_lost else "unknown")

    def _played(self, state: State, moves: Collection[Move]) -> Line:
        return up_to_reveal(state, self._board.unknown, moves, self._sees_covered)


def _stops(state: State) -> Iterator[State]:
    """The state, and those that drawing leads to, until the stock comes round to one of them."""
    seen = set()
    while len(state.waste) not in seen:
        seen.add(len(state.waste))
        yield state
        if DRAW in legal_moves(state):
            state = step(state, DRAW)


def _best_first(chances: dict[tuple[Move, ...], float | None]) -> tuple[Option, ...]:
    options = [Option(moves, chance) for moves, chance in chances.items() if chance is not None]
    return tuple(sorted(options, key=lambda option: -option.chance))


def calibrated(position: Position, unknown: Collection[Card], share: float) -> float:
    hidden = sum(card in unknown for column in position.columns for card in column.down)
    log_odds = log(share / (1 - share)) + _CALIBRATION[kind_of(position)] * hidden
    return min(max(round(1 / (1 + exp(-log_odds)), 3), LEAST_ESTIMATE), 1 - LEAST_ESTIMATE)
