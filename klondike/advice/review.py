"""The review of a game: what lost it, whether the player was at fault, and what it cost."""

from __future__ import annotations

from typing import Final, Literal, NamedTuple, TypeAlias

from klondike.advice.analysis import Analysis, fresh_search
from klondike.advice.chances import Chances, Mistake, judge_move
from klondike.advice.par import CostlyMove, Par, costly_moves, find_par
from klondike.advice.why import Why, explain
from klondike.engine.game import Game, Step
from klondike.errors import KlondikeError
from klondike.solver import BETWEEN_KEYS, Verdict, Work, finish
from klondike.values.moves import Move
from klondike.values.numbers import whole

__all__ = ["Loss", "Mistake", "Moment", "Review", "judge_move", "review"]

Loss: TypeAlias = Literal["deal", "mistake", "bad luck"]

#: A move that cost no points and less length than this is not worth a moment.
_NOTABLE_LENGTH: Final = 3


class Moment(NamedTuple):
    """A move worth a look. The losing move is of kind "losing", whether or not it is a mistake."""

    move: int
    kind: Literal["mistake", "losing", "costly"]
    #: From the position before the move.
    better_line: list[Step]


def review(game: Game, *, max_nodes: int | None = None) -> Review:
    """Review a game. The result has the fields of `replay --analyze --json` as attributes.

    `max_nodes` is the solver's budget for each position, in the findings that see every card.
    Par has a budget of its own.
    """
    if not isinstance(game, Game):
        raise KlondikeError(f"review needs a Game, such as load(path) gives, not {game!r:.24}")
    if max_nodes is not None and (whole(max_nodes) or 0) < 1:
        raise KlondikeError(f"max_nodes must be a whole number from 1, not {max_nodes!r:.24}")
    found = Review(game, max_nodes)
    finish(found.work_out())
    return found


class Review:
    """Fills in as `work_out` runs, the most useful findings first."""

    def __init__(self, game: Game, max_nodes: int | None = None) -> None:
        self._game = game = game.copy()
        self._max_nodes = max_nodes
        self.analysis = Analysis(game)
        #: One for each position from the deal on, and None until it is known.
        self.chances: list[float | None] = [None] * (game.state.moves + 1)
        #: In the order of play.
        self.mistakes: list[Mistake] = []
        self.loss: Loss | None = None
        self.why: Why | None = None
        #: The costliest first.
        self.costly_moves: list[CostlyMove] = []
        #: None until it is final, and for a deal with no known win.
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
        return next((mistake for mistake in self.mistakes if mistake.move == number), None)

    @property
    def moments(self) -> list[Moment]:
        """In the order of play, and one to a move. Only a won game's costly moves matter."""
        found = {
            each.move: Moment(each.move, "costly", each.better_line)
            for each in (self.costly_moves if self._game.state.won else ())
            if each.points_lost > 0 or each.extra_length >= _NOTABLE_LENGTH
        }
        found |= {
            each.move: Moment(each.move, "mistake", each.better_line) for each in self.mistakes
        }
        if self.loss and (number := self.losing_move):
            line, mistake = self.analysis.better_line, self.mistake_at(number)
            if mistake and line[: len(mistake.better_line)] != mistake.better_line:
                line = mistake.better_line
            found[number] = Moment(number, "losing", line)
        return [found[number] for number in sorted(found)]

    def work_out(self) -> Work[None]:
        yield from self.judge_play()
        if self.last_winnable is not None:
            self.costly_moves = yield from costly_moves(
                self._game, self.last_winnable, self.winning_moves
            )
            self.par = yield from find_par(self._game, self._max_nodes)

    def judge_play(self) -> Work[None]:
        """All but par and the costly moves."""
        game, chances = self._game, Chances(self._game)
        yield from self.analysis.work_out(fresh_search(self._max_nodes, BETWEEN_KEYS))
        if self.losing_move == 0:
            self.loss = "deal"
        elif self.losing_move:
            if mistake := (yield from self._judge(chances, self.losing_move)):
                yield from self.analysis.prefer(mistake.better_line)
            self.loss = "mistake" if mistake else "bad luck"
        for number in range(game.state.moves + 1):
            self.chances[number] = yield from chances.chance_at(number)
            if number and number != self.losing_move:
                yield from self._judge(chances, number)
        if self.first_unwinnable is not None:
            lost = game.state_at(self.first_unwinnable).position
            self.why = yield from explain(lost, self._max_nodes)

    def _judge(self, chances: Chances, number: int) -> Work[Mistake | None]:
        mistake = yield from chances.judge(number)
        if mistake and mistake not in self.mistakes:
            self.mistakes = sorted([*self.mistakes, mistake], key=lambda each: each.move)
        return mistake
