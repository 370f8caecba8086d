"""What the loop needs from a front end."""

from __future__ import annotations

from abc import ABC, abstractmethod
from contextlib import AbstractContextManager
from math import inf

from klondike.cli.session import Session
from klondike.cli.settings import Settings


class FrontEnd(AbstractContextManager["FrontEnd"], ABC):
    """A source of keys and a place to show scenes. It is used in a `with` block."""

    def __init__(self, settings: Settings) -> None:
        self.display = settings.display()
        #: Whether the last key completed a move or a command that has not yet been answered.
        self.needs_answer = True
        #: Whether no more keys will come.
        self.has_ended = False
        #: Whether the run should exit with an error, as after a refused key under --strict.
        self.has_failed = False

    @property
    @abstractmethod
    def now(self) -> float:
        """The time in seconds, on a clock that stands still while the program is suspended."""

    @abstractmethod
    def seconds_to_think(self, session: Session) -> float:
        """Return the seconds for which the session may think before the next key or scene."""

    @abstractmethod
    def next_key(self, session: Session) -> str | None:
        """Return a key that has already come, or None if it is time to show the scene."""

    @abstractmethod
    def show(self, session: Session) -> None:
        """Show the session's scene. Its changes have been saved."""

    @abstractmethod
    def listen(self, session: Session, timeout: float | None) -> bool:
        """Wait up to `timeout` seconds for input, or with no limit if it is None.

        Return whether the loop now has something to do, such as a key to take or a scene to show.
        """

    def seconds_to_next_picture(self) -> float:
        """Return how long a session may think before its findings so far are shown."""
        return inf

    def finish(self, session: Session) -> None:
        """Print any closing output after the last key, such as the final board of a pipe."""
