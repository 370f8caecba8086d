"""Quick tests that narrow the search for a puzzle to one lesson."""

from __future__ import annotations

from klondike.advice.estimator import Effort, Estimator
from klondike.advice.lessons import lesson_for
from klondike.advice.puzzles.choices import Choice, unseen_cards
from klondike.engine.game import steps_of
from klondike.solver import Work
from klondike.values.moves import DRAW, HOME, WASTE
from klondike.values.rules import Rules
from klondike.values.state import PartialPosition


def why_impossible(lesson: str | None, rules: Rules) -> str:
    """Return why no new puzzle can teach a lesson under these rules, or "" if one may."""
    if lesson == "wasted-pass":
        return "it is about points, and a puzzle is about winning"
    if lesson in ("stock-order", "see-the-stock") and rules.draw == 1:
        return "at draw 1 every card comes up, so try --draw 3"
    if lesson == "missed-move" and rules.draw == 1 and rules.passes is None:
        return "at draw 1 every card comes up again, so try --draw 3"
    return ""


def needs_unseen_stock(lesson: str | None) -> bool:
    return lesson == "see-the-stock"


def may_teach(choice: Choice, lesson: str | None) -> bool:
    """Return whether a choice is the right sort of move to be the trap of a lesson."""
    move = choice.step.move
    match lesson:
        case "stock-order" | "see-the-stock":
            return move.source == WASTE
        case "home-too-soon":
            return move.target == HOME
        case "missed-move":
            return move == DRAW
    return True


def likely_lesson(trap: Choice, effort: Effort) -> Work[str | None]:
    """Return the lesson of a trap beside a quickly chosen line. The judge's may differ."""
    board = PartialPosition(trap.before, unseen_cards(trap.before))
    best = yield from Estimator(board, effort).estimate()
    lesson = yield from lesson_for(board, trap.step, list(steps_of(trap.before, best.moves or ())))
    return lesson.name if lesson else None
