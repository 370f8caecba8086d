"""The analysis of a lost game: which move lost it, and what to play instead.

The check for dead ends asks only for the losing move. The review also asks for the better line.
"""

from __future__ import annotations

from collections.abc import Callable
from itertools import pairwise
from typing import Final, TypeAlias

from klondike.advice.better_move import better_line, win_after
from klondike.engine.game import Game, Step, played_step
from klondike.solver import USUAL_TUNING, Budget, Search, Tuning, Verdict, Work, finish
from klondike.values.moves import Move
from klondike.values.state import State

#: The analysis gives up after this many undecided positions. Each costs a whole budget, and its
#: neighbours are likely to cost as much.
_MAX_UNDECIDED_POSITIONS: Final = 4

#: A function that returns a state's verdict and, if that is "winnable", the moves that win.
Decider: TypeAlias = Callable[[State], Work[tuple[Verdict, tuple[Move, ...]]]]


def analyze(game: Game, *, max_nodes: int | None = None) -> Analysis:
    """Return the finished analysis of a game. Each position tried has a budget of `max_nodes`."""
    analysis = Analysis(game)
    finish(analysis.work_out(fresh_search(max_nodes)))
    return analysis


def fresh_search(max_nodes: int | None, tuning: Tuning = USUAL_TUNING) -> Decider:
    """Return a function that gives a state's verdict and winning moves, by a new search each time.

    Each search has a budget of `max_nodes`.
    """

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
        self._last_position = game.state.moves
        self._undecided_positions: list[int] = []
        self.last_winnable: int | None = self._last_position if game.state.won else None
        self.first_unwinnable: int | None = None
        #: A win from position `last_winnable`.
        self.winning_moves: tuple[Move, ...] = ()
        #: The same win as steps, once a losing move is proved. It starts with the better move.
        self.better_line: list[Step] = []
        #: The step of that line after which the losing move is impossible or harmless.
        self.key_move: Step | None = None

    @property
    def losing_move(self) -> int | None:
        """The number of the move that lost the game, 0 for a lost deal, None if none is proved."""
        if self.first_unwinnable == self._last_winnable_or_minus_one + 1:
            return self.first_unwinnable
        return None

    @property
    def better_move(self) -> Move | None:
        """The move that would have kept the win, in place of the losing one."""
        return self.better_line[0].move if self.better_line else None

    @property
    def plan(self) -> list[Step]:
        """The better line, up to the move that makes the losing move impossible or harmless."""
        if self.key_move is None:
            return []
        return self.better_line[: self.better_line.index(self.key_move) + 1]

    @property
    def verdict(self) -> Verdict:
        """The verdict on the game's last position."""
        if self.first_unwinnable is not None:
            return "unwinnable"
        return "winnable" if self.last_winnable == self._last_position else "unknown"

    def find_losing_move(self, decide: Decider) -> Work[None]:
        """Decide positions until the losing move is known, or no more can be learned.

        The caller may abandon this generator and call again later, since each verdict is kept.
        """
        while (position := self.next_position()) is not None:
            verdict, moves = yield from decide(self._game.state_at(position))
            self.record(position, verdict, moves)

    def work_out(self, decide: Decider) -> Work[None]:
        """Find the losing move, and then a winning line to play in its place."""
        yield from self.find_losing_move(decide)
        number = self.losing_move
        if number and not self.better_line:
            before = self._game.state_at(number - 1)
            mistake = played_step(self._game, number)
            plan, rest = yield from better_line(before, mistake, self.winning_moves)
            self._set_better_line(plan, rest)

    def prefer(self, plan: list[Step]) -> Work[None]:
        """Make the better line start with the steps of `plan`, if a win is found after them.

        This lets a review recommend moves that the player could have found without hidden cards.
        """
        if self.better_line[: len(plan)] == plan:
            return
        rest = yield from win_after(plan[-1].after)
        if rest is not None:
            self._set_better_line(plan, rest)

    def next_position(self) -> int | None:
        """Return the position to decide next, or None if there is no more to learn."""
        last = self._last_position
        if len(self._undecided_positions) >= _MAX_UNDECIDED_POSITIONS:
            return None
        # The last position comes first, because if it can be won then no move lost the game.
        if self.verdict == "unknown" and not self._undecided_positions:
            return last
        lower = self._last_winnable_or_minus_one
        upper = last + 1 if self.first_unwinnable is None else self.first_unwinnable
        # Most often the last move lost the game, so the position before it is tried first. The next
        # likeliest cause is the deal, which is position 0.
        for likely in (last - 1, 0):
            if lower < likely < upper and likely not in self._undecided_positions:
                return likely
        # Undecided positions cut the interval into parts, and the widest part is bisected.
        cuts = sorted(
            position for position in self._undecided_positions if lower < position < upper
        )
        low, high = max(pairwise([lower, *cuts, upper]), key=lambda part: part[1] - part[0])
        return (low + high) // 2 if high - low > 1 else None

    def record(self, position: int, verdict: Verdict, moves: tuple[Move, ...] = ()) -> None:
        """Note a position's verdict, and the `moves` that win it if it is winnable."""
        if verdict == "winnable":
            self.last_winnable, self.winning_moves = position, moves
        elif verdict == "unwinnable":
            self.first_unwinnable = position
        else:
            self._undecided_positions.append(position)

    def _set_better_line(self, plan: list[Step], rest: list[Step]) -> None:
        """Store a win in which `plan` averts the losing move, and `rest` finishes the game."""
        self.better_line = plan + rest
        self.key_move = plan[-1]
        self.winning_moves = tuple(step.move for step in self.better_line)

    @property
    def _last_winnable_or_minus_one(self) -> int:
        """The last position that is proved winnable, or -1 if none is."""
        return -1 if self.last_winnable is None else self.last_winnable
