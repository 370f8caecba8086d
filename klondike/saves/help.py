"""The rule of help: which of a player's acts mark a game as played with help."""

from __future__ import annotations

from enum import Enum, auto

from klondike.saves.saved_game import SavedGame, timestamp


class Act(Enum):
    """Something that a player does, and that the rule of help has to judge."""

    #: A move, a redo or a finish, made by hand at a terminal.
    OWN_MOVE = auto()
    #: A move, a redo or a finish that came from a paste, a pipe or a list of moves.
    SUPPLIED_MOVE = auto()
    HINT_THAT_SAW_HIDDEN_CARDS = auto()
    REWIND = auto()
    OPEN_REVIEW = auto()
    PLAY_ON_FROM_REVIEW = auto()


def note_act(saved: SavedGame, act: Act) -> None:
    """Mark the game as played with help if `act` is help. No mark is ever taken away."""
    match act:
        case Act.OPEN_REVIEW:
            # Opening the review is not help, but a move made after it is. A won game has no such
            # move, so it is not marked.
            if not saved.game.state.won:
                saved.marks = saved.marks._replace(reviewed=True)
            is_help = False
        case Act.PLAY_ON_FROM_REVIEW:
            saved.marks = saved.marks._replace(reviewed=True)
            is_help = True
        case Act.OWN_MOVE:
            is_help = saved.marks.reviewed
        case Act.SUPPLIED_MOVE | Act.HINT_THAT_SAW_HIDDEN_CARDS | Act.REWIND:
            is_help = True
    if is_help and not saved.helped:
        saved.marks = saved.marks._replace(helped_at=timestamp())
