"""What the screens with a game have in common: moves by keys, and a stack of saved games."""

from __future__ import annotations

from abc import abstractmethod
from collections import deque
from typing import Final

from klondike.cli.keys import typed
from klondike.cli.session import Session
from klondike.cli.settings import Settings
from klondike.errors import KlondikeError
from klondike.saves import SavedGame
from klondike.saves.autosave import Autosave
from klondike.values.moves import Move

_MOST_GAMES_LEFT: Final = 50


class GameStack:
    """The current game, and the earlier games that undo can return to.

    Each game is saved when the player leaves it.
    """

    def __init__(self, first: SavedGame, autosave: Autosave) -> None:
        self.current = first
        #: The games that the player has left, the most recent last.
        self.left: deque[SavedGame] = deque(maxlen=_MOST_GAMES_LEFT)
        self.autosave = autosave

    def push(self, saved: SavedGame) -> None:
        """Switch to another game, and keep the current one so that `pop` can return to it."""
        self.left.append(self.current)
        self.replace(saved)

    def pop(self) -> None:
        """Return to the game that the player left most recently."""
        self.replace(self.left.pop())

    def replace(self, saved: SavedGame) -> None:
        """Save the current game and switch to another, without keeping the old one for `pop`."""
        self.autosave.leave(self.current)
        self.current = saved


class MoveSession(Session):
    """A session in which the player types moves."""

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        #: The keys typed so far of a move, which name the pile that it is from: "3", "w" or "bh".
        self.picked = ""
        #: Words for what the last key did, such as "Drew 7H".
        self.last_action = ""

    @property
    def half_typed(self) -> str:
        return self.picked

    def type_key(self, key: str) -> bool:
        """Add a key to the move being typed, and make the move or obey the command that results.

        Return whether the key completed a move or a command, even one that was refused. A key that
        is itself refused also returns True. The reason for a refusal is kept in `error`.
        """
        earlier_keys = self.picked
        self.picked = self.error = self.refused_move = ""
        move = None
        try:
            self.picked, move, command = typed(earlier_keys, key)
            move = move or self.move_for_pick()
            if move:
                self.picked = ""
                self.make_move(move)
            elif command:
                self.obey(command)
        except KlondikeError as refusal:
            self.error = str(refusal)
            self.refused_move = move or ""
            return True
        return bool(move or command)

    def move_for_pick(self) -> Move | None:
        """Return a move to make as soon as a pile is picked, or None to wait for a second key."""
        return None

    @abstractmethod
    def make_move(self, move: Move) -> None:
        """Make the player's move, or raise MoveError."""

    @abstractmethod
    def obey(self, command: str) -> None:
        """Carry out a command key, such as U for undo, or raise KlondikeError."""


class GameSession(MoveSession):
    """A session in which the player makes moves, and whose games are saved."""

    def __init__(self, saved: SavedGame, settings: Settings, autosave: Autosave) -> None:
        super().__init__(settings)
        self.games = GameStack(saved, autosave)

    @property
    def saved(self) -> SavedGame:
        return self.games.current

    def save(self) -> None:
        """Bring the game's file up to date, and set `warning` if that fails."""
        self.games.autosave.keep(self.saved)
        # This session cannot show a warning if it has ended or has another screen open. The warning
        # is then left with the autosave, to be taken later.
        if not (self.over or self.opened):
            self.warning = self.games.autosave.take_warning() or self.warning

    def close(self) -> None:
        self.games.autosave.close(self.saved)

    @property
    def has_unsaved_changes(self) -> bool:
        return self.games.autosave.failed

    def last_warnings(self) -> list[str]:
        warnings = self.settings.preferences_fault, self.games.autosave.take_warning()
        return [warning for warning in warnings if warning]
