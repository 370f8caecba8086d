"""The key moments of a review: the moves that are pointed out to the player."""

from __future__ import annotations

from typing import Literal, NamedTuple, TypeAlias

from klondike.advice.analysis import Analysis
from klondike.advice.losses import TakenBack
from klondike.advice.mistakes import Mistake
from klondike.advice.par import CostlyMove
from klondike.advice.review import Review
from klondike.engine.game import Game, Step

Kind: TypeAlias = Literal["costly", "inaccuracy", "mistake", "taken back", "losing"]


class Moment(NamedTuple):
    """A move that the review points out. The losing move is "losing" even if it is a mistake."""

    kind: Kind
    #: What was found about the move.
    finding: Mistake | CostlyMove
    #: The game in which it was played, which is not the real one if it was taken back.
    game: Game
    #: The real game's position at which it is shown: before the move, or where its line left.
    position: int
    #: What to play instead, from the position before the move. It is empty if there is nothing.
    better_line: list[Step]
    #: The solver's findings on that game.
    analysis: Analysis
    #: The whole line that was undone, if the move was taken back.
    taken_back: TakenBack | None = None

    @property
    def move(self) -> int:
        """The number that the move had."""
        return self.finding.move


def moments_of(review: Review) -> list[Moment]:
    """Return the moments that a review has found so far, in the order of play."""
    # Where one move is of several kinds, the later and graver kind replaces the earlier.
    by_move: dict[int, Moment] = {}

    def add(kind: Kind, finding: Mistake | CostlyMove, better_line: list[Step]) -> None:
        position = finding.move - 1
        moment = Moment(kind, finding, review.game, position, better_line, review.analysis)
        by_move[finding.move] = moment

    for costly in review.points_lost:
        add("costly", costly, costly.better_line)
    for inaccuracy in review.inaccuracies:
        add("inaccuracy", inaccuracy, inaccuracy.better_line)
    for mistake in review.mistakes:
        add("mistake", mistake, mistake.better_line)
    if losing := review.judged_losing_move:
        add("losing", losing, _line_instead_of_losing(losing, review.analysis))
    # A move that was taken back comes before the move that replaced it.
    moments = [*map(_moment_taken_back, review.lines_taken_back), *by_move.values()]
    return sorted(moments, key=lambda moment: moment.position)


def _moment_taken_back(line: TakenBack) -> Moment:
    better_line = _line_instead_of_losing(line.losing_move, line.analysis)
    return Moment(
        "taken back",
        line.losing_move,
        line.game,
        line.shared_moves,
        better_line,
        line.analysis,
        line,
    )


def _line_instead_of_losing(losing: Mistake, analysis: Analysis) -> list[Step]:
    """Return the line to recommend in place of a losing move.

    This is the solver's win, unless the best line by the cards that the player had seen starts
    differently. Then it is that line, which the player could have found.
    """
    win = analysis.better_line
    return win if win[: len(losing.better_line)] == losing.better_line else losing.better_line
