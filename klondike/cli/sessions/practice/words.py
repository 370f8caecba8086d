"""The task and the result of a puzzle, in words."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from klondike.advice.lessons import LESSONS
from klondike.advice.puzzles.attempts import MOST_MOVES, Result
from klondike.advice.puzzles.supply import Origin
from klondike.cli.phrases.chances import a_chance, percent
from klondike.cli.phrases.lessons import lesson_in_words
from klondike.cli.phrases.moves import describe_move, in_cards
from klondike.cli.phrases.rules import for_money
from klondike.engine.game import Step
from klondike.values.moves import DRAW
from klondike.values.rules import Rules

HOW_IT_ENDS: Final = "Your first move that cannot be taken back is your answer."
_ORIGINS: Final = {
    "due again": "You missed this one before. ",
    "own mistake": "You went wrong here. ",
    "new": "",
}
_ENDINGS_WITH_NO_MOVE: Final = {
    "round the stock": "Missed: you went round the stock with no play.",
    "too many moves": f"Missed: {MOST_MOVES} moves went by with no choice made.",
    "gave up": "Missed: you asked for the answer.",
}
#: No more card moves than this are named in a line.
_MOST_MOVES_NAMED: Final = 3
#: A sentence of this length fits one row of 80, even when its tens are written as 10.
_MOST_LETTERS_IN_ROW: Final = 74


def task_in_words(origin: Origin, rules: Rules) -> str:
    """Return why the puzzle is set, and what the player is to do."""
    aim = "wins the most money" if for_money(rules) else "gives the best chance to win"
    return f"{_ORIGINS[origin]}Find the play that {aim}."


def verdict(result: Result) -> str:
    """Return a sentence such as "Solved: 9C onto TD keeps a 61% chance."."""
    if result.played is None:
        return _ENDINGS_WITH_NO_MOVE[result.ending]
    move = describe_move(result.board.position, result.played)
    if not result.is_solved:
        return f"Missed: {move} {_outcome(result.chance, result.dollars_lost)}."
    if result.dollars_lost is not None or result.best_chance == 0:
        return f"Solved: {move} is about as good as any play."
    return f"Solved: {move} keeps {a_chance(result.best_chance)}."


def comparison(result: Result) -> str:
    """Return a sentence on the best line or, if the puzzle was solved, on its trap."""
    if not result.is_solved:
        label = "Better" if result.played else "The answer"
        chance = f" ({percent(result.best_chance)})" if result.dollars_lost is None else ""
        sentences = [f"{label}: {line}{chance}." for line in _names_of_line(result.best_line)]
        return next((words for words in sentences if len(words) <= _MOST_LETTERS_IN_ROW), "")
    if (trap := result.mistake) is None:
        return ""
    move = describe_move(trap.board.position, trap.played)
    if trap.board.unknown != result.board.unknown:
        return f"The trap was {move} before you had looked further."
    return f"The trap was {move}, which {_outcome(trap.chance, trap.dollars_lost)}."


def lesson(result: Result) -> str:
    """Return the lesson. If it is of a move that has not been named yet, that move comes first."""
    mistake = result.mistake
    if mistake is None or mistake.lesson is None:
        return ""
    if result.is_solved or result.is_own_mistake:
        return lesson_in_words(mistake)
    move = describe_move(mistake.board.position, mistake.played)
    return f"The trap was {move}. {lesson_in_words(mistake)}"


def advice(result: Result) -> str:
    """Return the general advice of the lesson, if there is one."""
    name = result.mistake.lesson if result.mistake else None
    return LESSONS[name] if name else ""


def _outcome(chance: float, dollars_lost: float | None) -> str:
    """Return what a bad move leads to, such as "leaves a 12% chance" or "costs about $20"."""
    if dollars_lost is None:
        return f"leaves {a_chance(chance)}"
    return f"costs about ${dollars_lost:.0f}"


def _names_of_line(line: Sequence[Step]) -> list[str]:
    """Return ways to name a line by its first card moves, from the longest to the shortest.

    One such is "draw on and play 6C onto 7D, then 5H onto 6C".
    """
    plays = [in_cards([step]) for step in line if step.move != DRAW][:_MOST_MOVES_NAMED]
    if not plays:
        return ["draw on"] if line else []
    opening = "draw on and play " if line[0].move == DRAW else ""
    return [opening + ", then ".join(plays[:count]) for count in range(len(plays), 0, -1)]
