"""Turning a move into the environment's action."""

from __future__ import annotations

from random import Random

from klondike.engine.decide import decide
from klondike.engine.view import View
from klondike.errors import KlondikeError
from klondike.events.log import move_of
from klondike.events.types import Swept
from klondike.gym.episode import ACTIONS
from klondike.values.moves import HOME, Move, move_between
from klondike.values.state import Position


def action_of(view: View | Position, move: str) -> int:
    """Return the action that plays a Move or its text. An illegal move raises MoveError.

    Collect has no action of its own, so it gives the action that sends its first card home. A
    peeking policy may give its state in place of a view.
    """
    if not isinstance(view, View | Position):
        raise KlondikeError(f"action_of needs a View, as view_of(state) gives, not {view!r:.24}")
    move = Move(move)
    if isinstance(view, View) and move in view.legal and move in ACTIONS:
        return ACTIONS.index(move)
    # Collect, another spelling of a move and an illegal move are left to the engine to decide.
    # The first card to move is always one in view, so any guess at the hidden cards will do.
    position = view.sample(Random(0)) if isinstance(view, View) else view
    events = decide(position, move)
    for event in events:
        if isinstance(event, Swept):
            return ACTIONS.index(move_between(event.source, HOME))
    return ACTIONS.index(move_of(events[0]))
