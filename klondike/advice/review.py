"""The review of a game: what lost it, whether the player was at fault, and what it cost."""

from __future__ import annotations

from operator import attrgetter
from typing import Final, Literal, NamedTuple, TypeAlias

from klondike.advice.analysis import Analysis, fresh_search
from klondike.advice.chances import Chances, Mistake, judge_move
from klondike.advice.par import CostlyMove, Par, costly_moves, find_par
from klondike.advice.why import Why, explain
from klondike.engine.game import Game, Step
from klondike.errors import KlondikeError
from klondike.solver import INTERACTIVE_TUNING, Verdict, Work, finish
from klondike.values.moves import Move
from klondike.values.numbers import whole

__all__ = ["Loss", "Mistake", "Moment", "Review", "judge_move", "review"]

Loss: TypeAlias = Literal["deal", "mistake", "bad luck"]

#: A move that cost no points is pointed out only if it made the game this many moves longer.
_NOTABLE_EXTRA_MOVES: Final = 3


class Moment(NamedTuple):
    """A move that the review points out. The losing move is "losing" even if it is a mistake."""

    move: int
    kind: Literal["mistake", "losing", "costly"]
    #: What to play instead, from the position before the move.
    better_line: list[Step]


def review(game: Game, *, max_nodes: int | None = None) -> Review:
    """Review a game. The result has the fields of `replay --analyze --json` as attributes.

    `max_nodes` is the solver's budget for deciding each position, for explaining a loss, and for
    each search for par. It does not affect the chances of winning, which have fixed budgets.
    """
    if not isinstance(game, Game):
        raise KlondikeError(f"review needs a Game, such as load(path) gives, not {game!r:.24}")
    if max_nodes is not None and (whole(max_nodes) or 0) < 1:
        raise KlondikeError(f"max_nodes must be a whole number from 1, not {max_nodes!r:.24}")
    result = Review(game, max_nodes)
    finish(result.work_out())
    return result


class Review:
    """The findings about one game. `work_out` fills them in, starting with the most useful."""

    def __init__(self, game: Game, max_nodes: int | None = None) -> None:
        self._game = game = game.copy()
        self._max_nodes = max_nodes
        self.analysis = Analysis(game)
        #: The chance of winning in each position from the deal on, or None until it is known.
        self.chances: list[float | None] = [None] * (game.state.moves + 1)
        #: The mistakes, in the order of play.
        self.mistakes: list[Mistake] = []
        #: What lost the game, once it is proved lost.
        self.loss: Loss | None = None
        #: Why the first lost position cannot be won.
        self.why: Why | None = None
        #: The moves that cost length or points, the costliest first.
        self.costly_moves: list[CostlyMove] = []
        #: The deal's par. It is None until it is final, and for a deal with no known win.
        self.par: Par | None = None

    def __repr__(self) -> str:
        mistakes = [mistake.move for mistake in self.mistakes]
        return f"<Review loss={self.loss!r} losing_move={self.losing_move} mistakes={mistakes}>"

    @property
    def losing_move(self) -> int | None:
        return self.analysis.losing_move

    @property
    def better_move(self) -> Move | None:
        return self.analysis.better_move

    @property
    def outlook(self) -> Verdict:
        """The verdict on the game's last position."""
        return self.analysis.verdict

    @property
    def last_winnable(self) -> int | None:
        return self.analysis.last_winnable

    @property
    def first_unwinnable(self) -> int | None:
        return self.analysis.first_unwinnable

    @property
    def winning_moves(self) -> tuple[Move, ...]:
        return self.analysis.winning_moves

    def mistake_at(self, number: int | None) -> Mistake | None:
        """Return the mistake that move `number` made, or None if it made none."""
        return next((mistake for mistake in self.mistakes if mistake.move == number), None)

    @property
    def moments(self) -> list[Moment]:
        """The moves to point out, in the order of play. Each move appears once.

        They are the losing move, the mistakes and, in a won game, the moves that cost points or
        much length.
        """
        by_move: dict[int, Moment] = {}
        if self._game.state.won:
            for costly in self.costly_moves:
                if costly.points_lost > 0 or costly.extra_length >= _NOTABLE_EXTRA_MOVES:
                    by_move[costly.move] = Moment(costly.move, "costly", costly.better_line)
        for mistake in self.mistakes:
            by_move[mistake.move] = Moment(mistake.move, "mistake", mistake.better_line)
        number = self.losing_move
        if self.loss and number:
            by_move[number] = Moment(number, "losing", self._line_instead_of_losing())
        return [by_move[move] for move in sorted(by_move)]

    def work_out(self) -> Work[None]:
        """Fill in every finding."""
        yield from self.judge_play()
        if self.last_winnable is not None:
            self.costly_moves = yield from costly_moves(
                self._game, self.last_winnable, self.winning_moves
            )
            self.par = yield from find_par(self._game, self._max_nodes)

    def judge_play(self) -> Work[None]:
        """Fill in every finding but par and the costly moves."""
        game, chances = self._game, Chances(self._game)
        yield from self.analysis.work_out(fresh_search(self._max_nodes, INTERACTIVE_TUNING))
        if self.losing_move == 0:
            self.loss = "deal"
        elif self.losing_move:
            # The losing move is judged before the others, since it tells what lost the game.
            mistake = yield from self._find_and_record_mistake(chances, self.losing_move)
            if mistake:
                yield from self.analysis.prefer(mistake.better_line)
            self.loss = "mistake" if mistake else "bad luck"
        for number in range(game.state.moves + 1):
            self.chances[number] = yield from chances.chance_at(number)
            if number > 0 and number != self.losing_move:
                yield from self._find_and_record_mistake(chances, number)
        if self.first_unwinnable is not None:
            lost = game.state_at(self.first_unwinnable).position
            self.why = yield from explain(lost, self._max_nodes)

    def _line_instead_of_losing(self) -> list[Step]:
        """Return the line to recommend in place of the losing move.

        The solver's win relies on hidden cards. If the move was a mistake, there is also a better
        line that the player could have found. Return that line, unless the win starts with it.
        """
        win, mistake = self.analysis.better_line, self.mistake_at(self.losing_move)
        if mistake and win[: len(mistake.better_line)] != mistake.better_line:
            return mistake.better_line
        return win

    def _find_and_record_mistake(self, chances: Chances, number: int) -> Work[Mistake | None]:
        """Return the mistake that a move made, if any, and add it to the findings."""
        mistake = yield from chances.judge(number)
        if mistake and mistake not in self.mistakes:
            self.mistakes = sorted([*self.mistakes, mistake], key=attrgetter("move"))
        return mistake
