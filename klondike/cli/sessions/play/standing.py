"""The sentence that says how a game in play stands."""

from __future__ import annotations

from typing import Final

from klondike.cli.phrases.rules import score_in_words
from klondike.cli.sessions.play.assessment import Assessment
from klondike.cli.settings import Settings
from klondike.engine.game import Game
from klondike.formats.english import counted

#: With unlimited passes, fewer than one deal in five is lost from the start up to this draw.
_LARGEST_USUAL_DRAW: Final = 3


def standing(game: Game, assessment: Assessment, settings: Settings) -> str:
    """Return how a game stands, and what to press if it has come to an end."""
    state = game.state
    if state.won:
        prize = f" with {score_in_words(state.score, state.rules)}" if settings.score else ""
        return f"You won{prize} in {counted(state.moves, 'move')}! N deals again, Q quits."
    if assessment.dead_end:
        return _dead_end(game, assessment, settings)
    # Only the "proof" setting has the solver say whether a game in progress can be won.
    if settings.dead_ends != "proof":
        return ""
    if assessment.verdict is None:
        return "Still thinking about whether this game can be won..."
    if assessment.verdict == "unknown":
        return "The solver could not tell whether this game can be won."
    return "This game can be won."


def lost_deal_advice(game: Game, assessment: Assessment) -> str:
    """Return reassurance for a player who has just been dealt a lost game, and otherwise ""."""
    state = game.state
    if assessment.losing_move != 0 or state.moves or state.seed is None:
        return ""
    is_usual = state.rules.passes is None and state.draw <= _LARGEST_USUAL_DRAW
    how_often = "now and then" if is_usual else "often under these rules"
    return f"This happens {how_often}. In the options (O), Winnable skips such deals."


def _dead_end(game: Game, assessment: Assessment, settings: Settings) -> str:
    """Return the announcement of a lost game, with the keys that can lead out of it.

    U undoes one move, and is offered only if the undo limit may reach back to before the losing
    move. Z jumps back to the last position that could be won. A `losing_move` of 0 means that the
    deal was lost from the start, and None that the losing move is not known.
    """
    losing_move = assessment.losing_move
    if losing_move is None:
        undo_helps = game.undoable > 0
    else:
        undo_helps = losing_move > 0 and game.state.moves - losing_move < game.undoable
    if assessment.can_win_money:
        words = "Dead end: no win is left, but money can still be won."
        return f"{words} Z goes back." if undo_helps or losing_move else words
    if undo_helps:
        way_back = "U or Z goes back, " if settings.dead_ends == "proof" else "U goes back, "
    else:
        way_back = "Z goes back, " if losing_move else ""
    return f"Dead end: {_cause(assessment)}. {way_back}N deals again."


def _cause(assessment: Assessment) -> str:
    """Return a few words on why the game is a dead end."""
    is_lost_deal = assessment.losing_move == 0
    if assessment.stuck:
        return "stuck, and lost from the start" if is_lost_deal else "stuck, with no way on"
    if assessment.no_money_left:
        return "no win is left, nor any more money"
    return "this deal cannot be won from the start" if is_lost_deal else "it can no longer be won"
