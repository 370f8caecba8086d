"""Making a puzzle from a board or a mistake, and a game in which to try it."""

from __future__ import annotations

from collections.abc import Sequence
from random import Random

from klondike.advice.mistakes import Mistake
from klondike.advice.moments import Moment
from klondike.engine.game import Game
from klondike.saves.practice import Puzzle
from klondike.values.moves import Move
from klondike.values.state import PartialPosition


def puzzle_on(
    board: PartialPosition, trap: Sequence[Move], lesson: str | None, title: str
) -> Puzzle:
    """Return the puzzle of a board, which keeps no trace of where its unknown cards lay."""
    return Puzzle(PartialPosition.of(board.position, board.unknown), tuple(trap), lesson, title)


def mistake_to_practise(moment: Moment) -> Mistake | None:
    """Return a key moment's mistake or inaccuracy, unless only hindsight shows a better move."""
    finding = moment.finding
    return finding if isinstance(finding, Mistake) and finding.grade != "hindsight" else None


def puzzle_from_mistake(mistake: Mistake, seed: int | None) -> Puzzle:
    """Return the puzzle that puts a player back before a mistake in the game of `seed`."""
    title = own_title(seed, mistake.move)
    return puzzle_on(mistake.board, [mistake.played.move], mistake.lesson, title)


def own_title(seed: int | None, move: int) -> str:
    """Return the title of a puzzle from one of the player's games."""
    return f"Your move {move}" if seed is None else f"Your move {move} of seed {seed}"


def new_game(puzzle: Puzzle) -> Game:
    """Return a game in which to try a puzzle.

    Its unknown cards are shuffled by a seed made from the board, so they lie the same way at each
    try, and tell nothing of the game that the puzzle came from.
    """
    cards = list(puzzle.board.unseen)
    Random(puzzle.key).shuffle(cards)
    return Game.from_position(puzzle.board.filled(cards), undo_limit=None)
