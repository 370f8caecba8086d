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
        #: Whether no more keys will come, and whether that is because something went wrong.
        self.has_ended = self.has_failed = False

    @property
    @abstractmethod
    def now(self) -> float:
        """The time in seconds, on a clock that stands still while the program is suspended."""

    @abstractmethod
    def patience(self, session: Session) -> float:
        """Return the seconds for which the session may think before the next key or scene."""

    @abstractmethod
    def next_key(self, session: Session) -> str | None:
        """Return a key that has already come, or None if it is time to show the scene."""

    @abstractmethod
    def show(self, session: Session) -> None:
        """Show the session's scene. Its changes have been saved."""

    @abstractmethod
    def listen(self, session: Session, timeout: float | None) -> bool:
        """Wait up to `timeout` seconds for input. Return whether there is anything to attend to."""

    def seconds_to_next_picture(self) -> float:
        """Return how long a session may think before its findings so far are shown."""
        return inf

    def finish(self, session: Session) -> None:
        """Show whatever comes after the last key."""
