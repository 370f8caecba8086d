"""Klondike solitaire on an event-sourced engine.

The public API is the names in ``__all__`` here and in ``klondike.events``.
"""

from klondike.cards import Card
from klondike.errors import KlondikeError, MoveError
from klondike.events import fold
from klondike.game import Game
from klondike.moves import Move
from klondike.state import Position, State

__all__ = ["Card", "Game", "KlondikeError", "Move", "MoveError", "Position", "State", "fold"]
