"""A try at a puzzle: when it is over, and whether it solved the puzzle."""

from __future__ import annotations

from typing import Final, Literal, NamedTuple, TypeAlias

from klondike.advice.estimator import LEAST_UNPROVED_CHANCE, Cost
from klondike.advice.knowledge import Knowledge
from klondike.advice.memo import Memo
from klondike.advice.mistakes import Judge, Mistake, in_dollars
from klondike.advice.puzzles.puzzle import new_game
from klondike.engine.game import Game, Step, played_step, steps_of
from klondike.saves.practice import Puzzle
from klondike.solver import Work, is_reversible, up_to_reveal
from klondike.values.moves import DRAW
from klondike.values.rules import VEGAS, Rules
from klondike.values.state import PartialPosition

#: How a try can end. Only a "move", which is one that cannot be taken back, can solve the puzzle.
Ending: TypeAlias = Literal["move", "round the stock", "too many moves", "gave up"]

#: A try is a miss after this many moves that could all be taken back.
MOST_MOVES: Final = 100
#: A solution may cost this much of the chance of winning, or under Vegas this many dollars.
_CHANCE_ALLOWED: Final = 0.03
_DOLLARS_ALLOWED: Final = 2
#: Nor may it cost more than this share of what the puzzle's trap costs.
_SHARE_OF_TRAP_ALLOWED: Final = 1 / 3
#: But a loss of up to this many standard errors may be noise, and is always allowed.
_STANDARD_ERRORS_ALLOWED: Final = 2


class Result(NamedTuple):
    """How a try went."""

    is_solved: bool
    ending: Ending
    #: The board before the move that was judged, or before the trap's if no move was.
    board: PartialPosition
    played: Step | None
    #: The best line from that board, and its chance of winning.
    best_line: list[Step]
    best_chance: float
    #: The chance after the move, and under Vegas scoring what it cost. Otherwise that is None.
    chance: float
    dollars_lost: float | None
    #: The mistake to learn from: the move itself if it was one, or else the puzzle's trap.
    mistake: Mistake | None
    #: Whether that mistake is the move that was played.
    is_own_mistake: bool = False


def ending_of(puzzle: Puzzle, game: Game) -> Ending | None:
    """Return how the game's last move ends a try at a puzzle, or None if the try goes on."""
    count, moves = game.state.moves, game.moves
    if game.state.won or not is_reversible(game.state_at(count - 1), game.state):
        return "move"
    # A first look through the stock shows new cards, so it does not lead back to the same board.
    knowledge = Knowledge(game, puzzle.board.unknown)
    for earlier in reversed(range(count)):
        if moves[earlier] != DRAW or knowledge.unknown_at(earlier) != knowledge.unknown_at(count):
            break
        if game.state_at(earlier).position == game.state.position:
            return "round the stock"
    return "too many moves" if count >= MOST_MOVES else None


def allowed_loss(rules: Rules) -> float:
    """Return the most that a solution may cost: chance, or under Vegas a share of the cards."""
    if rules.scoring == VEGAS:
        return _DOLLARS_ALLOWED / in_dollars(1, rules)
    return _CHANCE_ALLOWED


class LastMove:
    """The last move of a game that starts at a puzzle's board, as the review would judge it."""

    def __init__(self, puzzle: Puzzle, game: Game, memo: Memo) -> None:
        self._number = game.state.moves
        self._judge = Judge(game, memo, puzzle.board.unknown)
        self.board = self._judge.knowledge.board_at(self._number - 1)
        self._state_before = game.state_at(self._number - 1)
        self.step = played_step(game, self._number)

    @classmethod
    def of_trap(cls, puzzle: Puzzle, memo: Memo) -> LastMove:
        """Return the bad move that ends a puzzle's trap."""
        game = new_game(puzzle)
        for move in puzzle.trap:
            game.play(move)
        return cls(puzzle, game, memo)

    def cost(self) -> Work[Cost]:
        """Return a thorough figure for its cost: chance, or under Vegas a share of the cards."""
        return self._judge.worths.thorough_cost(self._number)

    def chance_before(self) -> Work[float]:
        return self._judge.chances.chance_at(self._number - 1)

    def mistake(self) -> Work[Mistake | None]:
        return (yield from self._judge.judge(self._number)).mistake

    def best_line(self) -> Work[list[Step]]:
        """Return the best line from the board before it, as far as the next unknown card."""
        before = self._state_before
        moves = up_to_reveal(before, self.board.unknown, (yield from self.cost()).best_moves).moves
        return list(steps_of(before, moves))


def result_of(puzzle: Puzzle, game: Game, ending: Ending, memo: Memo) -> Work[Result]:
    """Judge a try that has ended.

    The moves before the last one could all be taken back, so the best line from the board before it
    is as good as the best from the puzzle's start.
    """
    trap = LastMove.of_trap(puzzle, memo)
    has_moved = ending == "move"
    last = LastMove(puzzle, game, memo) if has_moved else trap
    is_solved = has_moved and (yield from _solves(last, trap))
    mistake = None if is_solved else (yield from last.mistake())
    loss = max(0, (yield from last.cost()).chance_lost)
    best_chance = yield from last.chance_before()
    rules = game.state.rules
    result = Result(
        is_solved=is_solved,
        ending=ending,
        board=last.board,
        played=last.step if has_moved else None,
        best_line=(yield from last.best_line()),
        best_chance=best_chance,
        # Two estimates that cancel out do not prove a loss.
        chance=max(best_chance - loss, LEAST_UNPROVED_CHANCE),
        dollars_lost=in_dollars(loss, rules) if rules.scoring == VEGAS else None,
        mistake=(yield from trap.mistake()),
    )
    if mistake is None:
        return result
    # The review's own line and figures are used, so that the two screens agree.
    return result._replace(
        best_line=mistake.better_line,
        chance=mistake.chance,
        dollars_lost=mistake.dollars_lost,
        mistake=mistake,
        is_own_mistake=has_moved,
    )


def _solves(last: LastMove, trap: LastMove) -> Work[bool]:
    """Return whether a move that cannot be taken back is about as good as the best."""
    has_same_knowledge = last.board.unknown == trap.board.unknown
    is_trap = has_same_knowledge and last.step.after.position == trap.step.after.position
    if is_trap and (yield from trap.mistake()):
        return False
    cost, gap = (yield from last.cost()), (yield from trap.cost()).chance_lost
    if cost.best_moves[:1] == (last.step.move,):
        return True
    allowed = min(allowed_loss(last.step.after.rules), gap * _SHARE_OF_TRAP_ALLOWED)
    return cost.chance_lost <= max(allowed, _STANDARD_ERRORS_ALLOWED * cost.standard_error)
