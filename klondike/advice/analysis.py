"""The analysis of a lost game: which move lost it, and what to play instead.

A dead end needs only the losing move. The review also has the better line.
"""

from __future__ import annotations

from collections.abc import Callable
from itertools import pairwise
from typing import Final, TypeAlias

from klondike.advice.better_move import better_line, win_after
from klondike.engine.game import Game, Step, step_of
from klondike.events.log import move_of
from klondike.solver import (
    USUAL,
    Budget,
    Search,
    Tuning,
    Verdict,
    Work,
    finish,
)
from klondike.values.moves import Move
from klondike.values.state import State

#: Each undecided position costs a whole budget, and its neighbours are likely to as well.
_MAX_UNDECIDED: Final = 4

#: Gives a state's verdict and, if that is "winnable", the moves that win.
Decider: TypeAlias = Callable[[State], Work[tuple[Verdict, tuple[Move, ...]]]]


def analyze(game: Game, *, max_nodes: int | None = None) -> Analysis:
    """Look for the losing move, with a budget of `max_nodes` for each position tried."""
    analysis = Analysis(game)
    finish(analysis.work_out(fresh_search(max_nodes)))
    return analysis


def fresh_search(max_nodes: int | None, tuning: Tuning = USUAL) -> Decider:
    """Decides each position by a search of its own, with a budget of `max_nodes`."""

    def decide(state: State) -> Work[tuple[Verdict, tuple[Move, ...]]]:
        solution = yield from Search(state.position, tuning).decide(Budget(max_nodes))
        return solution.verdict, solution.moves

    return decide


class Analysis:
    """What is proved so far about a game. Position N is the one after N moves.

    A lost game stays lost, so its positions are winnable up to some move and unwinnable from there
    on, and a bisection finds that move in a few searches.
    """

    def __init__(self, game: Game) -> None:
        self._game = game
        self._moves = game.state.moves
        self._undecided: list[int] = []
        self.last_winnable: int | None = self._moves if game.state.won else None
        self.first_unwinnable: int | None = None
        #: A win from position `last_winnable`.
        self.winning_moves: tuple[Move, ...] = ()
        #: The same as steps, once a losing move is proved. It starts with the better move.
        self.better_line: list[Step] = []
        #: The move of that line after which the losing one is impossible or harmless.
        self.key_move: Step | None = None

    @property
    def losing_move(self) -> int | None:
        """The number of the move that lost the game, 0 for a lost deal, None if none is proved."""
        return self.first_unwinnable if self.first_unwinnable == self._lower_bound + 1 else None

    @property
    def better_move(self) -> Move | None:
        """The move that would have kept the win, in place of the losing one."""
        return self.better_line[0].move if self.better_line else None

    @property
    def plan(self) -> list[Step]:
        """The better line as far as its key move."""
        return (
            self.better_line[: self.better_line.index(self.key_move) + 1] if self.key_move else []
        )

    @property
    def verdict(self) -> Verdict:
        """The verdict on the game's last position."""
        if self.first_unwinnable is not None:
            return "unwinnable"
        return "winnable" if self.last_winnable == self._moves else "unknown"

    def find_losing_move(self, decide: Decider) -> Work[None]:
        """Decide positions until the losing move is known, or no more can be learned.

        Work that is dropped can be started again, and keeps the verdicts that it had.
        """
        while (position := self.next_position()) is not None:
            self.record(position, *(yield from decide(self._game.state_at(position))))

    def work_out(self, decide: Decider) -> Work[None]:
        """Find the losing move, and then the better line."""
        yield from self.find_losing_move(decide)
        if (number := self.losing_move) and not self.better_line:
            before = self._game.state_at(number - 1)
            mistake = step_of(before, move_of(self._game.events_of(number)[0]))
            plan, rest = yield from better_line(before, mistake, self.winning_moves)
            self.better_line, self.key_move = [*plan, *rest], plan[-1]
            self.winning_moves = tuple(step.move for step in self.better_line)

    def prefer(self, line: list[Step]) -> Work[None]:
        """Start the better line with `line`, which the player could have found, if that wins."""
        if self.better_line[: len(line)] != line:
            if (rest := (yield from win_after(line[-1].after))) is None:
                return
            self.better_line, self.key_move = [*line, *rest], line[-1]
            self.winning_moves = tuple(step.move for step in self.better_line)

    def next_position(self) -> int | None:
        """The position to decide next, or None if there is no more to learn."""
        if len(self._undecided) >= _MAX_UNDECIDED:
            return None
        # If the last position can still be won, one search settles everything.
        if self.verdict == "unknown" and not self._undecided:
            return self._moves
        lower = self._lower_bound
        upper = self._moves + 1 if self.first_unwinnable is None else self.first_unwinnable
        # Most often it was the last move that lost. The next likeliest cause is the deal.
        for likely in (self._moves - 1, 0):
            if lower < likely < upper and likely not in self._undecided:
                return likely
        # Undecided positions cut the interval up, so bisect its widest part.
        cuts = [lower, *(n for n in sorted(self._undecided) if lower < n < upper), upper]
        low, high = max(pairwise(cuts), key=lambda gap: gap[1] - gap[0])
        return (low + high) // 2 if high - low > 1 else None

    def record(self, position: int, verdict: Verdict, moves: tuple[Move, ...] = ()) -> None:
        if verdict == "winnable":
            self.last_winnable, self.winning_moves = position, moves
        elif verdict == "unwinnable":
            self.first_unwinnable = position
        else:
            self._undecided.append(position)

    @property
    def _lower_bound(self) -> int:
        return -1 if self.last_winnable is None else self.last_winnable
