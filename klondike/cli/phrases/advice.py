"""Hints and the adviser's advice, in words and as JSON."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from klondike.cli.phrases.chances import about
from klondike.cli.phrases.moves import Instruction, instructions, move_in_brief
from klondike.engine.game import Game, steps_of
from klondike.formats.english import counted
from klondike.values.cards import DECK
from klondike.values.moves import Move
from klondike.values.state import PartialPosition

if TYPE_CHECKING:
    from klondike.advice.adviser import Advice
    from klondike.advice.hints import Hint


def hint_in_words(hint: Hint) -> str:
    return f"Hint: {hint.move} ({move_in_brief(hint.events)}), {hint.reason}."


def hint_source(hint: Hint) -> str:
    """Return a sentence that says whether a hint used hidden cards.

    If it did, the sentence also says how many cards reach home, or why the obvious move is worse.
    """
    if not hint.peeked:
        return "This hint uses only the cards that you have seen."
    source = "This hint has seen the hidden cards"
    wins = hint.cards_home == len(DECK)
    if warning := _why_not_the_obvious_move(hint):
        if wins:
            return f"{source}: {warning}."
        return f"{source}: {hint.cards_home} reach home; {warning}."
    end = "a win" if wins else f"{counted(hint.cards_home or 0, 'card')} home"
    return f"{source}, and leads to {end}."


def hint_json(hint: Hint) -> dict[str, object]:
    reason = f"{hint.reason}; {_why_not_the_obvious_move(hint)}" if hint.passed_up else hint.reason
    return {"move": hint.move, "reason": reason, "peeked": hint.peeked}


def _why_not_the_obvious_move(hint: Hint) -> str:
    """Return why the obvious move is worse than the hinted one, or "" if the hint does not say."""
    passed_up = hint.passed_up
    return f"{move_in_brief(passed_up.events)} {passed_up.outcome}" if passed_up else ""


def advice_json(advice: Advice | None) -> dict[str, object]:
    """Return advice as JSON. With no advice, the same keys are there and are empty."""
    if advice is None:
        return {"moves": [], "chance": None, "others": [], "verdict": None}
    return {
        "moves": advice.moves,
        "chance": advice.chance,
        "others": [{"moves": other.moves, "chance": other.chance} for other in advice.others],
        "verdict": advice.verdict,
    }


def prospects(advice: Advice) -> str:
    """Return a sentence on the chance of winning by following some advice."""
    chance = advice.chance
    # Advice has a verdict only if its moves finish the game. Unless they win, they just take
    # whatever can still be scored.
    if advice.verdict == "winnable":
        return "This game can be won." if advice.moves else "This game is won."
    if chance == 1:
        return "A sure win, however the unknown cards lie."
    if chance == 0 or (advice.verdict and chance is None):
        lost = "No win is left" if chance == 0 else "No win was found in time"
        return f"{lost}, but there is still some score to take." if advice.moves else f"{lost}."
    if chance is None:
        return "The chance of winning could not be worked out."
    if advice.verdict:
        return f"Chance of winning: {about(chance)}, but it pays more to take what is in sight."
    return f"Chance of winning: {about(chance)}."


def instructions_for(board: PartialPosition, moves: Sequence[Move]) -> list[Instruction]:
    """Return advised moves as instructions, which name no card that has not been seen."""
    state = Game.from_position(board.position).state
    return instructions(list(steps_of(state, moves)), board.unseen)


def line_in_brief(board: PartialPosition, moves: Sequence[Move], most: int) -> str:
    """Return a line of moves in a few words, naming at most `most` of its steps.

    A longer line has "..." in place of its middle, since the last step is its point.
    """
    steps = [instruction.brief for instruction in instructions_for(board, moves)]
    if len(steps) > most:
        steps = [*steps[: most - 1], "...", steps[-1]]
    return ", ".join(steps)
